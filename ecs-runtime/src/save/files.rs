//! File operations that survive a crash.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use super::error::{Error, Result};

/// Writes a whole file and waits until it is on the disk.
pub(crate) fn write_synced(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut file = File::create(path)?;
    write(&mut file)?;
    file.sync_all()
}

/// Makes the folder's new and renamed entries durable. Windows cannot open a folder to do so.
pub(crate) fn sync_folder(path: &Path) -> Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    let path = if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    };
    match File::open(path).and_then(|folder| folder.sync_all()) {
        // Some network file systems do not offer it.
        Err(error)
            if matches!(
                error.kind(),
                io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput
            ) =>
        {
            Ok(())
        }
        synced => synced.map_err(Error::io("sync", path)),
    }
}

/// Replaces a file, so that at every moment it is either the old one or the new one.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);
    // A symbolic link stays one.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::metadata(&target).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        let error = io::Error::new(io::ErrorKind::InvalidInput, "it is not a regular file");
        return Err(Error::io("write", path)(error));
    }
    let number = WRITES.fetch_add(1, Ordering::Relaxed);
    // Asking for it panics on WebAssembly, where a save that cannot be written must be an error.
    let process = if cfg!(target_family = "wasm") {
        0
    } else {
        std::process::id()
    };
    let temporary = target.with_file_name(format!(".saving-{process}-{number}"));
    let replaced = write_synced(&temporary, write).and_then(|()| {
        if let Some(old) = old {
            fs::set_permissions(&temporary, old.permissions())?;
        }
        fs::rename(&temporary, &target)
    });
    if let Err(error) = replaced {
        let _ = fs::remove_file(&temporary);
        return Err(Error::io("write", path)(error));
    }
    target.parent().map_or(Ok(()), sync_folder)
}
