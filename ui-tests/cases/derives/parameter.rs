//! A type cannot be a parameter

include!("../space.rs");

use ecs_runtime::SystemParam;

// Mistake: a field is no parameter.
#[derive(SystemParam)]
struct Counted<'w>(Res<'w, Score>, u32);

// Mistake: a wreck has no hull.
#[derive(SystemParam)]
struct Salvage<'w>(Query<'w, dyn Wreck, &'static Hull>);

// Mistake: the data has the run's lifetime.
#[derive(SystemParam)]
struct Fleet<'w>(Query<'w, dyn Ship, &'w Hull>);

// Mistake: the parameter has not.
#[derive(SystemParam)]
struct Kept(Res<'static, Score>);

// Mistake: `T` may be no resource.
#[derive(SystemParam)]
struct Setting<'w, T: Send>(Res<'w, T>);

// Mistake: no struct.
#[derive(SystemParam)]
union Either {
    number: u32,
}

// No use repeats an error.
#[system]
fn take(_: Counted, _: Salvage, _: Fleet, _: Kept, _: Either) {}

fn main() {}
