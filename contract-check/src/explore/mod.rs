//! `show`, `why` and `graph`: what a kind of entity is, and what acts on it. They do no I/O.

mod effects;
mod graph;
mod show;
mod why;

use anyhow::{Result, bail};

pub use graph::graph;
pub use show::show;
pub use why::why;

use crate::model::Item;
use crate::wording::{did_you_mean, printable};

/// Whether the name is the item's, with any number of its modules.
fn is_called(item: &Item, name: &str) -> bool {
    let name = name.strip_prefix("dyn ").unwrap_or(name);
    item.name == name
        || item
            .path
            .strip_suffix(name)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
}

/// The positions of the items with this name, which are never none.
fn find<'a>(items: impl Iterator<Item = &'a Item>, kind: &str, name: &str) -> Result<Vec<usize>> {
    let items: Vec<_> = items.collect();
    let found: Vec<_> = (0..items.len())
        .filter(|&index| is_called(items[index], name))
        .collect();
    if found.is_empty() {
        let hint = did_you_mean(name, items.iter().map(|item| item.name.as_str()));
        bail!("there is no {kind} called `{name}`{hint}");
    }
    Ok(found)
}

/// Text in sections, whose rows line up.
#[derive(Default)]
struct Page(String);

impl Page {
    fn line(&mut self, text: &str) {
        self.0 += printable(text).trim_end();
        self.0.push('\n');
    }

    fn heading(&mut self, text: &str) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.line(text);
    }

    fn title(&mut self, kind: &str, item: &Item) {
        self.heading(&format!(
            "{kind} {}  ({}:{})",
            item.path, item.file, item.span.line
        ));
    }

    fn rows<const N: usize>(&mut self, rows: &[[String; N]]) {
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: [_; N] = std::array::from_fn(|column| width(column).unwrap_or(0).min(200));
        for row in rows {
            let cells = row
                .iter()
                .zip(widths)
                .map(|(cell, width)| format!("  {cell:width$}"));
            self.line(&cells.collect::<String>());
        }
    }

    fn section<const N: usize>(&mut self, heading: &str, rows: &[[String; N]]) {
        self.heading(heading);
        self.rows(rows);
        if rows.is_empty() {
            self.line("  none");
        }
    }
}

fn joined<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().collect::<Vec<_>>().join(", ")
}

/// A parameter's type on one line.
fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
