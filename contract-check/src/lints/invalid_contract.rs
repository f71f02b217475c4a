//! A contract, manifest or waiver contradicts itself.

use super::{Context, Finding, Level, Lint, Place};
use super::waivers::waivers_of;
use crate::model::Violation;
use crate::survey::{Survey, World};

pub static LINT: Lint = Lint {
    name: "invalid_contract",
    default: Level::Deny,
    fails_build: false,
    waivable: false,
    summary: "A contract, manifest or waiver contradicts itself.",
    explanation: "\
The compiler refuses these mistakes wherever it can see them. They reach the checker only through
instantiations of a generic type, or in a file given to `--from`:

- a component is both required and optional in one hierarchy;
- a manifest lists an archetype or a resource twice, or lists an abstract archetype;
- a waiver names an unknown lint, or one that cannot be waived.",
    check,
};

fn check(&Context { survey, .. }: &Context<'_>) -> Vec<Finding> {
    let program = survey.program;
    let mut findings = Vec::new();
    for world in &survey.worlds {
        findings.extend(world.violations.iter().filter_map(|violation| describe(survey, world, violation)));
        for listed in &world.manifest.archetypes {
            if program.archetypes[listed.index].is_abstract {
                let message = format!("`{}` is abstract, and cannot be registered", survey.archetype(listed.index));
                let place = Place::within(&world.manifest.item, listed.span);
                findings.push(Finding::new(&LINT, message, place, "listed here").help("list its concrete heirs instead"));
            }
        }
    }
    for (owner, waiver) in waivers_of(program) {
        let message = match super::named(&waiver.lint) {
            Ok(lint) if lint.name != waiver.lint => format!("a waiver must spell the lint `{}`", lint.name),
            Ok(lint) if !lint.waivable => format!("`{}` cannot be waived", lint.name),
            Ok(_) => continue,
            Err(error) => error.to_string(),
        };
        let place = Place::within(owner.item(program), waiver.span);
        findings.push(Finding::new(&LINT, message, place, "waived here").help("correct or remove the waiver"));
    }
    findings
}

fn describe(survey: &Survey<'_>, world: &World<'_>, violation: &Violation) -> Option<Finding> {
    let (program, manifest) = (survey.program, world.manifest);
    let (name, span) = match *violation {
        Violation::RequiredAndOptional { archetype, component } => {
            let place = |required| {
                let mut members = program.members(archetype).into_iter();
                let (owner, member) = members.find(|(_, each)| each.component == component && each.required == required)?;
                Some(Place::within(&program.archetypes[owner].item, member.span))
            };
            let message = format!("`{}` is both required and optional", survey.component(component));
            let finding = Finding::new(&LINT, message, place(false)?, "optional here")
                .label(place(true), "required here")
                .note(format!("`{}` has both declarations", survey.archetype(archetype)));
            return Some(finding.help("declare it the same way in both places"));
        }
        Violation::ArchetypeListedTwice { archetype } => {
            let last = manifest.archetypes.iter().rfind(|listed| listed.index == archetype)?;
            (survey.archetype(archetype), last.span)
        }
        Violation::ResourceListedTwice { resource } => {
            let last = manifest.fields.iter().rfind(|field| field.resource == resource)?;
            (program.resources[resource].name.as_str(), last.span)
        }
        _ => return None,
    };
    let message = format!("`{}` lists `{name}` twice", world.name);
    Some(Finding::new(&LINT, message, Place::within(&manifest.item, span), "listed again here").help("remove one of the two"))
}

#[cfg(test)]
mod tests {
use crate::sketch::after;

#[test]
fn each_contradiction_is_named() {
    for (old, new, expected) in [
        ("= Scrap", "= Scrap Position?", "`Position` is both required and optional"),
        ("Wreck ;", "Wreck Ship ;", "`Space` lists `Ship` twice"),
        ("Wreck ;", "Wreck Placed ;", "`Placed` is abstract, and cannot be registered"),
        ("; Time", "; Time Time", "`Space` lists `Time` twice"),
        ("system hit", "system hit@missing_resource", "`missing_resource` cannot be waived"),
        ("Target?", "Target?@dead_optinal", "there is no lint called `dead_optinal`; did you mean `dead_optional`?"),
    ] {
        assert_eq!(after(&[(old, new)]), [format!("invalid_contract: {expected}")]);
    }
}
}
