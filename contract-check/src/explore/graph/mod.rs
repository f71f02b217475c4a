//! `graph`: the hierarchy, and systems against archetypes, for Mermaid or Graphviz.

mod dot;
mod mermaid;

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::{DiGraph, NodeIndex};

use super::effects::effects;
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

/// An edge leads from a system to an archetype, or from a parent to its heir.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    Heir,
    Writes,
    Reads,
    Spawns,
}

impl Edge {
    fn word_and_color(self) -> (&'static str, &'static str) {
        match self {
            Self::Heir => ("", "#333333"),
            Self::Writes => ("writes", "#c2410c"),
            Self::Reads => ("reads", "#2563eb"),
            Self::Spawns => ("spawns", "#15803d"),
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
            for member in archetype.members.iter().filter(|_| with_hierarchy) {
                let mark = if member.required { "" } else { "?" };
                lines.push(format!("{}{mark}", survey.component(member.component)));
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
            let edges = [(effect.visits, visit), (effect.spawns, Edge::Spawns)];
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
    use crate::testing::{SPACE, read};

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
}
