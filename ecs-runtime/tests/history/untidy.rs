//! Folders that someone has copied, pruned or added to.

use std::fs;
use std::path::Path;

use ciborium::Value;
use ecs_runtime::history::{ErrorKind, History};

use crate::forge::{content, rewritten, with_content};
use crate::space::{self, Ship, Space, assert_continues, record};
use crate::support::{assert_fails, files_of, scratch};

const FIRST: &str = "0000000002-0000000004";
const MIDDLE: &str = "0000000006-0000000008";
const LAST: &str = "0000000010-0000000012";

/// Three commits by two writers. Every other tick is left out, which must not look like a loss.
fn recorded() -> tempfile::TempDir {
    let (folder, mut world) = (scratch(), space::new());
    for flushes in [1, 2] {
        let mut history = History::to_folder(folder.path()).unwrap().every(2);
        for _ in 0..flushes {
            record(&mut history, &mut world, 4);
            history.flush().unwrap();
        }
    }
    assert_eq!(open(folder.path()).ticks().unwrap(), [2, 4, 6, 8, 10, 12]);
    folder
}

fn open(folder: &Path) -> History<Space> {
    History::open(folder).unwrap()
}

/// Removes the files whose paths have both words.
fn remove(folder: &Path, segment: &str, word: &str) {
    for path in files_of(folder).into_keys() {
        let name = path.to_str().unwrap();
        if name.contains(segment) && name.contains(word) {
            fs::remove_file(folder.join(path)).unwrap();
        }
    }
}

#[track_caller]
fn assert_middle_is_missed(folder: &Path) {
    let history = open(folder);
    let words = ["after 4 and up to 8 are missing", FIRST, LAST];
    assert_fails(history.ticks(), ErrorKind::Damaged, &words);
    assert_fails(history.restore(6), ErrorKind::Damaged, &words);
    assert_fails(history.batches::<dyn Ship>(8..), ErrorKind::Damaged, &words);
    assert_fails(history.fork_to(10, scratch()), ErrorKind::Damaged, &words);

    assert_fails(history.restore(9), ErrorKind::Tick, &["not in the history"]);
    assert_eq!(history.batches::<dyn Ship>(..=4).unwrap().len(), 2);
    assert_eq!(history.batches::<dyn Ship>(9..).unwrap().len(), 2);
    assert_continues(history.restore(10).unwrap(), 10, 2);
}

#[track_caller]
fn assert_writer_refuses(folder: &Path, words: &[&str]) {
    let before = files_of(folder);
    let writer = History::<Space>::to_folder(folder);
    assert_fails(writer, ErrorKind::Damaged, words);
    assert_eq!(files_of(folder), before);
}

#[test]
fn a_commit_missing_from_the_middle_is_an_error_for_its_ticks_only() {
    let folder = recorded();
    remove(folder.path(), MIDDLE, "");
    assert_middle_is_missed(folder.path());
}

#[test]
fn in_version_1_the_parquet_files_show_that_a_commit_is_missing() {
    let folder = recorded();
    let last = folder.path().join("_ticks").join(LAST);
    let commit = rewritten(&fs::read(&last).unwrap(), |commit| {
        let fields = commit.as_map_mut().unwrap();
        fields.retain(|(name, _)| *name != Value::from("previous"));
    });
    let version_1 = with_content(b"ECS-TICK\x01\0\0\0", &content(&commit));
    fs::write(last, version_1).unwrap();
    assert_eq!(open(folder.path()).ticks().unwrap().len(), 6);
    remove(folder.path(), MIDDLE, "_ticks");
    assert_middle_is_missed(folder.path());
}

#[test]
fn the_oldest_commits_may_go_with_or_without_their_files() {
    for word in ["", "_ticks"] {
        let folder = recorded();
        remove(folder.path(), FIRST, word);
        let mut history = History::to_folder(folder.path()).unwrap();
        record(&mut history, &mut space::at(12), 1);
        history.flush().unwrap();
        assert_eq!(history.ticks().unwrap(), [6, 8, 10, 12, 13]);
    }
}

#[test]
fn no_writer_resumes_beside_a_file_that_has_lost_its_commit() {
    // The empty name stands for every commit.
    for (lost, named) in [(LAST, LAST), (MIDDLE, MIDDLE), ("", FIRST)] {
        let folder = recorded();
        remove(folder.path(), lost, "_ticks");
        assert_writer_refuses(folder.path(), &["no commit names", "ship", named]);
        remove(folder.path(), lost, "parquet");
        History::<Space>::to_folder(folder.path()).unwrap();
    }
}

#[test]
fn no_writer_resumes_beside_a_copy_of_a_file_but_other_files_do_no_harm() {
    let folder = recorded();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("analysis")).unwrap();
    let others = "analysis/totals.parquet ship/notes.txt ship/._a.parquet _ticks/.DS_Store \
                  _staging/notes.txt totals.parquet";
    for other in others.split(' ') {
        fs::write(at(other), "mine").unwrap();
    }
    let before = files_of(folder.path());
    History::<Space>::to_folder(folder.path()).unwrap();
    assert_eq!(files_of(folder.path()), before);

    let copy = at(&format!("ship/{LAST} (1).parquet"));
    fs::copy(at(&format!("ship/{LAST}.parquet")), copy).unwrap();
    assert_writer_refuses(folder.path(), &["no commit names", "(1).parquet"]);
}

#[test]
fn commits_of_two_runs_are_refused() {
    let (folder, other) = (recorded(), scratch());
    let mut history = History::to_folder(other.path()).unwrap();
    record(&mut history, &mut space::at(6), 1);
    drop(history);
    for (name, bytes) in files_of(other.path()) {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let words = ["overlap", MIDDLE, "0000000007-0000000007"];
    assert_fails(open(folder.path()).ticks(), ErrorKind::Damaged, &words);
    assert_writer_refuses(folder.path(), &words);
}

#[test]
fn a_copy_made_in_mid_flush_may_lack_its_empty_folders() {
    let folder = scratch();
    let at = |name: &str| folder.path().join(name);
    let mut history = History::to_folder(folder.path()).unwrap();
    record(&mut history, &mut space::at(1), 3);
    drop(history);
    let whole = files_of(folder.path());
    let staged = at(&format!("_staging/ship.{FIRST}"));
    fs::rename(at(&format!("ship/{FIRST}.parquet")), staged).unwrap();
    fs::remove_dir(at("ship")).unwrap();
    History::<Space>::to_folder(folder.path()).unwrap();
    assert_eq!(files_of(folder.path()), whole);
}
