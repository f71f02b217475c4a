//! What is checked: the manifests of a workspace, and how much of the workspace they cover.

mod coverage;
mod merge;
mod validate;
mod workload;

use anyhow::{Context, Result, ensure};
use contracts_model::program::{Item, Program};
use contracts_model::wire::{self, VERSION, Wire};
use serde::{Deserialize, Serialize};

pub use coverage::{Coverage, Host, Obstacle, Reach, Unknown};
pub use merge::Merger;

use crate::input::MIB;

/// The largest manifest JSON that is read.
pub const SIZE_LIMIT: u64 = 64 * MIB;

/// Every index in a subject is in range, and nothing in it is cyclic.
#[derive(Debug, Default, PartialEq)]
pub struct Subject {
    pub program: Program,
    pub coverage: Coverage,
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
            (1..=u64::from(VERSION)).contains(&version),
            "it has manifest version {version}, and this checker reads versions 1 to {VERSION}\n\
             help: install the cargo-contract-check that wrote it, or write it again with this one"
        );
        // Two passes, because `serde(flatten)` would lose the position of an error.
        let malformed = "it is not a well-formed manifest";
        // Each version only adds fields that may be left out, so an older file is a newer one too.
        let program: wire::Program = serde_json::from_str(json).map_err(|error| {
            // Only steps nest without end, so only they can reach the parser's own limit.
            let is_too_deep = error.to_string().starts_with("recursion limit exceeded");
            let cause = if is_too_deep {
                validate::too_deep()
            } else {
                malformed.to_owned()
            };
            anyhow::Error::new(error).context(cause)
        })?;
        let Covered { coverage } = serde_json::from_str(json).context(malformed)?;
        let program = program.into_model();
        let subject = Self { program, coverage };
        validate::validate(&subject)?;
        Ok(subject)
    }

    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            version: u32,
            #[serde(flatten)]
            program: wire::Program,
            coverage: &'a Coverage,
        }
        let file = File {
            version: VERSION,
            program: Wire::from_model(self.program.clone()),
            coverage: &self.coverage,
        };
        serde_json::to_string_pretty(&file).expect("a subject is plain data") + "\n"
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
