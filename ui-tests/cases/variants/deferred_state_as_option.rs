//! A system's spawn gives its state as an `Option`

include!("../siege.rs");

#[system]
fn build(mut turrets: Spawner<dyn Turret>) {
    turrets.spawn((Heat(0), Some(Idle)));
}

fn main() {}
