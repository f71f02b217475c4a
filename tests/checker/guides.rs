//! Follows the pages that form a program, as their reader would.
//!
//! A page's `rust` blocks are `src/main.rs`, unless one starts with a comment that names another
//! file. A `diff` block edits the code for the next command, and a `console` block is a command and
//! its output, which `cargo xtask codegen` rewrites. If the program has tests, they must pass.

use std::collections::BTreeMap;

use crate::fixture::{CHECKER, Fixture, Run};
use crate::manual::{expect, read};

/// The code of a page, by file. A block that names no file goes on in the file before it.
fn files_of(text: &str) -> BTreeMap<&str, String> {
    let (mut files, mut file) = (BTreeMap::<_, String>::new(), "src/main.rs");
    for code in text
        .split("```")
        .filter_map(|part| part.strip_prefix("rust\n"))
    {
        let comment = code
            .lines()
            .next()
            .and_then(|line| line.strip_prefix("// "));
        file = comment.filter(|name| name.ends_with(".rs")).unwrap_or(file);
        let content = files.entry(file).or_default();
        if !content.is_empty() {
            content.push('\n');
        }
        content.push_str(code);
    }
    files
}

/// Returns the workspace, with the code as the page has it.
fn follow(page: &str, workspace: &str) -> Fixture {
    let text = read(page);
    let files = files_of(&text);
    let fixture = Fixture::new(workspace, &page.replace(['/', '.'], "-"));
    for (file, code) in &files {
        fixture.write(file, code);
    }
    // Of several programs, the page's own commands run each.
    let command = match files.len() {
        1 => "run --quiet",
        _ => "build --quiet",
    };
    let run = fixture.cargo(command).ends(0);
    assert!(!run.stderr.contains("unused"), "{}", run.stderr);
    let tests = files
        .values()
        .flat_map(|code| code.matches("#[test]"))
        .count();
    if tests > 0 {
        let run = fixture.cargo("test --quiet").ends(0);
        let passed = format!("ok. {tests} passed");
        assert!(run.stdout.contains(&passed), "{}", run.stdout);
    }
    run_commands(page, &fixture, &files);
    fixture
}

/// Checks the page's `console` blocks, in a workspace that holds these files.
pub fn run_commands(page: &str, fixture: &Fixture, files: &BTreeMap<&str, String>) {
    // Prose and blocks alternate.
    let mut parts: Vec<String> = read(page).split("```").map(str::to_owned).collect();
    let mut edited = Vec::new();
    for block in parts.iter_mut().skip(1).step_by(2) {
        if let Some(diff) = block.strip_prefix("diff\n") {
            let side = |sign| {
                diff.lines()
                    .filter_map(|line| line.strip_prefix(sign))
                    .collect::<Vec<_>>()
            };
            let (old, new) = (side('-').join("\n"), side('+').join("\n"));
            let found = files.iter().find(|(_, code)| code.contains(&old));
            let (file, code) = found.unwrap_or_else(|| panic!("no `{old}` in {page}"));
            fixture.edit(file, (&old, &new));
            edited.push((file, code));
        } else if let Some(session) = block.strip_prefix("console\n$ cargo ") {
            let arguments = session.lines().next().unwrap();
            *block = format!(
                "console\n$ cargo {arguments}\n{}",
                output(fixture, arguments)
            );
            for (file, code) in edited.drain(..) {
                fixture.write(file, code);
            }
        }
    }
    expect(page, &parts.join("```"));
}

/// Without progress, closing lines, and warnings that come from the brevity of an example.
fn output(fixture: &Fixture, arguments: &str) -> String {
    let program = if arguments.starts_with("contract-check") {
        CHECKER
    } else {
        env!("CARGO")
    };
    let run = Run::of(
        fixture
            .command(program, arguments)
            .env("CARGO_TERM_QUIET", "true"),
    );
    let closing = ["For more information about", "error: could not compile"];
    let shown = if arguments.starts_with("run") {
        run.ends(0).stdout
    } else {
        run.stderr
    };
    let lines = shown.lines().filter(|line| {
        let is_progress = ["Blocking ", "Checked "]
            .iter()
            .any(|verb| line.trim_start().starts_with(verb));
        !is_progress && !closing.iter().any(|start| line.starts_with(start))
    });
    let shown = lines.map(str::trim_end).collect::<Vec<_>>().join("\n");
    assert!(
        !shown.trim().is_empty(),
        "`cargo {arguments}` printed nothing"
    );
    shown.trim_end().to_owned() + "\n"
}

macro_rules! guides {
    ($($name:ident: $page:literal,)*) => {
        const GUIDES: &[&str] = &[PLUGINS, $($page),*];
        $(
            #[test]
            fn $name() {
                follow($page, "guide");
            }
        )*
    };
}

guides! {
    readme: "README.md",
    tutorial: "docs/tutorial.md",
    contracts: "docs/contracts.md",
    queries: "docs/queries.md",
    systems: "docs/systems.md",
    schedules: "docs/schedules.md",
}

const PLUGINS: &str = "docs/plugins.md";

#[test]
fn a_plugin_serves_two_games_and_the_checker_is_silent() {
    let fixture = follow(PLUGINS, "guide-plugin");
    for packages in ["--workspace", "-p dungeon", "-p forest"] {
        fixture.check(packages).ends(0).finds(&[]);
    }
}

#[test]
fn every_page_with_code_is_compiled() {
    let doctests = read("tests/src/lib.rs");
    for entry in std::fs::read_dir(crate::fixture::repository().join("docs")).unwrap() {
        let page = format!("docs/{}", entry.unwrap().file_name().display());
        let text = read(&page);
        // A generated page quotes tests, which are compiled where they are.
        let is_generated = text.starts_with("<!--");
        assert!(
            !text.contains("```rust")
                || is_generated
                || GUIDES.contains(&&*page)
                || doctests.contains(&page),
            "add {page} to `guides!`, or to the doctests of tests/src/lib.rs"
        );
    }
}
