//! The checker on `examples/states`, which has states, lookups, relations and changes of kind.

use std::sync::LazyLock;

use crate::fixture::Fixture;
use crate::manual::read;

/// The example, with its lock. The manual's commands share it, so that it is built once.
pub static STATES: LazyLock<Fixture> = LazyLock::new(|| {
    let fixture = Fixture::new("guide", "states");
    fixture.edit("Cargo.toml", ("\"guide\"", "\"states\""));
    fixture.write("src/main.rs", read("examples/states/src/main.rs"));
    let manifest = fixture.check("manifest").ends(0).stdout;
    fixture.write("states.json", manifest);
    fixture.check("lock --from states.json").ends(0);
    fixture
});

#[test]
fn the_example_is_clean_and_is_described() {
    let run = STATES
        .check("-D warnings -W unused_component")
        .ends(0)
        .finds(&[]);
    assert!(!run.stderr.contains("Skipped"), "{}", run.stderr);

    for (command, expected) in [
        (
            "show Base",
            "Turret  is despawned  when its MountedOn (Base) goes",
        ),
        (
            "show Creep",
            "Turret  loses Target  when its Target (Creep) goes",
        ),
        ("show Creep", "count    sees it enter; sees it leave"),
        ("show Turret", "Reloading  one of mode"),
        ("show Follows", "relation to Creep (cascade, acyclic)"),
        ("why acquire Turret", "if it is in the state `Idle`"),
        ("why acquire Creep", "every entity can be looked up"),
        ("graph", "mode is Idle or Aiming or Reloading"),
        ("graph", "goes with"),
    ] {
        let text = STATES
            .check(&format!("{command} --from states.json"))
            .ends(0)
            .stdout;
        assert!(text.contains(expected), "no `{expected}` in:\n{text}");
    }
    let lock = STATES.read("contracts.lock");
    for line in [
        "version = 1",
        "creeps = [\"Creep\"]",
        "\"goes_with(MountedOn)\" = [\"Base\"]",
    ] {
        assert!(
            lock.lines().any(|each| each == line),
            "no `{line}` in:\n{lock}"
        );
    }
}
