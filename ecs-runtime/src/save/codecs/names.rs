//! The names under which types are stored.

use std::any::type_name;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;

use crate::save::container::checksum;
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

/// The spellings of generic arguments, from the shortest: with each number of modules below this,
/// and then with a hash.
const HASHED: usize = 8;

#[derive(Clone)]
pub(crate) struct Names {
    pub stored: String,
    aliases: Vec<String>,
    pub discards: &'static [&'static str],
    path: &'static str,
    naming: Naming,
}

impl Names {
    pub fn of<T: ?Sized>(naming: Naming) -> Self {
        Self::new(type_name::<T>(), naming)
    }

    /// `game::Cooldown<magic::Fire>` is stored as `cooldown_fire`.
    pub fn new(path: &'static str, naming: Naming) -> Self {
        Self::spelt(path.trim_start_matches("dyn "), naming, 0)
    }

    fn spelt(path: &'static str, naming: Naming, spelling: usize) -> Self {
        let short = without_modules(path);
        let own = words(&short).into_iter().next().unwrap_or_default();
        let own = if naming.rename.is_empty() {
            &own
        } else {
            naming.rename
        };
        let arguments = arguments(path, spelling);
        let aliases = naming.aliases.iter();
        Self {
            stored: format!("{own}{arguments}"),
            aliases: aliases.map(|alias| format!("{alias}{arguments}")).collect(),
            discards: naming.discards,
            path,
            naming,
        }
    }

    fn respelt(&self, spelling: usize) -> Self {
        Self::spelt(self.path, self.naming, spelling)
    }

    /// Fits the names of generic types to the others of their sort. A `rename` cannot tell two
    /// instantiations apart, since both get it, so their arguments are spelt out until they differ.
    pub fn settle<'a>(types: impl Iterator<Item = &'a mut Self>) {
        let mut types: Vec<_> = types.collect();
        types.sort_by_cached_key(|names| (generic_of(names.path), names.stored.clone()));
        let clash = |a: &&mut Self, b: &&mut Self| {
            generic_of(a.path) == generic_of(b.path) && a.stored == b.stored
        };
        for group in types.chunk_by_mut(clash).filter(|group| group.len() > 1) {
            let spelling = (0..=HASHED).find(|&spelling| {
                let mut seen = HashSet::new();
                (group.iter()).all(|names| seen.insert(names.respelt(spelling).stored))
            });
            for names in group {
                **names = names.respelt(spelling.unwrap_or(0));
            }
        }
        Self::grant_former_names(&mut types);
    }

    /// Lets each generic type load what it may once have been stored as, if no other type may too.
    fn grant_former_names(types: &mut [&mut Self]) {
        let mut taken: HashSet<_> = types
            .iter()
            .flat_map(|names| names.all().cloned())
            .collect();
        for former in [Self::other_spellings, Self::whole_aliases] {
            let mut claims = BTreeMap::<String, Vec<usize>>::new();
            for (index, names) in types.iter().enumerate() {
                for name in generic_of(names.path)
                    .map(|_| former(names))
                    .unwrap_or_default()
                {
                    claims.entry(name).or_default().push(index);
                }
            }
            for (name, claimants) in claims {
                if let (true, &[only]) = (taken.insert(name.clone()), &claimants[..]) {
                    types[only].aliases.push(name);
                }
            }
        }
    }

    /// With the arguments spelt in each way, and the aliases that end in them already.
    fn other_spellings(&self) -> HashSet<String> {
        let mut names = HashSet::new();
        for spelling in 0..=HASHED {
            names.extend(self.respelt(spelling).all().cloned());
            let arguments = arguments(self.path, spelling);
            let whole = self.whole_aliases().into_iter();
            names.extend(whole.filter(|alias| alias.ends_with(&arguments)));
        }
        names
    }

    /// An error suggests the whole stored name as the alias, and an argument may have been renamed.
    fn whole_aliases(&self) -> HashSet<String> {
        self.naming
            .aliases
            .iter()
            .map(|&alias| alias.into())
            .collect()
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

/// `game::Cooldown` for `game::Cooldown<Fire>`, and `None` if the type is not generic.
fn generic_of(path: &str) -> Option<&str> {
    path.split_once('<').map(|(generic, _)| generic)
}

/// What follows a type's own name: `_fire`, or with a module `_magic_fire`.
fn arguments(path: &str, spelling: usize) -> String {
    let generic = generic_of(path).unwrap_or(path);
    let list = &path[generic.len()..];
    if spelling == HASHED {
        let hash = checksum(with_modules(list, HASHED).as_bytes()) as u32;
        return format!("{}_{hash:08x}", arguments(path, 0));
    }
    // With no modules, the first word is the type's own name.
    let text = match spelling {
        0 => without_modules(path),
        _ => with_modules(list, spelling),
    };
    let words = words(&text).into_iter().skip(usize::from(spelling == 0));
    words.flat_map(|word| ["_".into(), word]).collect()
}

pub(crate) fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words = words.filter(|word| !matches!(*word, "" | "dyn"));
    words.map(String::from).collect()
}

fn without_modules(path: &str) -> String {
    with_modules(path, 0)
}

/// Keeps this many modules before each name. Those of `std` change with the compiler, so none are.
fn with_modules(path: &str, count: usize) -> String {
    let parts = path.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ';', ' ', '&']);
    let shorten = |part: &str| {
        let segments: Vec<_> = part.split("::").collect();
        let is_std = matches!(segments[0], "std" | "core" | "alloc");
        let kept = if is_std { 1 } else { count + 1 };
        segments[segments.len().saturating_sub(kept)..].join("::")
    };
    parts.map(shorten).collect()
}
