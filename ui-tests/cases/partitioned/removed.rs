//! With `Removed`

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _lost: Removed<Hull>) {}

fn main() {}
