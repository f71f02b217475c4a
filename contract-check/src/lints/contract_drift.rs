//! contracts.lock no longer says which archetypes each query matches.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::lints::CONTRACT_DRIFT as LINT;
use contracts_model::program::{Mistake, Span};
use contracts_model::rules::Verdict;
use contracts_model::verify::Violation;

use super::{Cause, Check, Finding, LintInput, Place};
use crate::lock::{self, CONTRACT_PREFIX, Contract, Line, Queries, Systems};
use crate::subject::crate_of;
use crate::survey::{Survey, World};
use crate::wording::list;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Taking a component or a parent from an archetype can quietly take it out of a system, while the
query still matches something else and so stays valid. `cargo contract-check lock` records what
each query matches in `contracts.lock`. It also records each archetype's states, what its relations
can lead to, and whether it is despawned with their targets. Once that file exists, any difference
is a finding.

If the change is meant, run `cargo contract-check lock` and commit the file, so that the change
shows in review. It can be waived on the system, the archetype whose states or relations changed,
or the manifest.",
    find,
};

const HELP: &str = "if this is meant, run `cargo contract-check lock` and commit contracts.lock";

fn find(&LintInput { survey, lock, .. }: &LintInput<'_>) -> Vec<Finding> {
    let Some(lock) = lock else { return Vec::new() };
    let mut findings = Vec::new();
    let mut vanished: BTreeSet<_> = lock.matches.keys().collect();
    for world in &survey.worlds {
        let key = lock::manifest_key(survey, world);
        vanished.remove(&key);
        let (lines, contracts) = (lock::lines(survey, world), lock::contracts(survey, world));
        let found = match lock.matches.get(&key) {
            Some(locked) => {
                let mut found = compare(survey, world, &lines, locked);
                found.extend(compare_contracts(survey, world, &contracts, locked));
                found
            }
            None if lines.is_empty() && contracts.is_empty() => continue,
            None => {
                let message = format!("contracts.lock does not have the manifest `{key}`");
                let place = Place::of(&world.manifest.item);
                vec![Finding::new(LINT, message, place, "new here")]
            }
        };
        findings.extend(found.into_iter().map(|it| it.waivable_on_manifest(world)));
    }
    vanished.retain(|key| !survey.coverage.unchecked_crates.contains(crate_of(key)));
    findings.extend(vanished.into_iter().map(|key| {
        let message = format!("contracts.lock has the manifest `{key}`, which is gone");
        let (file, span) = (lock::FILE.into(), Span::from([1, 1, 1, 2]));
        Finding::new(LINT, message, Place { file, span }, "out of date")
    }));
    findings.into_iter().map(|each| each.help(HELP)).collect()
}

/// A finding for each query of the world that is new, gone or changed since the lock.
fn compare(
    survey: &Survey<'_>,
    world: &World<'_>,
    lines: &[Line<'_>],
    locked: &Systems,
) -> Vec<Finding> {
    let mut gone = BTreeSet::new();
    for (system, queries) in locked
        .iter()
        .filter(|(key, _)| !key.starts_with(CONTRACT_PREFIX))
    {
        gone.extend(queries.keys().map(|it| (system.as_str(), it.as_str())));
    }
    let mut findings = Vec::new();
    for line in lines {
        gone.remove(&(line.system, line.query.as_str()));
        let before = locked.get(line.system).and_then(|it| it.get(&line.query));
        if before != Some(&line.archetypes) && !is_refused(world, line) {
            findings.push(changed(survey, world, line, before));
        }
    }
    findings.extend(gone.into_iter().map(|(system, query)| {
        let (name, place) = (world.name, Place::of(&world.manifest.item));
        let message = format!("`{name}` no longer runs query `{query}` of `{system}`");
        let headline = format!("`{name}` no longer runs queries of");
        let label = "contracts.lock says that it does";
        let cause = Cause::new(LINT, headline, place.clone(), label)
            .used_by(system, format!("query `{query}` of `{system}` is gone"));
        Finding::new(LINT, message, place, label).caused_by(cause)
    }));
    findings
}

/// A finding for each archetype whose states or relations are not as in the lock.
fn compare_contracts(
    survey: &Survey<'_>,
    world: &World<'_>,
    contracts: &[Contract],
    locked: &Systems,
) -> Vec<Finding> {
    let (program, none) = (survey.program, Queries::new());
    let current = BTreeMap::from_iter(contracts.iter().map(|each| (&each.key, each)));
    let keys = BTreeSet::from_iter(locked.keys().chain(current.keys().copied()));
    let differing = keys.into_iter().filter_map(|key| {
        let name = key.strip_prefix(CONTRACT_PREFIX)?;
        let contract = current.get(key);
        let before = locked.get(key).unwrap_or(&none);
        let now = contract.map_or(&none, |contract| &contract.entries);
        // A target that the manifest lacks has an error of its own.
        if before == now || now.values().any(BTreeSet::is_empty) && lacks_a_target(world) {
            return None;
        }
        let (manifest, label) = (
            Place::of(&world.manifest.item),
            "differs from contracts.lock",
        );
        let place = contract.map_or(manifest.clone(), |it| {
            Place::of_archetype(program, it.archetype)
        });
        let message = format!("the states or relations of `{name}` are not as in contracts.lock");
        let headline = "contracts.lock has other states or relations for".to_owned();
        let cause = Cause::new(LINT, headline, manifest, label)
            .used_by(name, format!("`{name}` has changed"));
        let mut finding = Finding::new(LINT, message, place, label).caused_by(cause);
        for (when, these, others) in [("had", before, now), ("now has", now, before)] {
            for (entry, names) in these
                .iter()
                .filter(|&(entry, it)| others.get(entry) != Some(it))
            {
                finding = finding.note(format!("`{name}` {when} `{entry}`: {}", list(names, "or")));
            }
        }
        Some(match contract {
            Some(contract) => finding.waivable_on_archetype(program, contract.archetype),
            None => finding,
        })
    });
    differing.collect()
}

fn lacks_a_target(world: &World<'_>) -> bool {
    let mut mistakes = world.mistakes.iter().filter(|each| each.waivers.is_empty());
    mistakes.any(|each| matches!(each.violation, Violation::UnregisteredTarget { .. }))
}

/// Whether the query already has an error of its own.
fn is_refused(world: &World<'_>, line: &Line<'_>) -> bool {
    use Violation::{Undeclared, Unregistered, Unsatisfiable};
    let is_its_error = |mistake: &Mistake<'_>| match mistake.violation {
        Undeclared { at, .. } | Unregistered { at, .. } | Unsatisfiable { at } => {
            at == line.surveyed.at && mistake.waivers.is_empty()
        }
        _ => false,
    };
    line.surveyed.verdict != Verdict::Sound && world.mistakes.iter().any(is_its_error)
}

/// `before` is what the lock says that the query matches, if it has the query.
fn changed(
    survey: &Survey<'_>,
    world: &World<'_>,
    line: &Line<'_>,
    before: Option<&BTreeSet<String>>,
) -> Finding {
    let (program, at, now) = (survey.program, line.surveyed.at, &line.archetypes);
    let lost = Vec::from_iter(before.iter().flat_map(|before| before.difference(now)));
    let gained = Vec::from_iter(before.iter().flat_map(|before| now.difference(before)));
    let (lost_names, gained_names) = (list(&lost, "or"), list(&gained, "and"));
    let change = match (lost.is_empty(), gained.is_empty()) {
        (true, true) => "is not in contracts.lock".to_owned(),
        (false, true) => format!("no longer matches {lost_names}"),
        (true, false) => format!("now also matches {gained_names}"),
        (false, false) => format!("no longer matches {lost_names}, and now matches {gained_names}"),
    };
    let headline = match (list(&lost, "and"), gained.is_empty()) {
        (lost, true) if lost.is_empty() => "contracts.lock lacks queries of".to_owned(),
        (lost, true) => format!("the match with {lost} is lost in"),
        (lost, false) if lost.is_empty() => format!("there is a new match with {gained_names} in"),
        (lost, false) => format!("the match with {lost} has become one with {gained_names} in"),
    };
    let message = format!("{} {change}", survey.query(at));
    let label = "differs from contracts.lock";
    let cause = Cause::new(LINT, headline, Place::of(&world.manifest.item), label)
        .used_by(survey.phase(at), &message);
    let mut finding = Finding::new(LINT, message, Place::of_param(program, at), label)
        .caused_by(cause)
        .note(format!("in the manifest `{}`", world.name))
        .waivable_on_system(program, at.system);
    for &archetype in &world.archetypes {
        let item = &program.archetypes[archetype].item;
        if (lost.contains(&&item.name) || lost.contains(&&item.path))
            && let Some(mismatch) = survey.mismatch(line.surveyed.query, archetype)
        {
            let reason = survey.explain(line.surveyed.query, archetype, mismatch);
            finding = finding.label(Place::of(item), format!("`{}` {reason}", item.name));
        }
    }
    finding
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lock::Lock;
    use crate::subject::Subject;
    use crate::testing::{SIEGE, SILENT, assert_marked, read};

    fn drift(locked: &str, now: &Subject) -> Vec<Finding> {
        let lock = Lock::of(&Survey::new(&read(locked)));
        let mut found = crate::lints::run(&Survey::new(now), Some(&lock));
        found.retain(|finding| finding.lint == LINT);
        found
    }

    /// The lock was written while the program had `was` in the place of `is`.
    #[track_caller]
    fn check_since(was: &str, is: &str, program: &str) {
        assert!(program.contains(is));
        assert_marked(program, drift(&program.replace(is, was), &read(program)));
    }

    #[test]
    fn a_lost_or_gained_archetype_is_named() {
        check_since(
            "trait Wreck: Placed",
            "trait Wreck",
            "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {}
            #[archetype] trait Wreck {}
            #[system] fn drift(all: Query<dyn Placed, ()>) {}
            //                      ^^^^^^^^^^^^^^^^^^^^^ contract_drift:
            // | query `all` of `drift` no longer matches `Wreck`
            #[manifest(archetypes(Ship, Wreck), systems(drift))] struct Space;
            ",
        );
        check_since(
            "trait Wreck",
            "trait Wreck: Placed",
            "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {}
            #[archetype] trait Wreck: Placed {}
            #[system] fn drift(all: Query<dyn Placed, ()>) {}
            //                      ^^^^^^^^^^^^^^^^^^^^^ contract_drift:
            // | query `all` of `drift` now also matches `Wreck`
            #[manifest(archetypes(Ship, Wreck), systems(drift))] struct Space;
            ",
        );
    }

    #[test]
    fn a_system_that_comes_or_goes_is_named() {
        check_since(
            "systems(drift, fire)",
            "systems(fire)",
            "
            #[archetype] trait Ship {}
            #[system] fn drift(ships: Query<dyn Ship, ()>) {}
            #[system] fn fire(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Ship), systems(fire))] struct Space;
            //                                                  ^^^^^ contract_drift:
            // | `Space` no longer runs query `ships` of `drift`
            ",
        );
        check_since(
            "systems(fire)",
            "systems(drift, fire)",
            "
            #[archetype] trait Ship {}
            #[system] fn drift(ships: Query<dyn Ship, ()>) {}
            //                        ^^^^^^^^^^^^^^^^^^^ contract_drift:
            // | query `ships` of `drift` is not in contracts.lock
            #[system] fn fire(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Ship), systems(drift, fire))] struct Space;
            ",
        );
    }

    #[test]
    fn a_manifest_that_comes_or_goes_is_named_unless_its_target_was_not_selected() {
        let locked = "
            #[archetype] trait Ship {}
            #[system] fn drift(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Ship), systems(drift))] struct Space;
            ";
        let said =
            |now: &Subject| Vec::from_iter(drift(locked, now).into_iter().map(|it| it.message));
        let new = "contracts.lock does not have the manifest `game::Void`";
        let gone = "contracts.lock has the manifest `game::Space`, which is gone";
        assert_eq!(said(&read(locked)), SILENT);
        assert_eq!(said(&read(&locked.replace("Space", "Void"))), [new, gone]);

        let mut rest = read("#[manifest()] struct Other;");
        assert_eq!(said(&rest), [gone]);
        rest.coverage.unchecked_crates.insert("game".into());
        assert_eq!(said(&rest), SILENT);
    }

    #[test]
    fn a_query_with_an_error_drifts_only_once_that_is_waived() {
        let program = "
            #[archetype] trait Ship { fn hull(&self) -> &Hull; }
            #[contract(allow(unsatisfiable_query))]
            #[system] fn hit(ships: Query<dyn Ship, (), Without<Hull>>) {}
            //                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ contract_drift:
            // | query `ships` of `hit` no longer matches `Ship`
            #[manifest(archetypes(Ship), systems(hit))] struct Space;
            ";
        check_since("With<Hull>", "Without<Hull>", program);
        let unwaived = read(&program.replace("#[contract(allow(unsatisfiable_query))]", ""));
        assert!(drift(&program.replace("Without", "With"), &unwaived).is_empty());
    }

    #[test]
    fn one_changed_archetype_is_one_finding() {
        check_since(
            "trait Wreck: Placed",
            "trait Wreck",
            "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {}
            #[archetype] trait Wreck {}
            #[system] fn drift(all: Query<dyn Placed, ()>) {}
            #[system] fn fire(all: Query<dyn Placed, ()>) {}
            #[manifest(archetypes(Ship, Wreck), systems(drift, fire))] struct Space;
            //                                                                ^^^^^ contract_drift:
            // | the match with `Wreck` is lost in `drift` and `fire`
            ",
        );
        check_since(
            "trait Wreck",
            "trait Wreck: Placed",
            "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {}
            #[archetype] trait Wreck: Placed {}
            #[system] fn drift(all: Query<dyn Placed, ()>) {}
            #[system] fn fire(all: Query<dyn Placed, ()>) {}
            #[manifest(archetypes(Ship, Wreck), systems(drift, fire))] struct Space;
            //                                                                ^^^^^ contract_drift:
            // | there is a new match with `Wreck` in `drift` and `fire`
            ",
        );
    }

    #[test]
    fn the_queries_of_one_system_are_one_finding() {
        check_since(
            "systems(drift, fire)",
            "systems(drift)",
            "
            #[archetype] trait Ship {}
            #[system] fn drift(ships: Query<dyn Ship, ()>) {}
            #[system] fn fire(guns: Query<dyn Ship, ()>, marks: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Ship), systems(drift))] struct Space;
            //                                                   ^^^^^ contract_drift:
            // | `Space` no longer runs queries of `fire`
            ",
        );
        check_since(
            "systems(drift)",
            "systems(drift, fire)",
            "
            #[archetype] trait Ship {}
            #[system] fn drift(ships: Query<dyn Ship, ()>) {}
            #[system] fn fire(guns: Query<dyn Ship, ()>, marks: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Ship), systems(drift, fire))] struct Space;
            //                                                         ^^^^^ contract_drift:
            // | contracts.lock lacks queries of `fire`
            ",
        );
    }

    #[test]
    fn a_changed_state_or_relation_is_named() {
        let since = |old, new| drift(SIEGE, &read(&SIEGE.replace(old, new)));
        assert!(since("", "").is_empty());
        let [finding] = &since("Option<&Target>;", "&Target;")[..] else {
            panic!("not one finding")
        };
        assert_eq!(
            finding.notes,
            [
                "`Turret` had `refers_to(Target)`: `Base` or `Crew`",
                "`Turret` now has `goes_with(Target)`: `Base` or `Crew`"
            ]
        );
        for (old, new) in [
            ("#[one_of(mode)]", ""),
            ("Entity<dyn Base>", "Entity<dyn Placed>"),
        ] {
            let messages = Vec::from_iter(since(old, new).into_iter().map(|it| it.message));
            assert_eq!(
                messages,
                ["the states or relations of `Turret` are not as in contracts.lock"]
            );
        }
    }
}
