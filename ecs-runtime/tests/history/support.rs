//! What the other modules share.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use ecs_runtime::history::{Error, ErrorKind, Saved};
use ecs_runtime::prelude::*;

pub use crate::space::draw;

/// An empty folder whose path has a space and an accent.
pub fn scratch() -> tempfile::TempDir {
    tempfile::Builder::new()
        .prefix("café history ")
        .tempdir()
        .unwrap()
}

pub fn bytes_of<M: Saved>(world: &World<M>) -> Vec<u8> {
    let mut bytes = Vec::new();
    world.save_to(&mut bytes).unwrap();
    bytes
}

/// Every file under the folder, by its relative path.
pub fn files_of(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else {
                files.insert(
                    path.strip_prefix(root).unwrap().into(),
                    fs::read(path).unwrap(),
                );
            }
        }
    }
    files
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, Error>, kind: ErrorKind, words: &[&str]) {
    let Err(error) = result else {
        panic!("expected an error that says {words:?}")
    };
    assert_eq!(error.kind(), kind, "{error}");
    for word in words {
        assert!(error.to_string().contains(word), "no {word:?} in: {error}");
    }
}

const CHILD_FOLDER: &str = "HISTORY_TEST_FOLDER";

/// In a process started by [`child`], the folder that it was given.
pub fn child_folder() -> Option<PathBuf> {
    std::env::var_os(CHILD_FOLDER).map(PathBuf::from)
}

/// Runs one test again in a process of its own, after the shell commands in `limits`.
pub fn child(test: &str, folder: &Path, limits: &str) -> Command {
    let program = std::env::current_exe().unwrap();
    let mut command = Command::new(&program);
    if !limits.is_empty() {
        command = Command::new("sh");
        command
            .args(["-ec", &format!("{limits}; exec \"$0\" \"$@\"")])
            .arg(program);
    }
    command
        .args([test, "--exact", "--nocapture", "--quiet"])
        .env(CHILD_FOLDER, folder);
    command
}

#[track_caller]
pub fn assert_passes(mut child: Command) {
    let output = child.output().unwrap();
    let (out, err) = (
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
    assert!(
        output.status.success() && out.contains("1 passed"),
        "{}\n{out}\n{err}",
        output.status
    );
}
