//! Appending to a history folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::sync::Arc;

use super::folder::{COMMITS, Commit, Folder, STAGING, Segment, TableFile};
use super::parquet;
use crate::history::table;
use crate::save::container::{self, checksum};
use crate::save::error::{Error, ErrorKind, Result};
use crate::save::files::{sync_folder, write_synced};
use crate::save::frame::{Frame, is_storable_name};
use crate::save::limits::{self, FILE_BYTES};

/// The folder's only writer. The operating system frees the lock if the process dies.
pub(crate) struct Writer {
    pub folder: Folder,
    lock: File,
}

impl Writer {
    pub fn open(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).map_err(Error::io("create", path))?;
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
        let writer = Self {
            folder: Folder::open(path)?,
            lock,
        };
        sync_folder(&writer.folder.root)?;
        writer.settle()?;
        Ok(writer)
    }

    /// Stages and commits frames that share a layout. If it fails, nothing was committed.
    pub fn commit(&self, frames: &[Arc<Frame>]) -> Result<()> {
        let (Some(first), Some(last)) = (frames.first(), frames.last()) else {
            return Ok(());
        };
        let segment = Segment(first.state.tick, last.state.tick);
        let stage = |name: &str, bytes: &[u8]| {
            let path = self.folder.staged_path(name, segment);
            write_synced(&path, bytes)
                .map_err(Error::io("write", &path))
                .map(|()| path)
        };
        let mut files = Vec::new();
        for (index, layout) in first.layout.iter().enumerate() {
            let ticks: Vec<_> = frames
                .iter()
                .map(|frame| (frame.state.tick, &frame.tables[index]))
                .collect();
            let bytes = parquet::encode(&table::to_batch(&layout.columns, &ticks)?)?;
            limits::check("a Parquet file", bytes.len() as u64, FILE_BYTES)?;
            stage(&layout.name, &bytes)?;
            // Made before the commit, so that no step after it needs a new block on a full disk.
            let home = self.folder.root.join(&layout.name);
            fs::create_dir_all(&home).map_err(Error::io("create", &home))?;
            let ends = ticks.iter().scan(0, |end, (_, rows)| {
                *end += rows.ids.len();
                Some(*end)
            });
            files.push(TableFile {
                length: bytes.len() as u64,
                checksum: checksum(&bytes),
                ends: ends.collect(),
            });
        }
        let states = frames.iter().map(|frame| frame.state.clone()).collect();
        let commit = Commit {
            layout: first.layout.clone(),
            files,
            states,
        };
        let staged = stage("_commit", &container::encode(&container::COMMIT, &commit)?)?;
        sync_folder(&self.folder.root)?;
        sync_folder(&self.folder.root.join(STAGING))?;
        let path = self.folder.commit_path(segment);
        fs::rename(staged, &path).map_err(Error::io("write", &path))
    }

    /// Empties the staging folder: committed files move into place, and the rest are deleted.
    pub fn settle(&self) -> Result<()> {
        let staging = self.folder.root.join(STAGING);
        let entries = fs::read_dir(&staging).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.map_err(Error::io("list", &staging))?;
        if !entries.is_empty() {
            sync_folder(&self.folder.root.join(COMMITS))?;
        }
        for entry in entries {
            let (staged, name) = (entry.path(), entry.file_name());
            let Some((table, segment)) = name.to_str().and_then(|name| name.split_once('.')) else {
                continue;
            };
            let Some(segment) = Segment::parse(segment) else {
                continue;
            };
            let commit = self.folder.commit_path(segment);
            if is_storable_name(table) && commit.try_exists().map_err(Error::io("find", &commit))? {
                let path = self.folder.table_path(table, segment);
                fs::rename(&staged, &path).map_err(Error::io("write", &path))?;
                sync_folder(&self.folder.root.join(table))?;
            } else {
                fs::remove_file(&staged).map_err(Error::io("remove", &staged))?;
            }
        }
        Ok(())
    }
}

impl Drop for Writer {
    /// Closing the file is not enough while a child process that is being started shares it.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}
