//! The names under which types are stored.

use std::any::type_name;
use std::collections::HashMap;
use std::fmt;

use crate::save::error::{Error, ErrorKind, Result};
use crate::save::frame::is_storable_name;

/// What a `#[history(..)]` attribute says about names, in lower case.
#[derive(Clone, Copy)]
pub struct Naming {
    /// Empty if there is none.
    pub rename: &'static str,
    pub aliases: &'static [&'static str],
    pub discards: &'static [&'static str],
}

impl Naming {
    pub const PLAIN: Self = Self {
        rename: "",
        aliases: &[],
        discards: &[],
    };
}

#[derive(Clone)]
pub(crate) struct Names {
    pub stored: String,
    aliases: Vec<String>,
    pub discards: &'static [&'static str],
    path: &'static str,
}

impl Names {
    pub fn of<T: ?Sized>(naming: Naming) -> Self {
        Self::new(type_name::<T>(), naming)
    }

    /// `game::Cooldown<magic::Fire>` is stored as `cooldown_fire`.
    pub fn new(path: &'static str, naming: Naming) -> Self {
        let path = path.trim_start_matches("dyn ");
        let short = without_modules(path).to_lowercase();
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let mut words = short
            .split(is_separator)
            .filter(|word| !matches!(*word, "" | "dyn"));
        let own = words.next().unwrap_or_default();
        let arguments: String = words.flat_map(|word| ["_", word]).collect();
        Self {
            stored: format!(
                "{}{arguments}",
                if naming.rename.is_empty() {
                    own
                } else {
                    naming.rename
                }
            ),
            aliases: naming
                .aliases
                .iter()
                .map(|alias| format!("{alias}{arguments}"))
                .collect(),
            discards: naming.discards,
            path,
        }
    }

    fn all(&self) -> impl Iterator<Item = &String> {
        [&self.stored].into_iter().chain(&self.aliases)
    }

    pub fn answers_to(&self, stored: &str) -> bool {
        self.all().any(|name| name == stored)
    }

    /// Fails if two of these types, which are all different, share a name.
    pub fn check_distinct<'a>(sort: &str, types: impl Iterator<Item = &'a Self>) -> Result<()> {
        let mut types: Vec<_> = types.collect();
        types.sort_by_key(|names| names.path);
        let mut owners = HashMap::new();
        for (index, names) in types.iter().enumerate() {
            for name in names.all() {
                let owner = *owners.entry(name).or_insert(index);
                let problem = if owner != index {
                    let (first, second) = (types[owner].path, names.path);
                    format!(
                        "the {sort}s `{first}` and `{second}` would both be stored as `{name}`; give one"
                    )
                } else if !is_storable_name(name) {
                    format!(
                        "the {sort} `{}` cannot be stored as `{name}`; give it",
                        names.path
                    )
                } else {
                    continue;
                };
                let message = format!("{problem} another name with `#[history(rename = \"..\")]`");
                return Err(Error::new(ErrorKind::Name, message));
            }
        }
        Ok(())
    }
}

/// The type as its user writes it, in backticks.
impl fmt::Display for Names {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}`", without_modules(self.path))
    }
}

fn without_modules(path: &str) -> String {
    let parts = path.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', ' ', '&']);
    parts.flat_map(|part| part.rsplit("::").next()).collect()
}
