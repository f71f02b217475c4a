//! An `Or` has only states that the query rules out

include!("../siege.rs");

#[system]
fn aim(_turrets: Query<dyn Turret, &Idle, Or<(With<Aiming>, With<Firing>)>>) {}

#[manifest(archetypes(Creep, Turret), systems(aim))]
struct Game;

fn main() {}
