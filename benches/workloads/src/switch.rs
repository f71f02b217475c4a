//! Entities of 8 components that are either working or resting, and all change over in each run.

use crate::data::{self, ROWS, draw};

/// Half of the entities start at work, at random.
pub fn starts_working(entity: u32) -> bool {
    draw(entity, 0, 2) == 0
}

/// The handles of the entities in each state.
pub struct Shifts<H> {
    pub working: Vec<H>,
    pub resting: Vec<H>,
    /// The value of the states that the next run inserts.
    pub turn: u32,
}

impl<H> Shifts<H> {
    /// `spawn` makes the entity with this number, in the state that [`starts_working`] says.
    pub fn new(mut spawn: impl FnMut(u32) -> H) -> Self {
        let (mut working, mut resting) = (Vec::new(), Vec::new());
        for entity in 0..ROWS {
            match starts_working(entity) {
                true => working.push(spawn(entity)),
                false => resting.push(spawn(entity)),
            }
        }
        Self {
            working,
            resting,
            turn: 1,
        }
    }

    /// Notes that every entity has changed its state.
    pub fn changed_over(&mut self) {
        std::mem::swap(&mut self.working, &mut self.resting);
        self.turn += 1;
    }
}

/// A digest of the entities in each state, as pairs of their number and the state's value.
pub fn checksum(
    working: impl IntoIterator<Item = (u32, u32)>,
    resting: impl IntoIterator<Item = (u32, u32)>,
) -> u64 {
    data::combine([data::checksum(working), data::checksum(resting)])
}
