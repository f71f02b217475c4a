//! The command line.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs the game where `file` holds these bytes. Gives what it prints, or its complaint.
fn run(arguments: &str, (file, bytes): (&str, &[u8])) -> Result<String, String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("defence, é");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(file), bytes).unwrap();
    let mut game = Command::new(env!("CARGO_BIN_EXE_defence"));
    let output = game.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1 | 2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn the_waves_play_the_same_however_they_were_saved() {
    let expected = run("--headless --ticks 600", ("unused", b"")).unwrap();
    assert!(expected.starts_with("Fighting after 12 s: waves beaten 0 of 8"), "{expected}");
    assert!(expected.contains("\nscore ") && expected.contains("\nchecksum "), "{expected}");

    let text = include_str!("../../waves.ron");
    let play = |bytes: &[u8]| run("--headless --ticks 600 --waves own.ron", ("own.ron", bytes));
    let windows = format!("\u{feff}// é\r\n{}", text.replace('\n', "\r\n"));
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [windows.as_bytes(), &utf16, &[b"// \xe9\n", text.as_bytes()].concat()] {
        assert_eq!(play(bytes).unwrap(), expected);
    }
    assert_ne!(play(text.replace("health: 25", "health: 99").as_bytes()).unwrap(), expected);
}

#[test]
fn a_refusal_names_its_cause() {
    for (arguments, bytes, words) in [
        ("--headless --waves bad", &b"[\n(rest: -1"[..], "bad:2:"),
        ("--headless --waves bad", b"", "bad is empty"),
        ("--headless --waves bad", &vec![b' '; (1 << 20) + 1], "bad is over 1 MiB"),
        ("--headless --waves absent.ron", b"", "cannot read absent.ron"),
        ("--headless --load absent.save", b"", "absent.save"),
        ("--headless --load bad", b"not a save", "bad"),
        ("--headless --load bad --waves bad", b"", "cannot be used with '--waves"),
        ("--headless --ticks many", b"", "'many' for '--ticks"),
        ("--ticks 5", b"", "not provided:\n  --headless"),
        ("--tricks", b"", "Usage: defence"),
    ] {
        let complaint = run(arguments, ("bad", bytes)).unwrap_err();
        assert!(complaint.contains(words), "{arguments}: {complaint}");
    }
}
