//! With `Local`

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _count: Local<u32>) {}

fn main() {}
