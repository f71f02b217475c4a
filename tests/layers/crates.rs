//! What the crates may depend on.

use std::process::Command;

use serde_json::Value;

use crate::repository;

/// As `cargo metadata` lists them, for every platform and feature.
fn dependencies(package: &str) -> Vec<Value> {
    let output = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline", "--format-version=1"])
        .current_dir(repository())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages.find(|each| each["name"] == package).unwrap();
    package["dependencies"].as_array().unwrap().clone()
}

/// So neither depends on the runtime, even through another crate of ours.
#[test]
fn of_our_crates_the_checker_and_the_macros_need_only_the_model() {
    for package in ["cargo-contract-check", "contracts-macros"] {
        let mut ours = dependencies(package);
        ours.retain(|each| each["path"].is_string() && each["kind"] != "dev");
        let names: Vec<_> = ours.iter().map(|each| &each["name"]).collect();
        assert_eq!(names, ["contracts-model"], "{package}");
    }
}

#[test]
fn the_model_needs_nothing_but_an_optional_serde() {
    for each in dependencies("contracts-model") {
        let is_optional_serde = each["name"] == "serde" && each["optional"] == true;
        assert!(is_optional_serde || each["kind"] == "dev", "{each}");
    }
}
