//! Each `--message-format`, on a file with a byte order mark, CRLF and accents.

use std::sync::LazyLock;

use cargo_metadata::{Message, MetadataCommand};
use serde_json::{Value, json};

use crate::fixture::{DEAD_OPTIONAL, Fixture, repository};

/// The finding is on the first line, where a byte order mark could shift it.
const FIRST_LINE: &str = "/* é世 */ #[archetype] pub trait Épave: Placed {}";
const COLUMN: usize = 33;

static FIXTURE: LazyLock<Fixture> = LazyLock::new(|| {
    let fixture = Fixture::new("space", "formats");
    fixture.edit("src/main.rs", DEAD_OPTIONAL);
    let code = format!("\u{feff}{FIRST_LINE}\n{}", fixture.read("src/main.rs"));
    fixture.write("src/main.rs", code.replace('\n', "\r\n"));
    fixture
});

#[test]
fn human_output_has_a_snippet_and_a_fix() {
    let run = FIXTURE
        .check("")
        .ends(0)
        .finds(&["unused_archetype", "dead_optional"]);
    let run = run
        .says(&format!("main.rs:1:{COLUMN}]"))
        .says(FIRST_LINE)
        .says("  help: add `Épave`")
        .says("2 warnings");
    assert!(run.stdout.is_empty() && !run.stderr.contains(['\x1b', '\r', '\u{feff}']));
    FIXTURE
        .check("--color always")
        .says("\x1b[1;33mwarning[contract::dead_optional]");
}

#[test]
fn short_output_has_one_line_for_each() {
    let run = FIXTURE
        .check("--message-format short --quiet -A dead_optional")
        .ends(0);
    let expected = format!(
        "src/main.rs:1:{COLUMN}: warning[contract::unused_archetype]: the archetype `Épave` is in no manifest\n"
    );
    assert_eq!(run.stderr.replace('\\', "/"), expected);
}

#[test]
fn json_is_what_cargo_would_print() {
    let run = FIXTURE.check("--message-format json").ends(0);
    let messages: Vec<_> = Message::parse_stream(run.stdout.as_bytes())
        .map(Result::unwrap)
        .collect();
    assert!(
        !messages
            .iter()
            .any(|message| matches!(message, Message::TextLine(_)))
    );
    assert!(
        messages
            .iter()
            .any(|message| matches!(message, Message::CompilerArtifact(_)))
    );
    assert!(matches!(messages.last(), Some(Message::BuildFinished(end)) if end.success));
    assert!(!run.stdout.contains("contract-check-unit"));

    let file = FIXTURE.read("src/main.rs");
    let diagnostics = run.diagnostics();
    assert_eq!(diagnostics.len(), 2);
    for (diagnostic, expected) in diagnostics.iter().zip(["Épave", "frozen"]) {
        let span = &diagnostic["spans"][0];
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let by_bytes = &file[number(&span["byte_start"])..number(&span["byte_end"])];
        let line = &span["text"][0];
        let characters = line["text"]
            .as_str()
            .unwrap()
            .chars()
            .take(number(&line["highlight_end"]) - 1);
        let by_columns: String = characters
            .skip(number(&line["highlight_start"]) - 1)
            .collect();
        assert!(span["is_primary"] == true && by_bytes == expected, "{span}");
        assert_eq!(by_bytes, by_columns);
    }
}

#[test]
fn github_paths_start_at_the_repository() {
    let run = FIXTURE
        .check("--message-format github -D unused_archetype")
        .ends(1);
    let lines: Vec<_> = run.stdout.lines().collect();
    let expected = format!(
        "::error file=my game%2C é/src/main.rs,line=1,endLine=1,col={COLUMN},endColumn={},\
         title=contract%3A%3Aunused_archetype::the archetype `Épave` is in no manifest%0Ahelp: ",
        COLUMN + 5
    );
    assert!(
        matches!(lines[..], [first, second] if first.starts_with(&expected) && second.starts_with("::warning ")),
        "{lines:?}"
    );
}

#[test]
fn sarif_meets_its_schema() {
    let metadata = MetadataCommand::new()
        .current_dir(repository())
        .exec()
        .unwrap();
    let package = metadata
        .packages
        .iter()
        .find(|package| package.name == "serde-sarif")
        .unwrap();
    let schema = std::fs::read(package.manifest_path.with_file_name("src/schema.json")).unwrap();
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.enable_format_assertions();
    compiler
        .add_resource("urn:sarif", serde_json::from_slice(&schema).unwrap())
        .unwrap();
    let schema = compiler.compile("urn:sarif", &mut schemas).unwrap();
    let log = |fixture: &Fixture, arguments: &str, status| {
        let run = fixture
            .check(&format!("--message-format sarif {arguments}"))
            .ends(status);
        let log: Value = serde_json::from_str(&run.stdout).unwrap();
        schemas
            .validate(&log, schema)
            .unwrap_or_else(|error| panic!("{error:#}"));
        log
    };

    let mut found = log(&FIXTURE, "", 0);
    let (run, result) = (&found["runs"][0], &found["runs"][0]["results"][0]);
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(
        [&result["ruleId"], &rule["id"]],
        ["contract::unused_archetype"; 2]
    );
    let expected = json!({
        "artifactLocation": { "uri": "my%20game%2C%20%C3%A9/src/main.rs", "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": 1, "startColumn": COLUMN, "endLine": 1, "endColumn": COLUMN + 5 },
    });
    assert_eq!(result["locations"][0]["physicalLocation"], expected);
    found["runs"][0]["results"][0]["level"] = "fatal".into();
    assert!(schemas.validate(&found, schema).is_err());

    let sample = Fixture::with_sample("sarif");
    sample.edit("space.json", ("\"unread_message\"", "\"stale_waiver\""));
    let related = log(&sample, "--from space.json", 0);
    assert!(related["runs"][0]["results"][0]["relatedLocations"][0].is_object());
    let failed = log(&sample, "--from nowhere.json", 2);
    // GitHub refuses a log that lacks either.
    assert!(failed["$schema"].is_string() && failed["runs"][0]["results"].is_array());
    assert_eq!(
        failed["runs"][0]["invocations"][0]["executionSuccessful"],
        false
    );
}
