//! Drawing the city.

use std::fmt;

use ecs_runtime::prelude::*;

use crate::City;
use crate::archetypes::*;
use crate::components::{BuildingState, GridPosition, Stage};

const LEGEND: &str = "\
R homes   C shops   I factories   () power plant   ~~ power line   :: road
1-3 level   _ empty lot   ^ being built   x abandoned   ! no power   ? no road";

/// Prints a city at two characters a tile, with a legend.
pub struct Map<'w>(pub &'w World<City>);

impl Map<'_> {
    fn tile(&self, position: GridPosition) -> Option<[char; 2]> {
        let world = self.0;
        let tiles = world.lookup::<dyn GridOccupant, GridPosition>();
        let occupant = tiles.of(&position).next()?;
        if let Some(home) = world.downcast::<dyn Residential>(occupant) {
            Some(['R', condition(&world.view(home)?)])
        } else if let Some(shop) = world.downcast::<dyn Commercial>(occupant) {
            Some(['C', condition(&world.view(shop)?)])
        } else if let Some(factory) = world.downcast::<dyn Industrial>(occupant) {
            Some(['I', condition(&world.view(factory)?)])
        } else if world.downcast::<dyn PowerPlant>(occupant).is_some() {
            Some(['(', ')'])
        } else if world.downcast::<dyn PowerLine>(occupant).is_some() {
            Some(['~', '~'])
        } else {
            world.downcast::<dyn Road>(occupant).map(|_| [':', ':'])
        }
    }
}

/// A contract is an ordinary trait, so plain functions can take any kind of building.
fn condition(building: &impl Building) -> char {
    let lot = building.development();
    match (lot.stage, building.state()) {
        (Stage::Abandoned, _) => 'x',
        (_, BuildingState::NoPower) => '!',
        (_, BuildingState::NoRoad) => '?',
        (Stage::EmptyLot, _) => '_',
        (Stage::UnderConstruction { .. }, _) => '^',
        (Stage::Developed, _) => char::from_digit(lot.level, 10).unwrap_or('+'),
    }
}

impl fmt::Display for Map<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.0.resources().grid.size.into();
        for y in 0..size {
            let tiles = (0..size).map(|x| self.tile(GridPosition { x, y }));
            let row: String = tiles.flat_map(|tile| tile.unwrap_or([' '; 2])).collect();
            writeln!(f, "{}", row.trim_end())?;
        }
        write!(f, "\n{LEGEND}")
    }
}
