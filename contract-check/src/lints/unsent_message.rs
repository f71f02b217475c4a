//! A message has readers and no writer.

use super::{Context, Finding, Level, Lint, messages};

pub static LINT: Lint = Lint {
    name: "unsent_message",
    default: Level::Warn,
    fails_build: false,
    waivable: true,
    summary: "A message has readers and no writer.",
    explanation: "\
Systems of a manifest read the message, and none of that manifest writes it.

Schedule the missing system. If it is the host that writes the message, waive the lint on the message,
on one of those systems or on the manifest.",
    check,
};

fn check(context: &Context<'_>) -> Vec<Finding> {
    messages::one_sided(context.survey, &LINT, false)
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after};

#[test]
fn both_ends_are_needed_unless_waived() {
    let one_end = (", Writer Shot", "");
    assert_eq!(after(&[one_end]), ["unsent_message: `Shot` is read, but no system writes it"]);
    assert_eq!(after(&[one_end, ("message Shot", "message Shot@unsent_message")]), SILENT);
}
}
