//! A waiver waives nothing.

use std::collections::BTreeSet;

use contracts_model::lints::{self, Lint, STALE_WAIVER as LINT};
use contracts_model::program::Access;

use super::waivers::{Owner, waivers_of};
use super::{Check, Finding, LintInput, Place};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
The mistake that a `#[contract(allow(..))]` excused is gone, or the waiver is on an item where it has
no effect. Left there, it would hide the next such mistake.

Remove it. If it is needed only under some features, add `stale_waiver` to the waiver. A waiver is
not called stale in a run that could not judge its lint. Nor is one for what only the host or a
helper function uses, since a run without a debug binary still needs it. A waiver on a generic system
is stale only if none of its instantiations needs it.",
    find,
};

fn find(input: &LintInput<'_>) -> Vec<Finding> {
    let (survey, program) = (input.survey, input.survey.program);
    let mut used = BTreeSet::new();
    for finding in input.earlier {
        used.extend(finding.waivers.iter().map(|it| (it, finding.lint.name)));
    }
    let owners = Vec::from_iter(survey.worlds.iter().map(|world| owners_in(survey, world)));
    // The waivers of this lint itself, which cover the others on their item.
    let excuses = Vec::from_iter(waivers_of(program).filter(|(_, each)| each.lint == LINT.name));
    let mut findings = Vec::new();
    for (owner, waiver) in waivers_of(program) {
        let (item, lint) = (owner.item(program), waiver.lint.as_str());
        let place = Place::within(item, waiver.span);
        let is_sound = lints::named(lint).is_some_and(Lint::is_waivable);
        if !is_sound
            || lint == LINT.name
            || used.contains(&(&place, lint))
            || !survey.coverage.knows_users_of(item)
        {
            continue;
        }
        let is_judged = |owner: &Owner| {
            let worlds = survey.worlds.iter().zip(&owners);
            let worlds =
                worlds.filter_map(|(world, owners)| owners.contains(owner).then_some(world));
            was_judged(survey, lint, *owner, &Vec::from_iter(worlds))
        };
        let sharers = sharers(survey, owner);
        if sharers.is_empty() || !sharers.iter().all(is_judged) {
            continue;
        }
        let message = format!("this waiver of `{lint}` waives nothing");
        let mut finding = Finding::new(LINT, message, place, "not needed").help("remove it");
        for (_, excuse) in excuses.iter().filter(|(other, _)| *other == owner) {
            finding.waivers.push(Place::within(item, excuse.span));
        }
        findings.push(finding);
    }
    findings
}

/// The items that have the owner's waivers. Those of a generic system are on its template and on
/// each instantiation: the first instantiation answers for them all, and the others get nothing.
fn sharers(survey: &Survey<'_>, owner: Owner) -> Vec<Owner> {
    let Owner::System(system) = owner else {
        return vec![owner];
    };
    let generic = survey.generics.of(&survey.program.systems[system]);
    match generic.map_or(&[][..], |generic| &generic.instances) {
        [] => vec![owner],
        all @ [first, ..] if *first == system => all.iter().copied().map(Owner::System).collect(),
        _ => Vec::new(),
    }
}

/// Whether this run could have raised the lint on an item that is in these worlds.
fn was_judged(survey: &Survey<'_>, lint: &str, owner: Owner, worlds: &[&World<'_>]) -> bool {
    match lint {
        "unscheduled_system" | "unused_archetype" => true,
        // An item that is in no manifest has a finding for that.
        _ if worlds.is_empty() => false,
        "never_attached" | "never_spawned" => worlds.iter().all(|world| world.reach.is_some()),
        "never_run" => worlds.iter().all(|world| world.is_wholly_seen()),
        // It is there for changes to come.
        "contract_drift" => false,
        // On a manifest, these may be for a library's archetypes.
        "dead_optional" | "unused_component" if matches!(owner, Owner::Manifest(_)) => {
            survey.coverage.partly_checked_crates.is_empty()
        }
        _ => true,
    }
}

/// The items of a world that can have a waiver.
fn owners_in(survey: &Survey<'_>, world: &World<'_>) -> BTreeSet<Owner> {
    let program = survey.program;
    let archetypes = world.archetypes.iter().flat_map(|&it| program.lineage(it));
    let messages = world.params.iter().filter_map(|(_, it)| match it.access {
        Access::Message { message, .. } => Some(message),
        _ => None,
    });
    let mut manifests = program.manifests.iter();
    let manifest = manifests.position(|each| std::ptr::eq(each, world.manifest));
    (archetypes.map(Owner::Archetype))
        .chain(world.systems.iter().copied().map(Owner::System))
        .chain(messages.map(Owner::Message))
        .chain(manifest.map(Owner::Manifest))
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent};

    #[test]
    fn a_needless_waiver_is_reported_on_every_kind_of_item() {
        let program = "
            #[contract(allow(unused_archetype))]
            //               ^^^^^^^^^^^^^^^^ stale_waiver:
            // | this waiver of `unused_archetype` waives nothing
            #[archetype] trait Ship {
                #[contract(allow(dead_optional))]
                //               ^^^^^^^^^^^^^ stale_waiver:
                // | this waiver of `dead_optional` waives nothing
                fn target(&self) -> Option<&Target>;
            }
            #[contract(allow(unread_message))]
            //               ^^^^^^^^^^^^^^ stale_waiver:
            // | this waiver of `unread_message` waives nothing
            #[derive(Message)] struct Shot;
            #[contract(allow(never_attached))]
            //               ^^^^^^^^^^^^^^ stale_waiver:
            // | this waiver of `never_attached` waives nothing
            #[system] fn fire(ships: Query<dyn Ship, &Target>, shots: MessageWriter<Shot>) {}
            #[system] fn hit(shots: MessageReader<Shot>) {}
            #[contract(allow(unsatisfiable_query))]
            //               ^^^^^^^^^^^^^^^^^^^ stale_waiver:
            // | this waiver of `unsatisfiable_query` waives nothing
            #[manifest(archetypes(Ship), systems(fire, hit))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(Target); }
            ";
        check(program);
        check_silent(&program.replace("allow(", "allow(stale_waiver, "));
    }

    #[test]
    fn a_waiver_of_a_lint_that_was_not_judged_is_left_alone() {
        // Without a `main`, nothing is known of what is attached.
        check(
            "
            #[contract(allow(never_attached))] #[system] fn fire() {}
            #[manifest(systems(fire))] struct Space;
            ",
        );
    }

    #[test]
    fn leaving_a_system_out_does_not_make_its_waivers_stale() {
        check(
            "
            #[archetype] trait Ship { fn hull(&self) -> &Hull; }
            #[contract(allow(unsatisfiable_query))]
            #[system] fn idle(ships: Query<dyn Ship, (), Without<Hull>>) {}
            //           ^^^^ unscheduled_system: the system `idle` is in no manifest
            #[manifest(archetypes(Ship))] struct Space;
            ",
        );
    }

    #[test]
    fn one_instantiation_that_needs_a_waiver_or_may_need_it_is_enough() {
        let program = "
            #[archetype] trait Ship {}
            #[archetype] trait Wreck {}
            #[contract(allow(never_spawned))] #[system] fn scan<A>(all: Query<A, ()>) {}
            //               ^^^^^^^^^^^^^ stale_waiver: this waiver of `never_spawned` waives nothing
            #[manifest(archetypes(Ship, Wreck), systems(scan::<dyn Ship>))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(()); }
            ";
        check(program);
        check_silent(&program.replace("systems(", "systems(scan::<dyn Wreck>, "));
        check_silent(&format!(
            "{program} #[manifest(archetypes(Wreck), systems(scan::<dyn Wreck>))] struct Unseen;"
        ));
    }
}
