//! A system needs a resource that the manifest does not guarantee.

use contracts_model::lints::MISSING_RESOURCE as LINT;
use contracts_model::program::{Mistake, ParamRef};

use super::{Cause, Check, Finding, Place, mistakes};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
`Res<T>` and `ResMut<T>` need a field of type `T` in the manifest. A field of type `Option<T>` is not
enough, since the system could not run while it is `None`.

Add the field, or take `Option<Res<T>>` in the system.",
    find: mistakes::nothing_more,
};

pub(super) fn describe(
    survey: &Survey<'_>,
    world: &World<'_>,
    mistake: &Mistake<'_>,
    at: ParamRef,
    resource: usize,
) -> Finding {
    let (program, manifest) = (survey.program, world.manifest);
    let (name, user) = (&program.resources[resource].name, survey.phase(at));
    let (span, label) = match manifest.fields.iter().find(|it| it.resource == resource) {
        Some(field) => (field.span, format!("optional in `{}`", world.name)),
        None => (manifest.item.span, format!("has no field of type `{name}`")),
    };
    let place = Place::within(&manifest.item, span);
    let headline =
        format!("the manifest does not guarantee the resource `{name}`, which is needed by");
    let cause = Cause::new(LINT, headline, place.clone(), &label)
        .used_by(&user, format!("needed by `{user}`"));
    let finding = Finding::of_mistake(mistake, Place::of_param(program, at), "needed here");
    finding.label(place, label).caused_by(cause)
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent};

    #[test]
    fn only_an_optional_parameter_needs_no_field() {
        let program = "
            #[system] fn drift(time: Res<Time>) {}
            //                       ^^^^^^^^^ missing_resource:
            // | system `drift` needs `Time`, which the manifest does not hold
            #[manifest(systems(drift))] struct Space;
            ";
        check(program);
        check_silent(&program.replace("Res<Time>", "Option<Res<Time>>"));
    }

    #[test]
    fn an_optional_field_is_not_enough() {
        check(
            "
            #[system] fn drift(time: Res<Time>) {}
            //                       ^^^^^^^^^ missing_resource:
            // | system `drift` needs `Time`, which the manifest holds only as an `Option`
            #[manifest(systems(drift))] struct Space { time: Option<Time> }
            ",
        );
    }

    #[test]
    fn one_resource_is_one_finding() {
        check(
            "
            #[system] fn drift(time: Res<Time>) {}
            #[system] fn fire(time: Res<Time>) {}
            #[manifest(systems(drift, fire))] struct Space;
            //                                       ^^^^^ missing_resource:
            // | the manifest does not guarantee the resource `Time`, which is needed by `drift` and
            // | `fire`
            ",
        );
    }
}
