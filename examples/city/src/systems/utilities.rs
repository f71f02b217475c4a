//! Power and roads.

use std::mem;

use ecs_runtime::{Lookup, prelude::*};

use crate::archetypes::{Building, GridOccupant, PowerPlant, Road, RoadServed};
use crate::components::*;
use crate::grid::around;

const ROAD_REACH: i32 = 3;

type Tiles<'w> = Lookup<'w, dyn GridOccupant, GridPosition>;
type Conductors<'w, 'a> = Query<'w, dyn GridOccupant, (&'a GridPosition, &'a mut PowerConductor)>;

/// Spreads power breadth-first from the plants, so the nearest buildings are served first.
/// Connected plants pool their output, which lets one walk serve a whole network.
#[system]
pub fn power(
    tiles: Tiles,
    plants: Query<dyn PowerPlant, (Entity, &Generator)>,
    mut conductors: Conductors,
    mut consumers: Query<dyn Building, &mut PowerConsumer>,
    mut network: Local<Vec<Entity<dyn GridOccupant>>>,
) {
    conductors.for_each(|(_, conductor)| conductor.live = false);
    consumers.for_each(|consumer| consumer.supplied = 0);

    for (plant, _) in &plants {
        // Find this plant's network, unless an earlier plant's walk has been here.
        network.clear();
        network.push(plant.upcast());
        energise(&mut network, tiles, &mut conductors);

        // Walk it again from all of its plants at once, which orders it by distance from them.
        for &occupant in network.iter() {
            switch(occupant, false, &mut conductors);
        }
        network.retain(|&occupant| plants.contains(occupant));
        let generators = network.iter().filter_map(|&plant| plants.get(plant));
        let mut supply: u32 = generators.map(|(_, generator)| generator.output).sum();
        energise(&mut network, tiles, &mut conductors);

        for &occupant in network.iter() {
            if let Some(consumer) = consumers.get_mut(occupant) {
                consumer.supplied = consumer.needed.min(supply);
                supply -= consumer.supplied;
            }
        }
    }
}

/// Switches on all that is off and connected to `reached`, and leaves it there, nearest first.
fn energise(
    reached: &mut Vec<Entity<dyn GridOccupant>>,
    tiles: Tiles,
    conductors: &mut Conductors,
) {
    reached.retain(|&source| switch(source, true, conductors));
    let mut next = 0;
    while let Some((&position, _)) = reached.get(next).and_then(|&from| conductors.get(from)) {
        let neighbours = around(tiles, position, 1);
        reached.extend(neighbours.filter(|&neighbour| switch(neighbour, true, conductors)));
        next += 1;
    }
}

/// Returns whether that changed anything.
fn switch(occupant: Entity<dyn GridOccupant>, live: bool, conductors: &mut Conductors) -> bool {
    let found = conductors.get_mut(occupant);
    found.is_some_and(|(_, conductor)| mem::replace(&mut conductor.live, live) != live)
}

/// Each lot looks only at its own surroundings, so the lots can be split across threads.
#[each(dyn RoadServed, partitioned)]
pub fn road_access(
    position: &GridPosition,
    access: &mut RoadAccessUser,
    roads: Lookup<dyn Road, GridPosition>,
) {
    access.has_road = around(roads, *position, ROAD_REACH).next().is_some();
}
