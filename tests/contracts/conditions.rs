//! `#[cfg]` inside an item. `test` holds here, and `Absent` exists nowhere.

use ecs_runtime::prelude::*;
use ui_tests::{Frozen, Hull, Position, Score, Ship};

#[archetype]
trait Probe {
    #[cfg(test)]
    fn hull(&self) -> &Hull;
    #[cfg(not(test))]
    fn hull(&self) -> &Absent;
    #[cfg(all(test, any()))]
    #[cfg(test)]
    fn position(&self) -> &Position;
    #[cfg_attr(test, contract(allow(dead_optional, reason = "for tests")))]
    fn frozen(&self) -> Option<&Frozen>;
}

#[each(dyn Probe)]
fn wear(#[cfg(not(test))] absent: &Absent, #[cfg(test)] hull: &mut Hull, mut score: ResMut<Score>) {
    hull.0 -= 1;
    #[cfg(test)]
    let points = 1;
    score.0 += points;
}

#[derive(Default)]
struct Bonus;

#[system]
impl Bonus {
    #[cfg(not(test))]
    #[phase]
    fn absent(&mut self, absent: Absent) {}

    #[cfg_attr(test, phase)]
    fn add(&mut self, #[cfg(not(test))] absent: Absent, #[cfg(test)] mut score: ResMut<Score>) {
        score.0 += 10;
    }
}

#[schedule(#[cfg(test)] Bonus, #[cfg(not(test))] absent)]
struct Extras;

#[manifest(
    archetypes(#[cfg(not(test))] Absent, #[cfg(test)] Probe, #[cfg(false)] Ship),
    systems(parallel(wear, #[cfg(not(test))] absent), #[cfg(test)] Extras),
    #[cfg(not(test))] schedules(Absent),
)]
struct Lab {
    #[cfg(not(test))]
    absent: Absent,
    #[cfg(test)]
    score: Score,
}

#[manifest(systems(Bonus))]
struct Unnamed(#[cfg(not(test))] Absent, Score);

#[test]
fn only_what_is_configured_counts() {
    let mut world = World::new(Lab { score: Score(0) });
    let probe = world.spawner::<dyn Probe>().spawn(Hull(5));
    world.tick().unwrap();
    assert_eq!(world.view(probe).unwrap().hull().0, 4);
    assert_eq!(world.resources().score.0, 11);
    assert!(world.insert(probe.erase(), Position(0.0)).is_err());
    assert!(world.downcast::<dyn Ship>(probe).is_none());
}

#[test]
fn a_field_after_an_absent_one_is_found() {
    let mut world = World::new(Unnamed(Score(0)));
    world.tick().unwrap();
    assert_eq!(world.resources().0.0, 10);
}
