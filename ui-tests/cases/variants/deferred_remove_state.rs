//! A system removes a state

include!("../siege.rs");

#[system]
fn wake(turrets: Query<dyn Turret, Entity<dyn Turret>>, mut commands: Commands) {
    commands.remove::<Idle>(turrets.single().unwrap());
}

fn main() {}
