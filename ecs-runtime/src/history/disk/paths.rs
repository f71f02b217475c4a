//! Where each file of a history folder is.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::Folder;
use super::commit::Segment;
use crate::save::error::{Error, Result};
use crate::save::frame::is_storable_name;

pub(super) const COMMITS: &str = "_ticks";
pub(super) const STAGING: &str = "_staging";
const EXTENSION: &str = ".parquet";

/// Follows the name of a table that Windows reserves. No stored name has a hyphen.
const RESERVED_SUFFIX: &str = "-table";

impl Folder {
    /// The name of the folder that holds a table's files.
    pub(super) fn home_of(&self, table: &str) -> String {
        if !windows_reserves(table) {
            return table.into();
        }
        let home = format!("{table}{RESERVED_SUFFIX}");
        // Version 1 used the reserved name, and a table stays in one folder.
        match self.root.join(table).is_dir() && !self.root.join(&home).is_dir() {
            true => table.into(),
            false => home,
        }
    }

    pub(super) fn commit_path(&self, segment: Segment) -> PathBuf {
        self.root.join(COMMITS).join(segment.name())
    }

    pub(super) fn table_path(&self, home: &str, segment: Segment) -> PathBuf {
        self.root.join(home).join(segment.name() + EXTENSION)
    }

    pub(super) fn staged_path(&self, home: &str, segment: Segment) -> PathBuf {
        self.root
            .join(STAGING)
            .join(format!("{home}.{}", segment.name()))
    }
}

/// Whether a table's folder can have this name.
pub(super) fn is_home(name: &str) -> bool {
    is_storable_name(name.strip_suffix(RESERVED_SUFFIX).unwrap_or(name))
}

/// The name without its extension, if `*.parquet` matches it.
pub(super) fn parquet_stem(name: &str) -> Option<&str> {
    name.strip_suffix(EXTENSION)
        .filter(|_| !name.starts_with('.'))
}

/// The names of devices, in lower case as stored names are.
fn windows_reserves(name: &str) -> bool {
    let port = name.strip_prefix("com").or(name.strip_prefix("lpt"));
    let digit = port.and_then(|port| port.parse::<char>().ok());
    matches!(name, "aux" | "con" | "nul" | "prn")
        || matches!(digit, Some('0'..='9' | '¹' | '²' | '³'))
}

/// The names in a folder, in order.
pub(super) fn list(path: &Path) -> Result<Vec<OsString>> {
    let names = fs::read_dir(path).and_then(|entries| {
        let names = entries.map(|entry| entry.map(|entry| entry.file_name()));
        names.collect::<Result<Vec<_>, _>>()
    });
    let mut names = names.map_err(Error::io("list", path))?;
    names.sort();
    Ok(names)
}
