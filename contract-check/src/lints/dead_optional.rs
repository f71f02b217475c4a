//! Nothing looks at an optional component.

use contracts_model::lints::DEAD_OPTIONAL as LINT;

use super::{Check, Context, Finding, declarations};
use crate::wording::list;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
An optional is alive if a scheduled, satisfiable query that can match its archetype names it in any
term, `Has` and `Without` included. It is also alive if reachable code calls its accessor on a view,
or if the host names it in a query, `get`, `get_mut`, `has`, `remove` or a history's `life`.
Attaching or saving it does not count: nothing would act on it.

The host and helper functions are seen in a debug build of a binary. Without one, an accessor counts
only in a system's own body or in a provided method that it calls, and the finding says so.

It is reported once, at its declaration, and only if it is dead in every manifest that has it.
Write the code that was meant to use it, or remove it. It can be waived on the member, its archetype
or the manifest.",
    find,
};

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let findings = declarations::unnamed(survey, false)
        .into_iter()
        .map(|dead| {
            let (component, owner) = (
                survey.component(dead.member.component),
                survey.archetype(dead.owner),
            );
            let message = format!("no system uses the optional `{component}` of `{owner}`");
            let worlds = list(dead.worlds.iter().map(|world| world.name), "or");
            let finding = Finding::new(
                LINT,
                message,
                dead.place(survey),
                format!("no query of {worlds} names it"),
            )
            .help("query it in a system, or remove it");
            dead.excusable(survey, finding)
        });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use crate::sketch::{SILENT, after, edited, findings_in, hosted, subject};

    const DEAD: &str = "dead_optional: no system uses the optional `Target` of `Ship`";
    const UNUSED: (&str, &str) = ("Ship &Target", "Ship");

    #[test]
    fn any_term_or_a_called_accessor_keeps_it_alive() {
        assert_eq!(after(&[UNUSED]), [DEAD]);
        assert_eq!(after(&[("&Target", "view.hull")]), [DEAD]);
        for query in [
            "Ship !Target",
            "Placed ?Target",
            "Any +Target",
            "Ship view.target",
        ] {
            assert_eq!(after(&[("Ship &Target", query)]), SILENT, "{query}");
        }
    }

    #[test]
    fn a_query_that_cannot_match_its_archetype_does_not() {
        let elsewhere = [
            ("= Scrap", "= Scrap Target?"),
            ("Ship &Target", "Wreck ?Target"),
        ];
        assert_eq!(after(&elsewhere), [DEAD]);
        let unsatisfiable = [
            ("&Target", "&Target !Hull"),
            ("system fire", "system fire@unsatisfiable_query"),
        ];
        assert_eq!(after(&unsatisfiable), [DEAD]);
    }

    #[test]
    fn an_inherited_optional_is_reported_once() {
        let expected = "dead_optional: no system uses the optional `Tag` of `Placed`";
        assert_eq!(after(&[("= Position", "= Position Tag?")]), [expected]);
    }

    #[test]
    fn one_manifest_that_uses_it_is_enough() {
        assert_eq!(
            after(&[("manifest", "manifest Calm = Ship ; drift ; Time\nmanifest")]),
            SILENT
        );
    }

    #[test]
    fn it_is_waived_on_the_member_the_archetype_or_the_manifest() {
        for item in ["Target?", "archetype Ship", "manifest Space"] {
            assert_eq!(
                after(&[UNUSED, (item, &format!("{item}@dead_optional"))]),
                SILENT
            );
        }
    }

    #[test]
    fn it_is_silent_when_some_users_were_not_checked() {
        let mut subject = subject(&edited(&[UNUSED]));
        subject.coverage.partly_checked_crates.insert("game".into());
        assert_eq!(findings_in(&subject), SILENT);
    }

    #[test]
    fn the_host_or_an_accessor_anywhere_keeps_it_alive() {
        for host in [
            "get Ship Target",
            "get Placed Target",
            "get Any Target",
            "view Ship Target",
        ] {
            assert_eq!(hosted(&[UNUSED], host), SILENT, "{host}");
            assert_eq!(
                hosted(&[UNUSED, ("Target?", "Target?@dead_optional")], host),
                SILENT,
                "a waiver is not stale"
            );
        }
        for host in ["", "get Ship Hull", "get Wreck Target"] {
            assert_eq!(hosted(&[UNUSED], host), [DEAD], "{host}");
        }
    }
}
