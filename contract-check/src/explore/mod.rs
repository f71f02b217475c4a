//! `show`, `why` and `graph`: what a kind of entity is, and what acts on it. They do no I/O.

mod effects;
mod graph;
mod show;
mod why;

use anyhow::{Result, bail};
use contracts_model::program::Item;

pub use graph::graph;
pub use show::show;
pub use why::why;

use crate::survey::Survey;
use crate::type_names::split_generic;
use crate::wording::{did_you_mean, list, printable};

/// Whether the name is the item's, with any number of its modules. A generic item's name without
/// arguments is that of each instantiation.
fn is_called(item: &Item, name: &str) -> bool {
    let name = name.strip_prefix("dyn ").unwrap_or(name);
    let (plain, arguments) = split_generic(name);
    // A list spells an instantiation `cool::<Shot>`.
    let plain = plain.strip_suffix("::").unwrap_or(plain);
    let unspaced = |text: &str| text.replace(' ', "");
    let spellings = [&item.name, &item.path].map(|spelling| split_generic(spelling));
    let ends_in_it = |path: &str| {
        let modules = path.strip_suffix(plain);
        modules.is_some_and(|modules| modules.is_empty() || modules.ends_with("::"))
    };
    let has_them = |own| arguments.is_empty() || unspaced(own) == unspaced(arguments);
    spellings.iter().any(|(path, _)| ends_in_it(path))
        && spellings.iter().any(|(_, own)| has_them(own))
}

/// The positions of the items with this name. It is an error if there are none.
fn find<'a>(items: impl Iterator<Item = &'a Item>, kind: &str, name: &str) -> Result<Vec<usize>> {
    let items: Vec<_> = items.collect();
    let called = |name| Vec::from_iter((0..items.len()).filter(|&it| is_called(items[it], name)));
    let found = called(name);
    if found.is_empty() {
        let (plain, _) = split_generic(name);
        let instantiations = called(plain).into_iter().map(|index| &items[index].name);
        let hint = match list(instantiations, "or") {
            none if none.is_empty() => {
                did_you_mean(plain, items.iter().map(|item| split_generic(&item.name).0))
            }
            some => format!("; did you mean {some}?"),
        };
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
        let (path, file, line) = (&item.path, &item.file, item.span.line);
        self.heading(&format!("{kind} {path}  ({file}:{line})"));
    }

    fn rows<const N: usize>(&mut self, rows: &[[String; N]]) {
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: [_; N] = std::array::from_fn(|column| width(column).unwrap_or(0).min(200));
        for row in rows {
            let cells = row.iter().zip(widths);
            let cells = cells.map(|(cell, width)| format!("  {cell:width$}"));
            self.line(&cells.collect::<String>());
        }
    }

    /// A row for each of these names and values, unless the value is empty.
    fn facts(&mut self, facts: &[(&str, String)]) {
        let known = facts.iter().filter(|(_, value)| !value.is_empty());
        let rows = known.map(|(name, value)| [name.to_string(), value.clone()]);
        self.rows(&Vec::from_iter(rows));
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

/// What a relation leads to. `None` is an erased handle.
fn target_name<'a>(survey: &Survey<'a>, target: Option<usize>) -> &'a str {
    target.map_or("any entity", |target| survey.archetype(target))
}

/// A parameter's type on one line.
fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generic_name_stands_for_every_instantiation() {
        let items = ["Fire", "Ice"].map(|argument| Item {
            name: format!("Cooldown<{argument}, 2>"),
            path: format!("game::Cooldown<game::{argument}, 2>"),
            ..Item::default()
        });
        let found = |name| find(items.iter(), "component", name).map_err(|error| error.to_string());
        assert_eq!(found("Cooldown").unwrap(), [0, 1]);
        assert_eq!(found("game::Cooldown").unwrap(), [0, 1]);
        assert_eq!(found("game::Cooldown<Ice,2>").unwrap(), [1]);
        assert_eq!(found("Cooldown<game::Fire, 2>").unwrap(), [0]);
        assert!(
            found("Cooldwn")
                .unwrap_err()
                .ends_with("did you mean `Cooldown`?")
        );
        assert!(
            found("Cooldown<Air>")
                .unwrap_err()
                .ends_with("`Cooldown<Fire, 2>` or `Cooldown<Ice, 2>`?")
        );
    }
}
