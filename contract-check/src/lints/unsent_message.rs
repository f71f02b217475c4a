//! A message has readers and no writer.

use contracts_model::lints::UNSENT_MESSAGE as LINT;

use super::{Check, Finding, LintInput, messages};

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

fn find(input: &LintInput<'_>) -> Vec<Finding> {
    messages::one_sided(input.survey, LINT, false)
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent, check_waivable, waived};

    #[test]
    fn both_ends_are_needed_unless_waived() {
        let program = "
            #[derive(Message)] struct Shot;
            #[system] fn hit(shots: MessageReader<Shot>) {}
            //                      ^^^^^^^^^^^^^^^^^^^ unsent_message:
            // | `Shot` is read, but no system writes it
            #[manifest(systems(hit))] struct Space;
            ";
        check_waivable(program, "unsent_message", &["struct Shot"]);
    }

    #[test]
    fn the_host_can_be_the_writer() {
        let program = "
            #[derive(Message)] struct Shot;
            #[system] fn hit(shots: MessageReader<Shot>) {}
            //                      ^^^^^^^^^^^^^^^^^^^ unsent_message:
            // | `Shot` is read, but no system writes it
            #[manifest(systems(hit))] struct Space;
            fn main() { World::new(Space).CALL; }
            ";
        check(&program.replace("CALL", "read_messages::<Shot>(&mut shots)"));
        let mended = program.replace("CALL", "write_message(Shot)");
        check_silent(&mended);
        // A run that cannot see the host needs the waiver, so it is not stale.
        check_silent(&waived(&mended, "unsent_message", "struct Shot"));
    }
}
