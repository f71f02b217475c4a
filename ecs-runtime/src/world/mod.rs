//! The host's side: making a world, and running it.

mod entities;
mod messages;
mod queries;
mod spawner;
mod state;

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

pub use messages::Subscription;
pub use spawner::WorldSpawner;
pub(crate) use state::{WorldState, WorldStateMut};

use crate::base::{Cpu, Executor, InstructionSet};
use crate::declare::{EntryDesc, Manifest, ManifestDesc, Runs, Schedule, evidence};
use crate::schedule::{Outline, PreparedSchedule, Report, TickError, WorldMut};
use crate::storage::Storage;
use crate::system::{Messages, PrepareContext, SystemExtras};
use crate::verify::{CheckedManifest, ManifestError};

/// The entities, resources and systems of the manifest `M`.
///
/// ```
/// use ecs_runtime::prelude::*;
///
/// #[derive(Component)]
/// struct Height(f32);
///
/// #[archetype]
/// trait Tree {
///     fn height(&self) -> &Height;
/// }
///
/// #[each(dyn Tree)]
/// fn grow(height: &mut Height) {
///     height.0 += 0.5;
/// }
///
/// #[manifest(archetypes(Tree), systems(grow))]
/// struct Forest;
///
/// let mut world = World::new(Forest);
/// let oak = world.spawner::<dyn Tree>().spawn(Height(1.0));
/// world.tick()?;
/// assert_eq!(world.get::<Height>(oak).map(|height| height.0), Some(1.5));
/// # Ok::<(), ecs_runtime::TickError>(())
/// ```
///
/// The examples on its methods start with a `world` that has one `ship`, whose hull is 10:
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[derive(Component)] struct Docked;
/// # #[derive(Component)] struct Scrap(u32);
/// #[archetype]
/// trait Ship {
///     fn hull(&self) -> &Hull;
///     fn docked(&self) -> Option<&Docked>;
/// }
///
/// #[archetype]
/// trait Wreck {
///     fn hull(&self) -> &Hull;
///     fn scrap(&self) -> &Scrap;
/// }
/// ```
pub struct World<M> {
    core: Core,
    resources: M,
    /// Rules out subtyping, since the systems were checked against the fields of this very type.
    invariant: PhantomData<fn(M) -> M>,
}

/// All of a world that does not depend on its manifest's type.
struct Core {
    /// First, so that systems are dropped before what they worked on.
    schedules: Schedules,
    storage: Storage,
    messages: Messages,
    executor: Executor,
    ticks: u64,
    /// Stamps up to this one are from before the latest tick began.
    host_seen: u64,
    strict: bool,
}

/// The tick, and then each of the manifest's `schedules(..)`.
struct Schedules(Vec<PreparedSchedule>);

#[allow(unsafe_code)]
// SAFETY: systems are `Send`, and run only through `&mut World`. A save reads
// their stamps and `Kept` values, which are `Sync`.
unsafe impl Sync for Schedules {}

impl Core {
    /// `once` is prepared as a last schedule, unless it is empty.
    fn new(
        manifest: &'static ManifestDesc,
        once: &'static [EntryDesc],
    ) -> Result<Self, ManifestError> {
        let checked = CheckedManifest::new(manifest)?;
        let mut storage = Storage::new(manifest.archetypes.iter().map(|&(archetype, _)| archetype));
        let mut messages = Messages::default();
        let context = &mut PrepareContext {
            storage: &mut storage,
            messages: &mut messages,
            fields: manifest.fields,
            checked,
            every_tick: true,
            current: SystemExtras::default(),
        };
        let mut schedules = vec![PreparedSchedule::new(manifest.systems, context)];
        context.every_tick = false;
        let others = manifest.schedules.iter();
        schedules
            .extend(others.map(|(schedule, _)| PreparedSchedule::new(schedule.entries, context)));
        if !once.is_empty() {
            schedules.push(PreparedSchedule::new(once, context));
        }
        Ok(Self {
            schedules: Schedules(schedules),
            storage,
            messages,
            executor: Executor::new(),
            ticks: 0,
            host_seen: 0,
            strict: false,
        })
    }

    fn run(&mut self, schedule: usize, resources: *mut u8) -> Result<Report, TickError> {
        let is_tick = schedule == 0;
        if is_tick {
            self.host_seen = self.storage.start_run();
        }
        let result = self.schedules.0[schedule].run(&mut WorldMut {
            storage: &mut self.storage,
            executor: &self.executor,
            resources,
            strict: self.strict,
        });
        self.ticks += u64::from(is_tick && result.is_ok());
        self.storage.trim_logs(is_tick);
        self.messages.trim(is_tick);
        result
    }
}

impl<M: Manifest> World<M> {
    /// Makes a world with no entities. The argument is the manifest struct, whose fields are the
    /// world's resources.
    ///
    /// ```
    #[doc = port!()]
    /// let world = World::new(Port { fees: Fees(5) });
    /// assert_eq!(world.query::<AnyArchetype, ()>().count(), 0);
    /// ```
    ///
    /// # Panics
    ///
    /// Where [`try_new`](Self::try_new) returns an error.
    #[track_caller]
    pub fn new(resources: M) -> Self {
        match Self::try_new(resources) {
            Ok(world) => world,
            Err(error) => panic!("{error}"),
        }
    }

    /// As [`new`](Self::new), with an error in place of a panic.
    ///
    /// # Errors
    ///
    /// If the manifest has a mistake that the build cannot see, because it cannot tell two
    /// instantiations of a generic type apart.
    pub fn try_new(resources: M) -> Result<Self, ManifestError> {
        Self::with_steps_to_run_once(resources, &[])
    }

    fn with_steps_to_run_once(
        resources: M,
        once: &'static [EntryDesc],
    ) -> Result<Self, ManifestError> {
        evidence::leave!(created::<M>);
        Ok(Self {
            core: Core::new(M::__DESC, once)?,
            resources,
            invariant: PhantomData,
        })
    }

    /// Advances the world by one tick: runs each step of the manifest's `systems(..)` once, in
    /// order. Returns a report of the commands that could not be applied.
    ///
    /// ```
    #[doc = port!()]
    /// let report = world.tick()?;
    /// assert!(report.skipped().is_empty());
    /// assert_eq!(world.ticks(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a system fails. Its step finishes, later steps do not run, and the tick is not counted.
    pub fn tick(&mut self) -> Result<Report, TickError> {
        self.core.run(0, (&raw mut self.resources).cast())
    }

    /// Runs the steps of the schedule `S` once, as for setting a level up. The manifest must list
    /// `S` in its `schedules(..)`. Unlike a [`tick`](Self::tick), this does not count in
    /// [`ticks`](Self::ticks).
    ///
    /// ```
    #[doc = port!()]
    /// #[system]
    /// fn launch(mut ships: Spawner<dyn Ship>) {
    ///     ships.spawn(Hull(10));
    /// }
    ///
    /// #[schedule(launch)]
    /// struct Setup;
    ///
    /// #[manifest(archetypes(Ship), schedules(Setup))]
    /// struct Shipyard;
    ///
    /// let mut world = World::new(Shipyard);
    /// world.run::<Setup>()?;
    /// assert_eq!(world.query::<dyn Ship, ()>().count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`tick`](Self::tick).
    pub fn run<S: Schedule>(&mut self) -> Result<Report, TickError>
    where
        M: Runs<S>,
    {
        evidence::leave!(ran::<M, S>);
        let mut schedules = M::__DESC.schedules.iter();
        let position = schedules.position(|(schedule, _)| schedule.id == TypeId::of::<S>());
        let schedule = 1 + position.expect("the manifest lists the schedule");
        self.core.run(schedule, (&raw mut self.resources).cast())
    }

    /// How many ticks have finished.
    pub fn ticks(&self) -> u64 {
        self.core.ticks
    }

    /// The world's resources, which are the fields of its manifest struct.
    pub fn resources(&self) -> &M {
        &self.resources
    }

    /// The world's resources, to change them between ticks.
    ///
    /// ```
    #[doc = port!()]
    /// world.resources_mut().fees.0 += 5;
    /// assert_eq!(world.resources().fees.0, 5);
    /// ```
    pub fn resources_mut(&mut self) -> &mut M {
        &mut self.resources
    }

    /// What the tick and the other schedules run, as an indented list to print.
    pub fn schedule(&self) -> impl fmt::Display + use<M> {
        Outline(M::__DESC)
    }

    /// Sets how many threads parallel groups and partitions may use. Results are the same on any
    /// number. 0 counts as 1, and without the `parallel` feature this does nothing.
    pub fn set_threads(&mut self, threads: usize) {
        self.core.executor.set_threads(threads);
    }

    /// How many threads the world has.
    pub fn threads(&self) -> usize {
        self.core.executor.threads()
    }

    /// Caps the vector instructions that loops use. By default they use the widest the CPU has.
    pub fn set_instruction_set(&mut self, cap: InstructionSet) {
        self.core.executor.cpu = Cpu::up_to(cap);
    }

    /// The vector instructions that loops use.
    pub fn instruction_set(&self) -> InstructionSet {
        self.core.executor.cpu.instruction_set()
    }

    /// Chooses what happens to a command that cannot be applied, such as one whose entity is gone.
    /// By default it is listed in the tick's [`Report`]. In strict mode it also fails the tick.
    pub fn set_strict(&mut self, strict: bool) {
        self.core.strict = strict;
    }
}

/// Shows the number of ticks, and of entities in each archetype.
impl<M: Manifest> fmt::Debug for World<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut world = f.debug_struct(M::__DESC.name);
        world.field("ticks", &self.core.ticks);
        for table in self.core.storage.tables() {
            world.field(table.name(), &table.len());
        }
        world.finish()
    }
}
