//! Two fields of a parameter

include!("../space.rs");

#[derive(ecs_runtime::SystemParam)]
struct Dock<'w> {
    mending: Query<'w, dyn Ship, &'static mut Hull>,
    all: Query<'w, dyn Ship, &'static Hull>,
}

#[system]
fn mend(_dock: Dock) {}

#[manifest(archetypes(Ship), systems(mend))]
struct Game;

fn main() {}
