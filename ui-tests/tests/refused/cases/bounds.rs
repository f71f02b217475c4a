//! The bounds for generic code are sealed. Each impl must give an error.

use ecs_runtime::{Concrete, Declares, Extends, Optional, Registers, Runs, Spawns, Tracked};

include!("../../../cases/space.rs");

#[manifest(archetypes(Wreck))]
struct Graveyard;

struct Decoy;

unsafe impl Declares<Frozen> for Decoy {}

unsafe impl Optional<Frozen> for Decoy {}

unsafe impl Concrete for dyn Placed {}

unsafe impl Tracked for Frozen {}

unsafe impl Runs<Scoring> for Graveyard {}

impl Registers<dyn Ship> for Graveyard {}

impl Extends<dyn Ship> for dyn Wreck {}

impl Spawns<dyn Ship, ()> for Hull {}

fn main() {}
