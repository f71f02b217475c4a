//! The real `cargo contract-check` on copies of the workspaces in `fixtures/`.

mod failures;
mod files;
mod fixture;
mod formats;
mod guides;
mod levels;
mod lints;
mod manual;
mod workspaces;
