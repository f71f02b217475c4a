//! Reading a history folder.
//!
//! Each flush adds a segment: a Parquet file in every table's folder, and a commit in `_ticks`. A
//! segment exists once its commit does. Its Parquet files wait in `_staging` until then, so other
//! programs never see rows that could still be withdrawn.

use std::fs::{self, File};
use std::io;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::RecordBatch;
use serde::{Deserialize, Serialize};

use super::parquet;
use crate::history::table;
use crate::save::container;
use crate::save::error::{Error, Result};
use crate::save::frame::{Frame, Rows, State, TableLayout};
use crate::save::limits::{self, FILE_BYTES};

pub(super) const COMMITS: &str = "_ticks";
pub(super) const STAGING: &str = "_staging";

#[derive(Serialize, Deserialize)]
pub(super) struct Commit {
    pub layout: Arc<Vec<TableLayout>>,
    /// One for each table of the layout.
    pub files: Vec<TableFile>,
    /// One for each tick, in order.
    pub states: Vec<Arc<State>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TableFile {
    pub length: u64,
    pub checksum: u64,
    /// For each tick, the row after its last.
    pub ends: Vec<usize>,
}

/// The first and last tick of one flush.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Segment(pub u64, pub u64);

impl Segment {
    pub fn name(self) -> String {
        format!("{:010}-{:010}", self.0, self.1)
    }

    pub fn parse(name: &str) -> Option<Self> {
        let (first, last) = name.split_once('-')?;
        Some(Self(first.parse().ok()?, last.parse().ok()?)).filter(|segment| segment.name() == name)
    }
}

#[derive(Clone)]
pub(crate) struct Folder {
    pub(super) root: PathBuf,
}

impl Folder {
    /// Fails unless the folder holds a history.
    pub fn open(path: &Path) -> Result<Self> {
        // The program may change its working folder later.
        let root = std::path::absolute(path).map_err(Error::io("open", path))?;
        fs::read_dir(&root).map_err(Error::io("open", path))?;
        if !root.join(COMMITS).is_dir() {
            let error = io::Error::new(io::ErrorKind::NotFound, "it holds no history");
            return Err(Error::io("open", path)(error));
        }
        Ok(Self { root })
    }

    pub(super) fn commit_path(&self, segment: Segment) -> PathBuf {
        self.root.join(COMMITS).join(segment.name())
    }

    pub(super) fn table_path(&self, table: &str, segment: Segment) -> PathBuf {
        self.root
            .join(table)
            .join(format!("{}.parquet", segment.name()))
    }

    pub(super) fn staged_path(&self, table: &str, segment: Segment) -> PathBuf {
        self.root
            .join(STAGING)
            .join(format!("{table}.{}", segment.name()))
    }

    fn segments(&self) -> Result<Vec<Segment>> {
        let commits = self.root.join(COMMITS);
        let mut segments = Vec::new();
        for entry in fs::read_dir(&commits).map_err(Error::io("list", &commits))? {
            let name = entry.map_err(Error::io("list", &commits))?.file_name();
            segments.extend(name.to_str().and_then(Segment::parse));
        }
        segments.sort();
        Ok(segments)
    }

    /// The first and the last flushed tick.
    pub fn span(&self) -> Result<Option<(u64, u64)>> {
        let segments = self.segments()?;
        Ok(segments
            .first()
            .zip(segments.last())
            .map(|(first, last)| (first.0, last.1)))
    }

    /// Visits the frames of these ticks in order. Tables that are not wanted are left empty.
    pub fn scan(
        &self,
        ticks: &RangeInclusive<u64>,
        wanted: &dyn Fn(&str) -> bool,
        visit: &mut dyn FnMut(Arc<Frame>) -> Result<()>,
    ) -> Result<()> {
        let overlaps = |segment: &Segment| segment.0 <= *ticks.end() && *ticks.start() <= segment.1;
        for segment in self.segments()?.into_iter().filter(overlaps) {
            let Commit {
                layout,
                files,
                states,
            } = self.commit(segment)?;
            let load = |(table, file): (&TableLayout, _)| {
                wanted(&table.name)
                    .then(|| self.batch(table, file, segment))
                    .transpose()
            };
            let batches = layout
                .iter()
                .zip(&files)
                .map(load)
                .collect::<Result<Vec<_>>>()?;
            for (at, state) in states
                .into_iter()
                .enumerate()
                .filter(|(_, state)| ticks.contains(&state.tick))
            {
                let mut tables = Vec::new();
                for ((table, file), batch) in layout.iter().zip(&files).zip(&batches) {
                    let start = at.checked_sub(1).map_or(0, |before| file.ends[before]);
                    tables.push(match batch {
                        Some(batch) => table::to_rows(&table.columns, batch, start..file.ends[at])?,
                        None => Rows::empty(table),
                    });
                }
                visit(Arc::new(Frame {
                    layout: layout.clone(),
                    tables,
                    state,
                }))?;
            }
        }
        Ok(())
    }

    fn commit(&self, segment: Segment) -> Result<Commit> {
        let path = self.commit_path(segment);
        let file = File::open(&path).map_err(Error::io("open", &path))?;
        let commit = container::decode::<Commit>(&container::COMMIT, file);
        let commit = commit.and_then(|commit| commit.validate(segment).map(|()| commit));
        commit.map_err(|error| error.within(path.display()))
    }

    fn batch(
        &self,
        table: &TableLayout,
        file: &TableFile,
        segment: Segment,
    ) -> Result<RecordBatch> {
        let path = self.table_path(&table.name, segment);
        // The writer may move the file between the first two tries.
        let opened = File::open(&path)
            .or_else(|_| File::open(self.staged_path(&table.name, segment)))
            .or_else(|_| File::open(&path));
        let opened = opened.map_err(Error::io("open", &path))?;
        let read = || {
            limits::check("the file", file.length, FILE_BYTES)?;
            let bytes = container::read_up_to(opened, file.length + 1)?;
            container::verify(&bytes, file.length, file.checksum)?;
            parquet::decode(bytes, table::schema(&table.columns), &file.ends)
        };
        read().map_err(|error| error.within(path.display()))
    }
}

impl Commit {
    fn validate(&self, segment: Segment) -> Result<()> {
        TableLayout::validate(&self.layout)?;
        self.states.iter().try_for_each(|state| state.validate())?;
        let ticks: Vec<u64> = self.states.iter().map(|state| state.tick).collect();
        let sound = (ticks.first(), ticks.last()) == (Some(&segment.0), Some(&segment.1))
            && ticks.is_sorted_by(|earlier, later| earlier < later)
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
