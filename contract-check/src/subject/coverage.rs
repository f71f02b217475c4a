//! How much of the workspace was seen, and what its compiled code was seen to do.

use std::collections::BTreeSet;

use contracts_model::program::Item;
use serde::{Deserialize, Serialize};

use super::crate_of;

/// The default claims that every user of every item is present, and knows nothing of `main`.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Coverage {
    /// Crates of other workspaces, tests, and libraries that no world of this one uses.
    pub open_crates: BTreeSet<String>,
    /// Libraries on which a target depends that was not selected.
    pub partly_checked_crates: BTreeSet<String>,
    /// Targets of the workspace that were not selected.
    pub unchecked_crates: BTreeSet<String>,
    /// One for each manifest whose programs are wholly known.
    pub reach: Vec<Reach>,
    /// One for each manifest that is in a binary whose symbols were read. Version 1 has none.
    pub hosts: Vec<Host>,
    /// Why a manifest lacks a `reach` or a host, where the lists of crates do not say. Version 1
    /// has none.
    pub unknown: Vec<Unknown>,
}

/// What reachable code does to the worlds of one manifest. `None` is any archetype.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reach {
    pub manifest: usize,
    pub spawned: BTreeSet<Option<usize>>,
    /// An archetype, and a component that is given to it or to one of its heirs.
    pub attached: BTreeSet<(Option<usize>, usize)>,
    pub converted: BTreeSet<(Option<usize>, Option<usize>)>,
}

/// The uses of one manifest's worlds that no system's signature shows. Most are by the host: the
/// code that owns the `World`.
///
/// All that is listed does happen. The lists are complete only if the manifest has a [`Reach`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Host {
    pub manifest: usize,
    /// Whether it can load a save or a history.
    pub loads: bool,
    /// An archetype (`None` is any), and a component that the host queries or gets on it.
    pub inspected: BTreeSet<(Option<usize>, usize)>,
    /// An archetype, and a component whose accessor any code calls on a view of it.
    pub viewed: BTreeSet<(Option<usize>, usize)>,
    /// The messages that it reads.
    pub received: BTreeSet<usize>,
    /// The messages that it writes.
    pub sent: BTreeSet<usize>,
    /// The schedules that it gives to `World::run`.
    pub ran: BTreeSet<usize>,
}

/// A manifest whose programs are not wholly known.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unknown {
    pub manifest: usize,
    pub reason: Obstacle,
}

/// What keeps the checker from seeing all that a program does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Obstacle {
    /// No selected binary makes a world of the manifest.
    NoBinary,
    /// The runtime was built without them, and so left no evidence.
    NoDebugAssertions,
    /// A binary that holds the manifest has no symbol table.
    NoSymbols,
    /// A `cdylib` or a `staticlib` holds the manifest, and anything may call it.
    NativeLibrary,
    /// The build has a `dylib`, whose code is not in the binary.
    Dylib,
    /// A crate outside the workspace works on a world, under symbols that leave out the types.
    ForeignCode,
    /// The runtime writes manifest version 1, and leaves no evidence of what the host does.
    OldRuntime,
}

impl Coverage {
    /// Whether all that uses the item is present, so that it can be called unused.
    pub fn knows_users_of(&self, item: &Item) -> bool {
        let name = crate_of(&item.path);
        !self.open_crates.contains(name) && !self.partly_checked_crates.contains(name)
    }
}

impl Reach {
    /// Adds what another binary does.
    pub fn add(&mut self, other: &Self) {
        self.spawned.extend(&other.spawned);
        self.attached.extend(&other.attached);
        self.converted.extend(&other.converted);
    }
}

impl Host {
    /// Adds what another binary does.
    pub fn add(&mut self, other: &Self) {
        self.loads |= other.loads;
        self.inspected.extend(&other.inspected);
        self.viewed.extend(&other.viewed);
        self.received.extend(&other.received);
        self.sent.extend(&other.sent);
        self.ran.extend(&other.ran);
    }
}
