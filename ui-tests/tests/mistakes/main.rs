//! Runs the compiler on each mistake, and on what must stay silent.
//!
//! `cargo xtask codegen` rewrites the `.stderr` files and the manual's page.

mod cases;
mod limits;
mod manual;
mod rewriting;
mod saving;
mod scratch;
mod silent;

use std::path::Path;

fn package() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
