//! Finding things by where they are.

use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::archetypes::GridOccupant;
use crate::components::GridPosition;

/// A square of tiles, each with at most one occupant.
#[derive(Resource, Debug, Serialize, Deserialize)]
pub struct Grid {
    size: u16,
    tiles: Vec<Option<Entity<dyn GridOccupant>>>,
}

impl Grid {
    pub fn new(size: u16) -> Self {
        let tiles = vec![None; usize::from(size).pow(2)];
        Self { size, tiles }
    }

    /// The length of a side.
    pub fn size(&self) -> i32 {
        self.size.into()
    }

    pub fn at(&self, position: GridPosition) -> Option<Entity<dyn GridOccupant>> {
        *self.tiles.get(self.index(position)?)?
    }

    /// The tile, to put something on. `None` if it is off the map.
    pub fn tile_mut(
        &mut self,
        position: GridPosition,
    ) -> Option<&mut Option<Entity<dyn GridOccupant>>> {
        let index = self.index(position)?;
        self.tiles.get_mut(index)
    }

    /// The occupants that are 1 to `distance` steps from `centre`, nearest first. Steps are never
    /// diagonal, so a distance of 1 gives the four neighbours.
    pub fn around(
        &self,
        centre: GridPosition,
        distance: i32,
    ) -> impl Iterator<Item = Entity<dyn GridOccupant>> {
        let ring = |radius: i32| {
            (0..radius).flat_map(move |along| {
                let out = radius - along;
                [(out, along), (-along, out), (-out, -along), (along, -out)]
            })
        };
        (1..=distance).flat_map(ring).filter_map(move |(dx, dy)| {
            let (x, y) = (centre.x + dx, centre.y + dy);
            self.at(GridPosition { x, y })
        })
    }

    fn index(&self, GridPosition { x, y }: GridPosition) -> Option<usize> {
        let side = 0..self.size();
        (side.contains(&x) && side.contains(&y))
            .then(|| y as usize * usize::from(self.size) + x as usize)
    }
}
