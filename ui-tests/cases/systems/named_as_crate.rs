//! A system has the name of a crate

use ecs_runtime::prelude::*;

#[system]
fn std() {
    let _ = std::f32::consts::PI;
}

fn main() {}
