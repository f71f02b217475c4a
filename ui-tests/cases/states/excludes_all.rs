//! A query excludes every state

include!("../siege.rs");

#[system]
fn aim(_turrets: Query<dyn Turret, (), (Without<Idle>, Without<Aiming>, Without<Firing>)>) {}

#[manifest(archetypes(Creep, Turret), systems(aim))]
struct Game;

fn main() {}
