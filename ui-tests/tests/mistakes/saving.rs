//! What cannot be saved fails `cargo check` where it is saved, and nowhere else. Likewise what cannot
//! be copied into a snapshot.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::scratch::{Scratch, manifest, runtime};

/// The first lines of the errors, and the whole output.
fn check(program: &str) -> (Vec<String>, String) {
    let mut hasher = DefaultHasher::new();
    program.hash(&mut hasher);
    let name = format!("saving-{:x}", hasher.finish());
    // The hygiene matrix has just this dependency too, so the two share one check of Arrow.
    let rest = format!(
        "[dependencies]\necs-runtime = {{ {}, features = [\"history\"] }}\n[workspace]",
        runtime()
    );
    let scratch = Scratch::new(&name);
    scratch.write("Cargo.toml", &manifest(&name, 2024, &rest));
    scratch.write(
        "src/lib.rs",
        &format!("#![allow(dead_code)]\nuse ecs_runtime::prelude::*;\n{program}"),
    );
    let (_, text) = scratch.cargo("check", &[]);
    let errors = text
        .lines()
        .filter(|line| line.starts_with("error") && !line.contains("could not compile"));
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

const CLONE: &str = "#[derive(Clone)]";
const KEEP: &str = "#[history(transient, keep)]";
const SNAPSHOT: &str = "fn mark(world: &World<Game>) { let _ = world.snapshot(); }";

#[test]
fn a_snapshot_needs_no_serde_and_a_resource_that_is_kept_needs_nothing() {
    assert_eq!(check(&game(CLONE, KEEP, SNAPSHOT)).1, "");
}

#[test]
fn what_is_not_clone_is_named_where_it_is_snapshotted() {
    for (program, headline, suggests_keep) in [
        (game("", CLONE, SNAPSHOT), "component `Socket`", false),
        (
            game(TRANSIENT, CLONE, SNAPSHOT),
            "component `Socket`",
            false,
        ),
        (game(CLONE, TRANSIENT, SNAPSHOT), "resource `Window`", true),
    ] {
        let (errors, text) = check(&program);
        let headline = format!("error[E0277]: the {headline} cannot be copied into a snapshot");
        assert_eq!(errors, [headline], "{text}");
        assert!(
            text.contains("world.snapshot()") && text.contains("add `#[derive(Clone)]`"),
            "{text}"
        );
        assert_eq!(text.contains(KEEP), suggests_keep, "{text}");
    }
}

#[test]
fn a_mistaken_attribute_is_refused() {
    for (socket, window, words) in [
        ("#[history(skip)]", "", "expected `transient`"),
        ("#[history(rename = \"../up\")]", "", "letters, digits"),
        (KEEP, "", "only a resource"),
        ("", "#[history(keep)]", KEEP),
        ("#[history(default)]", "", "`Socket: Default`"),
    ] {
        let (errors, text) = check(&game(socket, window, ""));
        assert!(errors.len() == 1 && errors[0].contains(words), "{text}");
    }
}
