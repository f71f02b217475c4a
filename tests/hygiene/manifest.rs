//! One cell's part of the manifest JSON, in a form that can be compared with another's.

use serde_json::{Map, Value};

const LISTS: [&str; 7] = [
    "components",
    "resources",
    "messages",
    "archetypes",
    "systems",
    "schedules",
    "manifests",
];

/// The items whose paths start with `module`, with names for indexes, and without positions.
pub fn of_module(program: &Value, module: &str) -> Value {
    let lists = LISTS.map(|list| {
        let all = program[list].as_array().unwrap().iter();
        let own = all.filter(|each| item(each)["path"].as_str().unwrap().starts_with(module));
        let mut own: Vec<_> = own.map(|each| plain(program, each, list, "")).collect();
        own.sort_by_key(|each| item(each)["name"].to_string());
        let text = Value::from(own).to_string().replace(module, "");
        (list.to_owned(), serde_json::from_str(&text).unwrap())
    });
    Map::from_iter(lists).into()
}

/// A resource is an item, and everything else has one.
fn item(element: &Value) -> &Value {
    element.get("item").unwrap_or(element)
}

/// `value` is the field `key`, of something in the field `outer`.
fn plain(program: &Value, value: &Value, key: &str, outer: &str) -> Value {
    match value {
        Value::Array(list) => list
            .iter()
            .map(|each| plain(program, each, key, outer))
            .collect(),
        Value::Object(fields) => {
            // A slot's number depends on the cells before, and its type is named beside it.
            let kept = fields
                .iter()
                .filter(|(name, _)| !["file", "span", "slot"].contains(&name.as_str()));
            kept.map(|(name, field)| (name, plain(program, field, name, key)))
                .collect()
        }
        Value::Number(index) if key != "group" => {
            let list = match key {
                "index" => outer.to_owned(),
                "binding" | "except" | "parents" | "target" => "archetypes".to_owned(),
                "condition" | "left_out" | "parallel" => "systems".to_owned(),
                _ => format!("{key}s"),
            };
            item(&program[list][index.as_u64().unwrap() as usize])["path"].clone()
        }
        other => other.clone(),
    }
}
