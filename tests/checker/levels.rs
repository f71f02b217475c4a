//! Levels from the command line and from `Cargo.toml`.

use crate::fixture::Fixture;

/// A manifest with one `unread_message`.
fn fixture(copy: &str) -> Fixture {
    let fixture = Fixture::with_sample(copy);
    fixture.edit("space.json", ("\"unread_message\"", "\"stale_waiver\""));
    fixture
}

#[test]
fn flags_set_the_exit_status() {
    let fixture = fixture("flags");
    let check = |flags: &str| fixture.check(&format!("--from space.json {flags}"));
    check("").ends(0).finds(&["unread_message"]);
    check("-D warnings")
        .ends(1)
        .says("error[contract::unread_message]")
        .says("1 error");
    check("-D warnings -A unread-message").ends(0).finds(&[]);
    check("-A unread_message -D contract::unread_message").ends(1);
    check("-D unred_message")
        .ends(2)
        .says("did you mean `unread_message`?");
    check("-A conflicting_access")
        .ends(2)
        .says("always an error");
    fixture
        .check("--explain dead-optionl")
        .ends(2)
        .says("did you mean `dead_optional`?");
}

#[test]
fn flags_beat_the_package_which_beats_the_workspace() {
    let fixture = fixture("tables");
    let check = |flags: &str| fixture.check(&format!("--from space.json {flags}"));
    let append = |text: &str| fixture.write("Cargo.toml", fixture.read("Cargo.toml") + text);
    append("[workspace.metadata.contract-check]\nunread-message = \"deny\"\n");
    check("").ends(1);
    append("[package.metadata.contract-check]\nunread_message = \"allow\"\n");
    check("").ends(0).finds(&[]);
    check("-W unread_message")
        .ends(0)
        .finds(&["unread_message"]);
    append("dead_optional = \"error\"\n");
    check("")
        .ends(2)
        .says("[package.metadata.contract-check] in")
        .says("`dead_optional = \"error\"` is not");
}

#[test]
fn a_packages_level_covers_its_own_uses_of_a_shared_mistake() {
    let fixture = Fixture::new("arcade", "shared-mistake");
    let main = "game/src/main.rs";
    fixture.edit(
        main,
        (
            "archetypes(Ship), systems(",
            "archetypes(), systems(count, ",
        ),
    );
    fixture.write(
        main,
        fixture.read(main) + "#[system]\nfn count(_ships: Query<dyn Ship>) {}",
    );
    let check = || fixture.check("").ends(1).finds(&["unregistered_archetype"]);
    check().says("`Ship` is not in the manifest, and is needed by `count`, `explode` and `launch`");
    let allow =
        "[package.metadata.contract-check]\nunregistered-archetype = \"allow\"\n[dependencies]";
    fixture.edit("systems/Cargo.toml", ("[dependencies]", allow));
    check().says("system `count` needs `Ship`");
}
