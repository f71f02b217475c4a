//! What is checked: the manifests of a workspace, and how much of the workspace they cover.

mod merge;
mod validate;
mod workload;

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub use merge::Merger;

use crate::input::MIB;
use crate::model::{FORMAT_VERSION, Item, Program};

/// The largest manifest JSON that is read.
pub const SIZE_LIMIT: u64 = 64 * MIB;

/// Every index in a subject is in range, and nothing in it is cyclic.
#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Subject {
    #[serde(flatten)]
    pub program: Program,
    pub coverage: Coverage,
}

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

impl Coverage {
    /// Whether all that uses the item is present, so that it can be called unused.
    pub fn knows_users_of(&self, item: &Item) -> bool {
        let name = crate_of(&item.path);
        !self.open_crates.contains(name) && !self.partly_checked_crates.contains(name)
    }
}

pub fn crate_of(path: &str) -> &str {
    path.split("::").next().unwrap_or(path)
}

/// The `version` of manifest JSON, whatever the rest looks like.
pub fn version_of(json: &str) -> Result<u64> {
    #[derive(Deserialize)]
    #[serde(expecting = "an object with a `version`")]
    struct Versioned {
        version: u64,
    }
    let versioned: Versioned = serde_json::from_str(json).context("it is not manifest JSON")?;
    Ok(versioned.version)
}

impl Subject {
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Covered {
            #[serde(default)]
            coverage: Coverage,
        }
        let version = version_of(json)?;
        ensure!(
            version == u64::from(FORMAT_VERSION),
            "it has manifest version {version}, and this checker reads version {FORMAT_VERSION}\n\
             help: install the cargo-contract-check that wrote it, or write it again with this one"
        );
        // Two passes, because `serde(flatten)` would lose the position of an error.
        let malformed = "it is not a well-formed manifest";
        let subject = Self {
            program: serde_json::from_str(json).context(malformed)?,
            coverage: serde_json::from_str::<Covered>(json)
                .context(malformed)?
                .coverage,
        };
        validate::validate(&subject)?;
        Ok(subject)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a subject is plain data") + "\n"
    }
}

/// Every definition in the program.
pub fn items(program: &Program) -> impl Iterator<Item = &Item> {
    (program.components.iter().map(|component| &component.item))
        .chain(&program.resources)
        .chain(program.messages.iter().map(|message| &message.item))
        .chain(program.archetypes.iter().map(|archetype| &archetype.item))
        .chain(program.systems.iter().map(|system| &system.item))
        .chain(program.schedules.iter().map(|schedule| &schedule.item))
        .chain(program.manifests.iter().map(|manifest| &manifest.item))
}
