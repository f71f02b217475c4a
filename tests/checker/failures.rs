//! A failure to check shows in every format, at a place in the user's code.

use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use serde_json::Value;

use crate::fixture::Fixture;

/// Asserts that each format has an error that gives `reason`, on the first line of `file`.
#[track_caller]
fn fails_visibly(fixture: &Fixture, arguments: &str, file: &str, reason: &str) {
    let check = |format| {
        let run = fixture.check(&format!("{arguments} --message-format {format}"));
        run.ends(2)
    };

    let json = check("json").stdout;
    let mut errors =
        Message::parse_stream(json.as_bytes()).filter_map(|line| match line.unwrap() {
            Message::CompilerMessage(line) => Some(line.message),
            Message::TextLine(text) => panic!("cargo would not print {text}"),
            _ => None,
        });
    // An editor drops a message that has no span.
    let error = errors.find(|error| !error.spans.is_empty()).expect(&json);
    let place = fixture.root.join(&error.spans[0].file_name);
    assert_eq!(error.level, DiagnosticLevel::Error);
    assert_eq!(place, fixture.root.join(file));
    assert!(error.message.contains(reason), "{json}");

    let github = check("github").stdout;
    assert!(
        github.starts_with("::error ") && github.contains(reason),
        "{github}"
    );

    let sarif: Value = serde_json::from_str(&check("sarif").stdout).unwrap();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        format!("my%20game%2C%20%C3%A9/{file}")
    );
    assert!(result["message"].to_string().contains(reason), "{result}");

    let name = file.rsplit('/').next().unwrap();
    check("short")
        .says(&format!("{name}:1:1: error[contract::could_not_check]: "))
        .says(reason);
}

#[test]
fn a_damaged_file_is_an_error_in_every_format() {
    let fixture = Fixture::with_sample("damaged-file");
    fixture.write("contracts.lock", "version = 1\n<<<<<<< HEAD\n");
    fails_visibly(
        &fixture,
        "--from space.json",
        "src/main.rs",
        "contracts.lock",
    );
    fixture.edit("Cargo.toml", ("\"2024\"", "\"1066\""));
    fails_visibly(&fixture, "", "Cargo.toml", "1066");
}

#[test]
fn a_build_that_fails_outside_the_source_says_why_in_every_format() {
    let fixture = Fixture::new("future", "failed-build");
    fails_visibly(&fixture, "-F nonesuch", "src/main.rs", "nonesuch");
    fixture.write(
        "src/main.rs",
        "unsafe extern \"C\" { safe fn absent(); } fn main() { absent() }",
    );
    fails_visibly(&fixture, "", "src/main.rs", "absent");
    fixture.write("build.rs", "fn main() { panic!(\"no shaders\") }");
    fails_visibly(&fixture, "", "src/main.rs", "no shaders");
}

#[test]
fn an_error_inside_a_library_is_shown_at_the_users_line() {
    let fixture = Fixture::new("future", "library-error");
    // Like what cargo downloads, it is in a hidden folder.
    fixture.edit(
        "Cargo.toml",
        (
            "# ecs-runtime = {",
            "library = { package = \"ecs-runtime\",",
        ),
    );
    fixture.write(
        ".runtime/src/lib.rs",
        "pub fn positive<const N: u8>() { const { assert!(N > 0) } }",
    );
    for (statement, code) in [
        ("assert_eq!(Opaque, Opaque);", "E0369"),
        // This one fails in a const of the library, once it is instantiated.
        ("library::positive::<0>();", "E0080"),
    ] {
        let main = format!("struct Opaque;\nfn main() {{\n    {statement}\n}}\n");
        fixture.write("src/main.rs", main);
        let check = |format| fixture.check(&format!("--message-format {format}")).ends(2);

        let short = check("short").stderr.replace('\\', "/");
        let is_error = |line: &str| line.starts_with("src/main.rs:3:") && line.contains(code);
        assert!(short.lines().any(is_error), "{short}");
        assert!(!short.contains("/rustc/"), "{short}");

        let github = check("github").stdout;
        let expected = "::error file=my game%2C é/src/main.rs,line=3,";
        assert!(github.starts_with(expected), "{github}");

        let sarif: Value = serde_json::from_str(&check("sarif").stdout).unwrap();
        let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["region"]["startLine"], 3, "{sarif}");
    }
}
