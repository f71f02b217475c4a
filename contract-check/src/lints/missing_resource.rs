//! A system needs a resource that the manifest does not guarantee.

use contracts_model::lints::MISSING_RESOURCE as LINT;

use super::{Cause, Check, Context, Finding, Place};
use contracts_model::verify::Violation;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
`Res<T>` and `ResMut<T>` need a field of type `T` in the manifest. A field of type `Option<T>` is not
enough, since the system could not run while it is `None`.

Add the field, or take `Option<Res<T>>` in the system.",
    find,
};

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let program = survey.program;
    let mut findings = Vec::new();
    for world in &survey.worlds {
        for mistake in &world.mistakes {
            let Violation::MissingResource { at, resource } = mistake.violation else {
                continue;
            };
            let (manifest, resource) = (world.manifest, resource as usize);
            let (name, user) = (&program.resources[resource].name, survey.phase(at));
            let (place, label) = match manifest
                .fields
                .iter()
                .find(|field| field.resource == resource)
            {
                Some(field) => (
                    Place::within(&manifest.item, field.span),
                    format!("optional in `{}`", world.name),
                ),
                None => (
                    Place::of(&manifest.item),
                    format!("has no field of type `{name}`"),
                ),
            };
            let headline = format!(
                "the manifest does not guarantee the resource `{name}`, which is needed by"
            );
            let cause = Cause::new(LINT, headline, place.clone(), &label)
                .used_by(&user, format!("needed by `{user}`"));
            let finding = Finding::of_mistake(mistake, Place::of_param(program, at), "needed here");
            findings.push(finding.label(place, label).caused_by(cause));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
    use crate::sketch::{SILENT, after};

    #[test]
    fn an_absent_or_optional_field_is_not_enough() {
        let expected = |how| {
            [format!(
                "missing_resource: system `drift` needs `Time`, {how}"
            )]
        };
        assert_eq!(
            after(&[("; Time", ";")]),
            expected("which the manifest does not hold")
        );
        assert_eq!(
            after(&[("; Time", "; Time?")]),
            expected("which the manifest holds only as an `Option`")
        );
    }

    #[test]
    fn an_optional_parameter_needs_no_field() {
        assert_eq!(after(&[("; Time", ";"), ("Res Time", "Res? Time")]), SILENT);
    }

    #[test]
    fn one_resource_is_one_finding() {
        let expected = "missing_resource: the manifest does not guarantee the resource `Time`, which is needed by `drift` and `fire`";
        assert_eq!(
            after(&[("; Time", ";"), ("Writer Shot", "Writer Shot, Res Time")]),
            [expected]
        );
    }
}
