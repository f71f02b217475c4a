//! With `Spawner`

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _wrecks: Spawner<dyn Wreck>) {}

fn main() {}
