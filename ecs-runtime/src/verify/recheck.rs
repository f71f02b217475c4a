//! The recheck of a manifest, by exact type, that memory safety rests on.

use std::collections::BTreeSet;

use contracts_model::program::{self, Analysis, Builder, Detail, Program, judge};

use super::{ManifestError, ManifestMistake};
use crate::declare::{Access, ManifestDesc, QueryDesc};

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
            return Err(ManifestError {
                manifest: manifest.name.to_owned(),
                mistakes: unwaived_mistakes(&analyse(build(Detail::Everything).program())),
            });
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

fn unwaived_mistakes(analysis: &Analysis<'_>) -> Vec<ManifestMistake> {
    let name = |system: usize| analysis.name(&analysis.program.systems[system].item);
    let mut unwaived = Vec::new();
    for mistake in &judge(analysis).of_manifests[0] {
        if mistake.waivers.is_empty() {
            let at = mistake.violation.param();
            unwaived.push(ManifestMistake {
                lint: mistake.violation.lint().name,
                system: at.map(|at| name(at.system).to_owned()),
                message: mistake.message.clone(),
            });
        }
    }
    unwaived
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
