//! Each position in a manifest is in its item's file, wherever the item's tokens came from.

use serde_json::Value;

use crate::workspace::Workspace;

/// It starts far down, so that none of its lines exists in the other file.
const MACROS: &str = r#"
macro_rules! named_here {
    ($component:ty, $member:ident, $lint:ident) => {
        #[archetype]
        trait Buoy {
            #[contract(allow($lint, reason = "a test"))]
            fn $member(&self) -> Option<&$component>;
        }

        #[system]
        fn drift(_buoys: Query<dyn Buoy, &$component>) {}
    };
}

macro_rules! named_by_caller {
    ($archetype:ident, $system:ident, $manifest:ident, $member:ident, $parameter:ty) => {
        #[archetype]
        trait $archetype {
            #[contract(allow(dead_optional, reason = "a test"))]
            fn lamp(&self) -> Option<&Lamp>;
            fn $member(&self) -> &Hull;
        }

        #[system]
        fn $system(_entities: Entities, _given: $parameter) {}

        #[manifest(archetypes(Buoy, $archetype), systems(drift, $system))]
        struct $manifest;
    };
}
"#;

const MAIN: &str = "use ecs_runtime::prelude::*;
#[macro_use] mod macros;
#[derive(Component)] struct Lamp;
#[derive(Component)] struct Hull;
named_here!(Lamp, light, dead_optional);
named_by_caller!(Ship, sail, Sea, hull, Local<u8>);
fn main() { World::new(Sea); }
";

fn spans(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(fields) if fields.contains_key("line") => vec![value],
        Value::Object(fields) => fields.values().flat_map(spans).collect(),
        Value::Array(list) => list.iter().flat_map(spans).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn a_position_is_in_the_file_of_its_item() {
    let workspace = Workspace::new("places");
    workspace.write("game/src/macros.rs", &("\n".repeat(40) + MACROS));
    workspace.write("game/src/main.rs", MAIN);
    workspace.packages(&[], &[]);
    let program = workspace.manifest();

    let lists = ["archetypes", "systems", "manifests"].iter();
    let elements = lists.flat_map(|list| program[list].as_array().unwrap());
    let mut found = Vec::from_iter(elements.map(|element| {
        let file = element["item"]["file"].as_str().unwrap().replace('\\', "/");
        let source = workspace.read(&file);
        let mut texts = Vec::from_iter(spans(element).into_iter().map(|span| {
            let [line, start, end] = ["line", "column", "end_column"]
                .map(|key| span[key].as_u64().unwrap() as usize - 1);
            &source.lines().nth(line).unwrap()[start..end]
        }));
        texts.sort_unstable();
        format!("{file}: {}", texts.join(" | "))
    }));
    found.sort();
    // A part that is written in the other file has the position of the item's name.
    assert_eq!(
        found,
        [
            "game/src/macros.rs: Buoy | Buoy | Buoy",
            "game/src/macros.rs: Query<dyn Buoy, &$component> | drift",
            "game/src/main.rs: Local<u8> | sail | sail",
            "game/src/main.rs: Sea | Sea | Sea | Ship | sail",
            "game/src/main.rs: Ship | Ship | Ship | hull",
        ]
    );
}
