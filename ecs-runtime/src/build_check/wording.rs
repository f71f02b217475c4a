//! What the build says about each fault: the lint and the cause first, then the place and the fix.

use super::lower::name_of;
use super::text::Text;
use super::{At, ClosedWorld, each};
use crate::descriptor::{FieldDesc, QueryDesc};
use crate::limits;
use crate::rules::{self, Mismatch, Pattern, Term};

/// How many archetypes a message lists.
const LISTED: usize = 3;

/// A line with the system, its file and line, and the parameter.
const fn place<'t>(text: &'t mut Text, at: At<'_>) -> &'t mut Text {
    text.say(&[
        "\n  in `",
        at.system.name,
        "` at ",
        at.system.site.file,
        ":",
    ]);
    text.number(at.param.span[0] as usize).say(&[": "]);
    if !at.param.name.is_empty() {
        text.say(&[at.param.name, ": "]);
    }
    text.say(&[at.param.text])
}

pub(super) const fn say_too_many_terms(text: &mut Text, at: At<'_>) {
    text.begin(&[
        "a query of system `",
        at.system.name,
        "` is past the limit of ",
    ]);
    place(text.number(limits::TERMS).say(&[" terms"]), at);
    text.say(&["\nhelp: split it in two, and join them with `get`"]);
}

pub(super) const fn say_conflict_within(
    text: &mut Text,
    at: At<'_>,
    component: &str,
    archetype: &str,
) {
    text.begin(&[
        "conflicting_access: a query of system `",
        at.system.name,
        "` borrows `",
        component,
    ]);
    place(
        text.say(&["` of `", archetype, "` twice, once to write it"]),
        at,
    );
    text.say(&[
        "\nhelp: ask for `",
        component,
        "` once; a `View` also reads all that its archetype declares",
    ]);
}

pub(super) const fn say_conflict(
    text: &mut Text,
    writer: At<'_>,
    other: At<'_>,
    contested: &str,
    archetype: Option<&str>,
    parallel: bool,
) {
    text.begin(&[
        "conflicting_access: system `",
        writer.system.name,
        "` writes `",
        contested,
        "`",
    ]);
    if let Some(archetype) = archetype {
        text.say(&[" of `", archetype, "`"]);
    }
    if parallel {
        text.say(&[
            ", which `",
            other.system.name,
            "` uses in the same `parallel` group",
        ]);
    } else {
        text.say(&[" through one parameter and uses it through another"]);
    }
    place(place(text, writer), other).say(&["\nhelp: "]);
    text.say(&[match (parallel, archetype) {
        (true, _) => "move one of the two systems out of the group",
        (false, Some(_)) => {
            "bind the queries to archetypes that share no entity, split them by `With` and `Without` of an optional, or merge them"
        }
        (false, None) => "keep one of the two parameters, or put them in separate phases or systems",
    }]);
}

impl ClosedWorld {
    pub(super) const fn say_archetype_listed_twice(&self, text: &mut Text, archetype: &str) {
        text.begin(&["the manifest `", self.name, "` lists the archetype `"]);
        text.say(&[archetype, "` twice, under two names\nhelp: remove one"]);
    }

    pub(super) const fn say_resource_listed_twice(
        &self,
        text: &mut Text,
        first: &FieldDesc,
        second: &FieldDesc,
    ) {
        text.begin(&[
            "the manifest `",
            self.name,
            "` has the resource `",
            first.resource.name,
            "` twice, in `",
        ]);
        text.say(&[first.name, "` and `", second.name, "`"]);
        text.say(&["\nhelp: systems find a resource by its type, so remove one field or give it a type of its own"]);
    }

    pub(super) const fn say_unregistered(&self, text: &mut Text, at: At<'_>, archetype: &str) {
        text.begin(&[
            "unregistered_archetype: system `",
            at.system.name,
            "` needs `",
            archetype,
        ]);
        place(
            text.say(&["`, which the manifest `", self.name, "` does not list"]),
            at,
        );
        text.say(&["\nhelp: add `", archetype, "` to `archetypes(..)`"]);
    }

    pub(super) const fn say_missing_resource(
        &self,
        text: &mut Text,
        at: At<'_>,
        resource: &str,
        optional: Option<&FieldDesc>,
    ) {
        text.begin(&[
            "missing_resource: system `",
            at.system.name,
            "` needs `",
            resource,
        ]);
        text.say(&["`, which the manifest `", self.name, "` "]);
        if let Some(field) = optional {
            place(text.say(&["holds only as an `Option`"]), at);
            text.say(&[
                "\nhelp: make the field `",
                field.name,
                "` a plain `",
                resource,
                "`",
            ]);
        } else {
            place(text.say(&["does not hold"]), at);
            text.say(&[
                "\nhelp: add a field of type `",
                resource,
                "` to `",
                self.name,
                "`",
            ]);
        }
        text.say(&[", or take `Option<", at.param.text, ">`"]);
    }

    pub(super) const fn say_undeclared(
        &self,
        text: &mut Text,
        at: At<'_>,
        query: &QueryDesc,
        term: &Term,
    ) {
        let component = name_of(query, term.component);
        text.begin(&[
            "undeclared_component: system `",
            at.system.name,
            "` names `",
            component,
            "`, which ",
        ]);
        match query.binding {
            Some(binding) => text.say(&[
                "neither `",
                binding.ty.name,
                "` nor an archetype that extends it declares",
            ]),
            None => text.say(&["no archetype of the manifest `", self.name, "` declares"]),
        };
        place(text, at);
        let mut listed = 0;
        each!((archetype, _) in self.archetypes => if listed < LISTED && archetype.shape.declares(term.component) {
            text.say(&["\nnote: `", archetype.ty.name, "` declares it"]);
            listed += 1;
        });
        text.say(&[
            "\nhelp: remove the term, or add a member that returns `Option<&",
            component,
            ">` to an archetype that the query visits",
        ]);
    }

    pub(super) const fn say_unsatisfiable(
        &self,
        text: &mut Text,
        at: At<'_>,
        query: &QueryDesc,
        pattern: &Pattern<'_>,
    ) {
        text.begin(&[
            "unsatisfiable_query: a query of system `",
            at.system.name,
            "` can never match: ",
        ]);
        let help = match self.reasons(text, query, pattern) {
            Some(Mismatch::RequiresExcluded { .. }) => {
                "remove the `Without`, or make the component optional"
            }
            Some(Mismatch::DemandsExcluded { .. } | Mismatch::NoAlternative { .. }) => {
                "remove one of the terms that contradict each other"
            }
            Some(Mismatch::NotExact) => "remove `Exact`, or bind the query to a concrete archetype",
            Some(_) => {
                "ask for fewer components, take one as an `Option`, or list an archetype that has them all"
            }
            None => "add such an archetype to the manifest's `archetypes(..)`",
        };
        place(text, at).say(&["\nhelp: ", help]);
    }

    /// Says why the nearest archetypes do not match, and returns the first reason.
    const fn reasons(
        &self,
        text: &mut Text,
        query: &QueryDesc,
        pattern: &Pattern<'_>,
    ) -> Option<Mismatch> {
        let mut candidates = self.registry.candidates(pattern);
        let (mut first, mut listed) = (None, 0);
        while let Some(position) = candidates.advance() {
            let Some(mismatch) = rules::mismatch(pattern, &self.registry.shapes[position]) else {
                continue;
            };
            let name = self.name_at(position);
            let (before, term, after) = match (mismatch, query.binding) {
                (Mismatch::NotExact, Some(binding)) if binding.is_abstract => {
                    text.say(&[
                        "`",
                        binding.ty.name,
                        "` is abstract, so no entity is `Exact`ly that",
                    ]);
                    return Some(mismatch);
                }
                (Mismatch::NotExact | Mismatch::OutsideBinding, _) => continue,
                (Mismatch::DemandsExcluded { term }, _) if listed == 0 => {
                    let component = name_of(query, pattern.terms[term].component);
                    text.say(&["it both demands and excludes `", component, "`"]);
                    return Some(mismatch);
                }
                (Mismatch::DemandsExcluded { .. }, _) => continue,
                (Mismatch::Lacks { term }, _) => ("` lacks `", term, "`"),
                (Mismatch::RequiresExcluded { term }, _) => {
                    ("` requires `", term, "`, which the query excludes")
                }
                (Mismatch::NoAlternative { term }, _) => (
                    "` can pass no member of the `Or` that starts with `",
                    term,
                    "`: each is excluded or not declared",
                ),
            };
            if listed == LISTED {
                text.say(&["; and so on"]);
                break;
            }
            text.say(&[if listed == 0 { "`" } else { "; `" }, name]);
            if let (Mismatch::Lacks { .. }, Some(had)) = (mismatch, first_demand(pattern)) {
                text.say(&["` has `", name_of(query, had), "` but lacks `"]);
            } else {
                text.say(&[before]);
            }
            text.say(&[name_of(query, pattern.terms[term].component), after]);
            if listed == 0 {
                first = Some(mismatch);
            }
            listed += 1;
        }
        if listed == 0 {
            text.say(&["the manifest `", self.name, "` lists no archetype"]);
            match (query.binding, first_demand(pattern)) {
                (Some(binding), _) => text.say(&[" that extends `", binding.ty.name, "`"]),
                (None, Some(component)) => {
                    text.say(&[" that declares `", name_of(query, component), "`"])
                }
                (None, None) => text,
            };
        }
        first
    }
}

/// The component by which an unbound query's candidates were found.
const fn first_demand(pattern: &Pattern<'_>) -> Option<u64> {
    each!(term in pattern.terms => if term.group == 0 && term.kind.demands() {
        return Some(term.component);
    });
    None
}
