//! Writes `docs/mistakes.md` from the cases.

use std::{env, fs};

use crate::cases::{GROUPS, in_group, read};
use crate::package;

const PAGE: &str = "../docs/mistakes.md";

/// The errors without rustc's trail through the library's traits and source.
fn excerpt(output: &str) -> String {
    const OTHER_PLACES: [&str; 6] = [
        "help: the trait `",
        "help: the following other types",
        "help: consider specifying the generic arguments",
        "help: add `unsafe`",
        "note: required ",
        "note: erroneous constant",
    ];
    const TRAIL: [&str; 7] = [
        "= help: the trait `",
        "= help: the following other types",
        "= note: required for",
        "= note: this error originates",
        "= note: this note originates",
        "redundant requirement",
        "- impl<",
    ];
    let mut kept = Vec::new();
    let (mut in_other_section, mut in_trail) = (false, false);
    for line in output.lines() {
        let is_remark = line.trim_start().starts_with("= ");
        if line.starts_with("error") {
            (in_other_section, in_trail) = (false, false);
            kept.extend((!kept.is_empty()).then_some(""));
        } else if line.starts_with("help:") || line.starts_with("note:") {
            in_other_section = OTHER_PLACES.iter().any(|words| line.starts_with(words));
        }
        if TRAIL.iter().any(|words| line.contains(words)) {
            in_trail = true;
        } else if is_remark {
            in_trail = false;
        }
        if !in_trail && !line.is_empty() && (is_remark || !in_other_section) {
            kept.push(line);
        }
    }
    kept.join("\n")
        .trim_end_matches([' ', '|', '\n'])
        .to_owned()
}

fn page() -> String {
    let mut page = read("tests/mistakes/introduction.md");
    for (_, heading) in GROUPS {
        let anchor = heading.replace('`', "").replace(' ', "-").to_lowercase();
        page += &format!("- [{heading}](#{anchor})\n");
    }
    for (group, heading) in GROUPS {
        page += &format!("\n## {heading}\n");
        for case in in_group(group) {
            let (title, path, output) = (case.title, case.path, excerpt(&case.output));
            page += &format!("\n[{title}](../ui-tests/{path}):\n\n```text\n{output}\n```\n");
        }
    }
    page
}

#[test]
fn the_page_is_current() {
    if env::var_os("BLESS").is_some() {
        fs::write(package().join(PAGE), page()).unwrap();
    }
    assert!(
        read(PAGE) == page(),
        "docs/mistakes.md is stale: run `cargo xtask codegen`"
    );
}
