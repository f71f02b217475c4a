//! A tile-grid city. Plants feed power through whatever is built, lots with power and a road grow
//! into homes, shops and factories, and citizens move in and look for work.
//!
//! Start with [`archetypes`], which says what each kind of entity is, and then read [`systems`].
//!
//! The model's rules and numbers are those of the CitySim project
//! (`sdether/simcity-threejs-clone` on GitHub).
//!
//! ```
//! let mut world = city::found(16, 7);
//! for _ in 0..30 {
//!     world.tick()?;
//! }
//! assert!(city::Census::of(&world).population > 0);
//! # Ok::<(), ecs_runtime::TickError>(())
//! ```

pub mod archetypes;
mod census;
pub mod components;
mod dice;
mod grid;
mod map;
mod planning;
pub mod systems;

use ecs_runtime::prelude::*;

pub use census::Census;
pub use dice::Dice;
pub use grid::Grid;
pub use map::Map;
pub use planning::{Plot, build, found};

use archetypes::*;
use systems::{buildings, citizens, utilities};

/// Everything that a city consists of, and what happens in a tick. The fields are its resources.
#[manifest(
    archetypes(
        Residential,
        Commercial,
        Industrial,
        PowerPlant,
        PowerLine,
        Road,
        Citizen
    ),
    systems(
        utilities::power,
        utilities::road_access,
        buildings::development,
        citizens::residents,
        citizens::jobs,
        buildings::commerce,
        citizens::vacancy,
        buildings::building_state,
        citizens::employment,
    )
)]
pub struct City {
    pub grid: Grid,
    pub dice: Dice,
}
