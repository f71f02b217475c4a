//! A short notation for the programs that tests need. Each line is one item:
//!
//! ```text
//! abstract Placed = Position
//! archetype Ship Placed = Hull Target?          its parents, then its members
//! message Shot
//! system fire = Ship &Hull !Target, Res Time    its parameters
//! schedule Setup = fire a+b                     its steps
//! manifest Space = Ship ; fire ; Time ; Setup   archetypes, steps, resources, schedules
//! reach = spawn Ship, attach Ship Target, convert Any Wreck
//! host = get Ship Hull, view Ship Target, read Shot, write Shot, run Setup, load
//! ```
//!
//! A query is its binding or `Any`, then `&Read`, `*Write`, `?Optional`, `+With`, `!Without`,
//! `|OneOf`, `exact` or `view.accessor`. `@lint` after an item's or a member's name is a waiver.

mod reader;

pub use reader::subject;

use crate::lints;
use crate::subject::Subject;
use crate::survey::Survey;

/// A program on which every lint that is on by default is silent.
pub const SPACE: &str = "abstract Placed = Position
archetype Ship Placed = Hull Target?
archetype Wreck Placed = Scrap
message Shot
system drift = Placed *Position, Res Time
system fire = Ship &Target, Writer Shot
system hit = Ship *Hull, Reader Shot, Spawner Wreck
manifest Space = Ship Wreck ; drift fire hit ; Time
reach = spawn Ship, attach Ship Target, convert Ship Wreck";

/// "lint: message" for each finding of a lint that is on by default.
pub fn findings(sketch: &str) -> Vec<String> {
    findings_in(&subject(sketch))
}

pub fn findings_in(subject: &Subject) -> Vec<String> {
    let found = lints::run(&Survey::new(subject), None).into_iter();
    let found =
        found.filter(|finding| finding.lint.default != contracts_model::lints::Level::Allow);
    messages(found)
}

/// "lint: message" for each of these, once those with one cause are joined.
pub fn messages(findings: impl Iterator<Item = lints::Finding>) -> Vec<String> {
    let findings = findings.map(|finding| (finding.lint.default, finding));
    let joined = lints::join(findings.collect()).into_iter();
    joined
        .map(|(_, finding)| format!("{}: {}", finding.lint.name, finding.message))
        .collect()
}

/// As [`after`], in a program whose host does this.
pub fn hosted(edits: &[(&str, &str)], host: &str) -> Vec<String> {
    findings(&format!("{}\nhost = {host}", edited(edits)))
}

/// The findings once `old` has become `new` in [`SPACE`].
pub fn after(edits: &[(&str, &str)]) -> Vec<String> {
    findings(&edited(edits))
}

pub fn edited(edits: &[(&str, &str)]) -> String {
    edits.iter().fold(SPACE.to_owned(), |sketch, (old, new)| {
        assert!(sketch.contains(old), "no `{old}` in the sketch");
        sketch.replacen(old, new, 1)
    })
}

pub const SILENT: [&str; 0] = [];
