//! With `MessageWriter`

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _shots: MessageWriter<Shot>) {}

fn main() {}
