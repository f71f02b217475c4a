//! Tells the variables that cargo gives rustc from those that the checker was started with.
//!
//! A unit is stored in the build folder, so it must not hold the user's whole environment and the
//! secrets in it. The checker hands the wrapper a digest of each of its own variables, and the
//! wrapper records only the others.

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Holds what [`digests`] gave in the checker.
pub const DIGESTS_VARIABLE: &str = "CONTRACT_CHECK_INHERITED";
/// Names file descriptors that close with cargo.
const JOBSERVER_VARIABLE: &str = "CARGO_MAKEFLAGS";

pub fn digests() -> String {
    let digests: Vec<_> = env::vars_os().map(|variable| digest(&variable)).collect();
    digests.join(",")
}

/// In the wrapper, the variables that cargo added or changed.
pub fn from_cargo() -> BTreeMap<String, String> {
    let inherited = env::var(DIGESTS_VARIABLE).unwrap_or_default();
    let inherited: BTreeSet<_> = inherited.split(',').collect();
    env::vars_os()
        .filter(|(name, _)| name != DIGESTS_VARIABLE && name != JOBSERVER_VARIABLE)
        .filter(|variable| !inherited.contains(&*digest(variable)))
        .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
        .collect()
}

fn digest(variable: &(OsString, OsString)) -> String {
    let mut hasher = DefaultHasher::new();
    variable.hash(&mut hasher);
    format!("{:x}", hasher.finish())
}
