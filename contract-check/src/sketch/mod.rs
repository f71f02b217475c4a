//! A short notation for the programs that tests need. Each line is one item:
//!
//! ```text
//! abstract Placed = Position
//! archetype Ship Placed = Hull Target?          its parents, then its members
//! message Shot
//! system fire = Ship &Hull !Target, Res Time    its parameters
//! manifest Space = Ship ; fire a+b ; Time X?    archetypes, steps, resources
//! reach = spawn Ship, attach Ship Target, convert Any Wreck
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
    let found = found.filter(|finding| finding.lint.default != crate::levels::Level::Allow);
    found
        .map(|finding| format!("{}: {}", finding.lint.name, finding.message))
        .collect()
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
