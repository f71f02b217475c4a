//! A concrete archetype of this workspace is in no manifest.

use std::collections::BTreeSet;

use contracts_model::lints::UNUSED_ARCHETYPE as LINT;

use super::finding::definition;
use super::{Check, Finding, LintInput, Place};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
No world has a table for it, so it cannot be spawned and no system sees it.

Add it to a manifest's `archetypes(..)`, make it `#[archetype(abstract)]` if it only exists to be
extended, or waive the lint on the archetype. A library that no world of the workspace uses is left
alone.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let program = survey.program;
    let mut used = BTreeSet::new();
    for world in &survey.worlds {
        // One that is unregistered, and that a system needs, has an error already.
        let indices = world.archetypes.iter().chain(&world.unregistered);
        used.extend(indices.map(|&index| definition(&program.archetypes[index].item)));
    }
    let parents = BTreeSet::from_iter(program.archetypes.iter().flat_map(|each| &each.parents));
    let mut findings = Vec::new();
    for (index, archetype) in program.archetypes.iter().enumerate() {
        let item = &archetype.item;
        if archetype.is_abstract
            || used.contains(&definition(item))
            || !survey.coverage.knows_users_of(item)
        {
            continue;
        }
        let otherwise = if parents.contains(&index) {
            "make it `#[archetype(abstract)]`"
        } else {
            "remove it"
        };
        let name = &item.name;
        let message = format!("the archetype `{name}` is in no manifest");
        let help = format!("add `{name}` to a manifest's `archetypes(..)`, or {otherwise}");
        let finding =
            Finding::new(LINT, message, Place::of(item), "no world can hold it").help(help);
        findings.push(finding.waivable_on_archetype(program, index));
    }
    findings
}

#[cfg(test)]
mod tests {
    use crate::testing::check_waivable;

    #[test]
    fn only_a_concrete_archetype_needs_a_manifest() {
        let program = "
            #[archetype(abstract)] trait Armed { fn fuse(&self) -> Option<&Fuse>; }
            #[archetype] trait Mine { fn fuse(&self) -> Option<&Fuse>; }
            //                 ^^^^ unused_archetype: the archetype `Mine` is in no manifest
            #[manifest(archetypes())] struct Space;
            ";
        check_waivable(program, "unused_archetype", &["trait Mine"]);
    }
}
