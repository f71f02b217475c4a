//! A system's spawn gives two states

include!("../siege.rs");

#[system]
fn build(mut turrets: Spawner<dyn Turret>) {
    turrets.spawn((Heat(0), Idle, Aiming));
}

fn main() {}
