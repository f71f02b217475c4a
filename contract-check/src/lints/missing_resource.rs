//! A system needs a resource that the manifest does not guarantee.

use super::{Cause, Context, Finding, Level, Lint, Place};
use crate::model::Violation;

pub static LINT: Lint = Lint {
    name: "missing_resource",
    default: Level::Deny,
    fails_build: true,
    waivable: false,
    summary: "A system needs a resource that the manifest does not guarantee.",
    explanation: "\
`Res<T>` and `ResMut<T>` need a field of type `T` in the manifest. A field of type `Option<T>` is not
enough, since the system could not run while it is `None`.

Add the field, or take `Option<Res<T>>` in the system.",
    check,
};

fn check(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let program = survey.program;
    let mut findings = Vec::new();
    for world in &survey.worlds {
        for violation in &world.violations {
            let Violation::MissingResource { at, resource } = *violation else {
                continue;
            };
            let (item, name) = (&world.manifest.item, &program.resources[resource].name);
            let message = format!("`{}` needs the resource `{name}`, which the manifest does not guarantee", survey.phase(at));
            let (place, label, remedy) = match world.manifest.fields.iter().find(|field| field.resource == resource) {
                Some(field) => (
                    Place::within(item, field.span),
                    format!("optional in `{}`", world.name),
                    format!("make the field a plain `{name}`"),
                ),
                None => (
                    Place::of(item),
                    format!("has no field of type `{name}`"),
                    format!("add a field of type `{name}` to the manifest"),
                ),
            };
            let headline = format!("the manifest does not guarantee the resource `{name}`, which is needed by");
            let cause = Cause::new(&LINT, headline, place.clone(), &label)
                .used_by(survey.phase(at), format!("needed by `{}`", survey.phase(at)));
            let finding = Finding::new(&LINT, message, Place::of_param(program, at), "needed here")
                .label(place, label)
                .help(format!("{remedy}, or wrap the parameter's type in `Option`"));
            findings.push(finding.caused_by(cause));
        }
    }
    findings
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after};

#[test]
fn an_absent_or_optional_field_is_not_enough() {
    let expected = "missing_resource: `drift` needs the resource `Time`, which the manifest does not guarantee";
    assert_eq!(after(&[("; Time", ";")]), [expected]);
    assert_eq!(after(&[("; Time", "; Time?")]), [expected]);
}

#[test]
fn an_optional_parameter_needs_no_field() {
    assert_eq!(after(&[("; Time", ";"), ("Res Time", "Res? Time")]), SILENT);
}

#[test]
fn one_resource_is_one_finding() {
    let expected = "missing_resource: the manifest does not guarantee the resource `Time`, which is needed by `drift` and `fire`";
    assert_eq!(after(&[("; Time", ";"), ("Writer Shot", "Writer Shot, Res Time")]), [expected]);
}
}
