//! Leaves out the libraries that were compiled only for a build script or a procedural macro.
//!
//! Cargo compiles such a library a second time, with other features. It is no part of the program.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::build::{Build, Built};

impl Build {
    /// Keeps the targets that were asked for, and the libraries that they or the unit tests link.
    pub(super) fn drop_build_only(&mut self, unit_tests: &[Built]) {
        // Cargo copies a library that was asked for to the target folder, and lists the copy. It
        // lists any other where rustc wrote it.
        let files = self.artifacts.iter().flat_map(|each| &each.filenames);
        let listed: BTreeSet<&Path> = files.map(AsRef::as_ref).collect();
        let mut unreached = BTreeMap::new();
        let mut pending: Vec<_> = unit_tests.iter().collect();
        for built in &self.targets {
            let rlib = built.unit.output.rlib();
            if listed.contains(&*rlib) && !built.target.is_example() {
                unreached.insert(rlib, built);
            } else {
                pending.push(built);
            }
        }
        while let Some(user) = pending.pop() {
            let used = user.unit.externs().map(|file| file.with_extension("rlib"));
            pending.extend(used.filter_map(|rlib| unreached.remove(&rlib)));
        }
        let dropped: BTreeSet<PathBuf> = unreached.into_keys().collect();
        self.targets
            .retain(|built| !dropped.contains(&built.unit.output.rlib()));
        self.artifacts.retain(|artifact| {
            let mut files = artifact.filenames.iter();
            !files.any(|file| dropped.contains(file.as_std_path()))
        });
    }
}
