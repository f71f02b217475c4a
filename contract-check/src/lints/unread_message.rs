//! A message has writers and no reader.

use contracts_model::lints::UNREAD_MESSAGE as LINT;

use super::{Check, Context, Finding, messages};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Systems of a manifest write the message. None of that manifest reads it, and the host does not call
`read_messages` for it. The host is seen in a debug build of a binary. Without one only systems
count, and the finding says so.

Schedule the missing system. It can be waived on the message, on one of those systems or on the
manifest.",
    find,
};

fn find(context: &Context<'_>) -> Vec<Finding> {
    messages::one_sided(context.survey, LINT, true)
}

#[cfg(test)]
mod tests {
    use crate::sketch::{SILENT, after, hosted};

    #[test]
    fn both_ends_are_needed_unless_waived() {
        let one_end = ("Reader Shot, ", "");
        assert_eq!(
            after(&[one_end]),
            ["unread_message: `Shot` is written, but no system reads it"]
        );
        assert_eq!(
            after(&[one_end, ("message Shot", "message Shot@unread_message")]),
            SILENT
        );
    }

    #[test]
    fn the_host_can_be_the_reader() {
        let one_end = ("Reader Shot, ", "");
        assert_eq!(hosted(&[one_end], "read Shot"), SILENT);
        assert_eq!(hosted(&[one_end], "write Shot").len(), 1);
        assert_eq!(
            hosted(
                &[one_end, ("message Shot", "message Shot@unread_message")],
                "read Shot"
            ),
            SILENT,
            "a waiver is not stale"
        );
    }

    #[test]
    fn a_message_of_two_worlds_is_one_finding() {
        let other = (
            "manifest",
            "system ram = Writer Shot\nmanifest Other = ; ram\nmanifest",
        );
        let expected =
            "unread_message: no system reads `Shot`, which is written by `fire` and `ram`";
        assert_eq!(after(&[("Reader Shot, ", ""), other]), [expected]);
    }
}
