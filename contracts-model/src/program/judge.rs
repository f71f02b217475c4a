//! Runs [`verify`](crate::verify) on a [`Program`](super::Program), for `World::new` and the checker.
//!
//! The program is described anew, with each type's index as its key. So where the build had to let
//! a generic type pass, this is exact.

use super::descriptors::{Types, grouped_terms, relations, single_terms, waivers};
use super::lists::{list, map, tabulate};
use super::mistake::{Mistake, describe};
use super::{Analysis, Manifest, Step};
use crate::descriptor::{Identity, MemberDesc, PhaseDesc, Site, SystemDesc};
use crate::verify::{ClosedWorld, Findings, Scope, Violation};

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
            packed: false,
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
            identity: Identity::of::<()>(),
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
            module: "",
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
            library: None,
        };
        let violations = violations(analysis, &scope, manifest, scheduled);
        if violations.is_empty() {
            return Vec::new();
        }
        let library_systems = program.library_systems(manifest);
        map(&violations, |&each| {
            describe(analysis, &scope, manifest, &library_systems, each)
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
