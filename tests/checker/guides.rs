//! Follows the pages that form a program, as their reader would.
//!
//! A page's `rust` blocks are `src/main.rs`. A `diff` block edits that for the next command, and a
//! `console` block is a command and its output, which `cargo xtask codegen` rewrites. If the program
//! has tests, they must pass.

use crate::fixture::{CHECKER, Fixture, Run};
use crate::manual::{expect, read};

fn follow(page: &str) {
    let text = read(page);
    // Prose and blocks alternate.
    let mut parts: Vec<String> = text.split("```").map(str::to_owned).collect();
    let code = parts.iter().filter_map(|part| part.strip_prefix("rust\n"));
    let program = code.collect::<Vec<_>>().join("\n");
    let fixture = Fixture::new("guide", &page.replace(['/', '.'], "-"));
    fixture.write("src/main.rs", &program);
    let run = fixture.cargo("run --quiet").ends(0);
    assert!(!run.stderr.contains("unused"), "{}", run.stderr);
    let tests = program.matches("#[test]").count();
    if tests > 0 {
        let run = fixture.cargo("test --quiet").ends(0);
        let passed = format!("ok. {tests} passed");
        assert!(run.stdout.contains(&passed), "{}", run.stdout);
    }

    for block in parts.iter_mut().skip(1).step_by(2) {
        if let Some(diff) = block.strip_prefix("diff\n") {
            let side = |sign| {
                diff.lines()
                    .filter_map(|line| line.strip_prefix(sign))
                    .collect::<Vec<_>>()
            };
            fixture.edit(
                "src/main.rs",
                (&side('-').join("\n"), &side('+').join("\n")),
            );
        } else if let Some(session) = block.strip_prefix("console\n$ cargo ") {
            let arguments = session.lines().next().unwrap();
            *block = format!(
                "console\n$ cargo {arguments}\n{}",
                output(&fixture, arguments)
            );
            fixture.write("src/main.rs", &program);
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
    let shown = if arguments == "run" {
        run.stdout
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
        const GUIDES: &[&str] = &[$($page),*];
        $(
            #[test]
            fn $name() {
                follow($page);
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
