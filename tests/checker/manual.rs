//! Keeps the output in the manual real. `cargo xtask codegen` runs these with `BLESS` set.

use std::fmt::Write;

use crate::fixture::{Fixture, repository};
use crate::lints::OUTCOME;
use crate::plugins::PLUGINS;
use crate::states::STATES;

pub fn read(page: &str) -> String {
    std::fs::read_to_string(repository().join(page))
        .unwrap_or_default()
        .replace("\r\n", "\n")
}

pub fn expect(page: &str, text: &str) {
    // The pages show Unix paths.
    if read(page) != text && !cfg!(windows) {
        assert!(
            std::env::var_os("BLESS").is_some(),
            "{page} is stale: run `cargo xtask codegen`"
        );
        std::fs::write(repository().join(page), text).unwrap();
    }
}

#[test]
fn the_lint_reference_is_current() {
    let mut page = String::from(
        "<!-- Written by `cargo xtask codegen` from contract-check/src/lints and tests/fixtures/lints. -->\n\n\
         # Lints\n\n\
         What [`cargo contract-check`](checker.md) reports, each with its real output. \
         `--explain LINT` prints the same text.\n\n\
         | lint | default | fails the build | raised when |\n|---|---|---|---|\n",
    );
    let lints = || OUTCOME.lints.iter().zip(&OUTCOME.explanations);
    for (lint, explanation) in lints() {
        let paragraphs: Vec<_> = explanation.split("\n\n").collect();
        let level = paragraphs[2]
            .trim_start_matches("Default level: ")
            .split('.')
            .next()
            .unwrap();
        let build = if paragraphs[2].contains("cargo check") {
            "yes"
        } else {
            ""
        };
        writeln!(
            page,
            "| [`{lint}`](#{lint}) | {level} | {build} | {} |",
            paragraphs[1]
        )
        .unwrap();
    }
    for (lint, explanation) in lints() {
        let mut findings = OUTCOME.findings[&format!("src/{lint}.rs")].iter();
        let finding =
            findings.find(|finding| finding["code"]["code"] == format!("contract::{lint}"));
        let rendered = finding.unwrap()["rendered"].as_str().unwrap().trim_end();
        write!(page, "\n{explanation}\n```text\n{rendered}\n```\n").unwrap();
    }
    expect("docs/lints.md", &page);
}

/// Each `console` block of these pages is one command, run on the `space` fixture, and its output.
/// A command with `-p states` or `-p plugins` is run on that example instead.
#[test]
fn the_commands_in_the_manual_print_what_it_shows() {
    let fixture = Fixture::new("space", "manual");
    fixture.check("lock").ends(0);
    for page in ["docs/exploring.md", "docs/manifest-format.md"] {
        let text = read(page);
        let mut parts = text.split("```console\n$ ");
        let mut current = parts.next().unwrap().to_owned();
        assert!(current.len() < text.len(), "{page} shows no command");
        for part in parts {
            let (command, rest) = part.split_once('\n').unwrap();
            let fixture = if command.contains("-p states") {
                &*STATES
            } else if command.contains("-p plugins") {
                &*PLUGINS
            } else {
                &fixture
            };
            let output = match command.strip_prefix("cat ") {
                Some(file) => fixture.read(file),
                None => {
                    fixture
                        .check(
                            &command
                                .strip_prefix("cargo contract-check")
                                .unwrap()
                                .replace('\'', ""),
                        )
                        .ends(0)
                        .stdout
                }
            };
            let rest = &rest[rest.find("```").unwrap()..];
            write!(current, "```console\n$ {command}\n{output}{rest}").unwrap();
        }
        expect(page, &current);
    }
}
