//! The mistakes in `cases/`: a program each, with its title on the first line, and its exact output.

use std::fs;

use crate::package;

/// The folders of the mistakes that only `cargo build` catches.
pub const BUILD_ONLY: [&str; 2] = ["build_only", "variants_build_only"];

/// The folders that the manual leaves out, since their errors are much like ones that it shows.
const VARIANTS: [&str; 2] = ["variants", BUILD_ONLY[1]];

/// Each folder of mistakes with its heading in the manual.
pub const GROUPS: &[(&str, &str)] = &[
    ("unsatisfiable_query", "`unsatisfiable_query`"),
    ("undeclared_component", "`undeclared_component`"),
    ("unregistered_archetype", "`unregistered_archetype`"),
    ("conflicting_access", "`conflicting_access`"),
    ("missing_resource", "`missing_resource`"),
    ("spawn", "Spawning"),
    ("handles", "Handles"),
    ("archetypes", "Archetypes"),
    ("components", "Components and resources"),
    ("states", "States"),
    ("lookups", "Lookups and relations"),
    ("systems", "Systems"),
    ("partitioned", "Partitioned systems"),
    ("generics", "Generic code"),
    ("derives", "Derived bundles and parameters"),
    ("conditions", "Conditions"),
    ("manifests", "Manifests and schedules"),
    ("waivers", "Waivers"),
    (BUILD_ONLY[0], "Caught only by `cargo build`"),
];

pub struct Case {
    /// From the package's folder.
    pub path: String,
    pub title: String,
    pub output: String,
}

/// A checkout may have CRLF.
pub fn read(path: &str) -> String {
    let text = fs::read_to_string(package().join(path));
    text.unwrap_or_else(|error| panic!("{path}: {error}"))
        .replace("\r\n", "\n")
}

fn names_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(package().join(folder)).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

pub fn in_group(group: &str) -> Vec<Case> {
    let names = names_in(&format!("cases/{group}"));
    let case = |stem: &str| {
        let path = format!("cases/{group}/{stem}.rs");
        let source = read(&path);
        let title = source
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("//! "));
        Case {
            title: title.expect("a case starts with its title").to_owned(),
            output: read(&format!("cases/{group}/{stem}.stderr")),
            path,
        }
    };
    names
        .iter()
        .filter_map(|name| name.strip_suffix(".rs"))
        .map(case)
        .collect()
}

fn folders() -> impl Iterator<Item = &'static str> {
    GROUPS.iter().map(|(folder, _)| *folder).chain(VARIANTS)
}

/// To save time, a case may make several mistakes that are apart, with a comment on each.
fn marked(path: &str) -> usize {
    read(path).matches("// Mistake: ").count()
}

fn headlines() -> impl Iterator<Item = (String, Vec<String>)> {
    folders().flat_map(in_group).map(|case| {
        let lines = case.output.lines();
        let headlines =
            lines.filter(|line| line.starts_with("error") || line.starts_with("warning"));
        (case.path, headlines.map(String::from).collect())
    })
}

#[test]
fn output_is_exact() {
    // With no case that passes, trybuild runs `cargo check`, and else `cargo build`.
    let check = trybuild::TestCases::new();
    for group in folders().filter(|folder| !BUILD_ONLY.contains(folder)) {
        check.compile_fail(format!("cases/{group}/*.rs"));
    }
    drop(check);

    let build = trybuild::TestCases::new();
    for group in BUILD_ONLY {
        build.compile_fail(format!("cases/{group}/*.rs"));
    }
    build.pass("cases/silent/*.rs");
}

#[test]
fn every_folder_is_run() {
    for name in names_in("cases") {
        let is_group = folders().any(|folder| folder == name);
        assert!(
            is_group || ["silent", "siege.rs", "space.rs"].contains(&name.as_str()),
            "add `{name}` to `GROUPS`"
        );
    }
}

#[test]
fn a_mistake_gives_one_error() {
    for (path, headlines) in headlines() {
        let expected = match path.as_str() {
            // These make several mistakes.
            "cases/archetypes/several_members.rs" => 4,
            "cases/handles/commands.rs" => 2,
            // rustc reports each missing supertrait.
            "cases/archetypes/implemented_by_hand.rs" => 3,
            "cases/components/not_send.rs" | "cases/components/resource_not_send.rs" => 2,
            // rustc goes on with the module, where the system's type is needed.
            "cases/systems/named_as_module.rs" => 3,
            _ => marked(&path).max(1),
        };
        assert_eq!(headlines.len(), expected, "{path}: {headlines:#?}");
    }
}

#[test]
fn no_first_line_names_an_internal() {
    for (path, headlines) in headlines().filter(|(path, _)| !path.contains("forged_marker")) {
        for headline in &headlines[..marked(&path).max(1)] {
            let mut words = headline.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
            let is_deep = |word: &str| word.matches("::").count() > 1 && !word.starts_with("std::");
            let is_internal = |word: &str| word.contains("__") || is_deep(word);
            assert!(!words.any(is_internal), "{path}: {headline}");
        }
    }
}

#[test]
fn generic_code_is_told_of_the_public_bounds() {
    let cases = ["generics", "derives"].into_iter().flat_map(in_group);
    let output: String = cases.map(|case| case.output).collect();
    assert!(!output.contains("consider manually implementing"));
    // A suggestion is a line of code with `+` under what it adds.
    let lines: Vec<_> = output.lines().collect();
    let pairs = lines.windows(2).filter(|pair| pair[1].ends_with("++"));
    let suggested: String = pairs.map(|pair| pair[0]).collect();
    for bound in [
        "Declares",
        "Optional",
        "Registers",
        "Runs",
        "Tracked",
        "Concrete",
    ] {
        assert!(suggested.contains(bound), "{bound}");
    }
    assert!(
        !suggested.contains("__") && !suggested.contains("], "),
        "{suggested}"
    );
}
