//! What the examples in the docs have in common.

/// The hidden start of an example: a `world` with one `ship`. The docs of `World` describe it.
macro_rules! port {
    () => {
        "# use ecs_runtime::prelude::*;
# #[derive(Component, Debug, PartialEq)] #[component(tracked)] struct Hull(u32);
# #[derive(Component, Debug, PartialEq)] struct Docked;
# #[derive(Component, Debug, PartialEq)] struct Scrap(u32);
# #[derive(Resource)] struct Fees(u32);
# #[derive(Message, Debug, PartialEq)] struct Alarm(u32);
# #[archetype] trait Ship { fn hull(&self) -> &Hull; fn docked(&self) -> Option<&Docked>; }
# #[archetype] trait Wreck { fn hull(&self) -> &Hull; fn scrap(&self) -> &Scrap; }
# #[manifest(archetypes(Ship, Wreck))] struct Port { fees: Fees }
# let mut world = World::new(Port { fees: Fees(0) });
# let ship = world.spawner::<dyn Ship>().spawn(Hull(10));"
    };
}

/// The hidden end of an example that defines a system. It runs the system once, on one ship, and
/// asserts a condition on that `world` and `ship`.
macro_rules! then {
    ($system:ident, $condition:expr) => {
        concat!(
            "# #[manifest(archetypes(Ship, Wreck), systems(",
            stringify!($system),
            "))] struct Bay { fees: Fees }
# let mut world = World::new(Bay { fees: Fees(0) });
# let ship = world.spawner::<dyn Ship>().spawn((Hull(10), Docked));
# world.tick().unwrap();
# assert!(",
            $condition,
            ");"
        )
    };
}
