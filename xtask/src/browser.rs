//! `cargo xtask browser`: plays the game's page in Chromium. `browser.py` has the test.

use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{self, cargo, root};
use crate::web;

pub fn run() -> Result<()> {
    let site = web::build()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = format!("http://{}/", listener.local_addr()?);
    std::thread::spawn(move || web::serve(&listener, &site));

    // With a test selected, this shares the build of `cargo test --workspace`.
    shell::run(&mut cargo(
        "build --locked --workspace --bin defence --test defence",
    ))?;
    let mut test = Command::new(if cfg!(windows) { "python" } else { "python3" });
    test.arg("xtask/src/browser.py").current_dir(root());
    test.arg(address).arg(shell::target().join("browser"));
    test.arg(shell::target().join("debug/defence"));
    shell::run(&mut test).context("the game did not pass its test in the browser")
}
