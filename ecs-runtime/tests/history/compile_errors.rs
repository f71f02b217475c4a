//! What cannot be saved fails `cargo check` where it is saved, and nowhere else.
//!
//! These run rustc against the library that is already built, to spare a second build of Arrow.

use std::fs;
use std::process::Command;

use crate::support::scratch;

/// The first lines of the errors, and the whole output.
fn check(program: &str) -> (Vec<String>, String) {
    let deps = std::env::current_exe().unwrap().with_file_name("");
    let has_history = |path: &std::path::PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy();
        let stem = name
            .strip_prefix("libecs_runtime-")
            .and_then(|rest| rest.strip_suffix(".rlib"));
        let sources = stem
            .and_then(|hash| fs::read_to_string(deps.join(format!("ecs_runtime-{hash}.d"))).ok());
        sources.is_some_and(|sources| sources.contains("timeline.rs"))
    };
    let libraries = fs::read_dir(&deps)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(has_history);
    let library = libraries
        .max_by_key(|path| path.metadata().unwrap().modified().unwrap())
        .unwrap();

    let folder = scratch();
    fs::write(
        folder.path().join("game.rs"),
        format!("use ecs_runtime::prelude::*;\n{program}"),
    )
    .unwrap();
    let output = Command::new("rustc")
        .args([
            "game.rs",
            "--edition=2024",
            "--emit=metadata",
            "--crate-type=lib",
            "-Adead_code",
            "-Dwarnings",
        ])
        .arg(format!("--extern=ecs_runtime={}", library.display()))
        .arg(format!("-Ldependency={}", deps.display()))
        .env_remove("CARGO_MANIFEST_DIR")
        .current_dir(folder.path())
        .output()
        .unwrap();
    let text = String::from_utf8(output.stderr).unwrap();
    let errors = text
        .lines()
        .filter(|line| line.starts_with("error") && !line.contains("aborting"));
    (errors.map(String::from).collect(), text)
}

fn game(socket: &str, window: &str, rest: &str) -> String {
    format!(
        "#[derive(Component)] {socket} struct Socket;
         #[derive(Resource)] {window} struct Window;
         #[archetype(abstract)] trait Connected {{ fn socket(&self) -> Option<&Socket>; }}
         #[archetype] trait Player: Connected {{}}
         #[manifest(archetypes(Player), systems())] struct Game {{ window: Window }}
         {rest}"
    )
}

const TRANSIENT: &str = "#[derive(Default)] #[history(transient)]";
const SAVE: &str = "fn quit(world: &World<Game>) { let _ = world.save(\"game.save\"); }";
const RECORD: &str = "fn start() { let _ = ecs_runtime::history::History::<Game>::in_memory(); }";

#[test]
fn a_world_that_never_saves_needs_no_serde() {
    assert_eq!(check(&game("", "", "")).1, "");
    assert_eq!(check(&game(TRANSIENT, TRANSIENT, SAVE)).1, "");
}

#[test]
fn the_error_names_the_type_and_the_fix() {
    for (program, headline) in [
        (game("", TRANSIENT, SAVE), "`Socket` cannot be saved"),
        (game("", TRANSIENT, RECORD), "`Socket` cannot be saved"),
        (game(TRANSIENT, "", SAVE), "`Window` cannot be saved"),
    ] {
        let (errors, text) = check(&program);
        assert!(errors.len() == 1 && errors[0].contains(headline), "{text}");
        assert!(
            text.contains("Serialize") && text.contains("#[history(transient)]"),
            "{text}"
        );
    }
    let (errors, text) = check(&game("#[history(transient)]", TRANSIENT, SAVE));
    assert!(
        errors.len() == 1 && errors[0].contains("`Socket") && text.contains("implement `Default`"),
        "{text}"
    );
}

#[test]
fn a_mistaken_attribute_is_refused() {
    for (attribute, words) in [
        ("#[history(skip)]", "expected `transient`"),
        ("#[history(rename = \"../up\")]", "letters, digits"),
    ] {
        let (errors, text) = check(&game(attribute, "", ""));
        assert!(errors.len() == 1 && errors[0].contains(words), "{text}");
    }
}
