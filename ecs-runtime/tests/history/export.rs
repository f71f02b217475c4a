//! Copying a history into today's layout.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use ecs_runtime::history::{ErrorKind, History};
use ecs_runtime::prelude::*;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use serde::{Deserialize, Serialize};

use crate::changes::{self, after};
use crate::space::{self, Space, assert_continues};
use crate::support::{assert_fails, bytes_of, files_of, scratch};

/// The tables whose files do not all have the same columns.
fn mixed_tables(folder: &Path) -> Vec<PathBuf> {
    let mut schemas = BTreeMap::<_, Vec<_>>::new();
    for path in files_of(folder).into_keys() {
        if path.extension() == Some("parquet".as_ref()) {
            let file = File::open(folder.join(&path)).unwrap();
            let reader = ParquetRecordBatchReaderBuilder::try_new(file).unwrap();
            let table = schemas.entry(path.parent().unwrap().to_owned());
            table.or_default().push(reader.schema().fields().clone());
        }
    }
    schemas.retain(|_, schemas| schemas.iter().any(|schema| *schema != schemas[0]));
    schemas.into_keys().collect()
}

/// `cargo xtask readers` sets `HISTORY_KEEP`, to have other programs read both folders.
#[test]
fn after_every_change_a_tables_files_agree_in_the_export() {
    let scratch = scratch();
    let root = std::env::var_os("HISTORY_KEEP").map_or(scratch.path().into(), PathBuf::from);
    let (run, today) = (root.join("run"), root.join("today"));
    let history = changes::record(&run);
    let before = files_of(&run);
    history.export(.., &today).unwrap();
    assert_eq!(files_of(&run), before);
    assert!(mixed_tables(&run).len() > 15);
    assert_eq!(mixed_tables(&today), [] as [PathBuf; 0]);

    let copy = History::<after::Game>::to_folder(&today).unwrap();
    assert_eq!(copy.ticks().unwrap(), [0, 1, 2]);
    for tick in [1, 2] {
        let [ours, theirs] = [&history, &copy].map(|history| history.restore(tick).unwrap());
        assert_eq!(bytes_of(&ours), bytes_of(&theirs));
    }
    let words = ["already holds a history", "export into a new folder"];
    drop(copy);
    assert_fails(history.export(.., &today), ErrorKind::Tick, &words);
}

#[test]
fn some_ticks_of_a_history_in_memory_become_a_folder() {
    let (folder, mut history) = (scratch(), History::in_memory().unwrap());
    space::record(&mut history, &mut space::new(), 9);
    history.export(4..7, folder.path().join("a/b")).unwrap();
    let copy = History::<Space>::open(folder.path().join("a/b")).unwrap();
    assert_eq!(copy.ticks().unwrap(), [4, 5, 6]);
    assert_continues(copy.restore(5).unwrap(), 5, 3);
}

#[derive(Component, Serialize, Deserialize)]
#[component(tracked)]
struct Mark(u8);

#[derive(Component, Serialize, Deserialize)]
struct Hat;

#[derive(Component, Serialize, Deserialize)]
struct Belt;

#[system]
fn count_marks(marks: Query<AnyArchetype, (), Changed<Mark>>, mut seen: ResMut<Seen>) {
    seen.0 = marks.count();
}

#[derive(Resource, Serialize, Deserialize)]
struct Seen(usize);

#[test]
fn change_stamps_follow_their_column_and_a_tick_that_does_not_fit_is_named() {
    let (run, today) = (scratch(), scratch());
    {
        #[archetype]
        trait Hero {
            fn mark(&self) -> &Mark;
            fn hat(&self) -> Option<&Hat>;
        }
        #[manifest(archetypes(Hero), systems(count_marks))]
        struct Game {
            seen: Seen,
        }
        let mut world = World::new(Game { seen: Seen(0) });
        let heroes = [1, 2].map(|mark| world.spawner::<dyn Hero>().spawn((Mark(mark), Hat)));
        world.tick().unwrap();
        world.get_mut::<Mark>(heroes[0]).unwrap().0 = 3;
        let mut history = History::to_folder(run.path()).unwrap();
        history.record(&world).unwrap();
        world.remove::<Hat>(heroes[0]).unwrap();
        world.tick().unwrap();
        history.record(&world).unwrap();
    }
    // The table and the column of `Mark` both move.
    #[archetype]
    trait Pet {}
    #[archetype]
    trait Hero {
        fn mark(&self) -> &Mark;
        fn hat(&self) -> &Hat;
        fn belt(&self) -> Option<&Belt>;
    }
    #[manifest(archetypes(Pet, Hero), systems(count_marks))]
    struct Game {
        seen: Seen,
    }
    let exported = History::<Game>::open(run.path())
        .unwrap()
        .export(.., today.path());
    assert_fails(
        exported,
        ErrorKind::Contract,
        &["tick 2: ", "requires `Hat`"],
    );
    let copy = History::<Game>::open(today.path()).unwrap();
    assert_eq!(copy.ticks().unwrap(), [1]);
    let mut world = copy.restore(1).unwrap();
    world.tick().unwrap();
    assert_eq!(world.resources().seen.0, 1);
}
