//! The macros of `ecs-runtime`, which re-exports them. Depend on that crate, not on this one.
//!
//! Each macro parses its item into a model, reports everything that is wrong with it together, and
//! emits const descriptors and thin calls. After an error it still emits a stub, so that uses of
//! the item cause no further errors.

mod archetype;
mod attribute;
mod calls;
mod cfg;
mod dependency;
mod derive;
mod errors;
mod exempt;
mod generics;
mod grouped;
mod history;
mod indexed;
mod input;
mod lists;
mod manifest;
#[cfg(test)]
mod mutations;
mod parts;
mod runtime;
mod schedule;
mod settings;
mod site;
mod steps;
mod system;
mod tokens;
mod waiver;

use proc_macro::TokenStream;

use crate::attribute::Attribute;
use crate::system::Form;

/// Makes a type a component: data that entities carry.
///
/// | attribute | effect |
/// |---|---|
/// | `#[component(tracked)]` | `Added`, `Changed` and `Removed` work on it |
/// | `#[component(sparse)]` | only entities that have it take up room: for a rare or large optional |
/// | `#[component(indexed)]` | a `Lookup` finds entities by its value; it needs `Clone`, `Eq` and `Hash` |
/// | `#[component(relation)]` | its one field is a handle that never dangles, and a `Lookup` finds entities by it |
/// | `#[component(relation(cascade))]` | an entity that has it is despawned with its target, even if it is optional |
/// | `#[component(relation(acyclic))]` | a change that would close a cycle is refused |
/// | `#[component(crate = path)]` | where `ecs_runtime` is, if it comes through a re-export |
#[proc_macro_derive(Component, attributes(component, history))]
pub fn derive_component(item: TokenStream) -> TokenStream {
    derive::expand(derive::Kind::Component, item.into()).into()
}

/// Makes a type a resource: data of which a world has one, as a field of its manifest.
///
/// `#[resource(crate = path)]` says where `ecs_runtime` is, if it comes through a re-export.
#[proc_macro_derive(Resource, attributes(resource, history))]
pub fn derive_resource(item: TokenStream) -> TokenStream {
    derive::expand(derive::Kind::Resource, item.into()).into()
}

/// Makes a type a message: data that systems send each other.
///
/// `#[message(crate = path)]` says where `ecs_runtime` is, if it comes through a re-export.
#[proc_macro_derive(Message, attributes(message, contract, history))]
pub fn derive_message(item: TokenStream) -> TokenStream {
    derive::expand(derive::Kind::Message, item.into()).into()
}

/// Makes a struct count as the tuple of its fields wherever components are given.
///
/// A field is a component, an `Option` of one, or another bundle. `#[bundle(crate = path)]` says
/// where `ecs_runtime` is, if it comes through a re-export.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Position(f32);
/// # #[derive(Component)] struct Hull(u32);
/// # #[derive(Component)] struct Shield;
/// # #[archetype] trait Ship {
/// #     fn position(&self) -> &Position;
/// #     fn hull(&self) -> &Hull;
/// #     fn shield(&self) -> Option<&Shield>;
/// # }
/// # #[manifest(archetypes(Ship))] struct Space;
/// # let mut world = World::new(Space);
/// #[derive(ecs_runtime::Bundle)]
/// struct Defences {
///     hull: Hull,
///     shield: Option<Shield>,
/// }
///
/// let defences = Defences { hull: Hull(10), shield: Some(Shield) };
/// let ship = world.spawner::<dyn Ship>().spawn((Position(0.0), defences));
/// assert!(world.has::<Shield>(ship));
/// ```
#[proc_macro_derive(Bundle, attributes(bundle))]
pub fn derive_bundle(item: TokenStream) -> TokenStream {
    grouped::expand(grouped::Kind::Bundle, item.into()).into()
}

/// Makes a struct of system parameters one itself. The rules see its fields.
///
/// The struct has a lifetime, which is that of one run. A query's data is written with `'static`.
/// `#[system_param(crate = path)]` says where `ecs_runtime` is, if it comes through a re-export.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// # #[derive(Resource)] struct Strength(u32);
/// #[derive(ecs_runtime::SystemParam)]
/// struct Fleet<'w> {
///     hulls: Query<'w, dyn Ship, &'static Hull>,
///     strength: ResMut<'w, Strength>,
/// }
///
/// #[system]
/// fn muster(mut fleet: Fleet) {
///     fleet.strength.0 = fleet.hulls.iter().map(|hull| hull.0).sum();
/// }
/// # #[manifest(archetypes(Ship), systems(muster))] struct Port(Strength);
/// # let mut world = World::new(Port(Strength(0)));
/// # world.spawner::<dyn Ship>().spawn(Hull(10));
/// # world.tick().unwrap();
/// # assert_eq!(world.resources().0.0, 10);
/// ```
#[proc_macro_derive(SystemParam, attributes(system_param))]
pub fn derive_system_param(item: TokenStream) -> TokenStream {
    grouped::expand(grouped::Kind::SystemParam, item.into()).into()
}

/// Makes a trait an archetype: the contract of a kind of entity. `dyn Trait` names it as a type.
///
/// A member `fn name(&self) -> &T;` requires the component `T`, and `fn name(&self) -> Option<&T>;`
/// allows it. Supertraits are inheritance. A method with a body declares nothing.
/// `#[archetype(abstract)]` can be extended and queried, and cannot be spawned.
///
/// Optional members with the same `#[one_of(name)]` are the states of a group: an entity always has
/// exactly one of them.
///
/// `#[packed]` on an optional, or on one state of a group, keeps the archetype's entities sorted by
/// it. Queries on it then run over consecutive rows, and each change to it swaps rows. An archetype
/// has at most one, inherited ones included.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Position(f32);
/// # #[derive(Component)] struct Hull(u32);
/// # #[derive(Component)] struct Frozen;
/// #[archetype(abstract)]
/// trait Placed {
///     fn position(&self) -> &Position;
/// }
///
/// #[archetype]
/// trait Ship: Placed {
///     fn hull(&self) -> &Hull;
///     fn frozen(&self) -> Option<&Frozen>;
/// }
///
/// #[manifest(archetypes(Ship))]
/// struct Space;
///
/// let mut world = World::new(Space);
/// world.spawner::<dyn Ship>().spawn((Hull(10), Position(0.0)));
/// assert_eq!(world.query::<dyn Placed, &Position>().count(), 1);
/// ```
#[proc_macro_attribute]
pub fn archetype(arguments: TokenStream, item: TokenStream) -> TokenStream {
    Attribute::Archetype
        .expand(arguments.into(), item.into())
        .into()
}

/// Makes a function a system that runs once a step, or an `impl` a system with state.
///
/// All of a system's access is in its parameters. It returns `()` or a `Result<(), E>`. A function
/// that returns `bool` is a condition, for the `when(..)` or `repeat(..)` of a schedule.
///
/// A system of any form may have type and const parameters. A schedule lists each instantiation
/// that it runs, as `cool::<Shot>`.
///
/// On an `impl`, the type must implement `Default`. Its methods marked `#[before]`, `#[phase]` and
/// `#[after]` run in that order, each kind in source order. `#[after]` runs even after an error.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// #[system]
/// fn inspect(hulls: Query<dyn Ship, &Hull>) -> SystemResult {
///     let sunk = hulls.iter().any(|hull| hull.0 == 0);
///     if sunk { Err("a ship sank".into()) } else { Ok(()) }
/// }
///
/// #[derive(Default)]
/// struct Shipyard {
///     built: u32,
/// }
///
/// #[system]
/// impl Shipyard {
///     #[phase]
///     fn build(&mut self, mut ships: Spawner<dyn Ship>) {
///         ships.spawn(Hull(self.built));
///         self.built += 1;
///     }
/// }
/// # #[manifest(archetypes(Ship), systems(Shipyard, inspect))] struct Port;
/// # let mut world = World::new(Port);
/// # assert_eq!(world.tick().unwrap_err().system(), "inspect");
/// ```
#[proc_macro_attribute]
pub fn system(arguments: TokenStream, item: TokenStream) -> TokenStream {
    Attribute::System(Form::System)
        .expand(arguments.into(), item.into())
        .into()
}

/// Makes a function a system that is called for each matching entity, in a vectorised loop.
///
/// `#[each(dyn Archetype)]` may be followed by `filter = F`, and by `partitioned` to split the rows
/// across threads. The function takes components as `&T`, `&mut T`, `Mut<T>` or an `Option` of
/// those, `Has<T>`, the entity as `Entity<A>` or `View<A>`, and any system parameter.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// #[each(dyn Ship)]
/// fn corrode(ship: Entity<dyn Ship>, hull: &mut Hull, mut commands: Commands) {
///     hull.0 -= 1;
///     if hull.0 == 0 {
///         commands.despawn(ship);
///     }
/// }
/// # #[manifest(archetypes(Ship), systems(corrode))] struct Port;
/// # let mut world = World::new(Port);
/// # let ship = world.spawner::<dyn Ship>().spawn(Hull(1));
/// # world.tick().unwrap();
/// # assert!(!world.contains(ship));
/// ```
#[proc_macro_attribute]
pub fn each(arguments: TokenStream, item: TokenStream) -> TokenStream {
    Attribute::System(Form::Each)
        .expand(arguments.into(), item.into())
        .into()
}

/// Makes a function a system that is called for each contiguous run of matching entities.
///
/// It has the arguments of [`#[each]`](macro@each). The function takes equally long slices, `&[T]`,
/// `&mut [T]` and `&[Entity<A>]`, and any system parameter.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// #[each_block(dyn Ship, partitioned)]
/// fn repair(hulls: &mut [Hull]) {
///     hulls.fill_with(|| Hull(100));
/// }
/// # #[manifest(archetypes(Ship), systems(repair))] struct Port;
/// # let mut world = World::new(Port);
/// # let ship = world.spawner::<dyn Ship>().spawn(Hull(1));
/// # world.tick().unwrap();
/// # assert_eq!(world.get::<Hull>(ship).unwrap().0, 100);
/// ```
#[proc_macro_attribute]
pub fn each_block(arguments: TokenStream, item: TokenStream) -> TokenStream {
    Attribute::System(Form::EachBlock)
        .expand(arguments.into(), item.into())
        .into()
}

/// Makes a struct a schedule: a named list of steps, which can be a step of another.
///
/// | step | runs |
/// |---|---|
/// | a system, or a schedule | once |
/// | `parallel(a, b, ..)` | systems that do not conflict, side by side |
/// | `when(condition, steps..)` | the steps, if the condition holds |
/// | `repeat(condition, steps..)` | the steps, for as long as the condition holds |
/// | `without(Schedule, names..)` | the schedule, less its systems, conditions and schedules of these names |
#[proc_macro_attribute]
pub fn schedule(arguments: TokenStream, item: TokenStream) -> TokenStream {
    Attribute::Schedule
        .expand(arguments.into(), item.into())
        .into()
}

/// Makes a struct a manifest, which closes a world. Its fields are the resources.
///
/// | argument | lists |
/// |---|---|
/// | `archetypes(..)` | the concrete archetypes, in the order that queries visit them |
/// | `systems(..)` | the steps of a tick, as in [`#[schedule]`](macro@schedule) |
/// | `schedules(..)` | the schedules that `World::run` can run |
/// | `on_load(..)` | the steps that run once in a world that has been loaded from a save or a history |
///
/// The build fails if a listed system has a query that can never match, names an archetype or a
/// resource that the manifest lacks, or has conflicting parameters.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// #[derive(Resource)]
/// struct FleetSize(u32);
///
/// #[system]
/// fn launch(mut ships: Spawner<dyn Ship>, size: Res<FleetSize>) {
///     ships.spawn_batch((0..size.0).map(|_| Hull(10)));
/// }
///
/// #[schedule(launch)]
/// struct Setup;
///
/// #[manifest(archetypes(Ship), schedules(Setup))]
/// struct Port {
///     size: FleetSize,
/// }
///
/// let mut world = World::new(Port { size: FleetSize(3) });
/// world.run::<Setup>()?;
/// assert_eq!(world.query::<dyn Ship, ()>().count(), 3);
/// # Ok::<(), ecs_runtime::TickError>(())
/// ```
#[proc_macro_attribute]
pub fn manifest(arguments: TokenStream, item: TokenStream) -> TokenStream {
    Attribute::Manifest
        .expand(arguments.into(), item.into())
        .into()
}

/// Waives a lint, in the build and the checker alike: `#[contract(allow(lint, reason = ".."))]`.
///
/// It goes on an archetype, one of its members, a message, a system or a manifest.
#[proc_macro_attribute]
pub fn contract(arguments: TokenStream, item: TokenStream) -> TokenStream {
    waiver::move_below_owner(arguments.into(), item.into()).into()
}
