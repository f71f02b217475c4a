//! Running systems in their listed order.

mod guard;
mod outline;
mod report;
mod step;

pub(crate) use outline::Outline;
pub use report::{Report, Skipped, TickError};

use self::guard::Block;
use self::step::PreparedSystem;
use crate::base::Executor;
use crate::declare::{EntryDesc, KeptStep};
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

/// A schedule that is ready to run.
pub(crate) struct PreparedSchedule {
    /// In listed order, with conditions and nested steps.
    systems: Vec<PreparedSystem>,
    /// Which of them run, and how often.
    blocks: Vec<Block>,
}

impl PreparedSchedule {
    pub fn new(entries: &'static [EntryDesc], context: &mut PrepareContext<'_>) -> Self {
        let (mut systems, mut blocks) = (Vec::new(), Vec::new());
        guard::prepare(&KeptStep::list(entries), context, &mut systems, &mut blocks);
        Self { systems, blocks }
    }

    pub fn run(&mut self, world: &mut WorldMut<'_>) -> Result<Report, TickError> {
        let mut report = Report::default();
        guard::run(&self.blocks, &mut self.systems, world, &mut report)?;
        Ok(report)
    }
}
