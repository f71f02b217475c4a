//! Counting people.

use std::fmt;

use ecs_runtime::prelude::*;

use crate::City;
use crate::archetypes::Citizen;
use crate::components::CitizenStatus;

/// The population, by what people do.
#[derive(Debug, Default, PartialEq)]
pub struct Census {
    pub population: usize,
    pub at_school: usize,
    pub employed: usize,
    pub unemployed: usize,
    pub retired: usize,
}

impl Census {
    pub fn of(world: &World<City>) -> Self {
        let mut census = Self::default();
        for status in world.query::<dyn Citizen, &CitizenStatus>() {
            census.population += 1;
            match status {
                CitizenStatus::AtSchool => census.at_school += 1,
                CitizenStatus::Employed => census.employed += 1,
                CitizenStatus::Unemployed => census.unemployed += 1,
                CitizenStatus::Retired => census.retired += 1,
            }
        }
        census
    }
}

impl fmt::Display for Census {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "population {}: {} at school, {} employed, {} unemployed, {} retired",
            self.population, self.at_school, self.employed, self.unemployed, self.retired
        )
    }
}
