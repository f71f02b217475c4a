//! Finds the place in the user's code to which a message of the compiler belongs.

use std::iter::{once, successors};

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use contracts_model::lints::Level;
use contracts_model::program::Span;

use super::{Brief, Paths};
use crate::lints::Place;

/// What the compiler has said in one build.
#[derive(Default)]
pub struct CompilerMessages {
    /// The errors that have a place in the user's code.
    pub placed_errors: Vec<Brief>,
    /// The others, such as a linker's.
    pub unplaced_errors: Vec<Diagnostic>,
    /// Whether the last message but for notes went into `unplaced_errors`.
    awaits_place: bool,
}

impl CompilerMessages {
    /// Records a message, and gives it with its place if it has one in the user's code.
    pub fn add(&mut self, diagnostic: &Diagnostic, paths: &Paths) -> Option<Brief> {
        let is_note = diagnostic.level == DiagnosticLevel::Note;
        self.awaits_place &= is_note;
        let Some(span) = users_span(diagnostic, paths) else {
            if level(diagnostic) == Level::Deny {
                self.unplaced_errors.push(diagnostic.clone());
                self.awaits_place = true;
            }
            return None;
        };
        // When a const fails inside a library's generic function, the error points into the
        // library, and a note that follows it points at the user's call.
        let awaiting = std::mem::take(&mut self.awaits_place);
        let error = self.unplaced_errors.pop_if(|_| awaiting);
        let brief = brief(error.as_ref().unwrap_or(diagnostic), span)?;
        if brief.level == Level::Deny {
            self.placed_errors.push(brief.clone());
        }
        Some(brief)
    }
}

pub fn level(diagnostic: &Diagnostic) -> Level {
    match diagnostic.level {
        DiagnosticLevel::Error | DiagnosticLevel::Ice => Level::Deny,
        _ => Level::Warn,
    }
}

pub fn code(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.code.as_ref().map(|code| code.code.as_str())
}

/// A message about a dependency, at its place there. `None` if this machine has no such file.
pub fn in_dependency(diagnostic: &Diagnostic, paths: &Paths) -> Option<Brief> {
    let span = with_call_sites(primary(diagnostic)?).last()?;
    brief(diagnostic, span).filter(|_| paths.root.join(&span.file_name).is_file())
}

fn primary(diagnostic: &Diagnostic) -> Option<&DiagnosticSpan> {
    diagnostic.spans.iter().find(|span| span.is_primary)
}

/// The span, then the call of the macro that wrote it, and so on outwards.
fn with_call_sites(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
}

fn users_span<'a>(diagnostic: &'a Diagnostic, paths: &Paths) -> Option<&'a DiagnosticSpan> {
    let parts = once(diagnostic).chain(&diagnostic.children);
    let spans = primary(diagnostic)
        .into_iter()
        .chain(parts.flat_map(|part| &part.spans));
    spans
        .flat_map(with_call_sites)
        .find(|span| paths.is_users(&span.file_name))
}

fn brief(diagnostic: &Diagnostic, at: &DiagnosticSpan) -> Option<Brief> {
    let span = Span {
        line: at.line_start.try_into().ok()?,
        column: at.column_start.try_into().ok()?,
        end_line: at.line_end.try_into().ok()?,
        end_column: at.column_end.try_into().ok()?,
    };
    let label = primary(diagnostic).and_then(|span| span.label.clone());
    Some(Brief {
        level: level(diagnostic),
        code: code(diagnostic).map(Into::into),
        place: Place {
            file: at.file_name.clone(),
            span,
        },
        message: diagnostic.message.clone(),
        details: label.into_iter().collect(),
    })
}
