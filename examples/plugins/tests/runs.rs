//! The program checks itself, so running it is the test.

use std::process::Command;

#[test]
fn its_assertions_hold() {
    let output = Command::new(env!("CARGO_BIN_EXE_plugins"))
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
}
