//! Several members are wrong

include!("../space.rs");

#[archetype]
trait Station {
    fn hull(&self, deck: usize) -> &Hull;
    fn frozen(&self) -> &Option<Frozen>;
    fn dock(&self);
    const DECKS: usize;
}

#[system]
fn dock(_stations: Query<dyn Station>) {}

#[manifest(archetypes(Station), systems(dock))]
struct Game;

fn main() {}
