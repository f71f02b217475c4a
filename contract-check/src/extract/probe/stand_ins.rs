//! Supplies what a target leaves to the program that will link or load it.
//!
//! A library may call functions, and name native libraries, that exist nowhere on this machine.
//! The probe calls none of the target's functions, so empty ones do as well. A probe is first
//! made with no stand-ins, and gains those that the linker or the loader asks for.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use anyhow::Result;

/// What comes before and after the name of an undefined symbol, or nothing for a line's end.
const UNDEFINED_SYMBOL: [(&str, &str); 5] = [
    ("undefined reference to `", "'"),    // GNU ld
    ("undefined reference to '", "'"),    // gold
    ("undefined symbol: ", ""),           // lld, mold
    ("  \"_", "\", referenced from"),     // Apple
    ("unresolved external symbol ", " "), // MSVC
];

/// The same for a native library that is missing.
const MISSING_LIBRARY: [(&str, &str); 9] = [
    ("cannot find -l", ": "),                // GNU ld, gold
    ("unable to find library -l", ""),       // lld
    ("library not found: ", ""),             // mold
    ("library not found for -l", ""),        // Apple
    ("ld: library '", "' not found"),        // Apple
    ("cannot open input file '", ".lib'"),   // MSVC
    ("find native static library `", "`"),   // rustc
    ("shared libraries: lib", ".so"),        // glibc's loader
    ("Library not loaded: @rpath/lib", "."), // Apple's loader
];

/// How linkers say that two objects define one symbol. The last is all that rustc says under LTO.
const DUPLICATE_SYMBOL: [&str; 4] = [
    "duplicate symbol",
    "multiple definition",
    "already defined",
    "failed to load bitcode",
];

/// The probe's entry point when the target exports a `main`, and the linker's flag to start there.
const OTHER_ENTRY: (&str, &str) = if cfg!(target_vendor = "apple") {
    ("probe_main", "-Wl,-e,_probe_main")
} else if cfg!(target_env = "msvc") {
    // The first definition wins, and that is the probe's.
    ("main", "/FORCE:MULTIPLE")
} else {
    ("__wrap_main", "-Wl,--wrap=main")
};

const EMPTY_ARCHIVE: &str = "!<arch>\n";

pub struct StandIns {
    /// Holds an empty archive for each of the libraries.
    folder: PathBuf,
    needs: Needs,
}

#[derive(Default, Clone, PartialEq)]
struct Needs {
    symbols: BTreeSet<String>,
    libraries: BTreeSet<String>,
    linker_flags: BTreeSet<&'static str>,
}

impl StandIns {
    pub fn new(folder: PathBuf) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        let needs = Needs::default();
        Ok(Self { folder, needs })
    }

    /// Repeats a step for as long as its error names something new to stand in for.
    pub fn retry<T>(&mut self, step: impl Fn(&Self) -> Result<T>) -> Result<T> {
        loop {
            let error = match step(self) {
                Ok(done) => return Ok(done),
                Err(error) => error,
            };
            let before = self.needs.clone();
            self.needs.learn(&format!("{error:#}"));
            if self.needs == before {
                return Err(error);
            }
            for name in self.needs.libraries.difference(&before.libraries) {
                // `-l:name` asks for a file of just that name.
                let exact = name.trim_start_matches(':');
                for file in [
                    format!("lib{exact}.a"),
                    format!("{exact}.lib"),
                    String::from(exact),
                ] {
                    fs::write(self.folder.join(file), EMPTY_ARCHIVE)?;
                }
            }
        }
    }

    /// For rustc. They go first, so that a stand-in hides a library that cannot be loaded.
    pub fn arguments(&self) -> Vec<String> {
        let flags = self.needs.linker_flags.iter();
        let flags = flags.map(|flag| format!("-Clink-arg={flag}"));
        let folder = format!("-Lnative={}", self.folder.display());
        [folder].into_iter().chain(flags).collect()
    }

    /// A program, in any edition, that has these items and starts with this call.
    pub fn source(&self, items: &str, call: &str) -> String {
        let (entry, flag) = OTHER_ENTRY;
        let mut source = if self.needs.linker_flags.contains(flag) {
            format!(
                "#![no_main]\n{items}#[unsafe(export_name = {entry:?})]\n\
                 extern \"C\" fn start(_: i32, _: *const *const u8) -> i32 {{ {call}; 0 }}\n"
            )
        } else {
            format!("{items}fn main() {{ {call} }}\n")
        };
        for (number, symbol) in self.needs.symbols.iter().enumerate() {
            let function = format!("extern \"C\" fn stand_in_{number}() -> usize {{ 0 }}");
            let _ = writeln!(source, "#[unsafe(export_name = {symbol:?})] {function}");
        }
        source
    }
}

impl Needs {
    fn learn(&mut self, complaint: &str) {
        let complaint = anstream::adapter::strip_str(complaint).to_string();
        for symbol in names(&complaint, &UNDEFINED_SYMBOL) {
            if symbol.contains(['(', ':', '<', ' ']) {
                // A C++ name, as the linker shows it to people.
                self.linker_flags.insert("-Wl,--no-demangle");
            } else if !symbol.starts_with("_R") {
                // Rust code that is missing is a fault, which a stand-in would hide.
                self.symbols.insert(symbol.into());
            }
        }
        let libraries = names(&complaint, &MISSING_LIBRARY);
        let libraries = libraries.filter(|name| !name.contains(['/', '\\']));
        self.libraries.extend(libraries.map(String::from));
        if DUPLICATE_SYMBOL.iter().any(|text| complaint.contains(text)) {
            self.linker_flags.insert(OTHER_ENTRY.1);
        }
        // lld stops after 20 errors, and says so.
        if complaint.contains("use --error-limit=0") {
            self.linker_flags.insert("-Wl,--error-limit=0");
        }
    }
}

fn names<'a>(text: &'a str, patterns: &'a [(&str, &str)]) -> impl Iterator<Item = &'a str> {
    let in_line = move |line: &'a str| {
        patterns.iter().filter_map(move |&(before, after)| {
            let (_, rest) = line.split_once(before)?;
            let end = rest.find(after).filter(|_| !after.is_empty());
            Some(rest[..end.unwrap_or(rest.len())].trim())
        })
    };
    let names = text.lines().flat_map(in_line);
    names.filter(|name| !name.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn learnt(complaint: &str) -> Needs {
        let mut needs = Needs::default();
        needs.learn(complaint);
        needs
    }

    #[test]
    fn each_linker_is_understood() {
        for complaint in [
            "a.rs:(.text+0x6): undefined reference to `step'",
            "a.o:a.rs:function f: error: undefined reference to 'step'",
            "  = note: rust-lld: error: undefined symbol: step\r\n>>> referenced by a.o",
            "Undefined symbols for architecture arm64:\n  \"_step\", referenced from:",
            "a.o : error LNK2019: unresolved external symbol step referenced in function f",
            "a.o : error LNK2001: unresolved external symbol step",
        ] {
            assert_eq!(learnt(complaint).symbols, ["step".into()].into());
        }
        for complaint in [
            "/usr/bin/ld: cannot find -lhost: No such file or directory",
            "rust-lld: error: unable to find library -lhost",
            "mold: fatal: library not found: host",
            "ld: library 'host' not found",
            "LINK : fatal error LNK1181: cannot open input file 'host.lib'",
            "probe: error while loading shared libraries: libhost.so.1: cannot open",
        ] {
            assert_eq!(learnt(complaint).libraries, ["host".into()].into());
        }
    }

    #[test]
    fn missing_rust_code_gets_no_stand_in() {
        let needs = learnt("undefined symbol: _RNvC4game3run\nundefined symbol: game::run");
        assert!(needs.symbols.is_empty());
    }
}
