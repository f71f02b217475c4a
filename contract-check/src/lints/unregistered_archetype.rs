//! A system needs a concrete archetype that the manifest lacks.

use super::{Context, Finding, Level, Lint, Place};
use crate::model::{Access, Violation};

pub static LINT: Lint = Lint {
    name: "unregistered_archetype",
    default: Level::Deny,
    fails_build: true,
    waivable: true,
    summary: "A system needs a concrete archetype that the manifest lacks.",
    explanation: "\
A world has a table only for the archetypes in its manifest's `archetypes(..)`. A query bound to
another would match nothing, and a `Spawner` for another would have nowhere to put its entities.

Add the archetype to the manifest, or take the system out of it. It can be waived on the system,
the archetype or the manifest.",
    check,
};

fn check(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let program = survey.program;
    let mut findings = Vec::new();
    for world in &survey.worlds {
        for violation in &world.violations {
            let Violation::Unregistered { at, archetype } = *violation else {
                continue;
            };
            let name = survey.archetype(archetype);
            let need = match program.param(at).access {
                Access::Spawner { .. } => format!("`{}` spawns", survey.phase(at)),
                _ => format!("{} is bound to", survey.query(at)),
            };
            let message = format!("{need} `{name}`, which is not in the manifest");
            let finding = Finding::new(&LINT, message, Place::of_param(program, at), format!("needs `{name}`"))
                .label(Place::of_registry(world), format!("`{}` does not register `{name}`", world.name))
                .help(format!("add `{name}` to the manifest's `archetypes(..)`"));
            findings.push(finding.waived_as_in_build(program, world, violation));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after};

#[test]
fn each_user_is_reported_and_nothing_cascades() {
    let expected = [
        "unregistered_archetype: query `a` of `fire` is bound to `Ship`, which is not in the manifest",
        "unregistered_archetype: query `a` of `hit` is bound to `Ship`, which is not in the manifest",
    ];
    assert_eq!(after(&[("= Ship Wreck ;", "= Wreck ;")]), expected);
}

#[test]
fn a_spawner_needs_its_archetype() {
    let left_out = ("= Ship Wreck ;", "= Ship ;");
    let expected = "unregistered_archetype: `hit` spawns `Wreck`, which is not in the manifest";
    assert_eq!(after(&[left_out]), [expected]);
    assert_eq!(after(&[left_out, ("archetype Wreck", "archetype Wreck@unregistered_archetype")]), SILENT);
}
}
