//! The checker on generic systems, conditions, bundles and grouped parameters.

use std::sync::LazyLock;

use serde_json::Value;

use crate::fixture::Fixture;
use crate::manual::read;

const MAIN: &str = "src/main.rs";

fn example(copy: &str) -> Fixture {
    let fixture = Fixture::new("guide", copy);
    fixture.edit("Cargo.toml", ("\"guide\"", "\"plugins\""));
    fixture.write(MAIN, read("examples/plugins/src/main.rs"));
    fixture
}

/// `examples/plugins`. The manual's commands share it, so that it is built once.
pub static PLUGINS: LazyLock<Fixture> = LazyLock::new(|| {
    let fixture = example("plugins");
    fixture.write("plugins.json", fixture.check("manifest").ends(0).stdout);
    fixture.check("lock --from plugins.json").ends(0);
    fixture
});

#[test]
fn the_example_is_clean_and_is_described() {
    let run = PLUGINS.check("-D warnings -W unused_component");
    let run = run.ends(0).finds(&[]);
    assert!(!run.stderr.contains("Skipped"), "{}", run.stderr);

    for (command, expected) in [
        ("show cool", "generic system plugins::timers::cool<T>"),
        ("show cool<Shot>", "writes Cooldown<Shot>"),
        ("show cool::<Dash>", "writes Cooldown<Dash>"),
        ("show muster", "armoury.ships  matches Ship"),
        ("why grow_old Ship", "`grow_old<dyn Ship, 10>`"),
        ("graph", "-. repeat .->"),
    ] {
        let run = PLUGINS.check(&format!("{command} --from plugins.json"));
        let text = run.ends(0).stdout;
        assert!(text.contains(expected), "no `{expected}` in:\n{text}");
    }
    let lock = PLUGINS.read("contracts.lock");
    for table in [
        "\"cool<Shot>\"]\neach = [\"Ship\"]",
        "\"grow_old<dyn Ship, 10>\"]\nliving = [\"Ship\"]",
        "muster]\n\"armoury.ships\" = [\"Ship\"]",
    ] {
        assert!(lock.contains(table), "no `{table}` in:\n{lock}");
    }
}

#[test]
fn slips_in_the_example_are_found() {
    let fixture = example("plugins-slips");
    for edit in [
        (" timers::cool::<Dash>,", ""),
        // Only the bundle's field attached it.
        ("    shield: Option<Shield>,\n", ""),
        ("        shield: Some(Shield),\n", ""),
        ("    ready: Ready,\n", ""),
        ("assert_eq!(world.resources().ready.0, 1);", ""),
    ] {
        fixture.edit(MAIN, edit);
    }
    let run = fixture.check("").ends(1);
    run.finds(&["unscheduled_instance", "missing_resource", "never_attached"])
        .says("add `cool::<Dash>` beside `cool::<Shot>`")
        .says("query `armoury.ships` of `muster` matches nothing")
        .says("through the field `armoury.ready`");

    let sarif = fixture.check("--message-format sarif").ends(1).stdout;
    let sarif: Value = serde_json::from_str(&sarif).unwrap();
    let text = sarif["runs"][0]["results"][0]["message"]["text"].as_str();
    assert!(
        text.unwrap()
            .starts_with("nothing lists `cool` for `Cooldown<Dash>`")
    );
}

const LIBRARY: &str = "
use ecs_runtime::prelude::*;

#[derive(Component)]
pub struct Cooldown<const SLOT: u8>(pub u32);
#[derive(Message)]
pub struct Rang;

#[each(AnyArchetype)]
pub fn cool<const SLOT: u8>(_cooldown: &mut Cooldown<SLOT>) {}
#[system]
fn ring<T: Message>(_bells: MessageWriter<T>) {}

#[schedule(cool::<1>, cool::<2>, ring::<Rang>)]
pub struct Timers;
";

const GAME: &str = "
use ecs_runtime::prelude::*;
use timers::*;

#[archetype]
trait Ship {
    fn shot(&self) -> &Cooldown<1>;
    fn dash(&self) -> &Cooldown<2>;
    fn jump(&self) -> &Cooldown<3>;
}

#[manifest(archetypes(Ship), systems(Timers))]
struct Space;

fn main() {
    let cooldowns = (Cooldown::<1>(0), Cooldown::<2>(0), Cooldown::<3>(0));
    World::new(Space).spawner::<dyn Ship>().spawn(cooldowns);
}
";

#[test]
fn the_advice_on_a_dependencys_generic_systems_mends_the_game() {
    let fixture = Fixture::new("guide", "plugins-library");
    let package = fixture.read("Cargo.toml");
    fixture.write(
        "../timers/Cargo.toml",
        package.replace("\"guide\"", "\"timers\""),
    );
    fixture.write("../timers/src/lib.rs", LIBRARY);
    let dependency = "[dependencies]\ntimers = { path = \"../timers\" }";
    fixture.edit("Cargo.toml", ("[dependencies]", dependency));
    fixture.write(MAIN, GAME);
    let run = fixture.check("").ends(0);
    run.finds(&["unread_message", "unscheduled_instance"])
        .says("add `cool::<3>` beside `Timers`")
        .says("list `without(Timers, ring<Rang>)`");

    let steps = "systems(without(Timers, ring<Rang>, cool::<2>), cool::<3>)";
    fixture.edit(MAIN, ("systems(Timers)", steps));
    fixture.check("-D warnings").ends(0).finds(&[]);
}
