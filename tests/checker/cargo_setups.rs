//! Ways to set cargo up, and things that a build can do, under which the checker still has to work.

use crate::fixture::{CHECKER, Fixture, Run};
use crate::linking::{is_judged, space, use_in_system};

/// Adds a library in a folder of its name. `rest` ends its manifest.
fn add_library(fixture: &Fixture, name: &str, rest: &str, source: &str) {
    // The version is that of this copy of the fixture.
    let manifest = fixture.read("Cargo.toml");
    let (package, _) = manifest.split_once("[dependencies]").unwrap();
    let package = package.replace("\"space\"", &format!("{name:?}"));
    fixture.write(&format!("{name}/Cargo.toml"), package + rest);
    fixture.write(&format!("{name}/src/lib.rs"), source);
}

fn depend_on(fixture: &Fixture, dependency: &str) {
    let table = format!("[dependencies]\n{dependency}");
    fixture.edit("Cargo.toml", ("[dependencies]", &table));
}

/// The line of the fixture's manifest that names the runtime.
fn runtime_line(fixture: &Fixture) -> String {
    let manifest = fixture.read("Cargo.toml");
    let line = manifest.lines().find(|x| x.starts_with("ecs-runtime"));
    format!("{}\n", line.unwrap())
}

#[test]
#[cfg(unix)]
fn the_layout_of_the_build_folder_does_not_matter() {
    let fixture = space("new-layout");
    add_library(&fixture, "dice", "", "pub fn roll() -> f32 { 4.0 }");
    depend_on(&fixture, "dice = { path = \"dice\" }");
    use_in_system(&fixture, "dice::roll()");
    // A later cargo gives no `-L` for a dependency that it names with `--extern`. It also moves
    // a long command line to a file.
    let wrapper = r#"[ "$CARGO_PKG_NAME" = space ] || exec "$@"
        wrapper=$1 rustc=$2
        shift 2
        for word; do
            case "$word" in
                dependency=*/dice/*) echo dependency=nowhere ;;
                *) printf '%s\n' "$word" ;;
            esac
        done > arguments.txt
        exec "$wrapper" "$rustc" @arguments.txt"#;
    let mut command = fixture.command_in_layout(CHECKER, "", true);
    command.env("RUSTC_WRAPPER", fixture.write_script("wrapper", wrapper));
    is_judged(&fixture, Run::of(&mut command));
    assert!(fixture.read("arguments.txt").contains("dependency=nowhere"));
}

#[test]
fn a_build_script_may_run_cargo() {
    let fixture = space("nested-cargo");
    add_library(&fixture, "shader", "[workspace]\n", "");
    fixture.write(
        "build.rs",
        r#"use std::env::{var, var_os};
        fn main() {
            // With either, the cargo below could wait for ever for the lock of this build.
            assert!(var_os("CARGO_BUILD_BUILD_DIR").is_none() && var_os("CARGO_TARGET_DIR").is_none());
            let output = std::process::Command::new(var("CARGO").unwrap())
                .args(["build", "--manifest-path=shader/Cargo.toml", "--message-format=json"])
                .args(["--target-dir", &var("OUT_DIR").unwrap()])
                .output()
                .unwrap();
            assert!(output.status.success());
            assert!(!String::from_utf8_lossy(&output.stdout).contains("compiler-message"));
        }"#,
    );
    let mut command = fixture.command(CHECKER, "--target-dir");
    let mut variables = command.get_envs();
    let target = variables.find(|(name, _)| *name == "CARGO_TARGET_DIR");
    let target = target.unwrap().1.unwrap().to_owned();
    command
        .arg(target)
        .env_remove("CARGO_TARGET_DIR")
        .env_remove("CARGO_BUILD_BUILD_DIR");
    is_judged(&fixture, Run::of(&mut command));
}

#[test]
fn the_build_folder_may_be_a_template_or_have_braces() {
    // Its small runtime is quick to build again, and is refused only once the probe has run.
    let fixture = Fixture::new("future", "build-folder");
    fixture.edit("Cargo.toml", ("# ecs-runtime", "ecs-runtime"));
    let check = |arguments| {
        let mut command = fixture.command(CHECKER, arguments);
        let run = Run::of(command.env_remove("CARGO_BUILD_BUILD_DIR"));
        run.says("manifest version 99");
    };
    check("--target-dir {odd}");
    check("--target-dir out --config build.build-dir='{workspace-root}/work'");
    assert!(fixture.root.join("work/debug").exists());
}

#[test]
fn a_library_that_a_build_script_uses_too_is_one_world() {
    let fixture = space("build-dependency");
    let manifest = "#[manifest(archetypes(Ship, Wreck), systems(Motion, break_up))]";
    let by_feature = format!(
        "#[cfg(feature = \"live\")] {manifest} pub struct Space {{ pub wind: Wind }}
        #[cfg(not(feature = \"live\"))] {manifest} pub struct Baking {{ pub wind: Wind }}"
    );
    let source = fixture.read("src/main.rs");
    let source = source.split(manifest).next().unwrap().to_owned() + &by_feature;
    let rest = format!(
        "[features]\nlive = []\n[dependencies]\n{}",
        runtime_line(&fixture)
    );
    add_library(&fixture, "engine", &rest, &source);
    // The binary reaches the runtime through the library alone, of which the build has two.
    let engine = "engine = { path = \"engine\", features = [\"live\"] }\n\
                  [build-dependencies]\nengine = { path = \"engine\" }\n";
    fixture.edit("Cargo.toml", (&runtime_line(&fixture), engine));
    fixture.write("build.rs", "fn main() {}");
    fixture.write("src/main.rs", "fn main() { let _ = engine::Wind(0.0); }");
    for selection in ["", "--workspace", "--tests"] {
        let run = fixture.check(selection).ends(0);
        let run = run.says("Checked `Space` (2 archetypes, 3 systems)");
        assert!(!run.stderr.contains("Baking"), "{}", run.stderr);
    }
}

#[test]
fn members_may_be_dynamic_libraries_and_procedural_macros() {
    let fixture = space("dylib");
    let rest = format!(
        "[lib]\ncrate-type = [\"dylib\"]\n[dependencies]\n{}",
        runtime_line(&fixture)
    );
    let source = "pub use ecs_runtime; pub fn roll() -> f32 { 4.0 }";
    add_library(&fixture, "engine", &rest, source);
    let source = "use proc_macro::TokenStream;
        #[proc_macro] pub fn same(input: TokenStream) -> TokenStream { input }";
    add_library(&fixture, "macros", "[lib]\nproc-macro = true\n", source);
    depend_on(
        &fixture,
        "engine.path = \"engine\"\nmacros.path = \"macros\"",
    );
    use_in_system(&fixture, "macros::same!(engine::roll())");
    is_judged(&fixture, fixture.check(""));
}
