//! `cargo xtask codegen`: writes the generated files, or checks that they are current.
//!
//! Each generator is a test that compares a file with what it should hold, and that writes the
//! file instead when `BLESS` is set. So `cargo test` also fails on a stale file.

use anyhow::Result;

use crate::shell::{self, cargo};

/// The arguments of `cargo test` for each generator.
const GENERATORS: &[&str] = &[
    // docs/lints.md, and the output shown in the checker's other pages.
    "--package end-to-end --test checker manual::",
    // The output shown in the README and the guides.
    "--package end-to-end --test checker guides::",
    // The mistakes shown in docs/game.md.
    "--package end-to-end --test checker defence::",
    // The `.stderr` files, and then docs/mistakes.md, which shows them.
    "--package ui-tests --test mistakes cases::output_is_exact",
    "--package ui-tests --test mistakes manual::",
    "--package ui-tests --test refused",
];

pub fn run(check: bool) -> Result<()> {
    for generator in GENERATORS {
        let mut test = cargo(&format!("test {generator}"));
        if check {
            test.env_remove("BLESS").env_remove("TRYBUILD");
        } else {
            test.env("BLESS", "1").env("TRYBUILD", "overwrite");
        }
        shell::run(&mut test)?;
    }
    Ok(())
}
