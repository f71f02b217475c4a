//! Nothing looks at a required component.

use contracts_model::lints::UNUSED_COMPONENT as LINT;

use super::{Check, Context, Finding, declarations};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
This is `dead_optional` for required components, and the same uses count. It is off by default,
because a tag may exist only to describe its archetype, and a value only to be recorded.

Turn it on with `-W unused_component` to look for data that nothing needs. It can be waived on the
member, its archetype or the manifest.",
    find,
};

fn find(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let findings = declarations::unnamed(survey, true)
        .into_iter()
        .map(|unused| {
            let (component, owner) = (
                survey.component(unused.member.component),
                survey.archetype(unused.owner),
            );
            let message = format!("no system uses the component `{component}` of `{owner}`");
            let finding = Finding::new(LINT, message, unused.place(survey), "no query names it");
            unused.excusable(survey, finding.help("query it in a system, or remove it"))
        });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use crate::sketch::{SILENT, SPACE, edited, subject};
    use crate::survey::Survey;

    fn messages(sketch: &str) -> Vec<String> {
        let found = crate::lints::run(&Survey::new(&subject(sketch)), None);
        found.into_iter().map(|finding| finding.message).collect()
    }

    #[test]
    fn only_an_unnamed_component_is_reported() {
        assert_eq!(
            messages(SPACE),
            ["no system uses the component `Scrap` of `Wreck`"]
        );
        assert_eq!(
            messages(&edited(&[("*Position", "*Position ?Scrap")])),
            SILENT
        );
        assert_eq!(
            messages(&edited(&[("= Scrap", "= Scrap@unused_component")])),
            SILENT
        );
        assert_eq!(
            messages(&format!("{SPACE}\nhost = get Wreck Scrap")),
            SILENT
        );
    }
}
