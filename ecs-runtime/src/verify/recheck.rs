//! The recheck of a manifest, by exact type, that memory safety rests on.

use std::collections::{BTreeMap, BTreeSet};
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
    tables: BTreeMap<program::Query, Vec<u32>>,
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
                "the manifest `{}` is not valid:\n\n{}\n\n`cargo contract-check` shows these in the source",
                manifest.name,
                mistakes.join("\n\n"),
            )));
        }
        let tables = matching_tables(&analysis);
        drop(analysis);
        Ok(Self { builder, tables })
    }

    /// The query must be that of a scheduled system.
    pub fn tables_matching(&mut self, query: &QueryDesc) -> Vec<u32> {
        self.tables[&self.builder.query(query)].clone()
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

fn unwaived_mistakes(analysis: &Analysis<'_>) -> Vec<String> {
    let mistakes = judge(analysis).of_manifests.into_iter().flatten();
    let unwaived = mistakes.filter(|mistake| mistake.waivers.is_empty());
    unwaived.map(|mistake| mistake.message).collect()
}

fn matching_tables(analysis: &Analysis<'_>) -> BTreeMap<program::Query, Vec<u32>> {
    let program = analysis.program;
    let registered = analysis.registered(&program.manifests[0]);
    let queries = (0..program.systems.len()).flat_map(|system| program.queries(system));
    let tables = queries.map(|(_, query)| {
        let positions = analysis.with_flat(query, |flat| registered.matches(flat));
        (
            query.clone(),
            positions
                .into_iter()
                .map(|position| position as u32)
                .collect(),
        )
    });
    tables.collect()
}
