//! A message has writers and no reader.

use super::{Context, Finding, Level, Lint, messages};

pub static LINT: Lint = Lint {
    name: "unread_message",
    default: Level::Warn,
    fails_build: false,
    waivable: true,
    summary: "A message has writers and no reader.",
    explanation: "\
Systems of a manifest write the message, and none of that manifest reads it.

Schedule the missing system. If it is the host that reads the message, waive the lint on the message,
on one of those systems or on the manifest.",
    check,
};

fn check(context: &Context<'_>) -> Vec<Finding> {
    messages::one_sided(context.survey, &LINT, true)
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after};

#[test]
fn both_ends_are_needed_unless_waived() {
    let one_end = ("Reader Shot, ", "");
    assert_eq!(after(&[one_end]), ["unread_message: `Shot` is written, but no system reads it"]);
    assert_eq!(after(&[one_end, ("message Shot", "message Shot@unread_message")]), SILENT);
}
}
