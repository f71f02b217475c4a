//! A system writes an optional relation in place

include!("../siege.rs");

#[system]
fn aim(_turrets: Query<dyn Turret, Option<&mut Target>>) {}

#[manifest(archetypes(Creep, Turret), systems(aim))]
struct Game;

fn main() {}
