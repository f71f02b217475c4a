//! The query has an alias

include!("../space.rs");

type Salvage<'w> = Query<'w, dyn Ship, &'static Scrap>;

#[system]
fn salvage(_ships: Salvage) {}

#[manifest(archetypes(Ship, Wreck), systems(salvage))]
struct Game;

fn main() {}
