//! `when` and `repeat`: which steps run, and how often.

use std::ops::Range;

use super::step::PreparedStep;
use super::{Report, TickError, WorldMut};
use crate::declare::{KeptStep, StepDesc};
use crate::system::PrepareContext;

/// Some of a schedule's steps, by position.
pub(super) enum Block {
    Always(Range<usize>),
    Guarded(Guard),
}

pub(super) struct Guard {
    condition: usize,
    repeats: bool,
    body: Vec<Block>,
}

/// Adds the listed steps to `steps`, and the blocks that run them to `blocks`.
pub(super) fn prepare(
    listed: &[KeptStep],
    context: &mut PrepareContext<'_>,
    steps: &mut Vec<PreparedStep>,
    blocks: &mut Vec<Block>,
) {
    for step in listed {
        if step.systems.is_empty() {
            prepare(&step.nested, context, steps, blocks);
            continue;
        }
        let position = steps.len();
        steps.push(PreparedStep::new(&step.systems, context));
        if let StepDesc::Guard(guard) = step.entry.step {
            // A reader that may be skipped for ever must not make its channel grow for ever.
            let (every_tick, mut body) = (std::mem::take(&mut context.every_tick), Vec::new());
            prepare(&step.nested, context, steps, &mut body);
            context.every_tick = every_tick;
            blocks.push(Block::Guarded(Guard {
                condition: position,
                repeats: guard.repeats,
                body,
            }));
        } else if let Some(Block::Always(run)) = blocks.last_mut() {
            run.end += 1;
        } else {
            blocks.push(Block::Always(position..position + 1));
        }
    }
}

#[inline]
pub(super) fn run(
    blocks: &[Block],
    steps: &mut [PreparedStep],
    world: &mut WorldMut<'_>,
    report: &mut Report,
) -> Result<(), TickError> {
    for block in blocks {
        match block {
            Block::Always(run) => {
                for step in &mut steps[run.clone()] {
                    step.run(world, report)?;
                }
            }
            Block::Guarded(guard) => guard.run(steps, world, report)?,
        }
    }
    Ok(())
}

impl Guard {
    #[inline(never)]
    fn run(
        &self,
        steps: &mut [PreparedStep],
        world: &mut WorldMut<'_>,
        report: &mut Report,
    ) -> Result<(), TickError> {
        #[cfg(feature = "tracing")]
        let _span = match (self.repeats, steps[self.condition].name()) {
            (true, condition) => tracing::info_span!("repeat", condition).entered(),
            (false, condition) => tracing::info_span!("when", condition).entered(),
        };
        loop {
            steps[self.condition].run(world, report)?;
            if !steps[self.condition].answer() {
                return Ok(());
            }
            run(&self.body, steps, world, report)?;
            if !self.repeats {
                return Ok(());
            }
        }
    }
}
