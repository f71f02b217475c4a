//! One step: a system or a parallel group, and then its commands.

// Applying commands and resetting `Shared` values are sound only at the right moment.
#![allow(unsafe_code)]

mod state;

use std::error::Error;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use contracts_model::descriptor::unpack;

use super::{Report, Skipped, TickError, WorldMut};
use crate::base::{HeldPanic, SmallList};
use crate::declare::{Access, SystemDesc};
use crate::storage::{ChangeWindow, IdLane, Queue, Storage};
use crate::system::{PrepareContext, RunContext, Runner, SystemExtras, WorldRef};

/// A system with its state. One that a manifest lists twice has two of these.
struct PreparedSystem {
    runner: Runner,
    /// Stamps up to this one are old to the system.
    seen: u64,
    /// The stamp of the current run, in a group.
    now: u64,
    queue: Queue,
    extras: SystemExtras,
    error: Option<Box<dyn Error + Send + Sync>>,
    panic: HeldPanic,
    name: &'static str,
    system: &'static SystemDesc,
}

/// Reports give names as `&'static str`, so that of a generic system is leaked, once in a process.
fn name_of(system: &'static SystemDesc) -> &'static str {
    static LEAKED: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    if system.identity.instance.is_none() {
        return system.name;
    }
    let name = system.full_name();
    let mut leaked = LEAKED.lock().unwrap_or_else(PoisonError::into_inner);
    let position = leaked.binary_search(&&*name).unwrap_or_else(|position| {
        leaked.insert(position, name.leak());
        position
    });
    leaked[position]
}

impl PreparedSystem {
    /// Runs it with the stamp `now`, and says whether it left nothing to settle.
    ///
    /// An error or a panic is kept for later, so that the rest of a group runs on any number of
    /// threads alike.
    #[inline(always)]
    fn run(&mut self, world: WorldRef<'_>, now: u64) -> bool {
        let context = RunContext {
            world,
            window: ChangeWindow::of_system(self.seen, now),
            queue: &self.queue,
        };
        let seen = context.window.latest();
        let run = || {
            // A subscriber is user code too. If its panic escaped, the step's queues would keep
            // ids that were never claimed, and later give them to a second entity.
            #[cfg(feature = "tracing")]
            let _span = tracing::info_span!("system", name = self.name).entered();
            (self.runner)(&context)
        };
        match self.panic.run(run) {
            Some(Ok(())) => {
                self.seen = seen;
                if self.extras.shared.is_empty() {
                    return self.queue.is_empty();
                }
            }
            // A run that fails may have skipped rows, so its changes are still new to the next one.
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        self.reset_shared();
        self.left_nothing()
    }

    #[cold]
    fn reset_shared(&mut self) {
        for value in &self.extras.shared {
            // SAFETY: the run is over.
            self.panic.run(|| unsafe { value.reset() });
        }
    }

    fn left_nothing(&self) -> bool {
        self.queue.is_empty() && self.error.is_none() && !self.panic.is_held()
    }
}

/// One system, or the members of a parallel group.
pub(super) struct PreparedStep {
    members: SmallList<PreparedSystem>,
    /// The members that can spawn. The `n`th of them draws its ids from the `n`th [`IdLane`].
    spawners: Vec<usize>,
}

impl PreparedStep {
    pub fn new(systems: &[&'static SystemDesc], context: &mut PrepareContext<'_>) -> Self {
        let spawns = |&member: &usize| {
            let mut params = systems[member].params();
            params.any(|param| matches!(param.access, Access::Spawner(_)))
        };
        let spawners: Vec<usize> = (0..systems.len()).filter(spawns).collect();
        let prepare = |(member, &system): (usize, &&'static SystemDesc)| {
            let (runner, extras) = context.prepare(system);
            let lane = IdLane {
                offset: spawners.partition_point(|&spawner| spawner < member),
                stride: spawners.len(),
            };
            PreparedSystem {
                runner,
                seen: 0,
                now: 0,
                queue: Queue::new(lane),
                extras,
                error: None,
                panic: HeldPanic::default(),
                name: name_of(system),
                system,
            }
        };
        Self {
            members: systems
                .iter()
                .enumerate()
                .map(prepare)
                .collect::<Vec<_>>()
                .into(),
            spawners,
        }
    }

    #[inline(always)]
    pub fn run(&mut self, world: &mut WorldMut<'_>, report: &mut Report) -> Result<(), TickError> {
        let left_nothing = if let SmallList::One(only) = &mut self.members {
            let now = world.storage.start_run();
            only.run(borrow_shared(world), now)
        } else {
            self.run_group(world)
        };
        if left_nothing {
            Ok(())
        } else {
            self.settle(world, report)
        }
    }

    /// What the step's condition returned in its latest run.
    pub fn answer(&self) -> bool {
        let answer = self.members[0].extras.answer.as_ref();
        answer.is_some_and(|answer| answer.load(Relaxed))
    }

    #[cfg(feature = "tracing")]
    pub fn name(&self) -> &'static str {
        self.members[0].name
    }

    /// Says whether the members left nothing to settle.
    #[inline(never)]
    fn run_group(&mut self, world: &mut WorldMut<'_>) -> bool {
        for member in &mut *self.members {
            member.now = world.storage.start_run();
        }
        let world = &borrow_shared(world);
        #[cfg(feature = "tracing")]
        let (subscriber, parent) = (
            tracing::dispatcher::get_default(Clone::clone),
            tracing::Span::current(),
        );
        world.executor.for_each_mut(&mut self.members, |member| {
            let mut outer = HeldPanic::default();
            outer.run(|| {
                // Another thread would not know the caller's subscriber and span.
                #[cfg(feature = "tracing")]
                let _guards = (
                    tracing::dispatcher::set_default(&subscriber),
                    parent.enter(),
                );
                member.run(*world, member.now);
            });
            member.panic.run(|| outer.resume());
        });
        #[cfg(feature = "tracing")]
        self.members[0].panic.run(|| drop((parent, subscriber)));
        self.members.iter().all(PreparedSystem::left_nothing)
    }

    /// Applies the commands, and reports the first failure in listed order.
    fn settle(&mut self, world: &mut WorldMut<'_>, report: &mut Report) -> Result<(), TickError> {
        let promised = |lane: usize| self.members[self.spawners[lane]].queue.promised();
        world.storage.claim(self.spawners.len(), promised);
        let earlier = report.skipped().len();
        self.apply_commands(world.storage, report);
        let errors = self.members.iter_mut();
        let errors = errors.filter_map(|member| Some((member.name, member.error.take()?)));
        let skipped = report.skipped().get(earlier).filter(|_| world.strict);
        let skipped = skipped.map(|&skipped| (skipped.system(), skipped.into()));
        // Collected, so that no later member keeps its error for the next run.
        let mut errors = errors.collect::<Vec<_>>().into_iter().chain(skipped);
        let first = errors.next();
        // Before the result is made: a `Drop` that panics after that would leak it.
        drop(errors);
        match first {
            Some((system, cause)) => Err(TickError::new(system, cause, std::mem::take(report))),
            None => Ok(()),
        }
    }

    /// After a panic, in a system or in a `Drop`, the commands that are left are dropped.
    fn apply_commands(&mut self, storage: &mut Storage, report: &mut Report) {
        if !self.members.iter().any(|member| member.panic.is_held()) {
            for PreparedSystem {
                queue, panic, name, ..
            } in &mut *self.members
            {
                let skip = |(command, error)| report.push(Skipped::new(name, command, error));
                // SAFETY: `settle` has claimed the step's ids.
                let apply = || unsafe { queue.apply(storage, skip) };
                if panic.run(apply).is_none() {
                    break;
                }
            }
        }
        if let Some(first) = self
            .members
            .iter()
            .position(|member| member.panic.is_held())
        {
            self.recover(first, storage);
        }
    }

    #[cold]
    fn recover(&mut self, first: usize, storage: &mut Storage) {
        let (name, site) = (self.members[first].name, self.members[first].system.site);
        let mut panic = std::mem::take(&mut self.members[first].panic);
        // Printing panics if standard error is a closed pipe.
        let (file, line) = (site.file, unpack(site.span)[0]);
        panic.run(|| eprintln!("note: the panic came from the system `{name}` at {file}:{line}"));
        for member in &mut *self.members {
            // SAFETY: `settle` has claimed the step's ids.
            unsafe { member.queue.abandon(storage) };
            std::mem::take(&mut member.panic).discard();
            panic.run(|| drop(member.error.take()));
        }
        panic.resume();
    }
}

#[inline(always)]
fn borrow_shared<'a>(world: &'a WorldMut<'_>) -> WorldRef<'a> {
    WorldRef {
        storage: world.storage,
        executor: world.executor,
        resources: world.resources,
    }
}
