//! Reading a history folder.
//!
//! Each flush adds a segment: a Parquet file for each table that has rows, and a commit in `_ticks`.
//! A segment exists once its commit does. Its Parquet files wait in `_staging` until then, so other
//! programs never see rows that could still be withdrawn.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::commit::{Commit, Segment, TableFile};
use super::gaps::Listing;
use super::parquet;
use super::paths::{COMMITS, list};
use crate::save::container;
use crate::save::error::{Error, Result};
use crate::save::frame::{Frame, Rows, TableLayout};
use crate::save::limits::{self, FILE_BYTES};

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

    pub(super) fn segments(&self) -> Result<Vec<Segment>> {
        let names = list(&self.root.join(COMMITS))?;
        let names = names.iter().filter_map(|name| name.to_str());
        let mut segments: Vec<_> = names.filter_map(Segment::parse).collect();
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
        if ticks.is_empty() {
            return Ok(());
        }
        let listing = Listing::of(self)?;
        for (at, &segment) in listing.segments.iter().enumerate() {
            // A commit also answers for the ticks between it and the one before.
            let before = at.checked_sub(1).map(|before| listing.segments[before]);
            let first = before.map_or(segment.0, |before| {
                segment.0.min(before.1.saturating_add(1))
            });
            if first > *ticks.end() || segment.1 < *ticks.start() {
                continue;
            }
            let commit = self.commit(segment)?;
            if let Some(before) = before {
                listing.check_between((before, segment), &commit, ticks)?;
            }
            self.scan_commit(segment, commit, ticks, wanted, visit)?;
        }
        Ok(())
    }

    fn scan_commit(
        &self,
        segment: Segment,
        mut commit: Commit,
        ticks: &RangeInclusive<u64>,
        wanted: &dyn Fn(&str) -> bool,
        visit: &mut dyn FnMut(Arc<Frame>) -> Result<()>,
    ) -> Result<()> {
        let states = &mut commit.states;
        let positions = states.partition_point(|state| state.tick < *ticks.start())
            ..states.partition_point(|state| state.tick <= *ticks.end());
        states.retain(|state| ticks.contains(&state.tick));
        // One table after another, so that only one file is in memory at a time.
        let mut tables = Vec::new();
        for (table, file) in commit.layout.iter().zip(&commit.files) {
            let rows = match wanted(&table.name) && !file.rows(positions.clone()).is_empty() {
                true => self.rows(table, file, segment, positions.clone())?,
                false => Vec::new(),
            };
            tables.push(rows.into_iter());
        }
        for state in commit.states {
            let tables = tables.iter_mut().zip(commit.layout.iter());
            let tables =
                tables.map(|(rows, table)| rows.next().unwrap_or_else(|| Rows::empty(table)));
            visit(Arc::new(Frame {
                layout: commit.layout.clone(),
                tables: tables.collect(),
                state,
            }))?;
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

    /// A table's rows for each of the ticks at these positions in the commit.
    fn rows(
        &self,
        table: &TableLayout,
        file: &TableFile,
        segment: Segment,
        positions: Range<usize>,
    ) -> Result<Vec<Rows>> {
        let home = self.home_of(&table.name);
        let path = self.table_path(&home, segment);
        // The writer may move the file between the first two tries.
        let opened = File::open(&path)
            .or_else(|_| File::open(self.staged_path(&home, segment)))
            .or_else(|_| File::open(&path));
        let opened = opened.map_err(Error::io("open", &path))?;
        let read = || {
            limits::check("the file", file.length, FILE_BYTES)?;
            // Room for just what is there, since a vector that grows may take twice as much.
            let length = opened.metadata().map_err(Error::from_io)?.len();
            let mut bytes = Vec::with_capacity(length.min(file.length) as usize + 1);
            let read = opened.take(file.length + 1).read_to_end(&mut bytes);
            read.map_err(Error::from_io)?;
            container::verify(&bytes, file.length, file.checksum)?;
            parquet::read(bytes, table, file, positions)
        };
        read().map_err(|error| error.within(path.display()))
    }
}
