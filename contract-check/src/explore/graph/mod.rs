//! `graph`: the hierarchy, and systems against archetypes, for Mermaid or Graphviz.

mod dot;
mod mermaid;

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::{DiGraph, NodeIndex};

use super::effects::effects;
use super::target_name;
use crate::cli::{GraphFormat, GraphPart};
use crate::survey::{Survey, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NodeKind {
    Concrete,
    Abstract,
    System,
}

struct Node {
    kind: NodeKind,
    /// The name, then an archetype's own components.
    lines: Vec<String>,
}

/// An edge leads from a system to an archetype, from a parent to its heir, or from an archetype
/// with a relation to its target.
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
    for &system in &world.systems {
        let node = drawing.add_node(Node {
            kind: NodeKind::System,
            lines: vec![survey.system(system).to_owned()],
        });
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
    drawing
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
    use crate::testing::{SIEGE, SPACE, read};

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
}
