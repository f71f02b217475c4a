//! The formats for people: `human`, with snippets, and `short`.

use std::fmt::{self, Write};

use contracts_model::lints::Level;
use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use super::Brief;
use super::sources::{Source, Sources};
use crate::lints::{Finding, Label, Place};
use crate::wording::printable;

/// A label on more lines than this is shown on its first only.
const TALLEST_LABEL: u32 = 4;

/// Whether to use colour.
#[derive(Clone, Copy)]
pub struct Paint(pub bool);

impl Paint {
    const BOLD: &str = "1";
    const GREEN: &str = "1;92";

    fn with(self, style: &str, text: &str) -> String {
        if self.0 {
            format!("\x1b[{style}m{text}\x1b[0m")
        } else {
            text.to_owned()
        }
    }

    fn severity(self, level: Level, code: Option<&str>) -> String {
        let code = code.map_or(String::new(), |code| format!("[{code}]"));
        let style = if level == Level::Deny { "1;91" } else { "1;33" };
        self.with(style, &format!("{}{code}", level.severity()))
    }
}

pub fn status(verb: &str, text: &str, paint: Paint) -> String {
    let verb = paint.with(Paint::GREEN, &format!("{verb:>12}"));
    format!("{verb} {}\n", printable(text))
}

pub fn failure(text: &str, paint: Paint) -> String {
    let lines: Vec<_> = text.lines().map(printable).collect();
    let severity = paint.severity(Level::Deny, None);
    format!("{severity}: {}\n", lines.join("\n"))
}

pub fn position(place: &Place) -> String {
    let (file, span) = (printable(&place.file), place.span);
    format!("{file}:{}:{}", span.line, span.column)
}

pub fn short(brief: &Brief, paint: Paint) -> String {
    let headline = headline(brief.level, brief.code.as_deref(), &brief.message, paint);
    format!("{}: {headline}", position(&brief.place))
}

pub fn headline(level: Level, code: Option<&str>, message: &str, paint: Paint) -> String {
    format!("{}: {}\n", paint.severity(level, code), printable(message))
}

pub fn lines(lines: &[String]) -> String {
    lines.iter().map(|line| printable(line) + "\n").collect()
}

pub fn render(level: Level, finding: &Finding, sources: &Sources, paint: Paint) -> String {
    let severity = paint.severity(level, Some(&finding.lint.code()));
    let message = paint.with(Paint::BOLD, &printable(&finding.message));
    let mut text = format!("{severity}: {message}\n");
    // One snippet for each file, starting with the primary label's.
    let mut rest = Vec::from_iter([&finding.primary].into_iter().chain(&finding.labels));
    while let Some(&first) = rest.first() {
        let file = &first.place.file;
        let labels = Vec::from_iter(rest.extract_if(.., |label| label.place.file == *file));
        let source = sources.get(file);
        match source.and_then(|source| snippet(source, &labels, level, paint)) {
            Some(snippet) => text += &snippet,
            None => labels.iter().for_each(|label| {
                let place = position(&label.place);
                let _ = writeln!(text, "  --> {place}: {}", printable(&label.text));
            }),
        }
    }
    let notes = finding.notes.iter().map(|note| ("note", note));
    for (kind, line) in notes.chain([("help", &finding.help)]) {
        let kind = paint.with(Paint::BOLD, kind);
        let _ = writeln!(text, "  {kind}: {}", printable(line));
    }
    text + "\n"
}

/// `None` if a label is outside the file, as when it has changed since the manifest was written.
fn snippet(source: &Source, labels: &[&Label], level: Level, paint: Paint) -> Option<String> {
    let mut theme = if paint.0 {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let emphasis = if level == Level::Deny {
        theme.styles.error
    } else {
        theme.styles.warning
    };
    theme.styles.highlights = vec![emphasis];
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .with_links(false);
    let mut text = String::new();
    // miette orders a file's snippets by line, and the primary one should lead.
    let is_beside_first =
        |label: &&Label| label.place.span.line.abs_diff(labels[0].place.span.line) <= 1;
    let (near, far): (Vec<_>, Vec<_>) = labels.iter().copied().partition(is_beside_first);
    for group in [near, far].iter().filter(|group| !group.is_empty()) {
        let spans = group.iter().enumerate().map(|(position, label)| {
            let span = label.place.span;
            let mut range = source.range(span)?;
            if span.end_line - span.line >= TALLEST_LABEL {
                let (start, line) = source.line(span.line)?;
                range.end = start + line.len();
            }
            let new = if position == 0 {
                LabeledSpan::new_primary_with_span
            } else {
                LabeledSpan::new_with_span
            };
            Some(new(Some(printable(&label.text)), range))
        });
        let name = printable(&group[0].place.file);
        let snippet = Snippet {
            name,
            source,
            spans: spans.collect::<Option<_>>()?,
        };
        let mut rendered = String::new();
        handler.render_report(&mut rendered, &snippet).ok()?;
        // The first line is for miette's own headline, which is empty.
        text += rendered.trim_start_matches('\n').split_once('\n')?.1;
    }
    Some(text)
}

struct Snippet<'a> {
    name: String,
    source: &'a Source,
    spans: Vec<LabeledSpan>,
}

impl fmt::Debug for Snippet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Display for Snippet<'_> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Snippet<'_> {}

impl Diagnostic for Snippet<'_> {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.spans.iter().cloned()))
    }
}

/// Gives whole lines, with a column that counts characters as editors do. miette's counts bytes.
impl SourceCode for Snippet<'_> {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let text = &self.source.text;
        let (from, to) = (span.offset(), span.offset() + span.len());
        let (before, after) = text
            .get(..from)
            .zip(text.get(to..))
            .ok_or(MietteError::OutOfBounds)?;
        let start = before.rfind('\n').map_or(0, |at| at + 1);
        let end = after.find('\n').map_or(text.len(), |at| to + at + 1);
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            &text.as_bytes()[start..end],
            (start..end).into(),
            before.matches('\n').count(),
            before[start..].chars().count(),
            text[start..end].lines().count(),
        )))
    }
}
