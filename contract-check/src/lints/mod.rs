//! The lints, one file each. They read a [`Survey`] and do no I/O.

mod causes;
mod declarations;
mod finding;
mod messages;
mod population;
mod skipped;
mod waivers;

use anyhow::{Context as _, Result};

use causes::Cause;
pub use causes::join;
pub use finding::{Finding, Label, Place};
pub use skipped::{Skipped, skipped};

use crate::levels::Level;
use crate::lock::Lock;
use crate::survey::Survey;
use crate::wording::did_you_mean;

macro_rules! lints {
    ($($name:ident)*) => {
        $(mod $name;)*
        /// In the order in which they run and are listed.
        pub static ALL: &[&Lint] = &[$(&$name::LINT),*];
    };
}

lints! {
    unsatisfiable_query
    undeclared_component
    unregistered_archetype
    conflicting_access
    missing_resource
    invalid_contract
    contract_drift
    dead_optional
    never_attached
    never_spawned
    never_run
    unscheduled_system
    unused_archetype
    unread_message
    unsent_message
    unused_component
    // Last, since it looks at the others' findings.
    stale_waiver
}

pub struct Lint {
    pub name: &'static str,
    pub default: Level,
    /// Whether `cargo check` refuses the same mistake.
    pub fails_build: bool,
    /// Whether a waiver or a level can lower it.
    pub waivable: bool,
    pub summary: &'static str,
    /// Markdown, without a heading.
    pub explanation: &'static str,
    /// Gives every finding, waived or not.
    check: fn(&Context<'_>) -> Vec<Finding>,
}

/// What a lint looks at.
struct Context<'a> {
    survey: &'a Survey<'a>,
    lock: Option<&'a Lock>,
    /// What the lints before it found.
    earlier: &'a [Finding],
}

/// The findings that stand, with one for each use of a mistake: [`join`] makes one of them all.
pub fn run(survey: &Survey<'_>, lock: Option<&Lock>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for lint in ALL {
        let found = (lint.check)(&Context {
            survey,
            lock,
            earlier: &findings,
        });
        findings.extend(found);
    }
    findings.retain(|finding| finding.waivers.is_empty() && !finding.is_refuted);
    findings
}

/// Accepts `-` for `_`, and the `contract::` of a finding's code.
pub fn named(name: &str) -> Result<&'static Lint> {
    let plain = name
        .strip_prefix("contract::")
        .unwrap_or(name)
        .replace('-', "_");
    ALL.iter()
        .copied()
        .find(|lint| lint.name == plain)
        .with_context(|| {
            let hint = did_you_mean(&plain, ALL.iter().map(|lint| lint.name));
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
    let rows = ALL
        .iter()
        .map(|lint| row(lint.name, lint.default.name(), lint.summary));
    row("LINT", "DEFAULT", "MEANING") + &rows.collect::<String>()
}

impl Lint {
    pub fn code(&self) -> String {
        format!("contract::{}", self.name)
    }

    /// What `--explain` prints.
    pub fn manual(&self) -> String {
        let Self {
            name,
            summary,
            explanation,
            ..
        } = self;
        let level = self.default.name();
        let build = if self.fails_build {
            " It also fails `cargo check`."
        } else {
            ""
        };
        let waiver = if self.waivable {
            ""
        } else {
            " It cannot be waived or lowered."
        };
        format!(
            "## {name}\n\n{summary}\n\nDefault level: {level}.{build}{waiver}\n\n{explanation}\n"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch::{SILENT, SPACE, after, findings};

    #[test]
    fn the_clean_sketch_is_clean() {
        assert_eq!(findings(SPACE), SILENT);
    }

    #[test]
    fn every_file_that_defines_a_lint_is_registered() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/lints"));
        for path in folder.unwrap().map(|entry| entry.unwrap().path()) {
            let source = std::fs::read_to_string(&path).unwrap();
            let name = path.file_stem().unwrap().to_str().unwrap();
            assert_eq!(
                source.contains("\npub static LINT"),
                named(name).is_ok(),
                "{name}"
            );
        }
    }

    #[test]
    fn a_mistake_shared_by_two_manifests_is_reported_once() {
        let found = after(&[
            ("Res Time", "Res Time, Ship !Hull"),
            (
                "manifest Space",
                "manifest Other = Ship Wreck ; drift ; Time\nmanifest Space",
            ),
        ]);
        assert_eq!(found.len(), 1, "{found:?}");
    }
}
