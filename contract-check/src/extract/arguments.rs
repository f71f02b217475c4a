//! Reading and editing rustc's command line.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

/// The options that this program looks at, all of which take a value.
const OPTIONS: [&str; 14] = [
    "--crate-name",
    "--crate-type",
    "--emit",
    "--out-dir",
    "--extern",
    "--cfg",
    "--target",
    "--sysroot",
    "--error-format",
    "--json",
    "--cap-lints",
    "-C",
    "-L",
    "-Z",
];

/// Each is one of [`OPTIONS`] with its value, or else an empty name with any other word.
#[derive(Clone)]
pub struct Arguments(Vec<(&'static str, String)>);

impl Arguments {
    pub fn parse(words: impl IntoIterator<Item = String>) -> Result<Self> {
        let mut expanded = Vec::new();
        for word in words {
            // Cargo moves a long command line to a file.
            match word.strip_prefix('@') {
                Some(file) => {
                    expanded.extend(std::fs::read_to_string(file)?.lines().map(Into::into))
                }
                None => expanded.push(word),
            }
        }
        let mut words = expanded.into_iter();
        let mut arguments = Vec::new();
        while let Some(word) = words.next() {
            let known = OPTIONS
                .iter()
                .find_map(|&option| match word.strip_prefix(option)? {
                    "" => Some((option, words.next()?)),
                    value if option.len() == 2 => Some((option, value.to_owned())),
                    rest => Some((option, rest.strip_prefix('=')?.to_owned())),
                });
            arguments.push(known.unwrap_or(("", word)));
        }
        Ok(Self(arguments))
    }

    pub fn values(&self, option: &'static str) -> impl Iterator<Item = &str> {
        let given = self.0.iter().filter(move |(name, _)| *name == option);
        given.map(|(_, value)| value.as_str())
    }

    /// The last value of `-C key=value`.
    pub fn codegen(&self, key: &str) -> Option<&str> {
        let values = self.values("-C");
        values
            .filter_map(|value| value.strip_prefix(key)?.strip_prefix('='))
            .last()
    }

    /// Whether this builds a test or a benchmark, with or without a harness.
    pub fn is_test(&self) -> bool {
        self.0
            .iter()
            .any(|(option, value)| marks_test(option, value))
    }

    pub fn without_test(&self) -> Self {
        self.filter(|option, value| !marks_test(option, value))
    }

    /// Leaves out these options, and these keys of `-C`.
    pub fn without(&self, names: &[&str]) -> Self {
        self.filter(|option, value| {
            let key = value.split('=').next().unwrap_or(value);
            !names.contains(if option == "-C" { &key } else { &option })
        })
    }

    pub fn only(&self, options: &[&str]) -> Self {
        self.filter(|option, _| options.contains(&option))
    }

    fn filter(&self, keep: impl Fn(&str, &str) -> bool) -> Self {
        let kept = self.0.iter().filter(|(option, value)| keep(option, value));
        Self(kept.cloned().collect())
    }

    pub fn words(&self) -> Vec<String> {
        let words = self.0.iter().flat_map(|(option, value)| {
            let option = Some(option.to_string()).filter(|option| !option.is_empty());
            option.into_iter().chain([value.clone()])
        });
        words.collect()
    }
}

fn marks_test(option: &str, value: &str) -> bool {
    matches!((option, value), ("", "--test") | ("--cfg", "test"))
}

/// A rustc command that takes these words from a file, as a command line may be too short.
pub fn rustc_with_file(rustc: &Path, words: &[String], file: &Path) -> Result<Command> {
    let written = std::fs::write(file, words.join("\n"));
    written.with_context(|| format!("could not write {}", file.display()))?;
    let mut command = Command::new(rustc);
    command.arg(format!("@{}", file.display()));
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_option_is_found() {
        let line =
            "--crate-name a a.rs --emit=link -Clto -C extra-filename=-1 --cfg test -Dwarnings";
        let arguments = Arguments::parse(line.split(' ').map(String::from)).unwrap();
        assert_eq!(arguments.codegen("extra-filename"), Some("-1"));
        assert!(arguments.is_test());
        let edited = arguments.without(&["--emit", "lto"]).without_test().words();
        assert_eq!(
            edited.join(" "),
            "--crate-name a a.rs -C extra-filename=-1 -Dwarnings"
        );
    }
}
