//! `graph`: the hierarchy, and systems against archetypes, for Mermaid or Graphviz.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use super::effects::effects;
use crate::cli::{GraphFormat, GraphPart};
use crate::survey::{Survey, World};
use crate::wording::printable;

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
        GraphFormat::Mermaid => mermaid(&drawings),
        GraphFormat::Dot => dot(&drawings),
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

fn mermaid(drawings: &[(&str, Drawing)]) -> String {
    // Mermaid reads HTML and Markdown in a label, but never in a numbered entity.
    let escape = |text: &str| -> String {
        let is_plain = |character: char| character.is_alphanumeric() || " ?".contains(character);
        let escape = |each: char| {
            if is_plain(each) {
                each.to_string()
            } else {
                format!("#{};", each as u32)
            }
        };
        let is_word =
            !text.starts_with('_') && text.chars().all(|each| is_plain(each) || each == '_');
        if is_word {
            text.to_owned()
        } else {
            text.chars().map(escape).collect()
        }
    };
    let mut text = String::from("flowchart LR\n");
    for (world, (name, drawing)) in drawings.iter().enumerate() {
        let id = |node: NodeIndex| format!("w{world}n{}", node.index());
        let _ = writeln!(
            text,
            "  subgraph w{world} [\"{}\"]\n    direction LR",
            escape(name)
        );
        for node in drawing.node_indices() {
            let Node { shape, lines } = &drawing[node];
            let mut lines: Vec<_> = lines.iter().map(|line| escape(line)).collect();
            lines[0] = format!("<b>{}</b>", lines[0]);
            let label = lines.join("<br>");
            let _ = match shape {
                Shape::Concrete => writeln!(text, "    {}[\"{label}\"]", id(node)),
                Shape::Abstract => writeln!(text, "    {}[\"{label}\"]:::abstract", id(node)),
                Shape::System => writeln!(text, "    {}([\"{label}\"])", id(node)),
            };
        }
        for edge in drawing.edge_references() {
            let arrow = match edge.weight() {
                Edge::Heir => "--o".to_owned(),
                Edge::Writes => "== writes ==>".to_owned(),
                other => format!("-. {} .->", other.word_and_color().0),
            };
            let _ = writeln!(
                text,
                "    {} {arrow} {}",
                id(edge.source()),
                id(edge.target())
            );
        }
        text += "  end\n";
    }
    text + "  classDef abstract stroke-dasharray: 4 4\n"
}

fn dot(drawings: &[(&str, Drawing)]) -> String {
    let escape = |text: &str| {
        printable(text)
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('\\', "&#92;")
    };
    let mut text = String::from(
        "digraph contracts {\n  graph [rankdir=LR, fontname=Helvetica, nodesep=0.3, ranksep=0.7];\n  \
         node [fontname=Helvetica, fontsize=11];\n  edge [fontname=Helvetica, fontsize=9];\n",
    );
    for (world, (name, drawing)) in drawings.iter().enumerate() {
        let id = |node: NodeIndex| format!("w{world}n{}", node.index());
        let _ = writeln!(
            text,
            "  subgraph cluster_{world} {{\n    label=<{} >; color=\"#bbbbbb\";",
            escape(name)
        );
        for node in drawing.node_indices() {
            let Node { shape, lines } = &drawing[node];
            let members: String = lines[1..]
                .iter()
                .map(|line| format!("<br/>{}", escape(line)))
                .collect();
            let style = match shape {
                Shape::Concrete => "shape=box, style=filled, fillcolor=\"#fef3c7\"",
                Shape::Abstract => "shape=box, style=dashed",
                Shape::System => "shape=box, style=\"rounded,filled\", fillcolor=\"#e5e7eb\"",
            };
            let _ = writeln!(
                text,
                "    {} [label=<<b>{} </b>{members}>, {style}];",
                id(node),
                escape(&lines[0])
            );
        }
        for edge in drawing.edge_references() {
            let style = match (edge.weight(), edge.weight().word_and_color()) {
                (Edge::Heir, _) => "dir=back, arrowtail=empty, penwidth=1.5, weight=5".to_owned(),
                (_, (word, color)) => {
                    format!("label={word}, color=\"{color}\", fontcolor=\"{color}\"")
                }
            };
            let _ = writeln!(
                text,
                "    {} -> {} [{style}];",
                id(edge.source()),
                id(edge.target())
            );
        }
        text += "  }\n";
    }
    text + "}\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch::{SPACE, subject};

    #[test]
    fn a_whole_family_gets_one_edge() {
        let subject = subject(SPACE);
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
        let subject = subject("archetype A = Pair<\"x\",&i>\nmanifest M = A");
        let survey = Survey::new(&subject);
        assert!(
            graph(&survey, GraphFormat::Mermaid, None).contains("Pair#60;#34;x#34;#44;#38;i#62;")
        );
        assert!(graph(&survey, GraphFormat::Dot, None).contains("Pair&lt;\"x\",&amp;i&gt;"));
    }
}
