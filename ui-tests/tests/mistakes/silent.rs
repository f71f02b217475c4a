//! What `cargo check` and clippy must have nothing to say about.

use crate::cases::{BUILD_ONLY, in_group, read};
use crate::scratch::{Scratch, manifest, runtime};

#[test]
fn generated_code_passes_strict_lints_however_the_runtime_is_named() {
    let (scratch, runtime) = (Scratch::new("strict"), runtime());
    let renamed = format!("{{ package = \"ecs-runtime\", {runtime} }}");
    let plain = format!("[dependencies]\necs-runtime = {{ {runtime} }}");
    #[rustfmt::skip]
    let members = [
        ("edition-2021", 2021, "ecs_runtime", plain.clone()),
        ("edition-2024", 2024, "ecs_runtime", plain.clone()),
        ("renamed", 2024, "my_ecs", format!("[dependencies]\nmy-ecs = {renamed}")),
        ("renamed-per-target", 2021, "ecs", format!("[target.'cfg(all())'.dependencies]\necs = {renamed}")),
        ("renamed-in-workspace", 2024, "shared_ecs", "[dependencies]\nshared-ecs.workspace = true".into()),
    ];
    let source = read("cases/silent/strict_lints.rs");
    for (name, edition, dependency, rest) in members {
        let manifest = manifest(name, edition, &rest);
        // As an editor on Windows may save it.
        let manifest = format!("\u{feff}{}", manifest.replace('\n', "\r\n"));
        scratch.write(&format!("crates/{name}/Cargo.toml"), &manifest);
        let source = source.replace("ecs_runtime", dependency);
        scratch.write(&format!("crates/{name}/src/main.rs"), &source);
    }

    // In a library, the lints on exported items apply as well.
    scratch.write(
        "crates/engine/Cargo.toml",
        &manifest("engine", 2024, &plain),
    );
    let library = source.replace(
        "fn main()",
        "/// # Panics\n/// If a check fails.\npub fn run()",
    );
    let library = library.replace("pub use Own::*;", "pub use {Own::*, ecs_runtime as ecs};");
    scratch.write("crates/engine/src/lib.rs", &library);
    let through_engine = "[dependencies]\nengine.path = \"../engine\"";
    scratch.write(
        "crates/game/Cargo.toml",
        &manifest("game", 2024, through_engine),
    );
    scratch.write(
        "crates/game/src/main.rs",
        &read("tests/mistakes/reexport.rs.in"),
    );

    let workspace = "[workspace]\nresolver = \"3\"\nmembers = [\"crates/*\"]";
    let workspace = format!("{workspace}\n[workspace.dependencies]\nshared-ecs = {renamed}");
    scratch.write("Cargo.toml", &workspace);
    scratch.assert_silent(
        "clippy --all-targets -- -D warnings -D clippy::pedantic",
        &[],
    );
}

fn scratch_of_groups(name: &str, groups: &[&str]) -> Scratch {
    let scratch = Scratch::of_programs(name, []);
    for game in ["siege.rs", "space.rs"] {
        scratch.write(&format!("src/{game}"), &read(&format!("cases/{game}")));
    }
    for case in groups.iter().flat_map(|group| in_group(group)) {
        let source = read(&case.path);
        if !source.contains("ui_tests") {
            let name = case.path.replace('/', "_");
            scratch.write(
                &format!("src/bin/{name}"),
                &format!("#![allow(dead_code)]\n{source}"),
            );
        }
    }
    scratch
}

/// Else the manual should stop saying that it does.
#[test]
fn cargo_check_misses_what_only_the_build_catches() {
    scratch_of_groups("build-only", &BUILD_ONLY).assert_silent("check", &[]);
}

#[test]
fn the_checkers_build_leaves_the_lints_to_the_checker() {
    let groups = [
        "unsatisfiable_query",
        "undeclared_component",
        "unregistered_archetype",
        "conflicting_access",
        "missing_resource",
    ];
    let scratch = scratch_of_groups("for-the-checker", &groups);
    let arguments = "check --keep-going --message-format=short";
    let (_, output) = scratch.cargo(arguments, &[("CONTRACT_CHECK", "1")]);
    let failed: Vec<_> = output
        .lines()
        .filter(|line| line.contains("could not compile"))
        .collect();
    // The host's queries are in no manifest.
    assert!(
        failed.len() == 1 && failed[0].contains("undeclared_component_host"),
        "{output}"
    );
}

#[test]
fn no_other_value_of_the_checkers_variable_turns_the_checks_off() {
    let source = read("cases/missing_resource/no_field.rs");
    let scratch = scratch_of_groups("not-for-the-checker", &[]);
    scratch.write("src/bin/no_field.rs", &source);
    for value in ["0", ""] {
        let (_, output) = scratch.cargo("check", &[("CONTRACT_CHECK", value)]);
        assert!(output.contains("missing_resource: "), "{output}");
    }
}

#[test]
fn clippy_has_nothing_to_say_of_what_the_framework_chose() {
    let source = read("cases/silent/forbidden_lints.rs");
    let scratch = Scratch::of_programs("forbidden", [("forbidden", source)]);
    scratch.write("clippy.toml", "too-many-arguments-threshold = 4");
    scratch.assert_silent("clippy", &[]);
}
