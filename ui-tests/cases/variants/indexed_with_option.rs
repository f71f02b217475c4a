//! `indexed` has an option

use ecs_runtime::prelude::*;

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(indexed(unique))]
struct Team(u8);

fn main() {}
