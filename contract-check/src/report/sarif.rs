//! Findings as a SARIF 2.1.0 log, for code scanning.

use std::path::Path;

use serde_json::{Value, json};

use super::Paths;
use crate::levels::Level;
use crate::lints::{self, Finding, Label, Lint};

/// The log of a run that gave these findings, or that failed for this reason.
pub fn log(outcome: Result<&[(Level, Finding)], &str>, paths: &Paths) -> String {
    let mut run = json!({
        "tool": { "driver": {
            "name": env!("CARGO_PKG_NAME"),
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": lints::ALL.iter().map(|lint| rule(lint)).collect::<Value>(),
        }},
        "columnKind": "unicodeCodePoints",
        "invocations": [{ "executionSuccessful": outcome.is_ok() }],
    });
    match outcome {
        Ok(findings) => {
            run["results"] = findings
                .iter()
                .map(|(level, each)| result(*level, each, paths))
                .collect();
        }
        // An empty list of results would say that every earlier alert is fixed.
        Err(reason) => {
            let notification = json!([{ "level": "error", "message": message(reason) }]);
            run["invocations"][0]["toolExecutionNotifications"] = notification;
        }
    }
    format!("{:#}\n", json!({ "version": "2.1.0", "runs": [run] }))
}

fn rule(lint: &Lint) -> Value {
    json!({
        "id": lint.code(),
        "name": lint.name,
        "shortDescription": { "text": lint.summary },
        "fullDescription": { "text": lint.summary },
        "help": { "text": lint.explanation, "markdown": lint.explanation },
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
        "ruleIndex": lints::ALL.iter().position(|lint| lint.name == finding.lint.name),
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
