//! A message has writers and no reader.

use contracts_model::lints::UNREAD_MESSAGE as LINT;

use super::{Check, Finding, LintInput, messages};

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

fn find(input: &LintInput<'_>) -> Vec<Finding> {
    messages::one_sided(input.survey, LINT, true)
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent, check_waivable, waived};

    #[test]
    fn both_ends_are_needed_unless_waived() {
        let program = "
            #[derive(Message)] struct Shot;
            #[system] fn fire(shots: MessageWriter<Shot>) {}
            //                       ^^^^^^^^^^^^^^^^^^^ unread_message:
            // | `Shot` is written, but no system reads it
            #[manifest(systems(fire))] struct Space;
            ";
        check_waivable(program, "unread_message", &["struct Shot"]);
    }

    #[test]
    fn the_host_can_be_the_reader() {
        let program = "
            #[derive(Message)] struct Shot;
            #[system] fn fire(shots: MessageWriter<Shot>) {}
            //                       ^^^^^^^^^^^^^^^^^^^ unread_message:
            // | `Shot` is written, but no system reads it
            #[manifest(systems(fire))] struct Space;
            fn main() { World::new(Space).CALL; }
            ";
        check(&program.replace("CALL", "write_message(Shot)"));
        let mended = program.replace("CALL", "read_messages::<Shot>(&mut shots)");
        check_silent(&mended);
        // A run that cannot see the host needs the waiver, so it is not stale.
        check_silent(&waived(&mended, "unread_message", "struct Shot"));
    }

    #[test]
    fn a_message_of_two_worlds_is_one_finding() {
        check(
            "
            #[derive(Message)] struct Shot;
            //                        ^^^^ unread_message:
            // | no system reads `Shot`, which is written by `fire` and `ram`
            #[system] fn fire(shots: MessageWriter<Shot>) {}
            #[system] fn ram(shots: MessageWriter<Shot>) {}
            #[manifest(systems(fire))] struct Space;
            #[manifest(systems(ram))] struct Other;
            ",
        );
    }
}
