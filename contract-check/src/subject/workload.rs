//! Refuses a manifest whose parts are each within their limits, and multiply past any real size.

use anyhow::Result;
use contracts_model::program::{Program, Step};

use super::validate::at_most;

/// Steps, and pairs of parameters that could conflict, over all manifests.
const COMPARISONS: usize = 2_000_000;
/// Queries times archetypes, over all manifests.
const MATCHES: usize = 100_000_000;

pub fn check(program: &Program) -> Result<()> {
    let pairs = |params: usize| params.saturating_mul(params + 1) / 2;
    let (mut comparisons, mut matches) = (0_usize, 0_usize);
    for manifest in &program.manifests {
        let mut compare = |more: usize| {
            comparisons = comparisons.saturating_add(more);
            let what = "or more pairs of parameters to compare";
            at_most(comparisons, COMPARISONS, what)
        };
        compare(pairs(manifest.fields.len()))?;
        // `never_run` walks through each listed schedule, and all that is nested in it.
        for listed in &manifest.schedules {
            let nested = program.nested_schedules([listed.index]).into_iter();
            let entries = nested.flat_map(|each| &program.schedules[each].entries);
            compare(entries.map(|entry| entry.step.systems().len().max(1)).sum())?;
        }
        for (_, entry) in program.entries(manifest) {
            let params = |&system: &usize| program.params(system).count().max(1);
            compare(match &entry.step {
                Step::Parallel(group) => pairs(group.iter().map(params).sum()),
                _ => 1,
            })?;
        }
        for system in program.scheduled(manifest) {
            let phases = program.systems[system].phases.iter();
            compare(phases.map(|phase| pairs(phase.params.len()).max(1)).sum())?;
            matches += program.queries(system).count() * manifest.archetypes.len();
            let what = "or more pairs of a query and an archetype";
            at_most(matches, MATCHES, what)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::testing::{SPACE, read};

    #[test]
    fn a_small_file_cannot_ask_for_endless_work() {
        let check = |size| {
            let group = format!("parallel({}), fire", "hit,".repeat(size));
            super::check(&read(&SPACE.replace("drift, fire", &group)).program)
        };
        assert!(check(500).is_ok());
        assert!(
            check(1000)
                .unwrap_err()
                .to_string()
                .ends_with("the limit is 2000000")
        );
    }
}
