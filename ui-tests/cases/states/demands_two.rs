//! A query demands two states

include!("../siege.rs");

#[system]
fn aim(_turrets: Query<dyn Turret, &Idle, With<Aiming>>) {}

#[manifest(archetypes(Creep, Turret), systems(aim))]
struct Game;

fn main() {}
