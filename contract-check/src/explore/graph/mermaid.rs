//! A drawing as a Mermaid flowchart.

use std::fmt::Write;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{Drawing, Edge, Node, Shape};

pub(super) fn mermaid(drawings: &[(&str, Drawing)]) -> String {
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
