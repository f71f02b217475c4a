//! Puts a copy of this program where cargo can run it as the wrapper.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};

pub struct Installed {
    pub wrapper: PathBuf,
    /// Identifies this build of the checker.
    pub stamp: String,
}

/// The copy is named `rustc`, and under that name acts as the wrapper. A user's own
/// `RUSTC_WRAPPER` is handed it as the compiler, and sccache refuses a name that it does not know.
/// A hard link would be quicker, but Windows cannot delete one to a program that is running.
pub fn install(folder: &Path) -> Result<Installed> {
    let checker = std::env::current_exe().context("could not find this program's own file")?;
    let file = checker.metadata()?;
    let modified = file.modified()?.duration_since(UNIX_EPOCH);
    let stamp = format!(
        "{}-{}-{}",
        env!("CARGO_PKG_VERSION"),
        file.len(),
        modified.unwrap_or_default().as_nanos()
    );
    let folder = folder.join("wrapper");
    let wrapper = folder
        .join("rustc")
        .with_extension(std::env::consts::EXE_EXTENSION);
    let stamp_file = folder.join("stamp");
    let length = wrapper.metadata().map(|copy| copy.len());
    let is_current = length.is_ok_and(|length| length == file.len())
        && fs::read_to_string(&stamp_file).is_ok_and(|old| old == stamp);
    if !is_current {
        let draft = folder.join("draft");
        fs::create_dir_all(&folder)
            .and_then(|()| fs::copy(&checker, &draft))
            .and_then(|_| fs::rename(&draft, &wrapper))
            .and_then(|()| fs::write(&stamp_file, &stamp))
            .with_context(|| format!("could not write {}", wrapper.display()))?;
    }
    Ok(Installed { wrapper, stamp })
}
