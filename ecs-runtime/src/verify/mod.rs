//! Putting the model's rules to a running program, and handing the program to the checker.

mod aliasing;
mod error;
#[allow(missing_docs)]
mod probe;
mod recheck;

pub(crate) use aliasing::{borrowed_twice, may_borrow_twice};
pub use error::{ManifestError, ManifestMistake};
pub use probe::{Declared, print_program};
pub(crate) use recheck::CheckedManifest;
