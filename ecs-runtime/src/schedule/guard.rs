//! `when` and `repeat`: which steps run, and how often.

use std::ops::Range;

use super::step::{Group, PreparedSystem, run_in_turn};
use super::{Report, TickError, WorldMut};
use crate::declare::{KeptStep, StepDesc};
use crate::system::PrepareContext;

/// Some of a schedule's systems, by position.
pub(super) enum Block {
    /// Each is a step of its own.
    InTurn(Range<usize>),
    Parallel(Group),
    Guarded(Guard),
}

pub(super) struct Guard {
    condition: usize,
    repeats: bool,
    body: Vec<Block>,
}

/// Adds the systems of the listed steps to `systems`, and the blocks that run them to `blocks`.
pub(super) fn prepare(
    listed: &[KeptStep],
    context: &mut PrepareContext<'_>,
    systems: &mut Vec<PreparedSystem>,
    blocks: &mut Vec<Block>,
) {
    for step in listed {
        let position = systems.len();
        match step.systems[..] {
            [] => {
                prepare(&step.nested, context, systems, blocks);
                continue;
            }
            [system] => systems.push(PreparedSystem::alone(system, context)),
            _ => {
                blocks.push(Block::Parallel(Group::new(&step.systems, context, systems)));
                continue;
            }
        }
        if let StepDesc::Guard(guard) = step.entry.step {
            // A reader that may be skipped for ever must not make its channel grow for ever.
            let (every_tick, mut body) = (std::mem::take(&mut context.every_tick), Vec::new());
            prepare(&step.nested, context, systems, &mut body);
            context.every_tick = every_tick;
            blocks.push(Block::Guarded(Guard {
                condition: position,
                repeats: guard.repeats,
                body,
            }));
        } else if let Some(Block::InTurn(run)) = blocks.last_mut() {
            run.end += 1;
        } else {
            blocks.push(Block::InTurn(position..position + 1));
        }
    }
}

#[inline]
pub(super) fn run(
    blocks: &[Block],
    systems: &mut [PreparedSystem],
    world: &mut WorldMut<'_>,
    report: &mut Report,
) -> Result<(), TickError> {
    for block in blocks {
        match block {
            Block::InTurn(run) => run_in_turn(&mut systems[run.clone()], world, report)?,
            Block::Parallel(group) => group.run(systems, world, report)?,
            Block::Guarded(guard) => guard.run(systems, world, report)?,
        }
    }
    Ok(())
}

impl Guard {
    #[inline(never)]
    fn run(
        &self,
        systems: &mut [PreparedSystem],
        world: &mut WorldMut<'_>,
        report: &mut Report,
    ) -> Result<(), TickError> {
        #[cfg(feature = "tracing")]
        let _span = match (self.repeats, systems[self.condition].name()) {
            (true, condition) => tracing::info_span!("repeat", condition).entered(),
            (false, condition) => tracing::info_span!("when", condition).entered(),
        };
        loop {
            run_in_turn(&mut systems[self.condition..][..1], world, report)?;
            if !systems[self.condition].answer() {
                return Ok(());
            }
            run(&self.body, systems, world, report)?;
            if !self.repeats {
                return Ok(());
            }
        }
    }
}
