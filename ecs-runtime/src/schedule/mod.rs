//! Running systems in their listed order.

mod outline;
mod report;
mod step;

pub(crate) use outline::Outline;
pub use report::{Report, Skipped, TickError};

use self::step::PreparedStep;
use crate::base::Executor;
use crate::declare::EntryDesc;
use crate::storage::Storage;
use crate::system::PrepareContext;

/// The parts of a world that running a step needs, borrowed exclusively.
pub(crate) struct WorldMut<'a> {
    pub storage: &'a mut Storage,
    pub executor: &'a Executor,
    /// The manifest struct, borrowed exclusively.
    pub resources: *mut u8,
    pub strict: bool,
}

/// A schedule that is ready to run: its steps in order, nested ones included.
pub(crate) struct PreparedSchedule {
    steps: Vec<PreparedStep>,
}

impl PreparedSchedule {
    pub fn new(entries: &'static [EntryDesc], context: &mut PrepareContext<'_>) -> Self {
        let groups = EntryDesc::walk(entries).map(|(_, step)| step.parts().0);
        let groups = groups.filter(|systems| !systems.is_empty());
        Self {
            steps: groups
                .map(|systems| PreparedStep::new(systems, context))
                .collect(),
        }
    }

    pub fn run(&mut self, world: &mut WorldMut<'_>) -> Result<Report, TickError> {
        let mut report = Report::default();
        for step in &mut self.steps {
            step.run(world, &mut report)?;
        }
        Ok(report)
    }
}
