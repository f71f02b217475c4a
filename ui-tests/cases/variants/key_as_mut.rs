//! A system writes an indexed component through `Mut`

include!("../siege.rs");

#[system]
fn walk(_creeps: Query<dyn Creep, Mut<Cell>>) {}

#[manifest(archetypes(Creep, Turret), systems(walk))]
struct Game;

fn main() {}
