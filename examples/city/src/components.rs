//! The city's data.

use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::archetypes::{Residential, Workplace};

// What stands on the grid.

/// Indexed, so that a `Lookup` finds what stands on a tile.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(indexed)]
pub struct GridPosition {
    pub x: i32,
    pub y: i32,
}

#[derive(Component, Debug, Default, Serialize, Deserialize)]
pub struct PowerConductor {
    /// Whether a chain of conductors leads from here to a plant.
    pub live: bool,
}

/// The most pressing thing that is wrong.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum BuildingState {
    #[default]
    Fine,
    NoPower,
    NoRoad,
}

#[derive(Component, Debug, Default, Serialize, Deserialize)]
pub struct RoadAccessUser {
    pub has_road: bool,
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Generator {
    pub output: u32,
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Cable;

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Paving;

// Buildings.

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct PowerConsumer {
    pub needed: u32,
    pub supplied: u32,
}

impl PowerConsumer {
    pub fn is_powered(&self) -> bool {
        self.supplied >= self.needed
    }
}

#[derive(Component, Debug, Default, Serialize, Deserialize)]
pub struct Development {
    pub stage: Stage,
    /// 0 until the building is finished, and then 1 to 3.
    pub level: u32,
    /// For how many ticks in a row it has lacked power or a road.
    pub unserved_ticks: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Stage {
    #[default]
    EmptyLot,
    UnderConstruction {
        ticks_left: u32,
    },
    Developed,
    Abandoned,
}

impl Development {
    /// How many people can live or work here.
    pub fn places(&self) -> u32 {
        match self.stage {
            Stage::Developed => 2_u32.pow(self.level),
            _ => 0,
        }
    }
}

#[derive(Component, Debug, Default, Serialize, Deserialize)]
pub struct Residence {
    pub room: u32,
    pub residents: u32,
}

/// Marks a home that had room to spare when its residents were last counted.
#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Vacancies;

#[derive(Component, Debug, Default, Serialize, Deserialize)]
pub struct Employer {
    pub posts: u32,
    pub staff: u32,
}

#[derive(Component, Debug, Default, Serialize, Deserialize)]
pub struct Shop {
    /// How many customers it can serve.
    pub capacity: u32,
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Factory;

// People.

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct CitizenInfo {
    pub age: u8,
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CitizenStatus {
    AtSchool,
    Unemployed,
    Employed,
    Retired,
}

/// Where a citizen lives. It can only be a home, and the citizen goes when the home does.
#[derive(Component, Debug, Serialize, Deserialize)]
#[component(relation(cascade))]
pub struct Residency(pub Entity<dyn Residential>);

/// Where a citizen works: a shop or a factory. The job goes when the workplace does.
#[derive(Component, Debug, Serialize, Deserialize)]
#[component(relation)]
pub struct Job(pub Entity<dyn Workplace>);
