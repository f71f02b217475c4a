//! Finds what a careless copy or deletion leaves: commits that are missing or overlap, and Parquet
//! files that belong to no commit.

use std::cell::OnceCell;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::Folder;
use super::commit::{Commit, Segment};
use super::paths::{is_home, list, parquet_stem};
use crate::save::error::{Error, Result};

/// A folder's commits, as they were listed at one moment.
pub(super) struct Listing<'a> {
    folder: &'a Folder,
    pub segments: Vec<Segment>,
    /// Found on demand, since that lists every table's folder.
    strays: OnceCell<Vec<Stray>>,
}

/// A Parquet file in a table's folder that has no commit.
struct Stray {
    path: PathBuf,
    /// The ticks that its name gives, if it gives any.
    segment: Option<Segment>,
}

impl<'a> Listing<'a> {
    pub fn of(folder: &'a Folder) -> Result<Self> {
        let mut segments = folder.segments()?;
        // A listing that runs beside a writer can miss one new commit and still show the next.
        // A second one has all the commits up to the last that the first showed.
        if let Some(&last) = segments.last()
            && !segments.is_sorted_by(|before, after| before.1.checked_add(1) == Some(after.0))
        {
            segments = folder.segments()?;
            segments.retain(|&segment| segment <= last);
        }
        Ok(Self {
            folder,
            segments,
            strays: OnceCell::new(),
        })
    }

    /// Fails if some of these ticks were recorded between two neighbouring commits, and are gone.
    pub fn check_between(
        &self,
        (before, after): (Segment, Segment),
        commit: &Commit,
        ticks: &RangeInclusive<u64>,
    ) -> Result<()> {
        self.check_order(before, after)?;
        if before.1 + 1 == after.0 || *ticks.start() >= after.0 {
            return Ok(());
        }
        // `History::every` leaves out ticks too, so a jump in the names proves nothing. Version 1
        // does not say what came before, and there only the Parquet files can tell.
        let last_lost = match commit.previous {
            Some(previous) => Some(previous),
            None => (self.strays()?.iter())
                .filter_map(|stray| stray.segment)
                .filter(|segment| segment.1 < after.0)
                .map(|segment| segment.1)
                .max(),
        };
        match last_lost.filter(|&last| last > before.1 && last >= *ticks.start()) {
            None => Ok(()),
            Some(last) => Err(self.damaged(format_args!(
                "the ticks after {} and up to {last} are missing, because a commit between `{}` and \
                 `{}` is gone; put it back, or ask only for other ticks",
                before.1,
                before.name(),
                after.name(),
            ))),
        }
    }

    /// Fails if recording here could leave a tick in a table twice.
    pub fn check_for_writing(&self) -> Result<()> {
        for pair in self.segments.windows(2) {
            self.check_order(pair[0], pair[1])?;
        }
        // Files from before the oldest commit are harmless: no later flush can repeat their ticks.
        let is_old = |stray: &Stray| {
            let both = stray.segment.zip(self.segments.first());
            both.is_some_and(|(segment, oldest)| segment.1 < oldest.0)
        };
        let mut strays = self.strays()?.iter().filter(|stray| !is_old(stray));
        let Some(first) = strays.next() else {
            return Ok(());
        };
        let others = match strays.count() {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        };
        Err(self.damaged(format_args!(
            "no commit names the file {}{others}, so a query could count its ticks twice; put its \
             commit back in `_ticks`, or move the file out of its table's folder",
            first.path.display()
        )))
    }

    fn check_order(&self, before: Segment, after: Segment) -> Result<()> {
        if before.1 < after.0 {
            return Ok(());
        }
        Err(self.damaged(format_args!(
            "the commits `{}` and `{}` overlap, so they are not from one run; move one away, with \
             the Parquet files of its name",
            before.name(),
            after.name()
        )))
    }

    fn strays(&self) -> Result<&[Stray]> {
        if let Some(strays) = self.strays.get() {
            return Ok(strays);
        }
        let mut strays = Vec::new();
        for name in list(&self.folder.root)? {
            let home = self.folder.root.join(&name);
            if !name.to_str().is_some_and(is_home) || !home.is_dir() {
                continue;
            }
            // A folder that cannot be listed, such as another user's, is no table of ours.
            let files = list(&home).unwrap_or_default().into_iter();
            let files = files.filter_map(|file| {
                Some(Stray {
                    segment: Segment::parse(parquet_stem(&file.to_string_lossy())?),
                    path: home.join(&file),
                })
            });
            let files: Vec<_> = files.collect();
            // Nor is one whose files all have names of the user's choosing.
            if files.iter().any(|file| file.segment.is_some()) {
                let is_committed = |segment| self.segments.binary_search(&segment).is_ok();
                let files = files.into_iter();
                strays.extend(files.filter(|file| !file.segment.is_some_and(is_committed)));
            }
        }
        Ok(self.strays.get_or_init(|| strays))
    }

    fn damaged(&self, message: std::fmt::Arguments<'_>) -> Error {
        Error::damaged(message).within(self.folder.root.display())
    }
}
