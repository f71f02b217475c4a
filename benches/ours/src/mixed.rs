//! The Mixed frame, and its system with a conditional write alone.

use ecs_runtime::prelude::*;
use workloads::data::{self, Bits, MANY_ROWS};
use workloads::{Case, mixed};

use crate::components::*;
use crate::{case, digest, new_world};

#[derive(Component, Clone, Copy)]
pub struct Record(mixed::Record);

#[derive(Component, Clone, Copy)]
pub struct Role(mixed::Role);

#[derive(Component, Clone, Copy)]
pub struct Vitals(mixed::Vitals);

#[derive(Component, Clone, Copy)]
pub struct Blow(mixed::Blow);

#[derive(Component, Clone, Copy)]
pub struct Glyph(u8);

#[derive(Resource, Default)]
pub struct Screen(mixed::Screen);

#[archetype]
pub trait Fighter {
    fn vitals(&self) -> &Vitals;
    fn blow(&self) -> &Blow;
}

#[archetype]
pub trait Actor: Fighter {
    fn point(&self) -> &Point;
    fn role(&self) -> &Role;
    fn glyph(&self) -> &Glyph;
    fn heading(&self) -> Option<&Heading>;
    fn record(&self) -> Option<&Record>;
}

#[each(dyn Actor)]
fn glide(point: &mut Point, heading: &Heading, time: Res<Time>) {
    mixed::glide(&mut point.0, &heading.0, time.delta);
}

#[each(dyn Actor)]
fn log(record: &mut Record, time: Res<Time>) {
    mixed::log(&mut record.0, time.delta);
}

#[each(dyn Actor)]
fn turn(point: &Point, heading: &mut Heading, record: &mut Record) {
    mixed::turn(&point.0, &mut heading.0, &mut record.0);
}

#[each(dyn Fighter)]
fn live(vitals: &mut Vitals) {
    mixed::live(&mut vitals.0);
}

#[each(dyn Fighter)]
fn damage(vitals: &mut Vitals, blow: &Blow) {
    mixed::damage(&mut vitals.0, &blow.0);
}

#[each(dyn Actor)]
fn dress(glyph: &mut Glyph, role: &Role, vitals: &Vitals) {
    mixed::dress(&mut glyph.0, &role.0, &vitals.0);
}

#[each(dyn Actor)]
fn paint(point: &Point, glyph: &Glyph, mut screen: ResMut<Screen>) {
    mixed::paint(&mut screen.0, &point.0, glyph.0);
}

#[manifest(
    archetypes(Fighter, Actor),
    systems(glide, log, turn, live, damage, dress, paint)
)]
struct Mixed {
    time: Time,
    screen: Screen,
}

pub fn frame(entities: u32) -> Case {
    let mut world = new_world(Mixed {
        time: time(),
        screen: Screen::default(),
    });
    let actors = (0..entities).map(mixed::start).map(|start| {
        (
            (Point(start.point), Role(start.role), Glyph(0)),
            (Vitals(start.vitals), Blow(start.blow)),
            (start.heading.map(Heading), start.record.map(Record)),
        )
    });
    world.spawner::<dyn Actor>().spawn_batch(actors);
    case!("#[each]", world, |world| {
        data::combine([
            digest!(world, Point),
            digest!(world, Heading),
            digest!(world, Record),
            digest!(world, Vitals),
            digest!(world, Glyph),
            world.resources().screen.0.bits(),
        ])
    })
}

#[manifest(archetypes(Fighter), systems(damage))]
struct Brawl {}

pub fn damage_alone() -> Case {
    let mut world = new_world(Brawl {});
    let fighters = (0..MANY_ROWS).map(mixed::fighter);
    let fighters = fighters.map(|(vitals, blow)| (Vitals(vitals), Blow(blow)));
    world.spawner::<dyn Fighter>().spawn_batch(fighters);
    case!("#[each]", world, digest!(Vitals))
}
