//! A view is passed for an archetype that it does not extend

include!("../space.rs");

fn steer(_ship: &impl Ship) {}

#[system]
fn tow(wrecks: Query<dyn Wreck>) {
    for wreck in &wrecks {
        steer(&wreck);
    }
}

fn main() {}
