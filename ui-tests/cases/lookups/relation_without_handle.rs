//! A relation's field is no handle

include!("../siege.rs");

#[derive(Component)]
#[component(relation)]
struct Chases(Option<Entity<dyn Creep>>);

fn main() {}
