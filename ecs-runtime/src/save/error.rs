//! What can go wrong in saving, loading and recording.

use std::fmt::{self, Display};
use std::io;
use std::panic::AssertUnwindSafe;
use std::path::Path;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a save, a load or a history failed. Its text names the cause and, where there is one, the fix.
///
/// If the kind is [`ErrorKind::Io`], its [`source`](std::error::Error::source) is the [`io::Error`].
pub struct Error(Box<Details>);

struct Details {
    kind: ErrorKind,
    message: String,
    /// Wrapped so that `Error` can cross `catch_unwind`, which an `io::Error` alone cannot.
    source: Option<AssertUnwindSafe<io::Error>>,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system refused: no such file, a full disk and so on.
    Io(io::ErrorKind),
    /// Another writer has the folder, or this history was opened for reading only.
    Locked,
    /// A file is truncated, altered or of another sort.
    Damaged,
    /// A file was written in a newer format than this library reads.
    NewerFormat,
    /// The data does not fit today's contracts.
    Contract,
    /// Two types would be stored under one name, or a name cannot be stored.
    Name,
    /// A value refused to be serialised, or could not be read back.
    Value,
    /// The tick was not recorded, or is recorded already.
    Tick,
    /// The data is past a stated limit.
    Limit,
    /// A system of the manifest's `on_load(..)` failed.
    System,
}

impl Error {
    /// Which kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            source: None,
        }))
    }

    pub(crate) fn damaged(message: impl Display) -> Self {
        Self::new(ErrorKind::Damaged, format_args!("damaged data: {message}"))
    }

    pub(crate) fn contract(message: impl Display) -> Self {
        Self::new(ErrorKind::Contract, message)
    }

    /// For `map_err`: says what could not be done to which file.
    pub(crate) fn io(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::from_io(error).within(format_args!("cannot {verb} {}", path.display()))
    }

    /// For a reader or writer that has no path.
    pub(crate) fn from_io(source: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io(source.kind()), &source);
        error.0.source = Some(AssertUnwindSafe(source));
        error
    }

    /// Puts the file, archetype or component that the error is about in front of its text.
    pub(crate) fn within(mut self, subject: impl Display) -> Self {
        self.0.message = format!("{subject}: {self}");
        self
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

/// The same as `Display`, since this is what `main` and `unwrap` print.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0.source.as_ref()?.0)
    }
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(ErrorKind::Value, message)
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::contract(message)
    }
}
