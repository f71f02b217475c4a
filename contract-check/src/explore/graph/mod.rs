//! `graph`: the hierarchy, and systems against archetypes, for Mermaid or Graphviz.

mod dot;
mod mermaid;

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graph::{DiGraph, NodeIndex};

use super::effects::effects;
use crate::cli::{GraphFormat, GraphPart};
use crate::survey::{Survey, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    Concrete,
    Abstract,
    System,
}

struct Node {
    shape: Shape,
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
    let drawings = survey
        .worlds
        .iter()
        .map(|world| (world.name, drawing(survey, world, only)));
    let drawings: Vec<_> = drawings.collect();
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
        for index in if with_hierarchy {
            program.lineage(registered)
        } else {
            vec![registered]
        } {
            if nodes.contains_key(&index) {
                continue;
            }
            let archetype = &program.archetypes[index];
            let members = archetype.members.iter().filter(|_| with_hierarchy);
            let members = members.map(|each| {
                format!(
                    "{}{}",
                    survey.component(each.component),
                    if each.required { "" } else { "?" }
                )
            });
            let node = drawing.add_node(Node {
                shape: if archetype.is_abstract {
                    Shape::Abstract
                } else {
                    Shape::Concrete
                },
                lines: [survey.archetype(index).to_owned()]
                    .into_iter()
                    .chain(members)
                    .collect(),
            });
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
            shape: Shape::System,
            lines: vec![survey.system(system).to_owned()],
        });
        let mut targets = BTreeMap::<_, BTreeSet<_>>::new();
        for (&(_, archetype), effect) in effects.range((system, 0)..(system + 1, 0)) {
            let visit = effect.visits.then(|| {
                if effect.writes() {
                    Edge::Writes
                } else {
                    Edge::Reads
                }
            });
            for edge in visit
                .into_iter()
                .chain(effect.spawns.then_some(Edge::Spawns))
            {
                targets.entry(edge).or_default().insert(archetype);
            }
        }
        for (edge, mut archetypes) in targets {
            if with_hierarchy && edge != Edge::Spawns {
                archetypes = gathered(survey, world, &archetypes);
            }
            for target in archetypes
                .iter()
                .filter_map(|archetype| nodes.get(archetype))
            {
                drawing.add_edge(node, *target, edge);
            }
        }
    }
    drawing
}

/// Puts an abstract archetype in the place of its heirs where they are all present, so that a
/// system that acts on a whole family has one edge.
fn gathered(
    survey: &Survey<'_>,
    world: &World<'_>,
    archetypes: &BTreeSet<usize>,
) -> BTreeSet<usize> {
    let program = survey.program;
    let ancestors: BTreeSet<_> = archetypes
        .iter()
        .flat_map(|&each| program.lineage(each))
        .collect();
    let whole: BTreeSet<_> = (ancestors.into_iter())
        .filter(|&ancestor| {
            let heirs: Vec<_> = world
                .archetypes
                .iter()
                .filter(|&&each| survey.is_under(each, Some(ancestor)))
                .collect();
            program.archetypes[ancestor].is_abstract
                && heirs.len() > 1
                && heirs.iter().all(|heir| archetypes.contains(heir))
        })
        .collect();
    let is_covered = |each: usize| {
        whole
            .iter()
            .any(|&other| other != each && survey.is_under(each, Some(other)))
    };
    whole
        .union(archetypes)
        .copied()
        .filter(|&each| !is_covered(each))
        .collect()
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
