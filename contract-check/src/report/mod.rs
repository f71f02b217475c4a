//! Prints findings, and what the compiler says, in the format that was asked for.

mod github;
mod human;
mod json;
mod sarif;
mod sources;

use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use serde::Deserialize;
use serde_json::Value;

use self::human::Paint;
use self::sources::Sources;
use crate::cli::{Cli, Format};
use crate::levels::Level;
use crate::lints::{Finding, Place};
use crate::model::Span;
use crate::workspace::Workspace;

pub struct Reporter {
    format: Format,
    paint: Paint,
    quiet: bool,
    paths: Paths,
    /// The compiler's messages so far. It repeats them for a file that is in several targets.
    seen: Vec<String>,
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("could not write to standard output"),
    }
}

/// Writes to standard error, over cargo's progress bar. There is nowhere to report a failure.
fn tell(text: &str) {
    let mut stderr = std::io::stderr().lock();
    let clear = if stderr.is_terminal() { "\x1b[K" } else { "" };
    drop(write!(stderr, "{clear}{text}"));
}

impl Reporter {
    pub fn new(format: Format, cli: &Cli) -> Self {
        // JSON is for programs, wherever standard error goes.
        let always = cli.color_choice() == Some(clap::ColorChoice::Always);
        let colored = if format == Format::Json {
            always
        } else {
            cli.colored()
        };
        Self {
            format,
            paint: Paint(colored),
            quiet: cli.quiet,
            paths: Paths::default(),
            seen: Vec::new(),
        }
    }

    pub fn enter(&mut self, workspace: &Workspace) {
        self.paths = Paths {
            root: workspace.root.clone(),
            repository: workspace.repository().into(),
        };
    }

    pub fn wants_color(&self) -> bool {
        self.paint.0
    }

    /// A line in the manner of cargo's progress.
    pub fn status(&self, verb: &str, text: &str) {
        if !self.quiet {
            tell(&human::status(verb, text, self.paint));
        }
    }

    /// Passes on one line of `cargo build --message-format json`.
    pub fn cargo_message(&mut self, line: &str, message: &Value) -> Result<()> {
        if self.format == Format::Json {
            // The build is not finished until the findings are out.
            let is_last = message["reason"] == "build-finished";
            return if is_last {
                Ok(())
            } else {
                print(&format!("{line}\n"))
            };
        }
        let Ok(diagnostic) = Diagnostic::deserialize(&message["message"]) else {
            return Ok(());
        };
        let rendered = diagnostic.rendered.clone().unwrap_or_default();
        if self.seen.contains(&rendered) {
            return Ok(());
        }
        match (self.format, Brief::of_compiler(&diagnostic)) {
            (Format::Short, Some(brief)) => tell(&human::short(&brief, self.paint)),
            (Format::Github, Some(brief)) if brief.level == Level::Deny => {
                tell(&rendered);
                print(&github::annotation(&brief, &self.paths))?;
            }
            _ => tell(&rendered),
        }
        self.seen.push(rendered);
        Ok(())
    }

    pub fn findings(
        &self,
        findings: &[(Level, Finding)],
        workspace: &Workspace,
        success: bool,
    ) -> Result<()> {
        let sources = Sources::read(&self.paths.root, findings);
        for (level, finding) in findings {
            let brief = || Brief::of(*level, finding);
            let rendered = || human::render(*level, finding, &sources, self.paint);
            match self.format {
                Format::Human => tell(&rendered()),
                Format::Short => tell(&human::short(&brief(), self.paint)),
                Format::Json => print(&json::message(
                    *level,
                    finding,
                    &rendered(),
                    &sources,
                    workspace,
                ))?,
                Format::Github => {
                    tell(&rendered());
                    print(&github::annotation(&brief(), &self.paths))?;
                }
                Format::Sarif => {}
            }
        }
        match self.format {
            Format::Json => print(&json::finished(success)),
            Format::Sarif => print(&sarif::log(Ok(findings), &self.paths)),
            _ => Ok(()),
        }
    }

    /// Says that nothing could be checked, and still leaves whole output for a program to read.
    pub fn fail(&self, error: &anyhow::Error) {
        let text = format!("{error:#}");
        tell(&human::failure(&text, self.paint));
        drop(match self.format {
            Format::Json => print(&json::finished(false)),
            Format::Sarif => print(&sarif::log(Err(&text), &self.paths)),
            Format::Github => print(&github::failure(&text)),
            Format::Human | Format::Short => Ok(()),
        });
    }
}

/// A finding or a compiler message, for the formats that show one place only.
struct Brief {
    level: Level,
    code: Option<String>,
    place: Place,
    message: String,
    /// Further lines.
    details: Vec<String>,
}

impl Brief {
    fn of(level: Level, finding: &Finding) -> Self {
        let labels = finding.labels.iter();
        let labels =
            labels.map(|label| format!("{}: {}", human::position(&label.place), label.text));
        let notes = finding.notes.iter().map(|note| format!("note: {note}"));
        Self {
            level,
            code: Some(finding.lint.code()),
            place: finding.primary.place.clone(),
            message: finding.message.clone(),
            details: labels
                .chain(notes)
                .chain([format!("help: {}", finding.help)])
                .collect(),
        }
    }

    fn of_compiler(diagnostic: &Diagnostic) -> Option<Self> {
        let primary = diagnostic.spans.iter().find(|span| span.is_primary)?;
        let span = Span {
            line: primary.line_start.try_into().ok()?,
            column: primary.column_start.try_into().ok()?,
            end_line: primary.line_end.try_into().ok()?,
            end_column: primary.column_end.try_into().ok()?,
        };
        Some(Self {
            level: if diagnostic.level == DiagnosticLevel::Error {
                Level::Deny
            } else {
                Level::Warn
            },
            code: diagnostic.code.as_ref().map(|code| code.code.clone()),
            place: Place {
                file: primary.file_name.clone(),
                span,
            },
            message: diagnostic.message.clone(),
            details: primary.label.iter().cloned().collect(),
        })
    }
}

#[derive(Default)]
struct Paths {
    root: PathBuf,
    repository: PathBuf,
}

impl Paths {
    /// With `/` between its parts, and from the repository's root if it is inside.
    fn in_repository(&self, file: &str) -> String {
        // `#[path = "../x.rs"]` leaves a `..` that GitHub would not follow.
        let mut whole = PathBuf::new();
        for part in &self.root.join(file) {
            if part != ".." || !whole.pop() {
                whole.push(part);
            }
        }
        let path: &Path = whole.strip_prefix(&self.repository).unwrap_or(&whole);
        path.to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }
}
