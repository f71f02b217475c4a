//! End-to-end tests. Those of the checker are in `checker/`, and their workspaces in `fixtures/`.

pub mod engine;
