//! With a query that writes

include!("../space.rs");

#[each(dyn Ship, partitioned)]
fn advance(_position: &mut Position, _wrecks: Query<dyn Wreck, &mut Scrap>) {}

fn main() {}
