//! A system's spawn gives no state

include!("../siege.rs");

#[system]
fn build(mut turrets: Spawner<dyn Turret>) {
    turrets.spawn(Heat(0));
}

fn main() {}
