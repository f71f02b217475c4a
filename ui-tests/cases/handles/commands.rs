//! `Commands` inserts an undeclared component, and removes a required one

include!("../space.rs");

#[each(dyn Ship)]
fn sink(ship: Entity<dyn Ship>, mut commands: Commands) {
    commands.insert(ship, Scrap(1));
    commands.remove::<Hull>(ship);
}

fn main() {}
