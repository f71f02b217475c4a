//! A contract, manifest or waiver contradicts itself.

use contracts_model::lints::INVALID_CONTRACT as LINT;
use contracts_model::program::Mistake;
use contracts_model::verify::Violation;

use super::waivers::waivers_of;
use super::{Check, Finding, LintInput, Place};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
The compiler refuses these mistakes wherever it can see them. They reach the checker only through
instantiations of a generic type, or in a file given to `--from`:

- a component is both required and optional in one hierarchy;
- a manifest lists an archetype or a resource twice, or lists an abstract archetype;
- a waiver names an unknown lint, or one that cannot be waived.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let program = survey.program;
    let described = |(world, mistake)| describe(survey, world, mistake);
    let mut findings = Vec::from_iter(survey.mistakes().filter_map(described));
    for manifest in &program.manifests {
        for listed in &manifest.archetypes {
            if program.archetypes[listed.index].is_abstract {
                let name = survey.archetype(listed.index);
                let message = format!("`{name}` is abstract, and cannot be registered");
                let place = Place::within(&manifest.item, listed.span);
                let finding = Finding::new(LINT, message, place, "listed here");
                findings.push(finding.help("list its concrete heirs instead"));
            }
        }
    }
    for (owner, waiver) in waivers_of(program) {
        let message = match super::named(&waiver.lint) {
            Ok(lint) if lint.name != waiver.lint => {
                format!("a waiver must spell the lint `{}`", lint.name)
            }
            // A waiver that is only in the wrong place is `stale_waiver`'s to report.
            Ok(lint) => match lint.objection_to_waiver(true) {
                Some(objection) => objection,
                None => continue,
            },
            Err(error) => error.to_string(),
        };
        let place = Place::within(owner.item(program), waiver.span);
        let finding = Finding::new(LINT, message, place, "waived here");
        findings.push(finding.help("correct or remove the waiver"));
    }
    findings
}

fn describe(survey: &Survey<'_>, world: &World<'_>, mistake: &Mistake<'_>) -> Option<Finding> {
    let (program, manifest) = (survey.program, world.manifest);
    let again = |span| {
        let place = Place::within(&manifest.item, span);
        Finding::of_mistake(mistake, place, "listed again here")
    };
    Some(match mistake.violation {
        Violation::DeclaredTwoWays {
            archetype,
            component,
        } => {
            let members = program.contradiction(archetype as usize, component as usize)?;
            let [(first, first_label), (second, label)] = members.map(|(owner, member)| {
                let label = match &member.one_of {
                    Some(group) => format!("a state of `{group}` here"),
                    None if member.required => "required here".to_owned(),
                    None => "optional here".to_owned(),
                };
                (
                    Place::within(&program.archetypes[owner].item, member.span),
                    label,
                )
            });
            Finding::of_mistake(mistake, second, label).label(first, first_label)
        }
        Violation::ArchetypeListedTwice { position } => again(manifest.archetypes[position].span),
        Violation::ResourceListedTwice { fields } => again(manifest.fields[fields[1]].span),
        Violation::TooManyTerms { at } => {
            Finding::of_mistake(mistake, Place::of_param(program, at), "too many terms")
        }
        // These have lints of their own.
        Violation::Unregistered { .. }
        | Violation::UnregisteredTarget { .. }
        | Violation::WritesIndexed { .. }
        | Violation::Undeclared { .. }
        | Violation::Unsatisfiable { .. }
        | Violation::MissingResource { .. }
        | Violation::Conflict { .. } => return None,
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::check;

    #[test]
    fn a_component_is_required_or_optional_and_not_both() {
        check(
            "
            #[archetype(abstract)] trait Placed { fn position(&self) -> &Position; }
            #[archetype] trait Wreck: Placed { fn place(&self) -> Option<&Position>; }
            //                                    ^^^^^ invalid_contract:
            // | `Wreck` has `Position` both as required and as optional
            #[system] fn drift(all: Query<dyn Placed, &mut Position>) {}
            #[manifest(archetypes(Wreck), systems(drift))] struct Space;
            ",
        );
    }

    #[test]
    fn a_manifest_lists_concrete_archetypes_and_resources_once_each() {
        check(
            "
            #[archetype] trait Ship {}
            #[manifest(archetypes(Ship, Ship))] struct Space;
            //                          ^^^^ invalid_contract: the archetype `Ship` is listed twice
            ",
        );
        check(
            "
            #[archetype(abstract)] trait Placed {}
            #[manifest(archetypes(Placed))] struct Space;
            //                    ^^^^^^ invalid_contract:
            // | `Placed` is abstract, and cannot be registered
            ",
        );
        check(
            "
            #[manifest()] struct Space { now: Time, then: Time }
            //                                            ^^^^ invalid_contract:
            // | two fields hold `Time`: `now` and `then`
            ",
        );
    }

    #[test]
    fn a_waiver_names_a_lint_that_can_be_waived() {
        check(
            "
            #[archetype] trait Ship {
                #[contract(allow(dead_optinal))]
                //               ^^^^^^^^^^^^ invalid_contract:
                // | there is no lint called `dead_optinal`; did you mean `dead_optional`?
                fn target(&self) -> Option<&Target>;
            }
            #[contract(allow(missing_resource))]
            //               ^^^^^^^^^^^^^^^^ invalid_contract:
            // | `missing_resource` cannot be waived: take `Option<Res<T>>` for a resource that may
            // | be absent
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[manifest(archetypes(Ship), systems(fire))] struct Space;
            ",
        );
    }
}
