//! Reads the few settings that the macros need from a TOML file.
//!
//! Every user would have to build a full parser. Cargo or clippy has judged the file already, so
//! this one only has to find the keys. Of a file that is no TOML, it gives what came before the fault.

use std::fs;
use std::path::Path;

/// A key, with those of the tables that it is in, and its value. A string is without its quotes.
/// A table or an array has an empty value, and what is in an array is left out.
pub struct Setting {
    pub keys: Vec<String>,
    pub value: String,
}

impl Setting {
    pub fn keys(&self) -> Vec<&str> {
        self.keys.iter().map(String::as_str).collect()
    }
}

/// The settings in the order of the file. One that cannot be read has none.
pub fn read(file: &Path) -> Vec<Setting> {
    parse(&fs::read_to_string(file).unwrap_or_default())
}

fn parse(text: &str) -> Vec<Setting> {
    let mut reader = Reader {
        rest: text.trim_start_matches('\u{feff}'),
        settings: Vec::new(),
    };
    reader.document();
    reader.settings
}

/// Each method takes one part off the start of `rest`, and gives `None` if that is not there.
struct Reader<'t> {
    rest: &'t str,
    settings: Vec<Setting>,
}

impl Reader<'_> {
    fn document(&mut self) -> Option<()> {
        let (mut table, mut is_in_array) = (Vec::new(), false);
        loop {
            let known = self.settings.len();
            if self.take("[") {
                is_in_array = self.take("[");
                table = self.keys(&[])?;
                while self.take("]") {}
                self.add(&table, String::new());
                continue;
            }
            self.pair(&table)?;
            if is_in_array {
                self.settings.truncate(known);
            }
        }
    }

    fn add(&mut self, keys: &[String], value: String) {
        let keys = keys.to_vec();
        self.settings.push(Setting { keys, value });
    }

    /// Skips spaces and comments, and then takes the mark if it is next.
    fn take(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            let (_, after) = self.rest.split_once('\n').unwrap_or_default();
            self.rest = after.trim_start();
        }
        let after = self.rest.strip_prefix(mark);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn pair(&mut self, table: &[String]) -> Option<()> {
        let keys = self.keys(table)?;
        self.take("=").then_some(())?;
        self.value(&keys)
    }

    /// A dotted key, after those of its table.
    fn keys(&mut self, table: &[String]) -> Option<Vec<String>> {
        let mut keys = table.to_vec();
        loop {
            keys.push(self.text(".=]")?);
            if !self.take(".") {
                return Some(keys);
            }
        }
    }

    fn value(&mut self, keys: &[String]) -> Option<()> {
        if self.take("{") {
            self.add(keys, String::new());
            while !self.take("}") {
                self.pair(keys)?;
                self.take(",");
            }
        } else if self.take("[") {
            let known = self.settings.len();
            while !self.take("]") {
                self.value(keys)?;
                self.take(",");
            }
            self.settings.truncate(known);
            self.add(keys, String::new());
        } else {
            let value = self.text(",]}#\n")?;
            self.add(keys, value);
        }
        Some(())
    }

    /// A string, or else what comes before one of the `ends`.
    fn text(&mut self, ends: &str) -> Option<String> {
        for quotes in ["\"\"\"", "'''", "\"", "'"] {
            if self.take(quotes) {
                return self.string(quotes);
            }
        }
        let end = self.rest.find(|letter| ends.contains(letter));
        let (bare, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        (!bare.is_empty()).then(|| bare.trim_end().to_owned())
    }

    /// What follows the opening `quotes`.
    fn string(&mut self, quotes: &str) -> Option<String> {
        let (mut text, is_long) = (String::new(), quotes.len() > 1);
        let first_line = self.rest.strip_prefix('\r').unwrap_or(self.rest);
        self.rest = first_line.strip_prefix('\n').unwrap_or(self.rest);
        loop {
            // A long string may end in a quote of its own.
            if let Some(after) = self.rest.strip_prefix(quotes)
                && !(is_long && after.starts_with(&quotes[..1]))
            {
                self.rest = after;
                return Some(text);
            }
            match self.letter()? {
                '\\' if quotes.starts_with('"') => self.escape(&mut text)?,
                letter => text.push(letter),
            }
        }
    }

    /// What follows a backslash.
    fn escape(&mut self, text: &mut String) -> Option<()> {
        match self.letter()? {
            letter if letter.is_whitespace() => self.rest = self.rest.trim_start(),
            'x' => text.push(self.code(2)?),
            'u' => text.push(self.code(4)?),
            'U' => text.push(self.code(8)?),
            letter => text.push(match "betnfr".find(letter) {
                Some(position) => ['\x08', '\x1b', '\t', '\n', '\x0c', '\r'][position],
                None => letter,
            }),
        }
        Some(())
    }

    fn code(&mut self, digits: usize) -> Option<char> {
        let (digits, rest) = self.rest.split_at_checked(digits)?;
        self.rest = rest;
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    }

    fn letter(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }
}

#[cfg(test)]
mod tests {
    use toml::de::{DeTable, DeValue};

    use super::parse;

    const SAMPLE: &str = r#"# [not.a.table]
title = "a # b, \"c\" \\ \u00e9\t\x41\U0001F600" # said
'a literal key' . "with.a dot" = 'C:\dir'
empty = ""
long = """
[dependencies]
ecs = { package = "ecs-runtime" } \
    and a quote""""
raw = '''it's \n'''''
count = 12 # a dozen
when = 1979-05-27 07:32:00
list = [ "]", 'é', [1, 2], # ]
    { inner = "}" },
]

[[bin]]
name = "left out"

[ target . 'cfg(any(unix, target_os = "a]"))' . dependencies ] # here
dotted.package = "one"
inline = { version = "1", features = ["x"], nested = { package = "two" } }
spread = {
    package = "three", # as TOML 1.1 allows
}

[workspace]
[dependencies.whole]
optional=true
package="four""#;

    /// Each string, integer and bool outside an array, as a full parser finds it.
    fn flatten(keys: &[String], value: &DeValue<'_>, all: &mut Vec<(Vec<String>, String)>) {
        match value {
            DeValue::Table(table) => {
                for (key, value) in table {
                    let keys = [keys, &[key.get_ref().to_string()]].concat();
                    flatten(&keys, value.get_ref(), all);
                }
            }
            DeValue::String(text) => all.push((keys.to_vec(), text.to_string())),
            DeValue::Integer(number) => all.push((keys.to_vec(), number.as_str().into())),
            DeValue::Boolean(flag) => all.push((keys.to_vec(), flag.to_string())),
            _ => {}
        }
    }

    #[test]
    fn it_finds_what_a_full_parser_does() {
        let windows = SAMPLE.replace('\n', "\r\n");
        for text in [SAMPLE, &windows, include_str!("../Cargo.toml")] {
            let mut expected = Vec::new();
            let table = DeTable::parse(text).unwrap().into_inner();
            flatten(&[], &DeValue::Table(table), &mut expected);
            expected.retain(|(_, value)| !value.is_empty());

            let found = parse(&format!("\u{feff}{text}")).into_iter();
            let mut found: Vec<_> = found.map(|each| (each.keys, each.value)).collect();
            found.retain(|(keys, value)| !value.is_empty() && keys != &["when"]);
            found.sort();
            expected.sort();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn an_empty_table_is_a_setting() {
        let settings = parse(SAMPLE);
        assert!(settings.iter().any(|each| each.keys == ["workspace"]));
    }

    #[test]
    fn a_damaged_file_gives_what_came_before() {
        let title = SAMPLE.find("# said").unwrap();
        for (at, letter) in SAMPLE.char_indices() {
            let (before, after) = (&SAMPLE[..at], &SAMPLE[at + letter.len_utf8()..]);
            for text in [before, &format!("{before}{after}")] {
                let settings = parse(text);
                assert!(at < title || settings[0].keys == ["title"], "{text}");
            }
        }
    }
}
