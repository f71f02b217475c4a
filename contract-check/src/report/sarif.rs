//! Findings as a SARIF 2.1.0 log, for code scanning.

use std::path::Path;

use contracts_model::lints::Level;
use serde_json::{Value, json};

use super::{Brief, FAILURE_CODE, Paths};
use crate::lints::{self, Check, Finding, Label, Skipped};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

/// The log of a run that gave these findings. What it skipped is no result, and so raises no alert.
pub fn log(findings: &[(Level, Finding)], skipped: &[Skipped], paths: &Paths) -> String {
    let results = findings
        .iter()
        .map(|(level, each)| result(*level, each, paths));
    let notification = |note: &Skipped| {
        json!({
            "level": "note",
            "message": message(&note.sentence()),
            "locations": [location(&note.label(), paths)],
        })
    };
    let invocation = json!({
        "executionSuccessful": true,
        "toolExecutionNotifications": skipped.iter().map(notification).collect::<Value>(),
    });
    document(invocation, results.collect())
}

/// The log of a run that failed for this reason. Each error is a result, since a log without any
/// would pass for a clean run.
pub fn failure(reason: &str, errors: &[Brief], paths: &Paths) -> String {
    let results = errors.iter().map(|error| {
        let label = Label {
            place: error.place.clone(),
            text: error.message.clone(),
        };
        json!({
            "ruleId": FAILURE_CODE,
            "ruleIndex": lints::CHECKS.len(),
            "level": "error",
            "message": message(&error.text()),
            "locations": [location(&label, paths)],
        })
    });
    let invocation = json!({
        "executionSuccessful": false,
        "toolExecutionNotifications": [{ "level": "error", "message": message(reason) }],
    });
    document(invocation, results.collect())
}

fn document(invocation: Value, results: Vec<Value>) -> String {
    let has_failed = invocation["executionSuccessful"] == false;
    let rules = lints::CHECKS.iter().map(rule);
    let run = json!({
        "tool": { "driver": {
            "name": env!("CARGO_PKG_NAME"),
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": rules.chain(has_failed.then(failure_rule)).collect::<Value>(),
        }},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": results,
    });
    let log = json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] });
    format!("{log:#}\n")
}

fn failure_rule() -> Value {
    let summary = json!({ "text": "The contracts could not be checked." });
    json!({
        "id": FAILURE_CODE,
        "name": "could_not_check",
        "shortDescription": summary,
        "fullDescription": summary,
        "help": { "text": "No lint has run. Fix this error, and check again." },
        "defaultConfiguration": { "level": "error" },
    })
}

fn rule(
    Check {
        lint, explanation, ..
    }: &Check,
) -> Value {
    json!({
        "id": lint.code(),
        "name": lint.name,
        "shortDescription": { "text": lint.summary },
        "fullDescription": { "text": lint.summary },
        "help": { "text": explanation, "markdown": explanation },
        "defaultConfiguration": { "enabled": lint.default != Level::Allow, "level": lint.default.severity() },
    })
}

fn result(level: Level, finding: &Finding, paths: &Paths) -> Value {
    let notes = finding.notes.iter().map(|note| format!("\nnote: {note}"));
    let text = format!(
        "{}{}\nhelp: {}",
        finding.message,
        notes.collect::<String>(),
        finding.help
    );
    let related = finding.labels.iter().enumerate().map(|(id, label)| {
        let mut related = location(label, paths);
        related["id"] = id.into();
        related
    });
    json!({
        "ruleId": finding.lint.code(),
        "ruleIndex": lints::CHECKS.iter().position(|check| check.lint == finding.lint),
        "level": level.severity(),
        "message": message(&text),
        "locations": [location(&finding.primary, paths)],
        "relatedLocations": related.collect::<Value>(),
    })
}

/// In a message, square brackets would make a link and braces a placeholder.
fn message(text: &str) -> Value {
    let text = text
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn location(label: &Label, paths: &Paths) -> Value {
    let (path, span) = (paths.in_repository(&label.place.file), label.place.span);
    let artifact = if Path::new(&path).is_absolute() {
        json!({ "uri": format!("file:///{}", encoded(path.trim_start_matches('/')).replacen("%3A", ":", 1)) })
    } else {
        json!({ "uri": encoded(&path), "uriBaseId": "%SRCROOT%" })
    };
    json!({
        "message": message(&label.text),
        "physicalLocation": {
            "artifactLocation": artifact,
            "region": {
                "startLine": span.line.max(1),
                "startColumn": span.column.max(1),
                "endLine": span.end_line.max(1),
                "endColumn": span.end_column.max(1),
            },
        },
    })
}

fn encoded(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}
