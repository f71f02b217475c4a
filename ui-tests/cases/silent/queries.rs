//! Queries that look like mistakes, and are none.

include!("../space.rs");

#[system]
fn share_no_entity(_a: Query<dyn Ship, &mut Position>, _b: Query<dyn Wreck, &mut Position>) {}

#[system]
fn split_by_an_optional(
    _a: Query<dyn Ship, &mut Position, With<Frozen>>,
    _b: Query<dyn Placed, &mut Position, Without<Frozen>>,
) {
}

#[system]
fn only_excluded_or_tested(
    _a: Query<dyn Placed, (), Without<Frozen>>,
    _b: Query<dyn Placed, Has<Frozen>>,
) {
}

#[each(dyn Ship)]
fn steer(_position: &mut Position) {}

#[each(dyn Wreck)]
fn drift(_position: &mut Position) {}

type Armour = Hull;
type Vessel = dyn Ship;
type Damaged = (Changed<Armour>, Without<Frozen>);
type Repairs<'w> = Query<'w, Vessel, &'static mut Armour, Damaged>;

#[system]
fn by_alias(_a: Repairs, _b: Query<dyn Ship, &Position, With<Armour>>) {}

#[each(Vessel, filter = Damaged)]
fn each_by_alias(_armour: &mut Armour) {}

mod as_in_bevy {
    use super::{AnyArchetype, Position, system};

    type Query<'w, D> = ecs_runtime::Query<'w, AnyArchetype, D>;

    #[system]
    pub fn unbound(_all: Query<&Position>) {}
}

#[cfg(test)]
#[system]
fn only_in_tests(_never: Query<dyn Ship, &Scrap>) {}

#[manifest(
    archetypes(Ship, Wreck),
    systems(
        share_no_entity,
        split_by_an_optional,
        only_excluded_or_tested,
        parallel(steer, drift),
        by_alias,
        each_by_alias,
        as_in_bevy::unbound,
        #[cfg(test)]
        only_in_tests,
    )
)]
struct Game;

fn main() {
    World::new(Game).tick().unwrap();
}
