//! Each folder of the runtime imports only those before it.

use std::fs;
use std::path::PathBuf;

use crate::{files_in, repository};

const LAYERS: [&str; 10] = [
    "base", "declare", "verify", "storage", "query", "system", "schedule", "world", "save",
    "history",
];

/// They gather what the layers offer, for users and for the macros.
const AT_THE_ROOT: [&str; 2] = ["lib.rs", "private.rs"];

fn source_folder() -> PathBuf {
    repository().join("ecs-runtime/src")
}

/// What is wrong with the paths in a file of `layer`, which is `depth` modules below the root.
fn faults(layer: &str, depth: usize, source: &str) -> Vec<String> {
    let allowed = &LAYERS[..=LAYERS.iter().position(|known| *known == layer).unwrap()];
    // Tests and links in the docs may name anything.
    let code = source
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .lines();
    let is_faulty = |line: &&str| {
        let code = line.split("//").next().unwrap();
        // A name from the root is refused too: it could come from any layer.
        let mut named = code.split("crate::").skip(1);
        code.contains(&"super::".repeat(depth))
            || named.any(|path| {
                let first = path.split([':', ')']).next().unwrap();
                !allowed.contains(&first)
            })
    };
    code.filter(is_faulty).map(str::to_owned).collect()
}

#[test]
fn imports_point_one_way() {
    let mut found = Vec::new();
    for layer in LAYERS {
        for file in files_in(&source_folder().join(layer)) {
            let below = file.strip_prefix(source_folder()).unwrap();
            let depth = below.components().count() - usize::from(below.ends_with("mod.rs"));
            let source = fs::read_to_string(&file).unwrap().replace("\r\n", "\n");
            if !below.ends_with("tests.rs") {
                let faults = faults(layer, depth, &source).into_iter();
                found.extend(faults.map(|line| format!("{}: {line}", below.display())));
            }
        }
    }
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn each_way_to_import_upwards_is_seen() {
    for line in [
        "use crate::query::Query;",
        "use crate::Query;",
        "use crate::{base::Cpu, query::Query};",
        "use super::super::query::Query;",
        "let query = $crate::query::Query::new();",
    ] {
        assert_eq!(faults("storage", 2, line), [line]);
    }
    assert!(faults("storage", 2, "use crate::declare::Entity; // crate::World").is_empty());
}

#[test]
fn nothing_lies_outside_the_layers() {
    for entry in fs::read_dir(source_folder()).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(
            LAYERS.contains(&&*name) || AT_THE_ROOT.contains(&&*name),
            "{name}"
        );
    }
}

#[test]
fn the_core_has_no_code_for_saves() {
    let core = LAYERS.iter().take_while(|layer| **layer != "save");
    for file in core.flat_map(|layer| files_in(&source_folder().join(layer))) {
        let source = fs::read_to_string(&file).unwrap();
        assert!(
            !source.contains("feature = \"save\"") && !source.contains("feature = \"history\""),
            "{}",
            file.display()
        );
    }
}
