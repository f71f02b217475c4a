//! What one flush wrote. The serde form of [`Commit`] is the stored format.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::save::error::{Error, Result};
use crate::save::frame::{State, TableLayout};

#[derive(Serialize, Deserialize)]
pub(super) struct Commit {
    pub layout: Arc<Vec<TableLayout>>,
    /// One for each table of the layout.
    pub files: Vec<TableFile>,
    /// One for each tick, in order.
    pub states: Vec<Arc<State>>,
    /// The last tick of the commit before this one. A folder's first commit has none, nor has any
    /// of version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TableFile {
    /// 0 if the table had no rows, and got no file.
    pub length: u64,
    pub checksum: u64,
    /// For each tick, the row after its last.
    pub ends: Vec<usize>,
}

/// The first and last tick of one flush.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Segment(pub u64, pub u64);

impl Commit {
    pub fn validate(&self, segment: Segment) -> Result<()> {
        TableLayout::validate(&self.layout)?;
        self.states.iter().try_for_each(|state| state.validate())?;
        let ticks: Vec<u64> = self.states.iter().map(|state| state.tick).collect();
        let sound = (ticks.first(), ticks.last()) == (Some(&segment.0), Some(&segment.1))
            && ticks.is_sorted_by(|earlier, later| earlier < later)
            && self.previous.is_none_or(|previous| previous < segment.0)
            && self.files.len() == self.layout.len()
            && self
                .files
                .iter()
                .all(|file| file.ends.len() == ticks.len() && file.ends.is_sorted());
        sound
            .then_some(())
            .ok_or_else(|| Error::damaged("the commit contradicts itself or its name"))
    }
}

impl TableFile {
    /// The rows of the ticks at these positions in the commit.
    pub fn rows(&self, positions: Range<usize>) -> Range<usize> {
        let start = |position: usize| {
            position
                .checked_sub(1)
                .map_or(0, |before| self.ends[before])
        };
        start(positions.start)..start(positions.end)
    }
}

impl Segment {
    pub fn name(self) -> String {
        format!("{:010}-{:010}", self.0, self.1)
    }

    pub fn parse(name: &str) -> Option<Self> {
        let (first, last) = name.split_once('-')?;
        Some(Self(first.parse().ok()?, last.parse().ok()?)).filter(|segment| segment.name() == name)
    }
}
