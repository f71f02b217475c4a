//! A drawing as a Mermaid flowchart.

use std::fmt::Write;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Drawing, Edge, Node, NodeKind};

pub(super) fn mermaid(drawings: &[(&str, Drawing)]) -> String {
    // Mermaid reads HTML and Markdown in a label, but never in a numbered entity.
    let escape = |text: &str| -> String {
        let is_plain = |character: char| character.is_alphanumeric() || " ?".contains(character);
        let escape = |each: char| match is_plain(each) {
            true => each.to_string(),
            false => format!("#{};", each as u32),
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
        let name = escape(name);
        let _ = writeln!(text, "  subgraph w{world} [\"{name}\"]\n    direction LR");
        for node in drawing.node_indices() {
            let Node { kind, lines } = &drawing[node];
            let mut lines: Vec<_> = lines.iter().map(|line| escape(line)).collect();
            lines[0] = format!("<b>{}</b>", lines[0]);
            let label = lines.join("<br>");
            let _ = match kind {
                NodeKind::Concrete => writeln!(text, "    {}[\"{label}\"]", id(node)),
                NodeKind::Abstract => writeln!(text, "    {}[\"{label}\"]:::abstract", id(node)),
                NodeKind::Condition => writeln!(text, "    {}{{{{\"{label}\"}}}}", id(node)),
                NodeKind::System => writeln!(text, "    {}([\"{label}\"])", id(node)),
            };
        }
        for edge in drawing.edge_references() {
            let arrow = match edge.weight() {
                Edge::Heir => "--o".to_owned(),
                Edge::Writes => "== writes ==>".to_owned(),
                other => format!("-. {} .->", other.word_and_color().0),
            };
            let (from, to) = (id(edge.source()), id(edge.target()));
            let _ = writeln!(text, "    {from} {arrow} {to}");
        }
        text += "  end\n";
    }
    text + "  classDef abstract stroke-dasharray: 4 4\n"
}
