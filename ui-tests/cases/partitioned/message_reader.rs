//! With `MessageReader`

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _shots: MessageReader<Shot>) {}

fn main() {}
