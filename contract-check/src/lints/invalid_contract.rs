//! A contract, manifest or waiver contradicts itself.

use contracts_model::lints::INVALID_CONTRACT as LINT;
use contracts_model::program::{Mistake, ParamRef, Span};

use super::waivers::waivers_of;
use super::{Check, Finding, LintInput, Place};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
The compiler refuses these mistakes wherever it can see them. They reach the checker only through
instantiations of a generic type, or in a file given to `--from`:

- a component is both required and optional in one hierarchy, or is a state and is declared again;
- a manifest lists an archetype or a resource twice, or lists an abstract archetype;
- a waiver names an unknown lint, or one that cannot be waived.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let program = survey.program;
    let mut findings = Vec::new();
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

/// The archetype declares the component in two ways that cannot both hold.
pub(super) fn two_ways(
    survey: &Survey<'_>,
    mistake: &Mistake<'_>,
    archetype: usize,
    component: usize,
) -> Finding {
    let program = survey.program;
    let members = program
        .contradiction(archetype, component)
        .expect("the rules found it");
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

pub(super) fn listed_again(world: &World<'_>, mistake: &Mistake<'_>, span: Span) -> Finding {
    let place = Place::within(&world.manifest.item, span);
    Finding::of_mistake(mistake, place, "listed again here")
}

pub(super) fn too_many_terms(survey: &Survey<'_>, mistake: &Mistake<'_>, at: ParamRef) -> Finding {
    Finding::of_mistake(
        mistake,
        Place::of_param(survey.program, at),
        "too many terms",
    )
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

    #[test]
    fn a_state_is_declared_once() {
        check(
            "
            #[archetype(abstract)] trait Crewed {
                #[one_of(mode)] fn idle(&self) -> Option<&Idle>;
                #[one_of(mode)] fn busy(&self) -> Option<&Busy>;
            }
            #[archetype] trait Ship: Crewed { fn rests(&self) -> &Idle; }
            //                                   ^^^^^ invalid_contract:
            // | `Ship` has `Idle` both as a state of `mode` (in `Crewed`) and as required (in `Ship`)
            #[system] fn work(all: Query<dyn Ship, (Option<&Idle>, Option<&Busy>)>) {}
            #[manifest(archetypes(Ship), systems(work))] struct Space;
            ",
        );
    }
}
