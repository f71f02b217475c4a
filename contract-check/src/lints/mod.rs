//! The lints, one file each. They read a [`Survey`] and do no I/O.

// What the lints share.
mod causes;
mod declarations;
mod finding;
mod instantiation;
mod messages;
mod mistakes;
mod population;
mod skipped;
mod unentered;
mod waivers;

// The lints.
mod conflicting_access;
mod contract_drift;
mod dead_optional;
mod invalid_contract;
mod missing_resource;
mod never_attached;
mod never_run;
mod never_spawned;
mod stale_waiver;
mod undeclared_component;
mod unread_message;
mod unregistered_archetype;
mod unsatisfiable_query;
mod unscheduled_instance;
mod unscheduled_system;
mod unsent_message;
mod unused_archetype;
mod unused_component;

use anyhow::{Context, Result};
use contracts_model::lints::{self, Lint};

use causes::Cause;
pub use causes::join;
pub use finding::{Finding, Label, Place};
pub use skipped::{Skipped, skipped};

use crate::lock::Lock;
use crate::survey::Survey;
use crate::wording::did_you_mean;

/// One for each lint of the model's table, in its order, which is the order in which they run.
pub const CHECKS: [Check; lints::ALL.len()] = [
    unsatisfiable_query::CHECK,
    undeclared_component::CHECK,
    unregistered_archetype::CHECK,
    conflicting_access::CHECK,
    missing_resource::CHECK,
    invalid_contract::CHECK,
    contract_drift::CHECK,
    dead_optional::CHECK,
    never_attached::CHECK,
    never_spawned::CHECK,
    never_run::CHECK,
    unscheduled_system::CHECK,
    unscheduled_instance::CHECK,
    unused_archetype::CHECK,
    unread_message::CHECK,
    unsent_message::CHECK,
    unused_component::CHECK,
    // Last, since it looks at the others' findings.
    stale_waiver::CHECK,
];

/// The checker's part of a lint.
pub struct Check {
    pub lint: &'static Lint,
    /// Markdown, without a heading.
    pub explanation: &'static str,
    /// Gives every finding, waived or not, beyond those of [`mistakes`].
    find: fn(&LintInput<'_>) -> Vec<Finding>,
}

/// What a lint looks at.
struct LintInput<'a> {
    survey: &'a Survey<'a>,
    lock: Option<&'a Lock>,
    /// What the lints before it found.
    earlier: &'a [Finding],
}

/// The findings that stand, with one for each use of a mistake: [`join`] makes one of them all.
pub fn run(survey: &Survey<'_>, lock: Option<&Lock>) -> Vec<Finding> {
    let mut findings = mistakes::findings(survey);
    for check in CHECKS {
        let earlier = &findings;
        findings.extend((check.find)(&LintInput {
            survey,
            lock,
            earlier,
        }));
    }
    findings.retain(|finding| finding.waivers.is_empty() && !finding.is_refuted);
    findings
}

/// Accepts `-` for `_`, and the `contract::` of a finding's code.
pub fn named(name: &str) -> Result<&'static Lint> {
    let plain = name.strip_prefix("contract::").unwrap_or(name);
    let plain = plain.replace('-', "_");
    lints::named(&plain).with_context(|| {
        let hint = did_you_mean(&plain, lints::ALL.iter().map(|lint| lint.name));
        let hint = if hint.is_empty() {
            "; `cargo contract-check --list` names them"
        } else {
            &hint
        };
        format!("there is no lint called `{name}`{hint}")
    })
}

/// What `--list` prints.
pub fn table() -> String {
    let row = |name, level, summary| format!("{name:<24}{level:<9}{summary}\n");
    let rows = lints::ALL.iter();
    let rows = rows.map(|lint| row(lint.name, lint.default.name(), lint.summary));
    row("LINT", "DEFAULT", "MEANING") + &rows.collect::<String>()
}

/// What `--explain` prints.
pub fn manual(lint: &Lint) -> String {
    let (name, summary, level) = (lint.name, lint.summary, lint.default.name());
    let check = CHECKS.iter().find(|check| check.lint == lint);
    let explanation = check.map_or("", |check| check.explanation);
    let mut facts = format!("Default level: {level}.");
    if lint.fails_build {
        facts += " It also fails `cargo check`.";
    }
    if !lint.is_waivable() {
        facts += " It cannot be waived or lowered.";
    }
    format!("## {name}\n\n{summary}\n\n{facts}\n\n{explanation}\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{check, findings, read};

    #[test]
    fn each_lint_of_the_table_has_its_check() {
        assert_eq!(CHECKS.map(|check| check.lint), lints::ALL);
    }

    #[test]
    fn a_mistake_shared_by_two_manifests_is_reported_once() {
        check(
            "
            #[archetype] trait Ship { fn hull(&self) -> &Hull; }
            #[system] fn sink(ships: Query<dyn Ship, (), Without<Hull>>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ unsatisfiable_query:
            // | query `ships` of `sink` can never match
            #[manifest(archetypes(Ship), systems(sink))] struct Space;
            #[manifest(archetypes(Ship), systems(sink))] struct Other;
            ",
        );
    }

    #[test]
    fn a_finding_about_a_librarys_system_says_how_to_leave_it_out() {
        for (lint, param) in [
            ("never_spawned", "Query<dyn Wreck, ()>"),
            ("never_attached", "Query<dyn Ship, &Target>"),
            ("unread_message", "MessageWriter<Shot>"),
            ("unsent_message", "MessageReader<Shot>"),
            ("missing_resource", "Res<Time>"),
            (
                "unsatisfiable_query",
                "Query<dyn Ship, (), Except<dyn Ship>>",
            ),
        ] {
            // The user's own system comes first, and has the same fault.
            let mut subject = read(&format!(
                "#[archetype] trait Ship {{ fn target(&self) -> Option<&Target>; }}
                #[archetype] trait Wreck {{}}
                #[system] fn own(it: {param}) {{}}
                #[system] fn drag(it: {param}) {{}}
                #[schedule(drag)] struct Physics;
                #[manifest(archetypes(Ship, Wreck), systems(own, Physics))] struct Space;
                fn main() {{ World::new(Space).spawner::<dyn Ship>().spawn(()); }}"
            ));
            for (path, expected) in [("game::Physics", 0), ("physics::Physics", 1)] {
                subject.program.schedules[0].item.path = path.into();
                let found = findings(&subject)
                    .into_iter()
                    .filter(|it| it.lint.name == lint);
                let joined = join(found.map(|it| (it.lint.default, it)).collect());
                let texts = joined
                    .iter()
                    .flat_map(|(_, it)| it.notes.iter().chain([&it.help]));
                let advice = texts.map(|text| text.matches("`without(Physics, drag)`").count());
                assert_eq!(advice.sum::<usize>(), expected, "{lint}");
            }
        }
    }

    #[test]
    fn a_finding_names_the_field_of_a_grouped_parameter() {
        for (first, second, fields) in [
            ("Res<Time>", "Res<Wind>", &["pair.1"][..]),
            ("Res<Time>", "ResMut<Time>", &["pair.0", "pair.1"]),
            ("MessageWriter<Shot>", "Res<Time>", &["pair.0"]),
            ("Res<Time>", "Query<AnyArchetype, ()>", &["pair.1"]),
        ] {
            let [finding] = &findings(&read(&format!(
                "#[system] fn drift(pair: ({first}, {second})) {{}}
                #[manifest(systems(drift))] struct Space {{ time: Time }}"
            )))[..] else {
                panic!("not one finding for {second}")
            };
            let text = finding.notes.concat() + &finding.message;
            let named = ["pair.0", "pair.1"]
                .into_iter()
                .filter(|it| text.contains(it));
            assert_eq!(Vec::from_iter(named), fields, "{text}");
        }
    }
}
