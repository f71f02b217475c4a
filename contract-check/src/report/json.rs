//! Findings as the `compiler-message` lines of `cargo build --message-format json`.

use std::path::Path;

use contracts_model::lints::Level;
use serde_json::{Value, json};

use super::Brief;
use super::sources::Sources;
use crate::lints::{Finding, Label, Skipped};
use crate::wording::printable;
use crate::workspace::Workspace;

pub fn message(
    level: Level,
    finding: &Finding,
    rendered: &str,
    sources: &Sources,
    workspace: &Workspace,
) -> String {
    let child = |level: &str, message: &str| {
        json!({
            "message": message, "code": null, "level": level,
            "spans": [], "children": [], "rendered": null,
        })
    };
    let notes = finding.notes.iter().map(|note| child("note", note));
    let mut spans = vec![span(&finding.primary, true, sources)];
    spans.extend(finding.labels.iter().map(|it| span(it, false, sources)));
    let diagnostic = json!({
        "$message_type": "diagnostic",
        "message": finding.message,
        "code": { "code": finding.lint.code(), "explanation": null },
        "level": level.severity(),
        "spans": spans,
        "children": notes.chain([child("help", &finding.help)]).collect::<Value>(),
        "rendered": rendered,
    });
    compiler_message(origin(&finding.primary.place.file, workspace), diagnostic)
}

/// A note without a code, so that a reader that counts `contract::` codes counts only findings.
pub fn skipped(note: &Skipped, sources: &Sources, workspace: &Workspace) -> String {
    let diagnostic = json!({
        "$message_type": "diagnostic",
        "message": note.sentence(),
        "code": null,
        "level": "note",
        "spans": [span(&note.label(), true, sources)],
        "children": [],
        "rendered": format!("note: {}\n", printable(&note.sentence())),
    });
    compiler_message(origin(&note.place.file, workspace), diagnostic)
}

/// A failure to check. `origin` is that of its place.
pub fn failure(failure: &Brief, origin: &Value) -> String {
    let label = Label::new(failure.place.clone(), "the contracts were not checked");
    let diagnostic = json!({
        "$message_type": "diagnostic",
        "message": failure.text(),
        "code": { "code": failure.code, "explanation": null },
        "level": "error",
        "spans": [span(&label, true, &Sources::default())],
        "children": [],
        "rendered": format!("error: {}\n", failure.text()),
    });
    compiler_message(origin.clone(), diagnostic)
}

/// One line of output: the fields of [`origin`], and the diagnostic.
fn compiler_message(mut origin: Value, diagnostic: Value) -> String {
    origin["reason"] = "compiler-message".into();
    origin["message"] = diagnostic;
    format!("{origin}\n")
}

pub fn finished(success: bool) -> String {
    json!({ "reason": "build-finished", "success": success }).to_string() + "\n"
}

/// The package and target that a file belongs to. Readers refuse a message without them.
pub fn origin(file: &str, workspace: &Workspace) -> Value {
    let path = workspace.root.join(file);
    let index = workspace.package_of(file).unwrap_or(0);
    let package = workspace.packages().get(index);
    let target = package.and_then(|package| {
        let own = package.targets.iter().find(|it| it.src_path == path);
        own.or(package.targets.first())
    });
    match package.zip(target) {
        Some((package, target)) => {
            json!({ "package_id": package.id, "manifest_path": package.manifest_path, "target": target })
        }
        None => unknown_origin(&path),
    }
}

/// For a file of no known package.
pub fn unknown_origin(path: &Path) -> Value {
    json!({
        "package_id": "",
        "manifest_path": "",
        "target": {
            "name": "", "kind": ["lib"], "crate_types": ["lib"], "src_path": path.to_string_lossy(),
            "edition": "2024", "doc": false, "doctest": false, "test": false,
        },
    })
}

fn span(label: &Label, is_primary: bool, sources: &Sources) -> Value {
    let (file, span) = (&label.place.file, label.place.span);
    let found = sources.get(file).and_then(|it| Some((it, it.range(span)?)));
    let bytes = found.as_ref().map_or(0..0, |(source, range)| {
        range.start + source.skipped..range.end + source.skipped
    });
    let text: Vec<_> = match found {
        Some((source, _)) => (span.line..=span.end_line)
            .filter_map(|number| {
                let (_, line) = source.line(number)?;
                let start = if number == span.line { span.column } else { 1 };
                let end = if number == span.end_line {
                    span.end_column as usize
                } else {
                    line.chars().count() + 1
                };
                Some(json!({ "text": line, "highlight_start": start, "highlight_end": end }))
            })
            .collect(),
        // rust-analyzer wants a line even where the file cannot be read.
        None => vec![json!({ "text": "", "highlight_start": 1, "highlight_end": 1 })],
    };
    json!({
        "file_name": file,
        "byte_start": bytes.start,
        "byte_end": bytes.end,
        "line_start": span.line,
        "line_end": span.end_line,
        "column_start": span.column,
        "column_end": span.end_column,
        "is_primary": is_primary,
        "text": text,
        "label": label.text,
        "suggested_replacement": null,
        "suggestion_applicability": null,
        "expansion": null,
    })
}
