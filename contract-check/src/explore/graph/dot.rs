//! A drawing in Graphviz's DOT language.

use std::fmt::Write;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Drawing, Edge, Node, NodeKind};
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
        let label = format!("label=<{} >; color=\"#bbbbbb\";", escape(name));
        let _ = writeln!(text, "  subgraph cluster_{world} {{\n    {label}");
        for node in drawing.node_indices() {
            let Node { kind, lines } = &drawing[node];
            let mut label = format!("<b>{} </b>", escape(&lines[0]));
            label.extend(lines[1..].iter().map(|it| format!("<br/>{}", escape(it))));
            let style = match kind {
                NodeKind::Concrete => "shape=box, style=filled, fillcolor=\"#fef3c7\"",
                NodeKind::Abstract => "shape=box, style=dashed",
                NodeKind::Condition => "shape=hexagon, style=filled, fillcolor=\"#e5e7eb\"",
                NodeKind::System => "shape=box, style=\"rounded,filled\", fillcolor=\"#e5e7eb\"",
            };
            let _ = writeln!(text, "    {} [label=<{label}>, {style}];", id(node));
        }
        for edge in drawing.edge_references() {
            let style = match (edge.weight(), edge.weight().word_and_color()) {
                (Edge::Heir, _) => "dir=back, arrowtail=empty, penwidth=1.5, weight=5".to_owned(),
                (_, (word, color)) => {
                    format!("label=\"{word}\", color=\"{color}\", fontcolor=\"{color}\"")
                }
            };
            let (from, to) = (id(edge.source()), id(edge.target()));
            let _ = writeln!(text, "    {from} -> {to} [{style}];");
        }
        text += "  }\n";
    }
    text + "}\n"
}
