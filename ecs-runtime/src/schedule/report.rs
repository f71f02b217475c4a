//! What a tick tells the host.

use std::error::Error;
use std::fmt;

use crate::declare::EntityError;

/// What happened in a [`tick`](crate::World::tick) or a [`run`](crate::World::run).
#[derive(Clone, Debug, Default)]
pub struct Report {
    skipped: Vec<Skipped>,
}

impl Report {
    /// The commands that could not be applied, in the order they were tried.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    pub(super) fn push(&mut self, skipped: Skipped) {
        self.skipped.push(skipped);
    }
}

/// A command that could not be applied, most often because its handle had gone stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Skipped {
    system: &'static str,
    command: &'static str,
    reason: EntityError,
}

impl Skipped {
    pub(super) fn new(system: &'static str, command: &'static str, reason: EntityError) -> Self {
        Self {
            system,
            command,
            reason,
        }
    }

    /// The name of the system that recorded it.
    pub fn system(&self) -> &'static str {
        self.system
    }

    /// The name of the method that recorded it, such as `"insert"`.
    pub fn command(&self) -> &'static str {
        self.command
    }

    /// Why it was refused.
    pub fn reason(&self) -> EntityError {
        self.reason
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` was skipped: {}", self.command, self.reason)
    }
}

impl Error for Skipped {}

/// A system failed, or in [strict mode](crate::World::set_strict) one of its commands was skipped.
///
/// The step finished and its commands applied. Later steps did not run.
pub struct TickError(Box<Failure>);

struct Failure {
    system: &'static str,
    cause: Box<dyn Error + Send + Sync>,
    report: Report,
}

impl TickError {
    pub(super) fn new(
        system: &'static str,
        cause: Box<dyn Error + Send + Sync>,
        report: Report,
    ) -> Self {
        Self(Box::new(Failure {
            system,
            cause,
            report,
        }))
    }

    /// The system's name.
    pub fn system(&self) -> &'static str {
        self.0.system
    }

    /// What the system returned, or the [`Skipped`] command. Use `downcast_ref` to get at it.
    pub fn error(&self) -> &(dyn Error + Send + Sync + 'static) {
        &*self.0.cause
    }

    /// What happened up to and in the step that failed.
    pub fn report(&self) -> &Report {
        &self.0.report
    }
}

impl fmt::Display for TickError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "system `{}` failed: {}", self.0.system, self.0.cause)
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for TickError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for TickError {
    /// The message already includes the system's error, so the chain goes on with that one's source.
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.cause.source()
    }
}
