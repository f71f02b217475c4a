//! Reading and editing rustc's command line.

use anyhow::Result;
use serde::{Deserialize, Serialize};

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
    "-l",
];

/// Each is one of [`OPTIONS`] with its value, or else an empty name with any other word.
#[derive(Serialize, Deserialize)]
pub struct Arguments(Vec<(String, String)>);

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
            let word = match word.strip_prefix("--codegen") {
                Some(rest) => format!("-C{}", rest.trim_start_matches('=')),
                None => word,
            };
            let known = OPTIONS
                .iter()
                .find_map(|&option| match word.strip_prefix(option)? {
                    "" => Some((option, words.next()?)),
                    value if option.len() == 2 => Some((option, value.to_owned())),
                    rest => Some((option, rest.strip_prefix('=')?.to_owned())),
                });
            let (option, value) = known.unwrap_or(("", word));
            arguments.push((option.into(), value));
        }
        Ok(Self(arguments))
    }

    pub fn values(&self, option: &'static str) -> impl Iterator<Item = &str> {
        let given = self.0.iter().filter(move |(name, _)| *name == option);
        given.map(|(_, value)| value.as_str())
    }

    /// The last value of `-C key=value`, which is empty for a bare `-C key`.
    pub fn codegen(&self, key: &str) -> Option<&str> {
        let settings = self.values("-C").map(key_and_value);
        let given = settings.filter(|(given, _)| given == key);
        given.map(|(_, value)| value).last()
    }

    /// Whether this builds a test or a benchmark with a harness.
    pub fn is_test(&self) -> bool {
        self.values("").any(|word| word == "--test")
    }

    /// Leaves out these options, these flags, and these keys of `-C`.
    pub fn without(&self, names: &[&str]) -> Self {
        self.filter(|option, value| match option {
            "-C" => !names.contains(&&*key_and_value(value).0),
            "" => !names.contains(&value),
            _ => !names.contains(&option),
        })
    }

    /// Leaves out those words that belong to none of [`OPTIONS`] and pass the test.
    pub fn without_words(&self, test: impl Fn(&str) -> bool) -> Self {
        self.filter(|option, value| !(option.is_empty() && test(value)))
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

/// rustc takes `_` for `-` in a key.
fn key_and_value(setting: &str) -> (String, &str) {
    let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
    (key.replace('_', "-"), value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_option_is_found() {
        let line = "--crate-name a a.rs --emit=link -Clto --codegen lto=fat --codegen=lto \
                    -C extra_filename=-1 --test -Dwarnings";
        let arguments = Arguments::parse(line.split(' ').map(String::from)).unwrap();
        assert_eq!(arguments.codegen("extra-filename"), Some("-1"));
        assert!(arguments.is_test());
        let edited = arguments.without(&["--emit", "lto", "--test"]).words();
        assert_eq!(
            edited.join(" "),
            "--crate-name a a.rs -C extra_filename=-1 -Dwarnings"
        );
    }
}
