//! The contracts that the tests of states, lookups, relations and kinds share.

pub use ecs_runtime::prelude::*;
pub use ecs_runtime::{Entered, EntityError, Except, Left, Lookup};

pub use crate::fleet::{Log, Logged, tick};

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[component(indexed)]
pub struct Cell(pub i32);

#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[component(indexed, sparse, tracked)]
pub struct Banner(pub &'static str);

#[derive(Component)]
#[component(relation, tracked)]
pub struct MountedOn(pub Entity<dyn Base>);

#[derive(Component)]
#[component(relation, tracked, sparse)]
pub struct Target(pub Entity<dyn Creep>);

#[derive(Component)]
#[component(relation(cascade, acyclic))]
pub struct Follows(pub Entity<dyn Creep>);

#[derive(Component)]
#[component(relation(cascade))]
pub struct BoundTo(pub Entity);

#[derive(Component, Debug, PartialEq)]
pub struct Heat(pub u32);

#[derive(Component, Debug, PartialEq)]
#[component(tracked)]
pub struct Idle;

#[derive(Component, Debug, PartialEq)]
#[component(sparse)]
pub struct Aiming(pub String);

/// A state that is also a key.
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[component(indexed)]
pub struct Reloading(pub u32);

/// A state that is also a relation.
#[derive(Component)]
#[component(relation(cascade))]
pub struct Grappling(pub Entity<dyn Creep>);

#[archetype(abstract)]
pub trait Placed {
    fn cell(&self) -> &Cell;
    fn banner(&self) -> Option<&Banner>;
    fn bound_to(&self) -> Option<&BoundTo>;
}

#[archetype]
pub trait Base: Placed {}

#[archetype]
pub trait Fort: Base {}

#[archetype]
pub trait Creep: Placed {
    fn follows(&self) -> Option<&Follows>;
    fn target(&self) -> Option<&Target>;
}

#[archetype]
pub trait Boss: Creep {}

#[archetype]
pub trait Turret {
    fn base(&self) -> &MountedOn;
    fn target(&self) -> Option<&Target>;
    fn heat(&self) -> &Heat;

    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
    #[one_of(mode)]
    fn aiming(&self) -> Option<&Aiming>;
    #[one_of(mode)]
    fn reloading(&self) -> Option<&Reloading>;
    #[one_of(mode)]
    fn grappling(&self) -> Option<&Grappling>;
}

#[archetype]
pub trait Cannon: Turret {}

/// It has some of a turret's states as plain optionals.
#[archetype]
pub trait Junk {
    fn idle(&self) -> Option<&Idle>;
    fn aiming(&self) -> Option<&Aiming>;
    fn target(&self) -> Option<&Target>;
}

/// A world of these archetypes and a [`Log`], with the given `systems(..)`.
macro_rules! siege {
    ($($lists:tt)*) => {{
        #[manifest(archetypes(Base, Fort, Creep, Boss, Turret, Cannon, Junk), $($lists)*)]
        struct Siege {
            log: Log,
        }
        impl Logged for Siege {
            fn log(&mut self) -> &mut Log {
                &mut self.log
            }
        }
        World::new(Siege { log: Log::default() })
    }};
}
pub(crate) use siege;

/// Spawns an idle turret on a new base.
macro_rules! turret {
    ($world:ident) => {{
        let base = $world.spawner::<dyn Base>().spawn(Cell(0));
        let mut turrets = $world.spawner::<dyn Turret>();
        (base, turrets.spawn((MountedOn(base), Heat(0), Idle)))
    }};
}
pub(crate) use turret;

/// Spawns an array of creeps, in these cells.
macro_rules! creeps {
    ($world:ident, $cells:expr) => {
        $cells.map(|cell| $world.spawner::<dyn Creep>().spawn(Cell(cell)))
    };
}
pub(crate) use creeps;

/// The ids of handles of any archetypes.
macro_rules! ids {
    ($($entity:expr),*) => { Vec::<u64>::from([$($entity.id()),*]) };
}
pub(crate) use ids;

pub fn ids_of<A: ecs_runtime::Archetype + ?Sized>(
    found: impl Iterator<Item = Entity<A>>,
) -> Vec<u64> {
    found.map(|entity| entity.id()).collect()
}

/// What [`tick`] gives for systems that note these lists.
pub fn noted<const N: usize>(lists: [Vec<u64>; N]) -> [String; N] {
    lists.map(|ids| format!("{ids:?}"))
}
