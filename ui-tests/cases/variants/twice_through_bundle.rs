//! A component or a state is given twice, by way of a bundle

include!("../siege.rs");

use ecs_runtime::{Bundle, Spawns};

#[derive(Bundle)]
struct Resting(Heat, Idle);

#[derive(Bundle)]
struct Torn(Heat, Idle, Firing);

fn component(mut turrets: Spawner<dyn Turret>, resting: Resting) {
    // Mistake: two of `Heat`.
    turrets.spawn((resting, Heat(1)));
}

fn state_beside(mut turrets: Spawner<dyn Turret>, resting: Resting) {
    // Mistake: two states.
    turrets.spawn((resting, Aiming));
}

fn states_within(mut turrets: Spawner<dyn Turret>, torn: Torn) {
    // Mistake: two states.
    turrets.spawn(torn);
}

fn build<Proof>(_parts: impl Spawns<dyn Turret, Proof>) {}

fn through_helper() {
    // Mistake: two of `Heat`.
    build((Heat(0), Idle, Heat(1)));
}

fn main() {}
