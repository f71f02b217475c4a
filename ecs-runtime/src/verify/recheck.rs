//! The recheck of a manifest, by exact type, that memory safety rests on.

use std::collections::BTreeSet;
use std::{error, fmt};

use contracts_model::program::{self, Analysis, Builder, Detail, Program, judge};

use crate::declare::{Access, ManifestDesc, QueryDesc};

/// The mistakes that [`World::try_new`](crate::World::try_new) found in a manifest.
#[derive(Clone, PartialEq, Eq)]
pub struct ManifestError(String);

impl fmt::Display for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for ManifestError {}

/// A manifest that has no mistake but those that it waives.
pub(crate) struct CheckedManifest {
    builder: Builder,
    /// For each query of a scheduled system, the positions of the tables that it can match.
    /// It is sorted by query.
    tables: Vec<(program::Query, Vec<u32>)>,
}

impl CheckedManifest {
    pub fn new(manifest: &ManifestDesc) -> Result<Self, ManifestError> {
        let build = |detail| {
            let mut builder = Builder::new(detail);
            builder.manifest(manifest);
            builder
        };
        let mut builder = build(Detail::Structure);
        let analysis = analyse(builder.program());
        if !unwaived_mistakes(&analysis).is_empty() {
            // Only now is it worth copying names and places.
            let mistakes = unwaived_mistakes(&analyse(build(Detail::Everything).program()));
            return Err(ManifestError(format!(
                "the manifest `{}` is not valid:\n\n{mistakes}`cargo contract-check` shows these in the source",
                manifest.name,
            )));
        }
        let tables = matching_tables(&analysis);
        drop(analysis);
        Ok(Self { builder, tables })
    }

    /// The query must be that of a scheduled system.
    pub fn tables_matching(&mut self, query: &QueryDesc) -> Vec<u32> {
        let query = self.builder.query(query);
        let found = self.tables.binary_search_by(|known| known.0.cmp(&query));
        self.tables[found.expect("a scheduled system has the query")]
            .1
            .clone()
    }

    /// Whether both reach the same things in the same way, by exact type.
    pub fn is_same_access(&mut self, first: &Access, second: &Access) -> bool {
        let mut exact = |access| match self.builder.access(access) {
            // A row's component is reached through the query for the rows, which has it as a term.
            program::Access::Row { .. } => program::Access::Nothing,
            other => other,
        };
        exact(first) == exact(second)
    }
}

fn analyse(program: &Program) -> Analysis<'_> {
    Analysis::new(program, BTreeSet::new())
}

/// Their messages, each followed by an empty line.
fn unwaived_mistakes(analysis: &Analysis<'_>) -> String {
    let mut text = String::new();
    for mistake in &judge(analysis).of_manifests[0] {
        if mistake.waivers.is_empty() {
            text += &mistake.message;
            text += "\n\n";
        }
    }
    text
}

fn matching_tables(analysis: &Analysis<'_>) -> Vec<(program::Query, Vec<u32>)> {
    let (program, mut tables) = (analysis.program, Vec::<(program::Query, _)>::new());
    let registered = analysis.registered(&program.manifests[0]);
    for system in 0..program.systems.len() {
        for (_, query) in program.queries(system) {
            if let Err(place) = tables.binary_search_by(|known| known.0.cmp(query)) {
                let positions = analysis.with_flat(query, |flat| registered.matches(flat));
                let positions = positions.iter().map(|&position| position as u32);
                tables.insert(place, (query.clone(), positions.collect()));
            }
        }
    }
    tables
}
