//! A drawing in Graphviz's DOT language.

use std::fmt::Write;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Drawing, Edge, Node, Shape};
use crate::wording::printable;

pub(super) fn dot(drawings: &[(&str, Drawing)]) -> String {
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
