//! Appending to a history folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::Folder;
use super::commit::{Commit, Segment, TableFile};
use super::gaps::Listing;
use super::parquet;
use super::paths::{COMMITS, STAGING, is_home, list, parquet_stem};
use crate::save::container;
use crate::save::error::{Error, ErrorKind, Result};
use crate::save::files::{sync_folder, write_synced};
use crate::save::frame::{Frame, Rows, TableLayout};

/// The folder's only writer. The operating system frees the lock if the process dies.
pub(crate) struct Writer {
    pub folder: Folder,
    lock: File,
    /// The last committed tick.
    last: Option<u64>,
}

impl Writer {
    pub fn open(path: &Path) -> Result<Self> {
        create_folder(path)?;
        let mut entries = fs::read_dir(path)
            .map_err(Error::io("list", path))?
            .flatten();
        let has_files =
            entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        if has_files && !path.join(COMMITS).is_dir() {
            let error = io::Error::new(
                io::ErrorKind::DirectoryNotEmpty,
                "it holds other files and no history",
            );
            return Err(Error::io("record to", path)(error));
        }
        for own in [COMMITS, STAGING] {
            fs::create_dir_all(path.join(own)).map_err(Error::io("record to", path))?;
        }
        let lock_path = path.join("_lock");
        let lock = File::options()
            .create(true)
            .write(true)
            .truncate(false)
            .open(&lock_path);
        let lock = lock.map_err(Error::io("open", &lock_path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::Error(error) => Error::io("lock", &lock_path)(error),
            TryLockError::WouldBlock => Error::new(
                ErrorKind::Locked,
                format_args!("another writer is recording to {}", path.display()),
            ),
        })?;
        let mut writer = Self {
            folder: Folder::open(path)?,
            lock,
            last: None,
        };
        let listing = Listing::of(&writer.folder)?;
        listing.check_for_writing()?;
        writer.last = listing.segments.last().map(|segment| segment.1);
        sync_folder(&writer.folder.root)?;
        writer.settle()?;
        Ok(writer)
    }

    /// Stages and commits frames that share a layout. If it fails, nothing was committed.
    pub fn commit(&mut self, frames: &[Arc<Frame>]) -> Result<()> {
        let (Some(first), Some(last)) = (frames.first(), frames.last()) else {
            return Ok(());
        };
        let segment = Segment(first.state.tick, last.state.tick);
        let mut files = Vec::new();
        for (index, table) in first.layout.iter().enumerate() {
            let ticks: Vec<_> = frames
                .iter()
                .map(|frame| (frame.state.tick, &frame.tables[index]))
                .collect();
            files.push(self.stage(table, &ticks, segment)?);
        }
        let commit = Commit {
            layout: first.layout.clone(),
            files,
            states: frames.iter().map(|frame| frame.state.clone()).collect(),
            previous: self.last,
        };
        let staged = self.folder.staged_path("_commit", segment);
        let file = container::Encoded::new(&container::COMMIT, &commit)?;
        write_synced(&staged, |sink| file.write_to(sink)).map_err(Error::io("write", &staged))?;
        sync_folder(&self.folder.root)?;
        sync_folder(&self.folder.root.join(STAGING))?;
        let path = self.folder.commit_path(segment);
        fs::rename(staged, &path).map_err(Error::io("write", &path))?;
        self.last = Some(segment.1);
        Ok(())
    }

    /// Writes a table's file in the staging folder. A table with no rows gets one only if it has
    /// none yet, so that a query finds its columns and no rows, in place of an error.
    fn stage(
        &self,
        table: &TableLayout,
        ticks: &[(u64, &Rows)],
        segment: Segment,
    ) -> Result<TableFile> {
        let ends = ticks.iter().scan(0, |end, (_, rows)| {
            *end += rows.ids.len();
            Some(*end)
        });
        let ends: Vec<_> = ends.collect();
        let home = self.folder.home_of(&table.name);
        // Made before the commit, so that no step after it needs a new block on a full disk.
        let home_path = self.folder.root.join(&home);
        fs::create_dir_all(&home_path).map_err(Error::io("create", &home_path))?;
        let (length, checksum) = if ends.last() == Some(&0) && has_parquet_file(&home_path)? {
            (0, 0)
        } else {
            let staged = self.folder.staged_path(&home, segment);
            parquet::write(&staged, &table.columns, ticks)?
        };
        Ok(TableFile {
            length,
            checksum,
            ends,
        })
    }

    /// Empties the staging folder: committed files move into place, and the rest are deleted.
    pub fn settle(&self) -> Result<()> {
        let staging = self.folder.root.join(STAGING);
        let names = list(&staging)?;
        if !names.is_empty() {
            sync_folder(&self.folder.root.join(COMMITS))?;
        }
        for name in names {
            let staged = staging.join(&name);
            let Some((home, segment)) = name.to_str().and_then(|name| name.split_once('.')) else {
                continue;
            };
            let Some(segment) = Segment::parse(segment) else {
                continue;
            };
            let commit = self.folder.commit_path(segment);
            if is_home(home) && commit.try_exists().map_err(Error::io("find", &commit))? {
                let path = self.folder.table_path(home, segment);
                let home = self.folder.root.join(home);
                // A copy of the history may have left out a folder that was still empty.
                if !home.is_dir() {
                    create_folder(&home)?;
                }
                fs::rename(&staged, &path).map_err(Error::io("write", &path))?;
                sync_folder(&home)?;
            } else {
                fs::remove_file(&staged).map_err(Error::io("remove", &staged))?;
            }
        }
        Ok(())
    }
}

/// Creates a folder and any that are missing above it, and makes their entries durable. Without
/// that, a power cut could take a new folder away with all that was synced in it.
fn create_folder(path: &Path) -> Result<()> {
    let absolute = std::path::absolute(path).map_err(Error::io("create", path))?;
    let missing = absolute.ancestors().take_while(|folder| !folder.exists());
    // One that exists may have been made just now, by the caller or by a run that was killed.
    let new = missing.count().max(1);
    fs::create_dir_all(path).map_err(Error::io("create", path))?;
    for parent in absolute.ancestors().skip(1).take(new) {
        match sync_folder(parent) {
            // To use a folder, one need not be allowed to open its parent.
            Err(error) if error.kind() == ErrorKind::Io(io::ErrorKind::PermissionDenied) => {}
            synced => synced?,
        }
    }
    Ok(())
}

fn has_parquet_file(home: &Path) -> Result<bool> {
    let mut entries = fs::read_dir(home)
        .map_err(Error::io("list", home))?
        .flatten();
    Ok(entries.any(|entry| parquet_stem(&entry.file_name().to_string_lossy()).is_some()))
}

impl Drop for Writer {
    /// Closing the file is not enough while a child process that is being started shares it.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}
