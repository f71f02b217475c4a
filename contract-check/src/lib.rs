//! The inside of the `cargo contract-check` command. This library is not a public API.
//!
//! `extract` builds a workspace and yields a `subject`. The `lints` judge it and `explore`
//! describes it, both without I/O. `report` prints the findings, and `commands` joins them all.

mod cli;
mod commands;
mod explore;
mod extract;
mod input;
mod levels;
mod lints;
mod lock;
mod report;
mod subject;
mod survey;
mod type_names;
mod wording;
mod workspace;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(test)]
mod mutation;
#[cfg(test)]
mod testing;

use std::process::ExitCode;

#[doc(hidden)]
pub fn main() -> ExitCode {
    if extract::wrapper::is_called_as_rustc() {
        return extract::wrapper::main();
    }
    commands::run(&cli::Cli::from_arguments(std::env::args_os()))
}
