//! Refuses a manifest that the lints could not judge safely and quickly.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail, ensure};
use contracts_model::limits;
use contracts_model::program::{
    Access, Archetype, Component, Entry, Manifest, Program, Query, Role, Step, System, TermKind,
    schedules_among,
};
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Host, Reach, Subject, items};
use crate::type_names::arguments_of;

const MANIFESTS: usize = 1024;
const ARCHETYPES: usize = 16_384;
/// Of one system, over all its phases.
const PARAMETERS: usize = 1024;
/// In one query.
const EXCEPTS: usize = 1024;
/// Type and const arguments of one instantiation of a system.
const ARGUMENTS: usize = 64;
const PARALLEL_SYSTEMS: usize = 1024;
/// Bytes in a name, a path or a file name.
const NAME: usize = 4096;

pub fn validate(subject: &Subject) -> Result<()> {
    let program = &subject.program;
    at_most(program.manifests.len(), MANIFESTS, "manifests")?;
    at_most(program.archetypes.len(), ARCHETYPES, "archetypes")?;
    for item in items(program) {
        let longest = item.name.len().max(item.path.len()).max(item.file.len());
        at_most(longest, NAME, "bytes in one name")?;
    }
    let within = |kind: &str, name: &str| format!("{kind} `{}` is faulty", name.escape_debug());
    for each in &program.components {
        component(program, each).with_context(|| within("component", &each.item.name))?;
    }
    for (index, each) in program.archetypes.iter().enumerate() {
        archetype(program, each)
            .and_then(|()| states(program, index))
            .with_context(|| within("archetype", &each.item.name))?;
    }
    for each in &program.systems {
        system(program, each).with_context(|| within("system", &each.item.name))?;
    }
    for each in &program.schedules {
        entries(program, &each.entries, 0)
            .and_then(|()| exist(each.left_out.iter().copied(), &program.systems, "system"))
            .with_context(|| within("schedule", &each.item.name))?;
    }
    for each in &program.manifests {
        manifest(program, each).with_context(|| within("manifest", &each.item.name))?;
    }
    for each in &subject.coverage.reach {
        reach(program, each).context("`coverage.reach` is faulty")?;
    }
    for each in &subject.coverage.hosts {
        host(program, each).context("`coverage.hosts` is faulty")?;
    }
    let unknown = subject.coverage.unknown.iter().map(|each| each.manifest);
    exist(unknown, &program.manifests, "manifest").context("`coverage.unknown` is faulty")?;
    inheritance(program)?;
    nesting(program)?;
    super::workload::check(program)
}

pub fn at_most(number: usize, limit: usize, what: &str) -> Result<()> {
    ensure!(
        number <= limit,
        "it has {number} {what}, and the limit is {limit}"
    );
    Ok(())
}

/// Refuses an index that is past the end of the list.
fn exist<T>(indices: impl IntoIterator<Item = usize>, list: &[T], kind: &str) -> Result<()> {
    let length = list.len();
    match indices.into_iter().find(|&index| index >= length) {
        Some(index) => bail!("it refers to {kind} {index}, but the list has {length}"),
        None => Ok(()),
    }
}

fn component(program: &Program, component: &Component) -> Result<()> {
    let Some(relation) = component.relation else {
        return Ok(());
    };
    ensure!(component.indexed, "it is a relation, and is not `indexed`");
    exist(relation.target, &program.archetypes, "archetype")
}

fn archetype(program: &Program, archetype: &Archetype) -> Result<()> {
    at_most(archetype.parents.len(), limits::LINEAGE, "parents")?;
    at_most(archetype.members.len(), limits::MEMBERS, "components")?;
    let parents = archetype.parents.iter().copied();
    exist(parents, &program.archetypes, "archetype")?;
    let components = archetype.members.iter().map(|member| member.component);
    exist(components, &program.components, "component")
}

/// The rules rest on what the build demands of a group.
fn states(program: &Program, archetype: usize) -> Result<()> {
    for (group, states) in program.groups(archetype) {
        at_most(group.len(), NAME, "bytes in one name")?;
        ensure!(!group.is_empty(), "one of its groups has an empty name");
        let group = group.escape_debug();
        ensure!(states.len() > 1, "its group `{group}` has only one state");
        for state in states {
            let component = &program.components[state.component];
            let name = component.item.name.escape_debug();
            ensure!(
                !state.required,
                "`{name}` is a state of `{group}`, and is `required`"
            );
            ensure!(
                component.relation.is_none_or(|relation| relation.cascade),
                "`{name}` is a state of `{group}`, and is a relation without `cascade`"
            );
        }
    }
    Ok(())
}

fn query(program: &Program, query: &Query) -> Result<()> {
    at_most(query.terms.len(), limits::TERMS, "terms in one query")?;
    at_most(query.except.len(), EXCEPTS, "`Except`s in one query")?;
    let archetypes = query.except.iter().copied().chain(query.binding);
    exist(archetypes, &program.archetypes, "archetype")?;
    let components = query.terms.iter().map(|term| term.component);
    exist(components, &program.components, "component")?;
    let is_plain = !query.exact && !query.view && query.except.is_empty();
    let has_only_a_key = match &query.terms[..] {
        [key] if key.kind == TermKind::With => program.components[key.component].indexed,
        _ => false,
    };
    match query.role {
        Role::Rows => {}
        Role::Lookup => ensure!(
            is_plain && has_only_a_key,
            "a `lookup` must have only its key: one `with` term, of an indexed component"
        ),
        Role::Entered | Role::Left => ensure!(
            is_plain && query.terms.is_empty(),
            "an `entered` or a `left` must have only its binding"
        ),
    }
    Ok(())
}

fn system(program: &Program, system: &System) -> Result<()> {
    let params = system.phases.iter().flat_map(|phase| &phase.params);
    at_most(params.clone().count(), PARAMETERS, "parameters")?;
    at_most(
        arguments_of(&system.item.path).len(),
        ARGUMENTS,
        "generic arguments",
    )?;
    params.into_iter().try_for_each(|param| match param.access {
        Access::Query(ref each) => query(program, each),
        Access::Resource { resource, .. } => exist([resource], &program.resources, "resource"),
        Access::Message { message, .. } => exist([message], &program.messages, "message"),
        Access::Removed { component } | Access::Row { component } => {
            exist([component], &program.components, "component")
        }
        Access::Spawner { archetype } => exist([archetype], &program.archetypes, "archetype"),
        Access::Shared { .. } | Access::Commands | Access::Nothing => Ok(()),
    })
}

/// `depth` is the number of `when`s and `repeat`s around them.
fn entries(program: &Program, list: &[Entry], depth: usize) -> Result<()> {
    list.iter().try_for_each(|Entry { step, .. }| {
        if let Step::Schedule(schedule) = *step {
            return exist([schedule], &program.schedules, "schedule");
        }
        let systems = step.systems();
        let what = "systems in one parallel group";
        at_most(systems.len(), PARALLEL_SYSTEMS, what)?;
        exist(systems.iter().copied(), &program.systems, "system")?;
        let is_guard = matches!(step, Step::When(_) | Step::Repeat(_));
        for system in systems.iter().map(|&each| &program.systems[each]) {
            let name = system.item.name.escape_debug();
            match (is_guard, system.is_condition) {
                (true, false) => {
                    bail!("it takes `{name}` as a condition, and that lacks `is_condition`")
                }
                (false, true) => bail!("it lists the condition `{name}` as a step"),
                _ => {}
            }
        }
        ensure!(!is_guard || depth < limits::GUARD_DEPTH, too_deep());
        entries(program, step.guarded(), depth + 1)
    })
}

pub fn too_deep() -> String {
    let limit = limits::GUARD_DEPTH;
    format!("`when` and `repeat` nest too deeply in one list: the limit is {limit}")
}

fn manifest(program: &Program, manifest: &Manifest) -> Result<()> {
    at_most(manifest.archetypes.len(), limits::ARCHETYPES, "archetypes")?;
    let archetypes = manifest.archetypes.iter().map(|listed| listed.index);
    exist(archetypes, &program.archetypes, "archetype")?;
    entries(program, &manifest.on_load, 0)?;
    let schedules = manifest.schedules.iter().map(|listed| listed.index);
    exist(schedules, &program.schedules, "schedule")?;
    let resources = manifest.fields.iter().map(|field| field.resource);
    exist(resources, &program.resources, "resource")?;
    entries(program, &manifest.systems, 0)
}

fn reach(program: &Program, reach: &Reach) -> Result<()> {
    exist([reach.manifest], &program.manifests, "manifest")?;
    let archetypes = (reach.spawned.iter().copied())
        .chain(reach.attached.iter().map(|pair| pair.0))
        .chain(reach.converted.iter().flat_map(|pair| [pair.0, pair.1]));
    exist(archetypes.flatten(), &program.archetypes, "archetype")?;
    let components = reach.attached.iter().map(|pair| pair.1);
    exist(components, &program.components, "component")
}

fn host(program: &Program, host: &Host) -> Result<()> {
    exist([host.manifest], &program.manifests, "manifest")?;
    let pairs = || host.inspected.iter().chain(&host.viewed);
    let archetypes = pairs().filter_map(|pair| pair.0);
    exist(archetypes, &program.archetypes, "archetype")?;
    exist(pairs().map(|pair| pair.1), &program.components, "component")?;
    let messages = host.received.union(&host.sent).copied();
    exist(messages, &program.messages, "message")?;
    exist(host.ran.iter().copied(), &program.schedules, "schedule")
}

/// The nodes with each after those that it needs, or else a node on a cycle.
fn sorted(needs: Vec<Vec<usize>>) -> Result<Vec<usize>, usize> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = needs.iter().map(|_| graph.add_node(())).collect();
    for (node, needed) in needs.iter().enumerate() {
        graph.extend_with_edges(needed.iter().map(|&other| (nodes[other], nodes[node])));
    }
    let order = toposort(&graph, None).map_err(|cycle| cycle.node_id().index())?;
    Ok(order.into_iter().map(NodeIndex::index).collect())
}

fn inheritance(program: &Program) -> Result<()> {
    let name = |index: usize| program.archetypes[index].item.name.escape_debug();
    let parents = program.archetypes.iter().map(|each| each.parents.clone());
    let order = sorted(parents.collect())
        .map_err(|index| anyhow!("archetype `{}` extends itself: a cycle", name(index)))?;
    // Ancestors come first, so a long chain is refused before it costs much.
    order.into_iter().try_for_each(|index| {
        let faulty = || format!("archetype `{}` is faulty", name(index));
        let lineage = program.lineage(index).len();
        at_most(lineage, limits::LINEAGE, "archetypes in its lineage").with_context(faulty)?;
        packed(program, index).with_context(faulty)?;
        let members = program.members(index).into_iter();
        let components: BTreeSet<_> = members.map(|(_, member)| member.component).collect();
        at_most(components.len(), limits::MEMBERS, "components").with_context(faulty)
    })
}

fn packed(program: &Program, archetype: usize) -> Result<()> {
    let members = program.members(archetype).into_iter();
    let mut first = None;
    for (_, member) in members.filter(|(_, member)| member.packed) {
        let name = program.components[member.component]
            .item
            .name
            .escape_debug();
        ensure!(!member.required, "`{name}` is `packed`, and is `required`");
        ensure!(
            *first.get_or_insert(member.component) == member.component,
            "`{name}` is its second `packed` member"
        );
    }
    Ok(())
}

fn nesting(program: &Program) -> Result<()> {
    let schedules = program.schedules.iter();
    let nested = schedules.map(|schedule| schedules_among(&schedule.entries).collect());
    sorted(nested.collect()).map(drop).map_err(|index| {
        let name = program.schedules[index].item.name.escape_debug();
        anyhow!("schedule `{name}` contains itself: a cycle")
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SIEGE, SPACE, TIMERS, read};
    use contracts_model::program::Schedule;

    fn refusal(edit: impl FnOnce(&mut Program)) -> String {
        let mut subject = read(SPACE);
        edit(&mut subject.program);
        format!("{:#}", Subject::from_json(&subject.to_json()).unwrap_err())
    }

    #[test]
    fn a_sound_file_reads_back_the_same() {
        for subject in [SPACE, SIEGE, TIMERS].map(read) {
            assert_eq!(Subject::from_json(&subject.to_json()).unwrap(), subject);
        }
    }

    #[test]
    fn cycles_are_named() {
        let error = refusal(|program| program.archetypes[0].parents.push(0));
        assert_eq!(error, "archetype `Placed` extends itself: a cycle");
        let error = refusal(|program| {
            let mut entries = program.manifests[0].systems.clone();
            entries[0].step = Step::Schedule(0);
            let item = program.manifests[0].item.clone();
            program.schedules.push(Schedule {
                item,
                entries,
                left_out: Vec::new(),
            });
        });
        assert_eq!(error, "schedule `Space` contains itself: a cycle");
    }

    #[test]
    fn a_dangling_index_is_named() {
        let error = refusal(|program| program.archetypes[0].members[0].component = 99);
        assert!(error.starts_with("archetype `Placed` is faulty: it refers to component 99"));
    }

    #[test]
    fn a_deep_hierarchy_is_refused() {
        let error = refusal(|program| {
            for _ in 0..1000 {
                let mut heir = program.archetypes[0].clone();
                heir.parents = vec![program.archetypes.len() - 1];
                program.archetypes.push(heir);
            }
        });
        assert!(
            error.ends_with("65 archetypes in its lineage, and the limit is 64"),
            "{error}"
        );
    }

    #[test]
    fn another_version_says_what_to_do() {
        let error = Subject::from_json(r#"{ "version": 3 }"#).unwrap_err();
        assert!(error.to_string().contains("install"));
    }

    #[test]
    fn what_the_build_refuses_of_states_and_lookups_is_named() {
        let json = |old, new| read(&SIEGE.replace(old, new)).to_json();
        let edited = |old, new| read(SIEGE).to_json().replace(old, new);
        for (json, cause) in [
            (
                json("Option<&Idle>", "&Idle"),
                "`Idle` is a state of `mode`, and is `required`",
            ),
            (
                json("#[one_of(mode)] fn idle", "fn idle"),
                "its group `mode` has only one state",
            ),
            (
                json("fn target", "#[one_of(mode)] fn target"),
                "is a relation without `cascade`",
            ),
            (
                json("Placed, Cell>", "Turret, Idle>"),
                "a `lookup` must have only its key",
            ),
            (
                json("fn cell", "#[packed] fn cell"),
                "`Cell` is `packed`, and is `required`",
            ),
            (
                json("#[one_of(mode)]", "#[packed] #[one_of(mode)]"),
                "is its second `packed` member",
            ),
            (edited("\"mode\"", "\"\""), "has an empty name"),
            (
                edited("\"indexed\": true", "\"indexed\": false"),
                "is not `indexed`",
            ),
            (
                edited("\"target\": 1", "\"target\": 99"),
                "refers to archetype 99",
            ),
            (
                edited("\"lookup\"", "\"left\""),
                "must have only its binding",
            ),
        ] {
            let error = format!("{:#}", Subject::from_json(&json).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn what_the_build_refuses_of_conditions_is_named() {
        let json = |old, new| read(&TIMERS.replace(old, new)).to_json();
        let mut dangling = read(TIMERS);
        dangling.program.schedules[1].left_out.push(99);
        for (json, cause) in [
            (
                json("when(playing", "when(drag"),
                "takes `drag` as a condition",
            ),
            (
                json("on_load(Rebuild", "on_load(is_due"),
                "the condition `is_due` as a step",
            ),
            (
                json("systems(Play", "systems(parallel(drag, is_due)"),
                "`is_due` as a step",
            ),
            (dangling.to_json(), "refers to system 99"),
        ] {
            let error = format!("{:#}", Subject::from_json(&json).unwrap_err());
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn conditions_nest_up_to_the_limit() {
        let json = read("#[system] fn ready() -> bool {} #[manifest()] struct Space;").to_json();
        let nested = |depth: usize| {
            let span = r#"{"line":1,"column":1,"end_line":1,"end_column":1}"#;
            let open = format!(r#"{{"span":{span},"step":{{"when":{{"condition":0,"entries":["#);
            let list = format!(
                r#""on_load": [{}{}]"#,
                open.repeat(depth),
                "]}}}".repeat(depth)
            );
            Subject::from_json(&json.replace(r#""on_load": []"#, &list))
        };
        assert!(nested(limits::GUARD_DEPTH).is_ok());
        for depth in [limits::GUARD_DEPTH + 1, 10_000] {
            let error = format!("{:#}", nested(depth).unwrap_err());
            assert!(
                error.contains("too deeply in one list: the limit is 16"),
                "{error}"
            );
        }
    }
}
