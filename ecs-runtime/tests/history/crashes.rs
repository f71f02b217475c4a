//! Killed writers, full disks and rival writers.

use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use ecs_runtime::history::{ErrorKind, History};
use ecs_runtime::prelude::*;

use crate::space::{self, Space, assert_continues, record};
use crate::support::{assert_fails, assert_passes, child, child_folder, draw, files_of, scratch};

fn resume(folder: &Path) -> (World<Space>, History<Space>) {
    let history = History::to_folder(folder).unwrap();
    let last = history.last_tick().unwrap();
    (
        last.map_or_else(space::new, |tick| history.restore(tick).unwrap()),
        history,
    )
}

/// Checks that the folder holds whole ticks from 1 to at least `flushed`, and gives the last.
fn assert_whole(folder: &Path, flushed: u64) -> u64 {
    let history = History::<Space>::open(folder).unwrap();
    let ticks = history.ticks().unwrap();
    let last = ticks.len() as u64;
    assert!(last >= flushed && ticks.into_iter().eq(1..=last));
    assert_continues(history.restore(last).unwrap(), last, 2);
    for path in files_of(folder)
        .keys()
        .filter(|path| path.extension() == Some("parquet".as_ref()))
    {
        let commit = folder.join("_ticks").join(path.file_stem().unwrap());
        assert!(
            commit.exists(),
            "other programs can see the uncommitted {path:?}"
        );
    }
    last
}

#[test]
fn a_writer_killed_at_any_moment_loses_nothing_flushed() {
    if let Some(folder) = child_folder() {
        let (mut world, mut history) = resume(&folder.join("history"));
        // Bounded, in case the parent dies first.
        for _ in 0..1000 {
            record(&mut history, &mut world, 2);
            history.flush().unwrap();
            world.save(folder.join("save")).unwrap();
            println!("flushed {}", world.ticks());
        }
        return;
    }
    let scratch = scratch();
    let folder = scratch.path().join("history");
    let (mut seed, mut last) = (1, 0);
    for _ in 0..30 {
        let test = "crashes::a_writer_killed_at_any_moment_loses_nothing_flushed";
        let mut writer = child(test, scratch.path(), "")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let mut flushed =
            lines.filter_map(|line| line.strip_prefix("flushed ")?.parse::<u64>().ok());
        let first = flushed.next().unwrap();
        assert_fails(
            History::<Space>::to_folder(&folder),
            ErrorKind::Locked,
            &["another writer"],
        );
        std::thread::sleep(Duration::from_micros(draw(&mut seed, 20_000) as u64));
        writer.kill().unwrap();
        writer.wait().unwrap();

        let flushed = flushed.last().unwrap_or(first);
        last = assert_whole(&folder, flushed);
        let saved = World::<Space>::load(scratch.path().join("save")).unwrap();
        let tick = saved.ticks();
        assert!(tick >= flushed);
        assert_continues(saved, tick, 0);
    }
    let (_, history) = resume(&folder);
    let mut unbroken = History::in_memory().unwrap();
    record(&mut unbroken, &mut space::new(), last);
    assert_eq!(
        history.batches::<dyn space::Ship>(..).unwrap(),
        unbroken.batches::<dyn space::Ship>(..).unwrap()
    );
}

#[test]
fn both_sides_of_the_commit_recover() {
    for committed in [false, true] {
        let folder = scratch();
        let at = |name: &str| folder.path().join(name);
        for _ in 0..2 {
            let (mut world, mut history) = resume(folder.path());
            record(&mut history, &mut world, 3);
        }
        let whole = files_of(folder.path());
        let last = "0000000004-0000000006";
        for table in ["ship", "wreck"] {
            fs::rename(
                at(&format!("{table}/{last}.parquet")),
                at(&format!("_staging/{table}.{last}")),
            )
            .unwrap();
        }
        if !committed {
            fs::rename(
                at(&format!("_ticks/{last}")),
                at(&format!("_staging/_commit.{last}")),
            )
            .unwrap();
        }
        let kept = assert_whole(folder.path(), 3);
        assert_eq!(kept, if committed { 6 } else { 3 });
        let (mut world, mut history) = resume(folder.path());
        record(&mut history, &mut world, 6 - kept);
        drop(history);
        assert_eq!(files_of(folder.path()), whole);
    }
}

/// A limit on the size of files cuts a write short just as a full disk does.
#[test]
#[cfg(unix)]
fn a_full_disk_loses_nothing_flushed_and_keeps_the_old_save() {
    if let Some(folder) = child_folder() {
        let (mut world, mut history) = resume(&folder.join("history"));
        record(&mut history, &mut world, 40);
        let full = ErrorKind::Io(io::ErrorKind::FileTooLarge);
        assert_fails(history.flush(), full, &["cannot write"]);
        assert_fails(
            world.save(folder.join("save")),
            full,
            &["cannot write", "save"],
        );
        return assert_continues(history.restore(45).unwrap(), 45, 1);
    }
    let scratch = scratch();
    let folder = scratch.path().join("history");
    let (mut world, mut history) = resume(&folder);
    record(&mut history, &mut world, 5);
    world.save(scratch.path().join("save")).unwrap();
    drop(history);
    let before = files_of(scratch.path());
    for blocks in [0, 1] {
        let test = "crashes::a_full_disk_loses_nothing_flushed_and_keeps_the_old_save";
        assert_passes(child(
            test,
            scratch.path(),
            &format!("trap '' XFSZ; ulimit -f {blocks}"),
        ));
        assert_eq!(files_of(scratch.path()), before);
    }
    let (mut world, mut history) = resume(&folder);
    record(&mut history, &mut world, 5);
    history.flush().unwrap();
    assert_whole(&folder, 10);
}

#[test]
fn a_failed_flush_can_be_tried_again() {
    let folder = scratch();
    let (mut world, mut history) = resume(folder.path());
    record(&mut history, &mut world, 4);
    let obstacle = folder.path().join("wreck");
    fs::write(&obstacle, "").unwrap();
    assert!(history.flush().is_err());
    fs::remove_file(obstacle).unwrap();
    record(&mut history, &mut world, 4);
    history.flush().unwrap();
    assert_whole(folder.path(), 8);
}

#[test]
fn one_writer_at_a_time_and_only_in_a_folder_of_its_own() {
    let folder = scratch();
    let open = || History::<Space>::to_folder(folder.path());
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    assert_fails(
        open(),
        ErrorKind::Io(io::ErrorKind::DirectoryNotEmpty),
        &["other files"],
    );
    assert_fails(
        History::<Space>::open(folder.path()),
        ErrorKind::Io(io::ErrorKind::NotFound),
        &["no history"],
    );
    fs::remove_file(folder.path().join("notes.txt")).unwrap();

    let first = open().unwrap();
    assert_fails(
        open(),
        ErrorKind::Locked,
        &["another writer", "café history"],
    );
    drop(first);
    open().unwrap();
}
