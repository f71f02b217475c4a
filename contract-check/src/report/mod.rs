//! Prints findings, and what the compiler says, in the format that was asked for.

mod compiler;
mod github;
mod human;
mod json;
mod paths;
mod sarif;
mod sources;

use std::io::{ErrorKind, IsTerminal, Write};
use std::iter::once;

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::Diagnostic;
use contracts_model::lints::Level;
use contracts_model::program::Span;
use serde::Deserialize;
use serde_json::Value;

use self::compiler::CompilerMessages;
use self::human::Paint;
use self::paths::Paths;
use self::sources::Sources;
use crate::cli::{Cli, Format};
use crate::lints::{Finding, Place, Skipped};
use crate::workspace::Workspace;

/// The code of the error that says that there is no verdict. It is no lint.
const FAILURE_CODE: &str = "contract::could_not_check";

pub struct Reporter {
    format: Format,
    paint: Paint,
    quiet: bool,
    paths: Paths,
    /// The compiler's messages so far. It repeats them for a file that is in several targets.
    seen: Vec<String>,
    compiler: CompilerMessages,
    /// What cargo itself gave as the reason for a failed build.
    cargo_error: String,
    /// The package and target of `paths.anchor`, as cargo's JSON names them.
    anchor_origin: Value,
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    let written = stdout.write_all(text.as_bytes());
    match written.and_then(|()| stdout.flush()) {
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
        let colored = match format {
            Format::Json => always,
            _ => cli.colored(),
        };
        let paths = Paths::guess(cli);
        Self {
            format,
            paint: Paint(colored),
            quiet: cli.quiet,
            anchor_origin: json::unknown_origin(paths.anchor.as_ref()),
            paths,
            seen: Vec::new(),
            compiler: CompilerMessages::default(),
            cargo_error: String::new(),
        }
    }

    pub fn enter(&mut self, workspace: &Workspace) {
        self.paths.enter(workspace);
        self.anchor_origin = json::origin(&self.paths.anchor, workspace);
    }

    /// Whether the reader of this format may never see standard error.
    pub fn is_for_program(&self) -> bool {
        !matches!(self.format, Format::Human | Format::Short)
    }

    /// Keeps cargo's reason for a failed build, which is on standard error already.
    pub fn cargo_failed(&mut self, reason: String) {
        self.cargo_error = reason;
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
        // The build is not finished until the findings are out.
        if self.format == Format::Json && message["reason"] != "build-finished" {
            print(&format!("{line}\n"))?;
        }
        let Ok(diagnostic) = Diagnostic::deserialize(&message["message"]) else {
            return Ok(());
        };
        let rendered = diagnostic.rendered.clone().unwrap_or_default();
        if self.seen.contains(&rendered) {
            return Ok(());
        }
        match (self.format, self.compiler.add(&diagnostic, &self.paths)) {
            (Format::Json, _) => {}
            (Format::Short, Some(brief)) => tell(&human::short(&brief, self.paint)),
            (Format::Short, None) if !diagnostic.spans.is_empty() => {
                tell(&match compiler::in_dependency(&diagnostic, &self.paths) {
                    Some(brief) => human::short(&brief, self.paint),
                    None => human::headline(
                        compiler::level(&diagnostic),
                        compiler::code(&diagnostic),
                        &diagnostic.message,
                        self.paint,
                    ),
                });
            }
            (Format::Github, Some(brief)) if brief.level == Level::Deny => {
                tell(&rendered);
                print(&github::annotation(&brief, &self.paths))?;
            }
            _ => tell(&rendered),
        }
        self.seen.push(rendered);
        Ok(())
    }

    /// The outcome of a check: its findings, and the lints that it could not judge.
    pub fn findings(
        &self,
        findings: &[(Level, Finding)],
        skipped: &[Skipped],
        workspace: &Workspace,
        success: bool,
    ) -> Result<()> {
        let sources = Sources::read(&self.paths.root, findings, skipped);
        for (level, finding) in findings {
            let brief = || Brief::of(*level, finding);
            let rendered = || human::render(*level, finding, &sources, self.paint);
            match self.format {
                Format::Human => tell(&rendered()),
                Format::Short => tell(&human::short(&brief(), self.paint)),
                Format::Json => {
                    let message = json::message(*level, finding, &rendered(), &sources, workspace);
                    print(&message)?;
                }
                Format::Github => {
                    tell(&rendered());
                    print(&github::annotation(&brief(), &self.paths))?;
                }
                Format::Sarif => {}
            }
        }
        for note in skipped {
            // Unlike progress, this is part of the verdict, so `--quiet` leaves it in somewhere.
            if !self.quiet || !self.is_for_program() {
                tell(&human::status(Skipped::VERB, &note.text, self.paint));
            }
            match self.format {
                Format::Json => print(&json::skipped(note, &sources, workspace))?,
                Format::Github => print(&github::skipped(note, &self.paths))?,
                Format::Human | Format::Short | Format::Sarif => {}
            }
        }
        match self.format {
            Format::Json => print(&json::finished(success)),
            Format::Sarif => print(&sarif::log(findings, skipped, &self.paths)),
            _ => Ok(()),
        }
    }

    /// Says that nothing could be checked. Editors ignore the exit status, so it is an error with
    /// a place, in output that is still whole.
    pub fn fail(&self, error: &anyhow::Error) {
        let text = format!("{error:#}");
        let errors = &self.compiler.placed_errors;
        let unplaced = &self.compiler.unplaced_errors;
        // Errors in the user's code are on show already, and at better places.
        let is_shown = !errors.is_empty() && unplaced.is_empty();
        if self.format == Format::Short && !is_shown {
            let failure = Brief::of_failure(&text, &self.paths);
            tell(&human::short(&failure, self.paint));
            tell(&human::lines(&failure.details));
            return;
        }
        tell(&human::failure(&text, self.paint));

        let causes = unplaced.iter().filter_map(|each| each.rendered.as_deref());
        let parts = once(&*text).chain(causes).chain([&*self.cargo_error]);
        let parts: Vec<_> = parts.map(str::trim_end).collect();
        let text = anstream::adapter::strip_str(parts.join("\n").trim_end()).to_string();
        let failure = Brief::of_failure(&text, &self.paths);
        drop(match self.format {
            Format::Json if is_shown => print(&json::finished(false)),
            Format::Json => {
                let message = json::failure(&failure, &self.anchor_origin);
                print(&(message + &json::finished(false)))
            }
            Format::Sarif if is_shown => print(&sarif::failure(&text, errors, &self.paths)),
            Format::Sarif => {
                let errors = [errors, &[failure][..]].concat();
                print(&sarif::failure(&text, &errors, &self.paths))
            }
            Format::Github => print(&github::failure(&text)),
            Format::Human | Format::Short => Ok(()),
        });
    }
}

/// A finding or a compiler message, for the formats that show one place only.
#[derive(Clone)]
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
        let help = format!("help: {}", finding.help);
        Self {
            level,
            code: Some(finding.lint.code()),
            place: finding.primary.place.clone(),
            message: finding.message.clone(),
            details: labels.chain(notes).chain([help]).collect(),
        }
    }

    fn of_failure(text: &str, paths: &Paths) -> Self {
        let mut lines = text.lines().map(String::from);
        let (file, span) = (paths.anchor.clone(), Span::from([1; 4]));
        Self {
            level: Level::Deny,
            code: Some(FAILURE_CODE.into()),
            place: Place { file, span },
            message: lines.next().unwrap_or_default(),
            details: lines.collect(),
        }
    }

    /// The message and its further lines.
    fn text(&self) -> String {
        let lines = [&self.message].into_iter().chain(&self.details);
        lines.map(String::as_str).collect::<Vec<_>>().join("\n")
    }
}
