//! A spawn gives no state of an inherited group

include!("../siege.rs");

#[archetype]
trait Cannon: Turret {}

#[system]
fn build(mut cannons: Spawner<dyn Cannon>) {
    cannons.spawn(Heat(0));
}

fn main() {}
