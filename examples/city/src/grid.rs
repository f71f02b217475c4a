//! Finding things by where they are.

use ecs_runtime::{Archetype, Lookup, prelude::*};
use serde::{Deserialize, Serialize};

use crate::components::GridPosition;

/// The square of tiles that can be built on.
#[derive(Resource, Debug, Serialize, Deserialize)]
pub struct Grid {
    /// The length of a side.
    pub size: u16,
}

/// The `A`s that are 1 to `distance` steps from `centre`, nearest first. Steps are never diagonal,
/// so a distance of 1 gives the four neighbours.
pub fn around<A: Archetype + ?Sized>(
    tiles: Lookup<A, GridPosition>,
    centre: GridPosition,
    distance: i32,
) -> impl Iterator<Item = Entity<A>> {
    let ring = |radius: i32| {
        (0..radius).flat_map(move |along| {
            let out = radius - along;
            [(out, along), (-along, out), (-out, -along), (along, -out)]
        })
    };
    (1..=distance).flat_map(ring).flat_map(move |(dx, dy)| {
        let (x, y) = (centre.x + dx, centre.y + dy);
        tiles.of(&GridPosition { x, y })
    })
}
