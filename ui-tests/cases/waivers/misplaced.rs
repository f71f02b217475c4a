//! The waiver is on a plain item

use ecs_runtime::prelude::*;

#[contract(allow(dead_optional, reason = "for now"))]
fn helper() {}

fn main() {}
