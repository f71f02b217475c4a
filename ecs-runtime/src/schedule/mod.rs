//! Running systems in their listed order.

mod outline;
mod report;
mod step;

pub(crate) use outline::Outline;
pub use report::{Report, Skipped, TickError};

use self::step::Step;
use crate::descriptor::{EntryDesc, FieldDesc, QueryDesc, StepDesc};
use crate::executor::Executor;
use crate::storage::Storage;
use crate::system::Messages;

/// What preparing a system needs of a world whose manifest has been checked.
pub(crate) struct Workshop<'a> {
    pub storage: &'a mut Storage,
    pub messages: &'a mut Messages,
    pub fields: &'static [FieldDesc],
    pub matches: &'a dyn Fn(&QueryDesc) -> Vec<u32>,
}

/// What running a system needs of the world that prepared it.
pub(crate) struct Stage<'a> {
    pub storage: &'a mut Storage,
    pub executor: &'a Executor,
    /// The manifest struct, borrowed exclusively.
    pub resources: *mut u8,
    pub strict: bool,
}

/// A list of entries with its nested schedules flattened, and an instance of each system.
pub(crate) struct Plan {
    steps: Vec<Step>,
}

impl Plan {
    pub fn new(entries: &[EntryDesc], every_tick: bool, workshop: &mut Workshop<'_>) -> Self {
        let mut plan = Self { steps: Vec::new() };
        plan.add(entries, every_tick, workshop);
        plan
    }

    fn add(&mut self, entries: &[EntryDesc], every_tick: bool, workshop: &mut Workshop<'_>) {
        for entry in entries {
            match entry.step {
                StepDesc::System(system) => {
                    self.steps.push(Step::new(&[system], every_tick, workshop))
                }
                StepDesc::Parallel(group) => {
                    self.steps.push(Step::new(group, every_tick, workshop))
                }
                StepDesc::Schedule(nested) => self.add(nested.entries, every_tick, workshop),
            }
        }
    }

    pub fn run(&mut self, stage: &mut Stage<'_>) -> Result<Report, TickError> {
        let mut report = Report::default();
        for step in &mut self.steps {
            step.run(stage, &mut report)?;
        }
        Ok(report)
    }
}
