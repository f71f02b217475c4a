//! The real `cargo contract-check` on copies of the workspaces in `fixtures/`.

mod cargo_setups;
mod defence;
mod failures;
mod files;
mod fixture;
mod formats;
mod guides;
mod host;
mod levels;
mod linking;
mod lints;
mod manual;
mod plugins;
mod rewind;
mod states;
mod workspaces;
