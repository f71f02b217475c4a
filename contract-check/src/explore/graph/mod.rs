//! `graph`: the hierarchy, and systems against archetypes, for Mermaid or Graphviz.

mod dot;
mod mermaid;

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::program::Step;
use petgraph::graph::{DiGraph, NodeIndex};

use super::effects::effects;
use super::target_name;
use crate::cli::{GraphFormat, GraphPart};
use crate::survey::{Survey, World, unconditional_steps};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NodeKind {
    Concrete,
    Abstract,
    System,
    Condition,
}

struct Node {
    kind: NodeKind,
    /// The name, then an archetype's own components, or a system's "on load".
    lines: Vec<String>,
}

/// An edge leads from a system to an archetype, from a parent to its heir, from an archetype
/// with a relation to its target, or from a condition to a system under it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    Heir,
    Writes,
    Reads,
    Spawns,
    LooksUp,
    Watches,
    GoesWith,
    RefersTo,
    When,
    Repeat,
}

impl Edge {
    fn word_and_color(self) -> (&'static str, &'static str) {
        match self {
            Self::Heir => ("", "#333333"),
            Self::Writes => ("writes", "#c2410c"),
            Self::Reads => ("reads", "#2563eb"),
            Self::Spawns => ("spawns", "#15803d"),
            Self::LooksUp => ("looks up", "#0e7490"),
            Self::Watches => ("watches", "#6b7280"),
            Self::GoesWith => ("goes with", "#b91c1c"),
            Self::RefersTo => ("refers to", "#7e22ce"),
            Self::When => ("when", "#a16207"),
            Self::Repeat => ("repeat", "#a16207"),
        }
    }
}

type Drawing = DiGraph<Node, Edge>;

pub fn graph(survey: &Survey<'_>, format: GraphFormat, only: Option<GraphPart>) -> String {
    let worlds = survey.worlds.iter();
    let drawings = Vec::from_iter(worlds.map(|world| (world.name, drawing(survey, world, only))));
    match format {
        GraphFormat::Mermaid => mermaid::mermaid(&drawings),
        GraphFormat::Dot => dot::dot(&drawings),
    }
}

fn drawing(survey: &Survey<'_>, world: &World<'_>, only: Option<GraphPart>) -> Drawing {
    let program = survey.program;
    let with_hierarchy = only != Some(GraphPart::Systems);
    let mut drawing = Drawing::new();
    let mut nodes = BTreeMap::<usize, NodeIndex>::new();
    for &registered in &world.archetypes {
        let lineage = program.lineage(registered).into_iter();
        for index in lineage.filter(|&each| with_hierarchy || each == registered) {
            if nodes.contains_key(&index) {
                continue;
            }
            let archetype = &program.archetypes[index];
            let mut lines = vec![survey.archetype(index).to_owned()];
            if with_hierarchy {
                lines.extend(member_lines(survey, index));
            }
            let kind = match archetype.is_abstract {
                true => NodeKind::Abstract,
                false => NodeKind::Concrete,
            };
            let node = drawing.add_node(Node { kind, lines });
            nodes.insert(index, node);
            for parent in archetype.parents.iter().filter(|_| with_hierarchy) {
                drawing.add_edge(nodes[parent], node, Edge::Heir);
            }
        }
    }
    if with_hierarchy {
        add_relations(survey, &nodes, &mut drawing);
    }
    if only == Some(GraphPart::Hierarchy) {
        return drawing;
    }
    let effects = effects(survey, world);
    let (on_load, mut systems) = (survey.only_on_load(world), BTreeMap::new());
    for &system in &world.systems {
        let kind = match program.systems[system].is_condition {
            true => NodeKind::Condition,
            false => NodeKind::System,
        };
        let mut lines = vec![survey.system(system).to_owned()];
        lines.extend(on_load.contains(&system).then(|| "on load".to_owned()));
        let node = drawing.add_node(Node { kind, lines });
        systems.insert(system, node);
        let mut targets = BTreeMap::<_, BTreeSet<_>>::new();
        for (&(_, archetype), effect) in effects.range((system, 0)..(system + 1, 0)) {
            let visit = match effect.writes() {
                true => Edge::Writes,
                false => Edge::Reads,
            };
            let edges = [
                (effect.visits, visit),
                (effect.spawns, Edge::Spawns),
                (!effect.keys.is_empty(), Edge::LooksUp),
                (effect.sees_enter || effect.sees_leave, Edge::Watches),
            ];
            for (_, edge) in edges.into_iter().filter(|&(applies, _)| applies) {
                targets.entry(edge).or_default().insert(archetype);
            }
        }
        for (edge, mut archetypes) in targets {
            if with_hierarchy && edge != Edge::Spawns {
                archetypes = by_family(survey, world, &archetypes);
            }
            for target in archetypes.iter().filter_map(|each| nodes.get(each)) {
                drawing.add_edge(node, *target, edge);
            }
        }
    }
    for (condition, edge, system) in guarded_systems(survey, world) {
        drawing.add_edge(systems[&condition], systems[&system], edge);
    }
    drawing
}

/// Each condition, with each system or further condition that is directly under it.
fn guarded_systems(survey: &Survey<'_>, world: &World<'_>) -> BTreeSet<(usize, Edge, usize)> {
    let mut found = BTreeSet::new();
    for (_, entry) in survey.program.entries(world.manifest) {
        let (edge, guard) = match &entry.step {
            Step::When(guard) => (Edge::When, guard),
            Step::Repeat(guard) => (Edge::Repeat, guard),
            Step::System(_) | Step::Parallel(_) | Step::Schedule(_) => continue,
        };
        let steps = unconditional_steps(survey.program, &guard.entries).into_iter();
        found.extend(
            steps
                .flat_map(Step::systems)
                .map(|&it| (guard.condition, edge, it)),
        );
    }
    found
}

/// A line for each component that the archetype adds, and one for each group of states.
fn member_lines(survey: &Survey<'_>, archetype: usize) -> Vec<String> {
    let program = survey.program;
    let members = program.archetypes[archetype].members.iter();
    let plain = members
        .filter(|member| member.one_of.is_none())
        .map(|member| {
            let (name, component) = (
                survey.component(member.component),
                &program.components[member.component],
            );
            let mark = if member.required { "" } else { "?" };
            match component.relation {
                Some(relation) => {
                    format!("{name}{mark} to {}", target_name(survey, relation.target))
                }
                None if component.indexed => format!("{name}{mark} (indexed)"),
                None => format!("{name}{mark}"),
            }
        });
    let groups = program
        .groups(archetype)
        .into_iter()
        .map(|(group, states)| {
            let states = Vec::from_iter(states.iter().map(|it| survey.component(it.component)));
            format!("{group} is {}", states.join(" or "))
        });
    plain.chain(groups).collect()
}

/// An edge from each archetype that declares a relation to its target, if that is drawn.
fn add_relations(survey: &Survey<'_>, nodes: &BTreeMap<usize, NodeIndex>, drawing: &mut Drawing) {
    let program = survey.program;
    for (&holder, &node) in nodes {
        let edges = program.archetypes[holder]
            .members
            .iter()
            .filter_map(|member| {
                let target = *nodes.get(&program.target_of(member.component)?)?;
                let goes = program.goes_with_target(member);
                Some((target, if goes { Edge::GoesWith } else { Edge::RefersTo }))
            });
        for (target, edge) in BTreeSet::from_iter(edges) {
            drawing.add_edge(node, target, edge);
        }
    }
}

/// Puts an abstract archetype in the place of its heirs where they are all present, so that a
/// system that acts on a whole family has one edge.
fn by_family(survey: &Survey<'_>, world: &World<'_>, targets: &BTreeSet<usize>) -> BTreeSet<usize> {
    let program = survey.program;
    let mut families = BTreeSet::from_iter(targets.iter().flat_map(|&each| program.lineage(each)));
    families.retain(|&ancestor| {
        let heirs = survey.registered_under(world, Some(ancestor));
        program.archetypes[ancestor].is_abstract
            && heirs.len() > 1
            && heirs.iter().all(|heir| targets.contains(heir))
    });
    let covers = |family: usize, each| family != each && survey.is_under(each, Some(family));
    let mut kept = &families | targets;
    kept.retain(|&each| !families.iter().any(|&family| covers(family, each)));
    kept
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SIEGE, SPACE, TIMERS, read};

    #[test]
    fn a_whole_family_gets_one_edge() {
        let subject = read(SPACE);
        let writes = |only| {
            graph(&Survey::new(&subject), GraphFormat::Mermaid, only)
                .matches("writes")
                .count()
        };
        assert_eq!((writes(None), writes(Some(GraphPart::Systems))), (2, 3));
        assert_eq!(writes(Some(GraphPart::Hierarchy)), 0);
    }

    #[test]
    fn names_stay_text() {
        let mut subject = read(SPACE);
        subject.program.components[0].item.name = "Pair<\"x\",&i>".into();
        let survey = Survey::new(&subject);
        assert!(
            graph(&survey, GraphFormat::Mermaid, None).contains("Pair#60;#34;x#34;#44;#38;i#62;")
        );
        assert!(graph(&survey, GraphFormat::Dot, None).contains("Pair&lt;\"x\",&amp;i&gt;"));
    }

    #[test]
    fn states_relations_lookups_and_watchers_are_drawn() {
        let subject = read(SIEGE);
        let drawn = |format| graph(&Survey::new(&subject), format, None);
        let text = drawn(GraphFormat::Mermaid);
        for expected in [
            "w0n3[\"<b>Turret</b><br>MountedOn to Base<br>Target? to Placed<br>mode is Idle or Aiming\"]",
            "w0n3 -. goes with .-> w0n1",
            "w0n3 -. refers to .-> w0n0",
            "w0n2 -. goes with .-> w0n3",
            "w0n4 -. looks up .-> w0n0",
            "w0n7 -. watches .-> w0n2",
        ] {
            assert!(text.contains(expected), "no `{expected}` in:\n{text}");
        }
        assert_eq!(text.matches("reads").count(), 3);
        assert!(drawn(GraphFormat::Dot).contains("[label=\"goes with\","));
    }

    #[test]
    fn a_condition_leads_to_what_is_directly_under_it() {
        let subject = read(TIMERS);
        let drawn = |format| graph(&Survey::new(&subject), format, None);
        let text = drawn(GraphFormat::Mermaid);
        for expected in [
            "w0n1{{\"<b>playing</b>\"}}",
            "w0n3([\"<b>cool#60;dyn Ship#44; Shot#62;</b>\"])",
            "<b>recount</b><br>on load",
            "w0n1 -. when .-> w0n2\n    w0n2 -. repeat .-> w0n3\n    w0n2 -. repeat .-> w0n4\n  end",
        ] {
            assert!(text.contains(expected), "no `{expected}` in:\n{text}");
        }
        assert!(!text.contains("drag") && text.matches("cool").count() == 2);
        let text = drawn(GraphFormat::Dot);
        assert!(text.contains("<b>cool&lt;dyn Ship, Shot&gt; </b>") && text.contains("hexagon"));
    }
}
