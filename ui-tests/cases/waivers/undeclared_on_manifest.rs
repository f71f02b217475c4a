//! `undeclared_component` is waived on a manifest

include!("../space.rs");

#[manifest(archetypes(Ship))]
#[contract(allow(undeclared_component, reason = "for now"))]
struct Game;

fn main() {}
