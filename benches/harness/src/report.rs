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

/// Prints a section's table, and may [`publish`] it.
pub fn show(section: &str, table: &str, also_publish: bool) -> Result<()> {
    println!("## {section}\n\n{table}");
    if also_publish {
        publish(section, table)?;
    }
    Ok(())
}

/// The table without its last columns, from `target` on. The manual is for users, and the targets
/// are our own.
fn without_targets(table: &str) -> String {
    let headings = table.lines().next().unwrap_or_default().split('|');
    let kept = headings.take_while(|cell| cell.trim() != "target").count();
    let rows = table.lines().map(|row| row.split_inclusive('|').take(kept));
    rows.flat_map(|cells| cells.chain(["\n"])).collect()
}

/// Replaces what stands between a section's markers in `docs/performance.md`. Each table names its
/// own machine, since sections can be measured apart.
pub fn publish(section: &str, table: &str) -> Result<()> {
    let text = format!("{}\n{}", without_targets(table), crate::machine::describe());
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_gets_every_column_but_target_and_verdict() {
        let plain = "| a | b |\n| - | - |\n| 1 | 2 |\n";
        let mut judged = Table::new(["a", "b", "target", "verdict"]);
        judged.row(["1", "2", "≤ 3", "met"].map(String::from));
        assert_eq!(without_targets(&judged.to_string()), plain);
        assert_eq!(without_targets(plain), plain);
    }
}
