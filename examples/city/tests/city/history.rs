//! `--save`, `--load`, `--history` and `--fork-at`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn scratch(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// What the program prints, or its error.
fn city(folder: &Path, arguments: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_city"));
    let output = command
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    match output.status.success() {
        true => Ok(String::from_utf8(output.stdout).unwrap()),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

#[test]
fn a_loaded_city_goes_on_as_the_original_does() {
    let folder = scratch("saved city");
    let run = |arguments| city(&folder, arguments).unwrap();
    run("--size 14 --ticks 10 --save early");
    assert_eq!(
        run("--load early --ticks 100 --save loaded"),
        run("--size 14 --ticks 110 --save unbroken")
    );
    assert_eq!(
        fs::read(folder.join("loaded")).unwrap(),
        fs::read(folder.join("unbroken")).unwrap()
    );

    fs::write(
        folder.join("cut"),
        &fs::read(folder.join("early")).unwrap()[..100],
    )
    .unwrap();
    assert!(
        city(&folder, "--load cut")
            .unwrap_err()
            .contains("cannot load cut: the file is truncated")
    );
}

#[test]
fn a_history_resumes_and_forks() {
    let folder = scratch("recorded city");
    let run = |arguments| city(&folder, arguments).unwrap();
    let unbroken = run("--size 14 --ticks 20");
    run("--size 14 --ticks 12 --history run");
    assert_eq!(run("--ticks 8 --history run"), unbroken);

    assert_eq!(run("--history run --fork-at 5 --ticks 15"), unbroken);
    assert_ne!(
        run("--history run --fork-at 5 --ticks 15 --seed 9"),
        unbroken
    );
    assert_eq!(run("--history run --ticks 0"), unbroken);
    let error = city(&folder, "--history run --fork-at 21").unwrap_err();
    assert!(error.contains("from tick 0 to tick 20"), "{error}");
}

/// Written in format version 1 by `--size 8 --ticks 12 --save city.save --history run`, when
/// positions had no index and homes and jobs were plain handles. Never regenerate these files.
fn version_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/city/version-1")
}

#[test]
fn a_save_and_a_history_of_version_1_go_on_as_they_did() {
    let expected = fs::read_to_string(version_1().join("tick-52.txt")).unwrap();
    let expected = expected.replace('\r', "");
    let folder = scratch("old city");
    copy_folder(&version_1(), &folder);
    for arguments in [
        "--load city.save --ticks 40",
        "--history run --fork-at 10 --ticks 42",
        "--history run --ticks 40",
    ] {
        assert_eq!(city(&folder, arguments).unwrap(), expected, "{arguments}");
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let entry = entry.unwrap();
        let to = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to);
        } else {
            fs::copy(entry.path(), to).unwrap();
        }
    }
}
