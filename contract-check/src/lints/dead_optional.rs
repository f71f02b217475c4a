//! No system looks at an optional component.

use super::{Context, Finding, Level, Lint, declarations};
use crate::wording::list;

pub static LINT: Lint = Lint {
    name: "dead_optional",
    default: Level::Warn,
    fails_build: false,
    waivable: true,
    summary: "No system looks at an optional component.",
    explanation: "\
An optional is dead if no scheduled, satisfiable query that can match its archetype names it in any
term. `Has` and `Without` count, and so does a view where the system's body calls the accessor,
or a provided method that does. Attaching it does not: nothing would act on it.

It is reported once, at its declaration, and only if it is dead in every manifest that has it.
Write the system that was meant to use it, or remove it. If only the host or a helper function
reads it, waive the lint on the member, its archetype or the manifest.",
    check,
};

fn check(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let findings = declarations::unnamed(survey, false).into_iter().map(|dead| {
        let (component, owner) = (survey.component(dead.member.component), survey.archetype(dead.owner));
        let message = format!("no system uses the optional `{component}` of `{owner}`");
        let worlds = list(dead.worlds.iter().map(|world| world.name), "or");
        let finding = Finding::new(&LINT, message, dead.place(survey), format!("no query of {worlds} names it")).help(
            "query it in a system, or remove it; if only the host reads it, put \
             `#[contract(allow(dead_optional, reason = \"..\"))]` on it",
        );
        dead.waivable(survey, finding)
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
use crate::sketch::{SILENT, after, edited, findings_in, subject};

const DEAD: &str = "dead_optional: no system uses the optional `Target` of `Ship`";
const UNUSED: (&str, &str) = ("Ship &Target", "Ship");

#[test]
fn any_term_or_a_called_accessor_keeps_it_alive() {
    assert_eq!(after(&[UNUSED]), [DEAD]);
    assert_eq!(after(&[("&Target", "view.hull")]), [DEAD]);
    for query in ["Ship !Target", "Placed ?Target", "Any +Target", "Ship view.target"] {
        assert_eq!(after(&[("Ship &Target", query)]), SILENT, "{query}");
    }
}

#[test]
fn a_query_that_cannot_match_its_archetype_does_not() {
    let elsewhere = [("= Scrap", "= Scrap Target?"), ("Ship &Target", "Wreck ?Target")];
    assert_eq!(after(&elsewhere), [DEAD]);
    let unsatisfiable = [("&Target", "&Target !Hull"), ("system fire", "system fire@unsatisfiable_query")];
    assert_eq!(after(&unsatisfiable), [DEAD]);
}

#[test]
fn an_inherited_optional_is_reported_once() {
    let expected = "dead_optional: no system uses the optional `Tag` of `Placed`";
    assert_eq!(after(&[("= Position", "= Position Tag?")]), [expected]);
}

#[test]
fn one_manifest_that_uses_it_is_enough() {
    assert_eq!(after(&[("manifest", "manifest Calm = Ship ; drift ; Time\nmanifest")]), SILENT);
}

#[test]
fn it_is_waived_on_the_member_the_archetype_or_the_manifest() {
    for item in ["Target?", "archetype Ship", "manifest Space"] {
        assert_eq!(after(&[UNUSED, (item, &format!("{item}@dead_optional"))]), SILENT);
    }
}

#[test]
fn it_is_silent_when_some_users_were_not_checked() {
    let mut subject = subject(&edited(&[UNUSED]));
    subject.coverage.partly_checked_crates.insert("game".into());
    assert_eq!(findings_in(&subject), SILENT);
}
}
