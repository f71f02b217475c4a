//! Laying out a city.

use ecs_runtime::prelude::*;

use crate::archetypes::*;
use crate::components::*;
use crate::{City, Dice, Grid};

const PLANT_OUTPUT: u32 = 50;
const BUILDING_DEMAND: u32 = 10;
/// A road runs along one row and one column in this many.
const ROAD_SPACING: i32 = 8;

/// What a tile can be used for.
#[derive(Clone, Copy, Debug)]
pub enum Plot {
    Residential,
    Commercial,
    Industrial,
    PowerPlant,
    PowerLine,
    Road,
}

/// A new city of `size` by `size` tiles: roads in a grid, and lots zoned at random between them.
/// There are slightly too few plants, so some lots stay dark.
pub fn found(size: u16, seed: u64) -> World<City> {
    let mut world = World::new(City {
        grid: Grid { size },
        dice: Dice(seed),
    });
    for y in 0..size.into() {
        for x in 0..size.into() {
            let plot = match world.resources_mut().dice.roll(1..=100) {
                _ if x % ROAD_SPACING == 0 || y % ROAD_SPACING == 0 => Plot::Road,
                1..=30 => Plot::Residential,
                31..=40 => Plot::Commercial,
                41..=50 => Plot::Industrial,
                51..=59 => Plot::PowerPlant,
                60..=64 => Plot::PowerLine,
                _ => continue,
            };
            build(&mut world, GridPosition { x, y }, plot);
        }
    }
    world
}

/// Builds on a tile. `None` if the tile is taken, or off the map.
pub fn build(
    world: &mut World<City>,
    position: GridPosition,
    plot: Plot,
) -> Option<Entity<dyn GridOccupant>> {
    let side = 0..world.resources().grid.size.into();
    let tiles = world.lookup::<dyn GridOccupant, GridPosition>();
    let is_free = tiles.of(&position).next().is_none();
    (is_free && side.contains(&position.x) && side.contains(&position.y))
        .then(|| spawn(world, position, plot))
}

/// Tuples nest, so each layer of the contracts is written once. The compiler checks every spawn.
fn spawn(world: &mut World<City>, position: GridPosition, plot: Plot) -> Entity<dyn GridOccupant> {
    let power = PowerConsumer {
        needed: BUILDING_DEMAND,
        supplied: 0,
    };
    let occupant = || (position, PowerConductor::default(), BuildingState::Fine);
    let road_served = || (occupant(), RoadAccessUser::default());
    let building = (road_served(), power, Development::default());
    match plot {
        Plot::Residential => {
            let home = (building, Residence::default());
            world.spawner::<dyn Residential>().spawn(home).upcast()
        }
        Plot::Commercial => {
            let shop = (building, Employer::default(), Shop::default());
            world.spawner::<dyn Commercial>().spawn(shop).upcast()
        }
        Plot::Industrial => {
            let works = (building, Employer::default(), Factory);
            world.spawner::<dyn Industrial>().spawn(works).upcast()
        }
        Plot::PowerPlant => {
            let output = PLANT_OUTPUT;
            let plant = (road_served(), Generator { output });
            world.spawner::<dyn PowerPlant>().spawn(plant).upcast()
        }
        Plot::PowerLine => {
            let line = (occupant(), Cable);
            world.spawner::<dyn PowerLine>().spawn(line).upcast()
        }
        Plot::Road => {
            let road = (occupant(), Paving);
            world.spawner::<dyn Road>().spawn(road).upcast()
        }
    }
}
