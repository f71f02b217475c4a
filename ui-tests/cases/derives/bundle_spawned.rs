//! A bundle does not meet the contract

include!("../siege.rs");

use ecs_runtime::Bundle;

#[derive(Bundle)]
struct Cold {
    heat: Heat,
}

#[derive(Bundle)]
struct Placed(Heat, Idle, Cell);

fn without_state(mut turrets: Spawner<dyn Turret>, cold: Cold) {
    // Mistake: no state.
    turrets.spawn(cold);
}

fn undeclared(mut turrets: Spawner<dyn Turret>, placed: Placed) {
    // Mistake: a turret has no cell.
    turrets.spawn(placed);
}

fn main() {}
