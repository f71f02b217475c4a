//! Findings as the workflow commands that GitHub Actions shows beside a diff.

use super::{Brief, Paths};
use crate::lints::Skipped;

pub fn annotation(brief: &Brief, paths: &Paths) -> String {
    let span = brief.place.span;
    let file = property(&paths.in_repository(&brief.place.file));
    let mut properties = format!("file={file},line={},endLine={}", span.line, span.end_line);
    // GitHub takes columns only within one line.
    if span.line == span.end_line {
        properties += &format!(",col={},endColumn={}", span.column, span.end_column);
    }
    if let Some(code) = &brief.code {
        properties += &format!(",title={}", property(code));
    }
    let (severity, text) = (brief.level.severity(), data(&brief.text()));
    format!("::{severity} {properties}::{text}\n")
}

pub fn skipped(note: &Skipped, paths: &Paths) -> String {
    let file = property(&paths.in_repository(&note.place.file));
    let (line, text) = (note.place.span.line, data(&note.sentence()));
    format!("::notice file={file},line={line},title=cargo contract-check::{text}\n")
}

pub fn failure(text: &str) -> String {
    format!("::error title=cargo contract-check::{}\n", data(text))
}

/// Escapes a command's message.
fn data(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}

/// Escapes the value of one of a command's properties.
fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lints::Place;
    use contracts_model::lints::Level;
    use contracts_model::program::Span;

    #[test]
    fn text_cannot_end_a_property_or_start_a_command() {
        let span = Span {
            line: 2,
            column: 3,
            end_line: 2,
            end_column: 9,
        };
        let brief = Brief {
            level: Level::Warn,
            code: Some("contract::x".into()),
            place: Place {
                file: "src/../a,b:%\n.rs".into(),
                span,
            },
            message: "100%, a: b\r\n::error::".into(),
            details: vec!["help: c".into()],
        };
        let paths = Paths {
            root: "/repo/game".into(),
            repository: "/repo".into(),
            ..Paths::default()
        };
        assert_eq!(
            annotation(&brief, &paths),
            "::warning file=game/a%2Cb%3A%25%0A.rs,line=2,endLine=2,col=3,endColumn=9,\
             title=contract%3A%3Ax::100%25, a: b%0D%0A::error::%0Ahelp: c\n"
        );
    }
}
