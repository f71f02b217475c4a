//! A message has readers and no writer.

use contracts_model::lints::UNSENT_MESSAGE as LINT;

use super::{Check, Context, Finding, messages};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Systems of a manifest read the message. None of that manifest writes it, and the host does not call
`write_message` for it. The host is seen in a debug build of a binary. Without one only systems
count, and the finding says so.

Schedule the missing system. It can be waived on the message, on one of those systems or on the
manifest.",
    find,
};

fn find(context: &Context<'_>) -> Vec<Finding> {
    messages::one_sided(context.survey, LINT, false)
}

#[cfg(test)]
mod tests {
    use crate::sketch::{SILENT, after, hosted};

    #[test]
    fn both_ends_are_needed_unless_waived() {
        let one_end = (", Writer Shot", "");
        assert_eq!(
            after(&[one_end]),
            ["unsent_message: `Shot` is read, but no system writes it"]
        );
        assert_eq!(
            after(&[one_end, ("message Shot", "message Shot@unsent_message")]),
            SILENT
        );
    }

    #[test]
    fn the_host_can_be_the_writer() {
        let one_end = (", Writer Shot", "");
        assert_eq!(hosted(&[one_end], "write Shot"), SILENT);
        assert_eq!(hosted(&[one_end], "read Shot").len(), 1);
        assert_eq!(
            hosted(
                &[one_end, ("message Shot", "message Shot@unsent_message")],
                "write Shot"
            ),
            SILENT,
            "a waiver is not stale"
        );
    }
}
