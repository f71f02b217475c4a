//! The system is in a nested schedule

include!("../space.rs");

#[system]
fn drift(_ships: Query<dyn Ship, &Position, Without<Velocity>>) {}

#[schedule(drift)]
struct Physics;

#[schedule(Physics)]
struct Frame;

#[manifest(archetypes(Ship), schedules(Frame))]
struct Game;

fn main() {}
