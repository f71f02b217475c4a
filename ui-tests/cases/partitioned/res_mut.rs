//! With `ResMut`

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _score: ResMut<Score>) {}

fn main() {}
