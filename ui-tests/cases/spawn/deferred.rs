//! A system's spawn lacks a required component

include!("../space.rs");

#[system]
fn litter(mut wrecks: Spawner<dyn Wreck>) {
    wrecks.spawn(Position(0.0));
}

fn main() {}
