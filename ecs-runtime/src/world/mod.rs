//! The host's side: making a world, and running it.

mod check;
mod entities;
mod messages;
mod queries;
#[cfg(feature = "history")]
pub mod snapshot;
mod spawner;

use std::any::TypeId;
use std::fmt;

pub use check::ManifestError;
pub use messages::Subscription;
pub use spawner::WorldSpawner;

use crate::contract::Runs;
use crate::cpu::Cpu;
use crate::descriptor::ManifestDesc;
use crate::executor::Executor;
use crate::model::{Analysis, Builder};
use crate::schedule::{Outline, Plan, Stage, Workshop};
use crate::storage::Storage;
use crate::system::Messages;
use crate::{InstructionSet, Manifest, Report, Schedule, TickError};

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
pub struct World<M> {
    core: Core,
    resources: M,
}

/// All of a world that does not depend on its manifest's type.
struct Core {
    /// First, so that systems are dropped before what they worked on.
    plans: Plans,
    storage: Storage,
    messages: Messages,
    executor: Executor,
    ticks: u64,
    /// Stamps up to this one are from before the latest tick began.
    host_seen: u64,
    strict: bool,
}

/// The tick's plan, and then one for each listed schedule.
struct Plans(Vec<Plan>);

#[allow(unsafe_code)]
// SAFETY: systems are `Send`, and run only through `&mut World`. A save reads
// their stamps and `Kept` values, which are `Sync`.
unsafe impl Sync for Plans {}

impl Core {
    fn new(manifest: &'static ManifestDesc) -> Result<Self, ManifestError> {
        let mut builder = Builder::default();
        let index = builder.manifest(manifest);
        let program = builder.program();
        let analysis = Analysis::new(program);
        check::check(&analysis, &program.manifests[index])?;

        let registered = analysis.registered(&program.manifests[index]);
        let mut storage = Storage::new(manifest.archetypes.iter().map(|&(archetype, _)| archetype));
        let mut messages = Messages::default();
        let mut workshop = Workshop {
            storage: &mut storage,
            messages: &mut messages,
            fields: manifest.fields,
            matches: &|query| {
                let tables = registered.matches(&analysis.lower(&builder.query(query)));
                tables.into_iter().map(|position| position as u32).collect()
            },
        };
        let mut plans = vec![Plan::new(manifest.systems, true, &mut workshop)];
        let others = manifest.schedules.iter();
        plans.extend(others.map(|(schedule, _)| Plan::new(schedule.entries, false, &mut workshop)));
        Ok(Self {
            plans: Plans(plans),
            storage,
            messages,
            executor: Executor::new(),
            ticks: 0,
            host_seen: 0,
            strict: false,
        })
    }

    fn run(&mut self, plan: usize, resources: *mut u8) -> Result<Report, TickError> {
        let is_tick = plan == 0;
        if is_tick {
            self.host_seen = self.storage.start_run();
        }
        let result = self.plans.0[plan].run(&mut Stage {
            storage: &mut self.storage,
            executor: &self.executor,
            resources,
            strict: self.strict,
        });
        self.ticks += u64::from(is_tick && result.is_ok());
        self.storage
            .removal_logs()
            .for_each(|log| log.trim(is_tick));
        self.messages.trim(is_tick);
        result
    }
}

impl<M: Manifest> World<M> {
    /// An empty world with these resources, on one thread.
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

    /// An empty world with these resources, on one thread.
    ///
    /// # Errors
    ///
    /// If the manifest has a mistake that the build cannot see, because it cannot tell two
    /// instantiations of a generic type apart.
    pub fn try_new(resources: M) -> Result<Self, ManifestError> {
        crate::evidence::leave!(created::<M>);
        Ok(Self {
            core: Core::new(M::__DESC)?,
            resources,
        })
    }

    /// Runs the manifest's `systems(..)` once, in order.
    ///
    /// # Errors
    ///
    /// If a system fails. Its step finishes, later steps do not run, and the tick is not counted.
    pub fn tick(&mut self) -> Result<Report, TickError> {
        self.core.run(0, (&raw mut self.resources).cast())
    }

    /// Runs one of the manifest's `schedules(..)` once. This is no tick.
    ///
    /// # Errors
    ///
    /// As for [`tick`](Self::tick).
    pub fn run<S: Schedule>(&mut self) -> Result<Report, TickError>
    where
        M: Runs<S>,
    {
        crate::evidence::leave!(ran::<M, S>);
        let mut schedules = M::__DESC.schedules.iter();
        let position = schedules.position(|(schedule, _)| schedule.id == TypeId::of::<S>());
        let plan = 1 + position.expect("the manifest lists the schedule");
        self.core.run(plan, (&raw mut self.resources).cast())
    }

    /// How many ticks have finished.
    pub fn ticks(&self) -> u64 {
        self.core.ticks
    }

    /// The manifest's fields.
    pub fn resources(&self) -> &M {
        &self.resources
    }

    /// The manifest's fields.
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

    /// In strict mode, a skipped command fails its system.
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
