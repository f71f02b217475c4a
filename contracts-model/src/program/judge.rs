//! Runs [`verify`](crate::verify) on a [`Program`], for `World::new` and the checker.
//!
//! The program is described anew, with each type's index as its key. So where the build had to let
//! a generic type pass, this is exact.

use std::any::TypeId;

use super::lists::{list, map, tabulate};
use super::{Access, Analysis, Item, Manifest, Member, Param, Query, Span, Step, Waiver};
use crate::descriptor::{
    self as desc, ArchetypeDesc, FieldDesc, MemberDesc, MessageDesc, ParamDesc, PhaseDesc,
    QueryDesc, Site, SystemDesc, Terms, TypeDesc, WaiverDesc,
};
use crate::rules::Key;
use crate::verify::{ClosedWorld, Findings, Scope, Violation};
use crate::words::{self, HELP, Text};

/// A violation, with its words and the waivers that cover it.
pub struct Mistake<'p> {
    pub violation: Violation,
    /// All of it, as the build would say it.
    pub message: String,
    pub headline: String,
    pub help: String,
    /// Each with the item that it is on.
    pub waivers: Vec<(&'p Item, Span)>,
}

pub struct Mistakes<'p> {
    /// For each manifest of the program, all that is wrong with it, waived or not.
    pub of_manifests: Vec<Vec<Mistake<'p>>>,
    /// What the build refuses in systems that no manifest lists.
    pub of_unscheduled: Vec<Mistake<'p>>,
}

pub fn judge<'p>(analysis: &Analysis<'p>) -> Mistakes<'p> {
    // Each list borrows those before it.
    let program = analysis.program;
    let of_archetypes = map(&program.archetypes, |each| waivers(&each.waivers));
    let relations = tabulate(program.archetypes.len(), |each| relations(analysis, each));
    let relations = map(&relations, |members| {
        map(members, |(member, waivers)| MemberDesc {
            component: &analysis.components[member.component],
            required: member.required,
            one_of: "",
            accessor: "",
            span: member.span.into(),
            waivers,
        })
    });
    let types = Types::new(analysis, &of_archetypes, &relations);

    let mut params = Vec::new();
    for system in &program.systems {
        for phase in &system.phases {
            phase.params.iter().for_each(|param| params.push(param));
        }
    }
    let singles = map(&params, |param| single_terms(analysis, param));
    let terms = tabulate(params.len(), |at| {
        grouped_terms(&types, params[at], &singles[at])
    });
    let params = tabulate(params.len(), |at| types.param(params[at], &terms[at]));

    let of_systems = map(&program.systems, |each| waivers(&each.waivers));
    let mut params = &params[..];
    let phases = tabulate(program.systems.len(), |system| {
        let phases = &program.systems[system].phases;
        tabulate(phases.len(), |phase| PhaseDesc {
            name: analysis.phase_names(system, phase).1,
            params: params
                .split_off(..phases[phase].params.len())
                .unwrap_or_default(),
        })
    });
    let systems = tabulate(phases.len(), |system| {
        let item = &program.systems[system].item;
        SystemDesc {
            name: analysis.name(item),
            site: Site {
                file: &item.file,
                ..Site::NOWHERE
            },
            id: TypeId::of::<()>(),
            phases: &phases[system],
            calls: "",
            waivers: &of_systems[system],
            runtime: &(),
        }
    });
    let systems = map(&systems, |system| system);

    let in_manifest = |manifest: &'p Manifest, scheduled: &[usize]| {
        let (fields, registered) = (types.fields(manifest), analysis.registered(manifest));
        let world = &ClosedWorld {
            name: analysis.name(&manifest.item),
            listed: &map(&manifest.archetypes, |listed| {
                (&types.archetypes[listed.index], listed.span.into())
            }),
            fields: &fields,
            waivers: &waivers(&manifest.waivers),
            registry: registered.registry(),
        };
        let scope = Scope {
            world,
            systems: &systems,
        };
        let violations = violations(analysis, &scope, manifest, scheduled);
        map(&violations, |&each| {
            describe(analysis, &scope, manifest, each)
        })
    };
    let mut is_scheduled = vec![false; systems.len()];
    let of_manifests = map(&program.manifests, |manifest| {
        let scheduled = program.scheduled(manifest);
        scheduled
            .iter()
            .for_each(|&system| is_scheduled[system] = true);
        in_manifest(manifest, &scheduled)
    });
    let unscheduled = list((0..systems.len()).filter(|&system| !is_scheduled[system]));
    let mut of_unscheduled = in_manifest(&NO_MANIFEST, &unscheduled);
    of_unscheduled.retain(|each| {
        matches!(
            each.violation,
            Violation::Undeclared {
                is_demand: true,
                ..
            }
        )
    });
    Mistakes {
        of_manifests,
        of_unscheduled,
    }
}

static NO_MANIFEST: std::sync::LazyLock<Manifest> = std::sync::LazyLock::new(Manifest::default);

fn violations(
    analysis: &Analysis<'_>,
    scope: &Scope<'_>,
    manifest: &Manifest,
    scheduled: &[usize],
) -> Vec<Violation> {
    let entries = analysis.program.entries(manifest);
    let mut room = Vec::new();
    // The first round only counts them, and is the last if there are none.
    loop {
        let mut count = 0;
        let found = &mut Findings::List(&mut room, &mut count);
        scope.judge_lists(found);
        scheduled
            .iter()
            .for_each(|&system| scope.judge_system(system, found));
        for (_, entry) in &entries {
            let Step::Parallel(group) = &entry.step else {
                continue;
            };
            for (position, &later) in group.iter().enumerate() {
                (group[..position].iter())
                    .for_each(|&earlier| scope.judge_side_by_side([earlier, later], found));
            }
        }
        if count == room.len() {
            break;
        }
        room.resize(count, None);
    }
    let mut all = Vec::new();
    for listed in &manifest.archetypes {
        analysis
            .contradictions(listed.index)
            .for_each(|each| all.push(each));
    }
    for violation in room.into_iter().flatten() {
        // A component that a query names twice is one mistake.
        let undeclared = |violation: &Violation| match *violation {
            Violation::Undeclared { at, component, .. } => Some((at, component)),
            _ => None,
        };
        let is_repeat = undeclared(&violation).is_some_and(|this| {
            let latest = all.iter().rev().map_while(undeclared);
            latest
                .take_while(|earlier| earlier.0 == this.0)
                .any(|earlier| earlier == this)
        });
        if !is_repeat {
            all.push(violation);
        }
    }
    all
}

fn describe<'p>(
    analysis: &Analysis<'p>,
    scope: &Scope<'_>,
    manifest: &'p Manifest,
    violation: Violation,
) -> Mistake<'p> {
    let program = analysis.program;
    let message = Text::string(|text| match violation {
        Violation::DeclaredTwoWays {
            archetype,
            component,
        } => {
            let (archetype, component) = (archetype as usize, component as usize);
            let name = |archetype: usize| analysis.name(&program.archetypes[archetype].item);
            let members = program
                .contradiction(archetype, component)
                .expect("it was found there");
            let ways = members.map(|(owner, member)| words::Way {
                owner: name(owner),
                required: member.required,
                one_of: member.one_of.as_deref().unwrap_or(""),
            });
            words::declared_two_ways(
                text,
                name(archetype),
                analysis.components[component].ty.name,
                ways,
            );
        }
        _ => words::violation(text, scope, violation),
    });
    let mut headline = Text::string(|text| words::headline(text, scope, violation));
    if headline.is_empty() {
        headline = message.lines().next().unwrap_or_default().to_owned();
    }
    let mut waivers = Vec::new();
    let archetype = |index: usize| &program.archetypes[index].item;
    let [inner, outer] = match (violation, violation.param()) {
        (Violation::UnregisteredTarget { position, relation }, _) => {
            let holder = manifest.archetypes[position].index;
            let mut members = program.members(holder).into_iter();
            let declarer = members.find(|(_, member)| member.component as Key == relation);
            [
                declarer.map(|(owner, _)| archetype(owner)),
                Some(archetype(holder)),
            ]
        }
        (_, Some(at)) => [
            Some(&program.systems[at.system].item),
            scope
                .archetype_of(at)
                .map(|each| archetype(each.ty.key as usize)),
        ],
        (_, None) => [None; 2],
    };
    for (owner, list) in [inner, outer, Some(&manifest.item)]
        .into_iter()
        .zip(scope.waivers_over(violation))
    {
        let covering = list
            .iter()
            .filter(|waiver| waiver.lint == violation.lint().name);
        if let Some(owner) = owner {
            covering.for_each(|waiver| waivers.push((owner, waiver.span.into())));
        }
    }
    let help = message
        .rsplit_once(HELP)
        .map_or("", |(_, help)| help)
        .to_owned();
    Mistake {
        violation,
        message,
        headline,
        help,
        waivers,
    }
}

/// A descriptor for each type of the program.
struct Types<'a> {
    analysis: &'a Analysis<'a>,
    resources: Vec<TypeDesc<'a>>,
    messages: Vec<MessageDesc<'a>>,
    archetypes: Vec<ArchetypeDesc<'a>>,
    /// By slot, in order.
    shared: Vec<TypeDesc<'a>>,
}

impl<'a> Types<'a> {
    fn new(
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
    fn param(&'a self, param: &'a Param, filter: &'a [Terms<'a>]) -> ParamDesc<'a> {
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

    fn fields(&'a self, manifest: &'a Manifest) -> Vec<FieldDesc<'a>> {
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
fn relations<'p>(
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

fn single_terms<'a>(analysis: &'a Analysis<'a>, param: &Param) -> Vec<Terms<'a>> {
    let Access::Query(query) = &param.access else {
        return Vec::new();
    };
    map(&query.terms, |term| {
        Terms::One(term.kind, &analysis.components[term.component])
    })
}

/// The single terms of a query with each `Or` put together again, and those that name no component.
fn grouped_terms<'a>(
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

fn waivers(waivers: &[Waiver]) -> Vec<WaiverDesc<'_>> {
    map(waivers, |waiver| WaiverDesc {
        lint: &waiver.lint,
        reason: &waiver.reason,
        span: waiver.span.into(),
    })
}
