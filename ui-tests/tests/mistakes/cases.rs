//! The mistakes in `cases/`: a program each, with its title on the first line, and its exact output.

use std::fs;

use crate::package;

/// The folder of the mistakes that only `cargo build` catches.
pub const BUILD_ONLY: &str = "build_only";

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
    ("systems", "Systems"),
    ("partitioned", "Partitioned systems"),
    ("manifests", "Manifests and schedules"),
    ("waivers", "Waivers"),
    (BUILD_ONLY, "Caught only by `cargo build`"),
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

fn headlines() -> impl Iterator<Item = (String, Vec<String>)> {
    GROUPS
        .iter()
        .flat_map(|(group, _)| in_group(group))
        .map(|case| {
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
    for (group, _) in GROUPS.iter().filter(|(group, _)| *group != BUILD_ONLY) {
        check.compile_fail(format!("cases/{group}/*.rs"));
    }
    drop(check);

    let build = trybuild::TestCases::new();
    build.compile_fail(format!("cases/{BUILD_ONLY}/*.rs"));
    build.pass("cases/silent/*.rs");
}

#[test]
fn every_folder_is_run() {
    for name in names_in("cases") {
        let is_group = GROUPS.iter().any(|(group, _)| *group == name);
        assert!(
            is_group || name == "silent" || name == "space.rs",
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
            _ => 1,
        };
        assert_eq!(headlines.len(), expected, "{path}: {headlines:#?}");
    }
}

#[test]
fn no_first_line_names_an_internal() {
    for (path, headlines) in headlines().filter(|(path, _)| !path.contains("forged_marker")) {
        let mut words = headlines[0].split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
        let is_internal = |word: &str| word.contains("__") || word.matches("::").count() > 1;
        assert!(!words.any(is_internal), "{path}: {}", headlines[0]);
    }
}
