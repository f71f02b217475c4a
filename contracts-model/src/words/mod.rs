//! The words for each mistake, which the build, `World::new` and the checker all use.
//!
//! A message is a headline, and under it lines that give the place, notes and the fix:
//!
//! ```text
//! unregistered_archetype: `sink` needs `Wreck`, which the manifest does not list
//!   in `sink` at src/main.rs:6: wrecks: Spawner<dyn Wreck>
//! help: add `Wreck` to the manifest's `archetypes(..)`
//! ```
//!
//! The checker shows places in the source itself, so it takes only the headline and the help.

mod contract;
mod mismatch;
mod names;
mod text;
mod violation;

pub(crate) use contract::*;
pub use mismatch::mismatch;
pub use names::{Inferred, is_function, short_name};
pub use text::Text;
pub(crate) use text::same;
pub(crate) use violation::{headline, violation};

use self::text::say;
use crate::descriptor::Role;
use crate::lints::{Lint, Waivable};

/// What starts the last line of a message.
pub(crate) const HELP: &str = "\nhelp: ";

/// A system's name, with the phase's if it has phases: `Census::count`. A function's one phase has
/// the function's name.
pub const fn phase(text: &mut Text, system: &str, phase: &str) {
    say!(text, "{}", system);
    if !is_function(system, phase) {
        say!(text, "::{}", phase);
    }
}

/// "query `ships` of `fire`", or "the query of `advance`" for the one behind an `#[each]`.
pub const fn query(text: &mut Text, system: &str, phase_name: &str, param: &str, role: Role) {
    let noun = match role {
        Role::Rows => "query",
        Role::Lookup => "lookup",
        Role::Entered | Role::Left => "reader",
    };
    match param.is_empty() {
        true => say!(text, "the {} of `", noun),
        false => say!(text, "{} `{}` of `", noun, param),
    }
    phase(text, system, phase_name);
    say!(text, "`");
}

pub const fn archetype_past_limit(text: &mut Text, archetype: &str, limit: usize, what: &str) {
    say!(text, "the archetype `{}` is past the limit of ", archetype);
    text.number(limit);
    say!(text, " {}", what);
}

/// `kind` is "archetype" or "schedule".
pub const fn listed_twice(text: &mut Text, kind: &str, name: &str) {
    say!(text, "the {} `{}` is listed twice", kind, name);
}

/// Goes on with the help for a system that the user cannot edit, as it is in a library's schedule.
pub(crate) const fn way_out(text: &mut Text, schedule: &str, system: &str, lint: &Lint) {
    let template =
        "; to leave out this system of the library, list `without({}, {})` in place of `{}`";
    say!(text, template, schedule, system, schedule);
    if matches!(lint.waivable, Waivable::Anywhere) {
        let template = "; to keep it, give the manifest `#[contract(allow({}, reason = \"..\"))]`";
        say!(text, template, lint.name);
    }
}

pub(crate) const fn nothing_to_leave_out(text: &mut Text, schedule: &str, name: &str) {
    let template = "`{}` has no system, condition or schedule named `{}` to leave out{}\
        `cargo contract-check show {}` lists its steps; name one without its module";
    say!(text, template, schedule, name, HELP, schedule);
}
