//! The parts of a program as descriptors again, with each type's index as its key.

use super::lists::{list, map, tabulate};
use super::{Access, Analysis, Manifest, Member, Param, Query, Waiver};
use crate::descriptor::{
    self as desc, ArchetypeDesc, FieldDesc, MemberDesc, MessageDesc, ParamDesc, QueryDesc, Site,
    Terms, TypeDesc, WaiverDesc,
};
use crate::rules::Key;

/// A descriptor for each type of the program.
pub(super) struct Types<'a> {
    analysis: &'a Analysis<'a>,
    resources: Vec<TypeDesc<'a>>,
    messages: Vec<MessageDesc<'a>>,
    pub archetypes: Vec<ArchetypeDesc<'a>>,
    /// By slot, in order.
    shared: Vec<TypeDesc<'a>>,
}

impl<'a> Types<'a> {
    pub fn new(
        analysis: &'a Analysis<'a>,
        of_archetypes: &'a [Vec<WaiverDesc<'a>>],
        relations: &'a [Vec<MemberDesc<'a>>],
    ) -> Self {
        let program = analysis.program;
        let ty = |index, item| indexed(index, analysis.name(item));
        let mut shared: Vec<TypeDesc<'_>> = Vec::new();
        for system in 0..program.systems.len() {
            for (_, param) in program.params(system) {
                if let Access::Shared { slot, .. } = param.access
                    && let Err(place) = shared.binary_search_by_key(&(slot as Key), |ty| ty.key)
                {
                    shared.insert(place, indexed(slot, ""));
                }
            }
        }
        Self {
            analysis,
            resources: tabulate(program.resources.len(), |at| ty(at, &program.resources[at])),
            messages: tabulate(program.messages.len(), |at| MessageDesc {
                ty: ty(at, &program.messages[at].item),
                waivers: &[],
                runtime: &(),
            }),
            archetypes: tabulate(program.archetypes.len(), |at| ArchetypeDesc {
                members: &relations[at],
                waivers: &of_archetypes[at],
                ..analysis.describe(at)
            }),
            shared,
        }
    }

    /// `filter` has all the terms of a query.
    pub fn param(&'a self, param: &'a Param, filter: &'a [Terms<'a>]) -> ParamDesc<'a> {
        let components = &self.analysis.components;
        let access = match param.access {
            Access::Query(Query { binding, role, .. }) => desc::Access::Query(QueryDesc {
                binding: binding.map(|binding| &self.archetypes[binding]),
                data: Terms::NONE,
                filter: Terms::All(filter),
                role,
            }),
            Access::Resource {
                resource,
                writes,
                optional,
            } => desc::Access::Resource {
                ty: &self.resources[resource],
                writes,
                optional,
            },
            Access::Message { message, writes } => desc::Access::Message {
                message: &self.messages[message],
                writes,
            },
            Access::Removed { component } => desc::Access::Removed(&components[component]),
            Access::Spawner { archetype } => desc::Access::Spawner(&self.archetypes[archetype]),
            Access::Shared { slot, .. } => desc::Access::Shared(
                &self.shared[self.shared.partition_point(|ty| ty.key < slot as Key)],
            ),
            Access::Row { component } => desc::Access::Row(&components[component]),
            Access::Commands => desc::Access::Commands,
            Access::Nothing => desc::Access::Nothing,
        };
        ParamDesc {
            name: &param.name,
            text: &param.text,
            span: param.span.into(),
            access,
        }
    }

    pub fn fields(&'a self, manifest: &'a Manifest) -> Vec<FieldDesc<'a>> {
        map(&manifest.fields, |field| FieldDesc {
            name: &field.name,
            span: field.span.into(),
            offset: 0,
            resource: &self.resources[field.resource],
            optional: field.optional,
        })
    }
}

/// A type whose key is its index in a program.
pub(super) fn indexed(index: usize, name: &str) -> TypeDesc<'_> {
    TypeDesc::of::<()>(name, Site::NOWHERE, index as Key, false)
}

/// The archetype's members that are relations, inherited ones too, each with its waivers.
pub(super) fn relations<'p>(
    analysis: &Analysis<'p>,
    archetype: usize,
) -> Vec<(&'p Member, Vec<WaiverDesc<'p>>)> {
    if !analysis.flat(archetype).has_relations {
        return Vec::new();
    }
    let program = analysis.program;
    let members = program
        .members(archetype)
        .into_iter()
        .map(|(_, member)| member);
    let relations =
        members.filter(|member| program.components[member.component].relation.is_some());
    list(relations.map(|member| (member, waivers(&member.waivers))))
}

pub(super) fn single_terms<'a>(analysis: &'a Analysis<'a>, param: &Param) -> Vec<Terms<'a>> {
    let Access::Query(query) = &param.access else {
        return Vec::new();
    };
    map(&query.terms, |term| {
        Terms::One(term.kind, &analysis.components[term.component])
    })
}

/// The single terms of a query with each `Or` put together again, and those that name no component.
pub(super) fn grouped_terms<'a>(
    types: &'a Types<'a>,
    param: &Param,
    mut singles: &'a [Terms<'a>],
) -> Vec<Terms<'a>> {
    let Access::Query(query) = &param.access else {
        return Vec::new();
    };
    let mut terms = map(&query.except, |&each| {
        Terms::Except(&types.archetypes[each])
    });
    for run in query.terms.chunk_by(|a, b| a.group == b.group) {
        let members = singles.split_off(..run.len()).unwrap_or_default();
        terms.push(if run[0].group == 0 {
            Terms::All(members)
        } else {
            Terms::Or(members)
        });
    }
    for (is_there, term) in [(query.view, Terms::View), (query.exact, Terms::Exact)] {
        if is_there {
            terms.push(term);
        }
    }
    terms
}

pub(super) fn waivers(waivers: &[Waiver]) -> Vec<WaiverDesc<'_>> {
    map(waivers, |waiver| WaiverDesc {
        lint: &waiver.lint,
        reason: &waiver.reason,
        span: waiver.span.into(),
    })
}
