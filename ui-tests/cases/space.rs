// The small space game that the cases make their mistakes in.

use ecs_runtime::prelude::*;

#[derive(Component)]
pub struct Position(pub f32);

#[derive(Component)]
pub struct Velocity(pub f32);

#[derive(Component)]
#[component(tracked)]
pub struct Hull(pub u32);

#[derive(Component)]
pub struct Frozen;

#[derive(Component)]
pub struct Scrap(pub u32);

#[archetype(abstract)]
pub trait Placed {
    fn position(&self) -> &Position;
}

#[archetype]
pub trait Ship: Placed {
    fn velocity(&self) -> &Velocity;
    fn hull(&self) -> &Hull;
    fn frozen(&self) -> Option<&Frozen>;
}

#[archetype]
pub trait Wreck: Placed {
    fn scrap(&self) -> &Scrap;
}

#[derive(Resource)]
pub struct Score(pub u32);

#[derive(Message)]
pub struct Shot;

#[system]
pub fn keep_score(mut score: ResMut<Score>, wrecks: Query<dyn Wreck, &Scrap>) {
    score.0 = wrecks.iter().map(|scrap| scrap.0).sum();
}

#[schedule(keep_score)]
pub struct Scoring;

#[manifest(archetypes(Ship, Wreck))]
pub struct Space;
