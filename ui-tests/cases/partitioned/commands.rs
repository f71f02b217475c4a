//! With `Commands`

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _commands: Commands) {}

fn main() {}
