//! One step: a system or a parallel group, and then its commands.

// Applying commands and resetting `Shared` values are sound only at the right moment.
#![allow(unsafe_code)]

mod state;

use std::error::Error;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use contracts_model::descriptor::unpack;

use super::{Report, Skipped, TickError, WorldMut};
use crate::base::HeldPanic;
use crate::declare::{Access, SystemDesc};
use crate::storage::{ChangeWindow, IdLane, Queue, Storage};
use crate::system::{PrepareContext, RunContext, Runner, SystemExtras, WorldRef};

/// A system with its state. One that a manifest lists twice has two of these.
// What a run needs comes first, so that it touches one cache line of this.
#[repr(C, align(64))]
pub(super) struct PreparedSystem {
    runner: Runner,
    /// Stamps up to this one are old to the system.
    seen: u64,
    has_shared: bool,
    queue: Queue,
    /// The stamp of the current run, in a group.
    now: u64,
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
    /// A system that is a step by itself.
    pub fn alone(system: &'static SystemDesc, context: &mut PrepareContext<'_>) -> Self {
        Self::new(system, IdLane::ONLY, context)
    }

    fn new(system: &'static SystemDesc, lane: IdLane, context: &mut PrepareContext<'_>) -> Self {
        let (runner, extras) = context.prepare(system);
        Self {
            runner,
            seen: 0,
            has_shared: !extras.shared.is_empty(),
            queue: Queue::new(lane),
            now: 0,
            extras,
            error: None,
            panic: HeldPanic::default(),
            name: name_of(system),
            system,
        }
    }

    /// What it returned in its latest run, if it is a condition.
    pub fn answer(&self) -> bool {
        let answer = self.extras.answer.as_ref();
        answer.is_some_and(|answer| answer.load(Relaxed))
    }

    #[cfg(feature = "tracing")]
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Runs it with the stamp `now`, and says whether it left nothing to settle.
    ///
    /// An error or a panic is kept for later, so that the rest of a group runs on any number of
    /// threads alike.
    #[inline(always)]
    fn run(&mut self, world: WorldRef<'_>, now: u64) -> bool {
        let context = RunContext {
            world,
            seen: self.seen,
            now,
            queue: &self.queue,
        };
        let seen = ChangeWindow::of_system(self.seen, now).latest();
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
                if !self.has_shared {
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

/// Runs each system as a step of its own.
pub(super) fn run_in_turn(
    mut systems: &mut [PreparedSystem],
    world: &mut WorldMut<'_>,
    report: &mut Report,
) -> Result<(), TickError> {
    loop {
        let unsettled = run_until_unsettled(systems, borrow_shared(world));
        let runs = unsettled.map_or(systems.len(), |position| position + 1);
        world.storage.count_runs(runs);
        let Some(position) = unsettled else {
            return Ok(());
        };
        settle(&mut systems[position..runs], &[0], world, report)?;
        systems = &mut systems[runs..];
    }
}

/// Stops after the first system that leaves something to settle, and returns its position. Until
/// then the world is only borrowed shared, which keeps the work between two systems small.
#[inline(never)]
fn run_until_unsettled(systems: &mut [PreparedSystem], world: WorldRef<'_>) -> Option<usize> {
    let mut runs = systems.iter_mut().zip(world.storage.upcoming_runs());
    runs.position(|(system, now)| !system.run(world, now))
}

/// A parallel group.
pub(super) struct Group {
    /// Where its members are among the schedule's systems.
    members: Range<usize>,
    /// The members that can spawn. The `n`th of them draws its ids from the `n`th [`IdLane`].
    spawners: Vec<usize>,
}

impl Group {
    /// Adds the members to `systems`.
    pub fn new(
        members: &[&'static SystemDesc],
        context: &mut PrepareContext<'_>,
        systems: &mut Vec<PreparedSystem>,
    ) -> Self {
        let spawns = |&member: &usize| {
            let mut params = members[member].params();
            params.any(|param| matches!(param.access, Access::Spawner(_)))
        };
        let spawners: Vec<usize> = (0..members.len()).filter(spawns).collect();
        let first = systems.len();
        for (member, system) in members.iter().enumerate() {
            let lane = IdLane {
                offset: spawners.partition_point(|&spawner| spawner < member),
                stride: spawners.len(),
            };
            systems.push(PreparedSystem::new(system, lane, context));
        }
        Self {
            members: first..systems.len(),
            spawners,
        }
    }

    pub fn run(
        &self,
        systems: &mut [PreparedSystem],
        world: &mut WorldMut<'_>,
        report: &mut Report,
    ) -> Result<(), TickError> {
        let members = &mut systems[self.members.clone()];
        for member in &mut *members {
            member.now = world.storage.start_run();
        }
        run_side_by_side(members, &borrow_shared(world));
        if members.iter().all(PreparedSystem::left_nothing) {
            return Ok(());
        }
        settle(members, &self.spawners, world, report)
    }
}

fn run_side_by_side(members: &mut [PreparedSystem], world: &WorldRef<'_>) {
    #[cfg(feature = "tracing")]
    let (subscriber, parent) = (
        tracing::dispatcher::get_default(Clone::clone),
        tracing::Span::current(),
    );
    world.executor.for_each_mut(members, |member| {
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
    members[0].panic.run(|| drop((parent, subscriber)));
}

/// Applies the commands of a step's members, and reports the first failure in listed order.
/// `spawners` is as in [`Group`].
fn settle(
    members: &mut [PreparedSystem],
    spawners: &[usize],
    world: &mut WorldMut<'_>,
    report: &mut Report,
) -> Result<(), TickError> {
    let promised = |lane: usize| members[spawners[lane]].queue.promised();
    world.storage.claim(spawners.len(), promised);
    let earlier = report.skipped().len();
    apply_commands(members, world.storage, report);
    let errors = members.iter_mut();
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
fn apply_commands(members: &mut [PreparedSystem], storage: &mut Storage, report: &mut Report) {
    if !members.iter().any(|member| member.panic.is_held()) {
        for PreparedSystem {
            queue, panic, name, ..
        } in &mut *members
        {
            let skip = |(command, error)| report.push(Skipped::new(name, command, error));
            // SAFETY: `settle` has claimed the step's ids.
            let apply = || unsafe { queue.apply(storage, skip) };
            if panic.run(apply).is_none() {
                break;
            }
        }
    }
    if let Some(first) = members.iter().position(|member| member.panic.is_held()) {
        recover(members, first, storage);
    }
}

#[cold]
fn recover(members: &mut [PreparedSystem], first: usize, storage: &mut Storage) {
    let (name, site) = (members[first].name, members[first].system.site);
    let mut panic = std::mem::take(&mut members[first].panic);
    // Printing panics if standard error is a closed pipe.
    let (file, line) = (site.file, unpack(site.span)[0]);
    panic.run(|| eprintln!("note: the panic came from the system `{name}` at {file}:{line}"));
    for member in members {
        // SAFETY: `settle` has claimed the step's ids.
        unsafe { member.queue.abandon(storage) };
        std::mem::take(&mut member.panic).discard();
        panic.run(|| drop(member.error.take()));
    }
    panic.resume();
}

#[inline(always)]
fn borrow_shared<'a>(world: &'a WorldMut<'_>) -> WorldRef<'a> {
    WorldRef {
        storage: world.storage,
        executor: world.executor,
        resources: world.resources,
    }
}
