//! With `Shared`

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _count: Shared<u32>) {}

fn main() {}
