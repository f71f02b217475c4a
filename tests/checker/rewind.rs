//! The checker on `examples/rewind`, which has snapshots, an old save and `on_load`.

use crate::fixture::Fixture;
use crate::manual::read;

#[test]
fn the_example_is_clean() {
    let fixture = Fixture::new("guide", "rewind");
    let with_saves =
        "false, features = [\"save\"] }\nserde = { version = \"1\", features = [\"derive\"] }";
    fixture.edit("Cargo.toml", ("false }", with_saves));
    fixture.write("src/main.rs", read("examples/rewind/src/main.rs"));
    fixture.check("-D warnings").ends(0).finds(&[]);

    // The second release gets its bombs only from a save of the first.
    let load = "World::<second::Range>::load_from(&save[..])?";
    let new = "World::new(second::Range { census: Default::default() })";
    fixture.edit("src/main.rs", (load, new));
    // It still restores a snapshot, which is no load.
    let run = fixture
        .check("")
        .ends(0)
        .finds(&["never_spawned", "never_run"]);
    run.says("no code spawns `Bomb`")
        .says("so nothing runs `recount`");
}
