//! The recheck of a manifest, by exact type, that memory safety rests on.

use std::{error, fmt};

use crate::model::{Access, Analysis, Contested, Manifest, ParamRef, Program, Violation};

/// The mistakes that [`World::try_new`](crate::World::try_new) found in a manifest, a line each.
#[derive(Clone, PartialEq, Eq)]
pub struct ManifestError(String);

impl fmt::Display for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for ManifestError {}

pub(super) fn check(analysis: &Analysis<'_>, manifest: &Manifest) -> Result<(), ManifestError> {
    let program = analysis.program;
    let mut violations = analysis.violations(manifest);
    violations.retain(|violation| program.waivers(manifest, violation).is_empty());
    if violations.is_empty() {
        return Ok(());
    }
    let mut message = format!("the manifest `{}` is not valid:", manifest.item.name);
    for violation in violations {
        message += "\n  ";
        if let Some(lint) = violation.lint() {
            message += &format!("{lint}: ");
        }
        message += &describe(program, violation);
    }
    Err(ManifestError(
        message + "\n`cargo contract-check` shows these in the source",
    ))
}

fn describe(program: &Program, violation: Violation) -> String {
    let archetype_name = |index: usize| &program.archetypes[index].item.name;
    let component_name = |index: usize| &program.components[index].item.name;
    let resource_name = |index: usize| &program.resources[index].name;
    let place = |at: ParamRef| {
        let (system, param) = (&program.systems[at.system].item, program.param(at));
        format!(
            "`{}` in system `{}` ({}:{})",
            param.text, system.name, system.file, param.span.line
        )
    };
    match violation {
        Violation::Unregistered { at, archetype } => {
            format!(
                "{} needs `{}`, which is not listed",
                place(at),
                archetype_name(archetype)
            )
        }
        Violation::Undeclared { at, term } => {
            let Access::Query(query) = &program.param(at).access else {
                unreachable!("only a query has terms")
            };
            let component = component_name(query.terms[term].component);
            format!(
                "{} names `{component}`, which its archetypes do not declare",
                place(at)
            )
        }
        Violation::Unsatisfiable { at } => format!("{} can match no listed archetype", place(at)),
        Violation::MissingResource { at, resource } => {
            format!(
                "{} needs a field of type `{}`",
                place(at),
                resource_name(resource)
            )
        }
        Violation::Conflict {
            first,
            second,
            over,
            ..
        } => {
            let what = match over {
                Contested::Component {
                    component,
                    archetype,
                } => {
                    format!(
                        "`{}` of `{}`",
                        component_name(component),
                        archetype_name(archetype)
                    )
                }
                Contested::Resource(resource) => format!("`{}`", resource_name(resource)),
                Contested::Message(message) => format!("`{}`", program.messages[message].item.name),
                Contested::Shared => "one shared value".to_owned(),
            };
            match first == second {
                true => format!("{} borrows {what} twice, once to write it", place(first)),
                false => format!(
                    "{} and {} both use {what}, and one writes it",
                    place(first),
                    place(second)
                ),
            }
        }
        Violation::RequiredAndOptional {
            archetype,
            component,
        } => format!(
            "`{}` has `{}` both as required and as optional",
            archetype_name(archetype),
            component_name(component)
        ),
        Violation::ArchetypeListedTwice { archetype } => {
            format!("`{}` is listed twice", archetype_name(archetype))
        }
        Violation::ResourceListedTwice { resource } => {
            format!("two fields hold `{}`", resource_name(resource))
        }
    }
}
