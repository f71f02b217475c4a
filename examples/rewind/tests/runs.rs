//! The program checks itself, so running it is the test.

use std::process::Command;

#[test]
fn its_assertions_hold() {
    let output = Command::new(env!("CARGO_BIN_EXE_rewind")).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
}

#[test]
fn it_builds_no_arrow_or_parquet() {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--offline", "--package=rewind", "--prefix=none"])
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .output()
        .unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{errors}");
    let tree = String::from_utf8(output.stdout).unwrap();
    let has = |name| tree.lines().any(|line| line.starts_with(name));
    assert!(has("ciborium"), "the feature `save` is off:\n{tree}");
    assert!(!has("arrow") && !has("parquet"), "{tree}");
}
