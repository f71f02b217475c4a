//! Markdown tables that read well in a terminal too, and their place in the manual.

use anyhow::{Context, Result};

pub struct Table(Vec<Vec<String>>);

impl Table {
    pub fn new<'a>(headings: impl IntoIterator<Item = &'a str>) -> Self {
        Self(vec![headings.into_iter().map(String::from).collect()])
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.0.push(cells.into_iter().collect());
    }
}

impl std::fmt::Display for Table {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let width = |column: usize| self.0.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..self.0[0].len()).filter_map(width).collect();
        let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
        for row in [&self.0[0], &rule].into_iter().chain(&self.0[1..]) {
            for (cell, width) in row.iter().zip(&widths) {
                write!(out, "| {cell:width$} ")?;
            }
            writeln!(out, "|")?;
        }
        Ok(())
    }
}

/// A number to about three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0, 1.0]
        .iter()
        .filter(|&&step| value < step)
        .count();
    format!("{value:.decimals$}")
}

/// Replaces what stands between a section's markers in `docs/performance.md`.
pub fn publish(section: &str, text: &str) -> Result<()> {
    let path = crate::root().join("docs/performance.md");
    let page = std::fs::read_to_string(&path).context("could not read docs/performance.md")?;
    let (open, close) = (
        format!("<!-- {section} -->"),
        format!("<!-- /{section} -->"),
    );
    let missing = || format!("docs/performance.md lacks the markers {open} and {close}");
    let (before, rest) = page.split_once(&open).with_context(missing)?;
    let (_, after) = rest.split_once(&close).with_context(missing)?;
    std::fs::write(path, format!("{before}{open}\n\n{text}\n{close}{after}"))?;
    Ok(())
}
