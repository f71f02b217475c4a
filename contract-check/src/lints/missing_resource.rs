//! A system needs a resource that the manifest does not guarantee.

use super::{Context, Finding, Level, Lint, Place};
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
            let finding = Finding::new(&LINT, message, Place::of_param(program, at), "needed here");
            let lenient = "or wrap the parameter's type in `Option`";
            findings.push(match world.manifest.fields.iter().find(|field| field.resource == resource) {
                Some(field) => finding
                    .label(Place::within(item, field.span), format!("optional in `{}`", world.name))
                    .help(format!("make the field a plain `{name}`, {lenient}")),
                None => finding
                    .label(Place::of(item), format!("has no field of type `{name}`"))
                    .help(format!("add a field of type `{name}` to the manifest, {lenient}")),
            });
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
}
