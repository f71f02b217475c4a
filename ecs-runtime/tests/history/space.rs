//! A small world in which everything that a save must keep affects what happens next.

use std::fmt::Write;

use ecs_runtime::history::{History, Kept};
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
#[component(tracked)]
pub struct Hull(pub u32);

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
#[component(tracked)]
pub struct Frozen;

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
#[component(sparse, tracked)]
pub struct Callsign(pub String);

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
pub struct Target(pub Entity<dyn Ship>);

#[derive(Component, Serialize, Deserialize, Debug, PartialEq)]
pub enum Cargo {
    Empty,
    Ore { tons: Vec<u8> },
}

#[archetype(abstract)]
pub trait Placed {
    fn position(&self) -> &Position;
}

#[archetype]
pub trait Ship: Placed {
    fn hull(&self) -> &Hull;
    fn frozen(&self) -> Option<&Frozen>;
    fn callsign(&self) -> Option<&Callsign>;
    fn target(&self) -> Option<&Target>;
}

#[archetype]
pub trait Wreck: Placed {
    fn cargo(&self) -> &Cargo;
}

#[derive(Resource, Serialize, Deserialize, Debug)]
pub struct Dice(pub u64);

/// A running hash of all that the watching systems were shown.
#[derive(Resource, Serialize, Deserialize, Debug, Default)]
pub struct Seen(pub u64);

#[derive(Resource, Serialize, Deserialize, Debug)]
pub struct Radio(pub Vec<String>);

#[derive(Message, Serialize, Deserialize)]
pub struct Shot(pub Entity<dyn Ship>);

impl Seen {
    fn note(&mut self, ids: impl Iterator<Item = u64>) {
        self.0 = ids
            .chain([0])
            .fold(self.0, |hash, id| hash.wrapping_mul(31).wrapping_add(id));
    }
}

/// Runs before the writers, so changes, removals and messages are pending between ticks.
#[system]
fn watch(
    changed: Query<dyn Ship, Entity, Changed<Hull>>,
    added: Query<dyn Ship, Entity, Or<(Added<Hull>, Added<Frozen>, Added<Callsign>)>>,
    mut thawed: Removed<Frozen>,
    mut shots: MessageReader<Shot>,
    mut seen: ResMut<Seen>,
) {
    seen.note(changed.iter().map(|ship| ship.id()));
    seen.note(added.iter().map(|ship| ship.id()));
    seen.note(thawed.read().map(|ship| ship.id()));
    seen.note(shots.read().take(2).map(|shot| shot.0.id()));
}

#[system]
fn take_hits(
    mut shots: MessageReader<Shot>,
    mut hulls: Query<dyn Ship, &mut Hull>,
    mut wrecks: Spawner<dyn Wreck>,
) {
    for Shot(ship) in shots.read() {
        if let Some(hull) = hulls.get_mut(*ship).filter(|hull| hull.0 > 0) {
            hull.0 -= 1;
            if hull.0 == 0 {
                let tons = vec![7; ship.id() as usize % 3];
                wrecks.convert(
                    *ship,
                    if tons.is_empty() {
                        Cargo::Empty
                    } else {
                        Cargo::Ore { tons }
                    },
                );
            }
        }
    }
}

#[system]
fn act(
    fleet: Query<dyn Ship, Entity>,
    wrecks: Query<dyn Wreck, Entity>,
    mut dice: ResMut<Dice>,
    mut shots: MessageWriter<Shot>,
    mut ships: Spawner<dyn Ship>,
    mut commands: Commands,
) {
    let fleet: Vec<_> = fleet.iter().collect();
    for &ship in &fleet {
        let other = fleet[draw(&mut dice.0, fleet.len())];
        match draw(&mut dice.0, 10) {
            0 => commands.insert(ship, Frozen),
            1 => commands.remove::<Frozen>(ship),
            2 => commands.insert(ship, Callsign(format!("Ærø {}", other.id()))),
            3 => commands.remove::<Callsign>(ship),
            4 => commands.insert(ship, Target(other)),
            5 | 6 => shots.write(Shot(other)),
            _ => {}
        }
    }
    for wreck in wrecks.iter().filter(|_| draw(&mut dice.0, 3) == 0) {
        commands.despawn(wreck);
    }
    for _ in 0..draw(&mut dice.0, 3) {
        ships.spawn((
            Position {
                x: 0.0,
                y: draw(&mut dice.0, 9) as f32,
            },
            Hull(2),
        ));
    }
}

#[each(dyn Ship, filter = Without<Frozen>)]
fn drift(position: &mut Position, mut turns: Kept<u8>) {
    *turns = turns.wrapping_add(1);
    position.x += 0.1 * f32::from(*turns);
}

/// A second instance of `watch`, which lags.
#[schedule(watch)]
pub struct Audit;

#[manifest(
    archetypes(Ship, Wreck),
    systems(watch, take_hits, act, drift),
    schedules(Audit)
)]
#[derive(Debug)]
pub struct Space {
    pub dice: Dice,
    pub seen: Seen,
    pub radio: Option<Radio>,
}

/// A seeded number below `bound`.
pub fn draw(seed: &mut u64, bound: usize) -> usize {
    *seed = seed
        .wrapping_mul(6_364_136_223_846_793_005)
        .wrapping_add(1_442_695_040_888_963_407);
    (*seed >> 33) as usize % bound
}

pub fn new() -> World<Space> {
    World::new(Space {
        dice: Dice(7),
        seen: Seen::default(),
        radio: None,
    })
}

pub fn run(world: &mut World<Space>, ticks: u64) {
    for _ in 0..ticks {
        world.tick().unwrap();
        if world.ticks().is_multiple_of(7) {
            world.run::<Audit>().unwrap();
            let radio = &mut world.resources_mut().radio;
            *radio = radio.is_none().then(|| Radio(vec!["mayday".into()]));
        }
    }
}

pub fn at(tick: u64) -> World<Space> {
    let mut world = new();
    run(&mut world, tick);
    world
}

pub fn record(history: &mut History<Space>, world: &mut World<Space>, ticks: u64) {
    for _ in 0..ticks {
        run(world, 1);
        history.record(world).unwrap();
    }
}

/// All that a user can see, in iteration order. It does not rely on the code under test.
pub fn describe(world: &World<Space>) -> String {
    let mut text = format!("tick {}: {:?}\n", world.ticks(), world.resources());
    for entity in world.query::<dyn Ship, Entity>().iter() {
        let ship = world.view(entity).unwrap();
        let parts = (ship.position(), ship.hull(), ship.frozen(), ship.callsign());
        let target = ship.target().map(|target| target.0.id());
        writeln!(text, "ship {} {parts:?} {target:?}", entity.id()).unwrap();
    }
    for (entity, position, cargo) in world
        .query::<dyn Wreck, (Entity, &Position, &Cargo)>()
        .iter()
    {
        writeln!(text, "wreck {} {position:?} {cargo:?}", entity.id()).unwrap();
    }
    text
}

/// Checks that the world is the original at its tick, and stays so.
#[track_caller]
pub fn assert_continues(mut world: World<Space>, tick: u64, further: u64) {
    let mut original = at(tick);
    for _ in 0..=further {
        assert_eq!(describe(&world), describe(&original));
        run(&mut world, 1);
        run(&mut original, 1);
    }
}
