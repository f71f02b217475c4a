//! A relation has two fields

include!("../siege.rs");

#[derive(Component)]
#[component(relation)]
struct Chases(Entity<dyn Creep>, f32);

fn main() {}
