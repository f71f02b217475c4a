// The small siege game that the cases on states, lookups and relations make their mistakes in.

use ecs_runtime::prelude::*;

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(indexed)]
pub struct Cell(pub i32);

#[derive(Component)]
#[component(relation)]
pub struct Target(pub Entity<dyn Creep>);

#[derive(Component)]
pub struct Heat(pub u32);

#[derive(Component)]
pub struct Idle;

#[derive(Component)]
pub struct Aiming;

#[derive(Component)]
pub struct Firing;

#[archetype]
pub trait Creep {
    fn cell(&self) -> &Cell;
}

#[archetype]
pub trait Turret {
    fn heat(&self) -> &Heat;
    fn target(&self) -> Option<&Target>;

    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn aiming(&self) -> Option<&Aiming>;
    #[one_of(mode)]
    fn firing(&self) -> Option<&Firing>;
}

#[manifest(archetypes(Creep, Turret))]
pub struct Siege;
