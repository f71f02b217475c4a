//! The contracts. A method that returns `&T` is a required component, one that returns
//! `Option<&T>` is an optional one, and a supertrait hands down all of its own.

use ecs_runtime::prelude::*;

use crate::components::*;

/// Anything that stands on a tile.
#[archetype(abstract)]
pub trait GridOccupant {
    fn position(&self) -> &GridPosition;
    fn conductor(&self) -> &PowerConductor;
    fn state(&self) -> &BuildingState;
}

/// Anything that wants a road nearby.
#[archetype(abstract)]
pub trait RoadServed: GridOccupant {
    fn road_access(&self) -> &RoadAccessUser;
}

/// A zoned lot, and whatever has grown on it.
#[archetype(abstract)]
pub trait Building: RoadServed {
    fn power(&self) -> &PowerConsumer;
    fn development(&self) -> &Development;
}

#[archetype(abstract)]
pub trait Workplace: Building {
    fn employer(&self) -> &Employer;
}

#[archetype]
pub trait Residential: Building {
    fn residence(&self) -> &Residence;
    fn vacancies(&self) -> Option<&Vacancies>;
}

#[archetype]
pub trait Commercial: Workplace {
    fn shop(&self) -> &Shop;
}

#[archetype]
pub trait Industrial: Workplace {
    fn factory(&self) -> &Factory;
}

#[archetype]
pub trait PowerPlant: RoadServed {
    fn generator(&self) -> &Generator;
}

#[archetype]
pub trait PowerLine: GridOccupant {
    fn cable(&self) -> &Cable;
}

#[archetype]
pub trait Road: GridOccupant {
    fn paving(&self) -> &Paving;
}

#[archetype]
pub trait Citizen {
    fn info(&self) -> &CitizenInfo;
    fn status(&self) -> &CitizenStatus;
    /// Everyone has one. As an optional, it has the recorded column `residency__present`.
    fn residency(&self) -> Option<&Residency>;
    fn job(&self) -> Option<&Job>;
}
