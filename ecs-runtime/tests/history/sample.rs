//! The committed files of each format version open for good. They are never written again; a new
//! version gets a folder of its own, made by running its test with `BLESS=1`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ecs_runtime::history::History;
use ecs_runtime::prelude::*;

use crate::colony::{self, Ant, Colony};
use crate::oddities::{self, Chunk, Land, describe};
use crate::space::{self, Ship, Space, assert_continues};
use crate::support::{files_of, scratch};
use crate::tables::columns;

fn sample(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/history/version-{version}"))
}

/// A new folder with the same files, and those files.
fn copy_of(history: &Path) -> (tempfile::TempDir, BTreeMap<PathBuf, Vec<u8>>) {
    let (folder, files) = (scratch(), files_of(history));
    for (name, bytes) in &files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    (folder, files)
}

#[test]
fn version_1_opens() {
    let sample = sample(1);
    assert_continues(World::load(sample.join("space.save")).unwrap(), 20, 100);
    let history = History::<Space>::open(sample.join("history")).unwrap();
    assert_continues(history.restore(18).unwrap(), 18, 100);
    let mut today = History::in_memory().unwrap();
    space::record(&mut today, &mut space::at(16), 4);
    assert_eq!(
        history.batches::<dyn Ship>(..).unwrap(),
        today.batches::<dyn Ship>(..).unwrap()
    );
}

#[test]
fn a_folder_of_version_1_can_be_resumed() {
    let (folder, old_files) = copy_of(&sample(1).join("history"));
    let mut history = History::<Space>::to_folder(folder.path()).unwrap();
    let mut world = history.restore(20).unwrap();
    space::record(&mut history, &mut world, 3);
    history.flush().unwrap();

    let history = History::<Space>::open(folder.path()).unwrap();
    assert_eq!(history.ticks().unwrap(), Vec::from_iter(17..=23));
    for tick in [18, 22] {
        assert_continues(history.restore(tick).unwrap(), tick, 10);
    }
    let files = files_of(folder.path());
    assert!(old_files.iter().all(|(name, bytes)| files[name] == *bytes));
}

#[test]
fn wide_arrays_and_cbor_of_version_1_open_and_can_be_resumed() {
    let sample = sample(1).with_file_name("version-1-values");
    let expected = describe(&oddities::world());
    assert!(describe(&World::load(sample.join("land.save")).unwrap()) == expected);

    let (folder, _) = copy_of(&sample.join("history"));
    let mut history = History::<Land>::to_folder(folder.path()).unwrap();
    let mut world = history.restore(0).unwrap();
    world.tick().unwrap();
    history.record(&world).unwrap();
    drop(history);
    let history = History::<Land>::open(folder.path()).unwrap();
    for tick in 0..2 {
        assert!(describe(&history.restore(tick).unwrap()) == expected);
    }

    // Today each array is one list, in batches and in new files.
    let batches = history.batches::<dyn Chunk>(..).unwrap();
    let today =
        "entity_id tick is_active blocks__value heights__value label__name? loose__cbor archetype";
    assert_eq!(batches.iter().map(columns).collect::<Vec<_>>(), [today; 2]);
    let sizes = files_of(&folder.path().join("chunk")).into_values();
    let sizes: Vec<_> = sizes.map(|bytes| bytes.len()).collect();
    assert!(sizes[1] * 5 < sizes[0], "{sizes:?}");
}

#[test]
fn version_2_opens() {
    let sample = sample(2);
    let record = |mut history: History<Colony>| {
        for tick in 10..=12 {
            history.record(&colony::at(tick)).unwrap();
        }
        history.flush().unwrap();
        history
    };
    if std::env::var_os("BLESS").is_some() && !sample.exists() {
        record(History::to_folder(sample.join("history")).unwrap());
        colony::at(12).save(sample.join("colony.save")).unwrap();
        fs::remove_file(sample.join("history/_lock")).unwrap();
    }

    colony::assert_continues(World::load(sample.join("colony.save")).unwrap(), 12);
    let history = History::<Colony>::open(sample.join("history")).unwrap();
    colony::assert_continues(history.restore(11).unwrap(), 11);
    let today = record(History::in_memory().unwrap());
    assert_eq!(
        history.batches::<dyn Ant>(..).unwrap(),
        today.batches::<dyn Ant>(..).unwrap()
    );
}
