//! The checker on the rules of `examples/defence`. A short `main` stands in for the game's own,
//! which would need macroquad and clap built.

use std::collections::BTreeMap;
use std::fs;

use crate::fixture::{Fixture, repository};
use crate::guides::run_commands;
use crate::manual::read;

const DEPENDENCIES: &str = r#"false, features = ["save"] }
ron = "0.12"
serde = { version = "1", features = ["derive"] }"#;

const MAIN: &str = "fn main() {
    let mut session = defence::Session::new(Default::default());
    defence::script::play(&mut session, defence::script::PLAN, 1).unwrap();
}";

#[test]
fn the_game_is_clean_with_no_waiver_and_its_page_shows_real_mistakes() {
    let fixture = Fixture::new("guide", "defence");
    fixture.edit("Cargo.toml", ("\"guide\"", "\"defence\""));
    fixture.edit("Cargo.toml", ("false }", DEPENDENCIES));
    fixture.write("waves.ron", read("examples/defence/waves.ron"));

    let entries = fs::read_dir(repository().join("examples/defence/src")).unwrap();
    let names = entries.map(|entry| format!("src/{}", entry.unwrap().file_name().display()));
    let names = Vec::from_iter(names.filter(|name| name.ends_with(".rs")));
    let mut files = BTreeMap::new();
    for name in &names {
        let code = read(&format!("examples/defence/{name}"));
        assert!(!code.contains("#[contract("), "{name} has a waiver");
        fixture.write(name, &code);
        files.insert(name.as_str(), code);
    }
    fixture.write("src/main.rs", MAIN);

    let run = fixture.check("-D warnings").ends(0).finds(&[]);
    assert!(!run.stderr.contains("Skipped"), "{}", run.stderr);
    run_commands("docs/game.md", &fixture, &files);
}
