//! Files and names that other programs and other systems accept.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ecs_runtime::history::History;
use ecs_runtime::history::arrow_schema::DataType;
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::forge::{checksum, rewritten, set};
use crate::forged::with_footer;
use crate::support::{bytes_of, files_of, scratch};

#[derive(Serialize, Deserialize)]
struct Gravity {
    g: u8,
    #[serde(rename = "G")]
    constant: u8,
    g_1: u8,
}

#[derive(Component, Serialize, Deserialize)]
enum Gene {
    Variant(Gravity),
    #[serde(rename = "variant")]
    Lower(Gravity),
}

#[archetype]
trait Aux {
    fn gene(&self) -> &Gene;
}

#[archetype]
trait Com1 {}

/// One of each sort of column.
#[derive(Component, Serialize, Deserialize)]
struct Notes(
    bool,
    String,
    Vec<Gravity>,
    BTreeMap<u8, String>,
    (u64, Gene, Option<Option<u8>>),
);

#[archetype]
trait Com10 {
    fn notes(&self) -> Option<&Notes>;
}

#[manifest(archetypes(Aux, Com1, Com10))]
struct Lab;

const FIRST: &str = "0000000001-0000000001";

fn lab() -> World<Lab> {
    let mut world = World::new(Lab);
    let gravity = |g| Gravity {
        g,
        constant: g + 1,
        g_1: g + 2,
    };
    let genes = [Gene::Variant(gravity(1)), Gene::Lower(gravity(4))];
    world.spawner::<dyn Aux>().spawn_batch(genes);
    world
}

/// Flushes one more tick, and checks that it comes back.
fn record(world: &mut World<Lab>, folder: &Path) -> History<Lab> {
    let mut history = History::to_folder(folder).unwrap();
    world.tick().unwrap();
    history.record(world).unwrap();
    history.flush().unwrap();
    let restored = history.restore(world.ticks()).unwrap();
    assert_eq!(bytes_of(&restored), bytes_of(world));
    history
}

/// For each Parquet file, its folder and its tick.
fn tables(folder: &Path) -> Vec<String> {
    let describe = |path: &Path| {
        let name = path.file_name()?.to_str()?.strip_suffix(".parquet")?;
        Some(format!("{} {}", path.parent()?.display(), &name[20..]))
    };
    let files = files_of(folder);
    files.keys().filter_map(|path| describe(path)).collect()
}

#[test]
fn nested_fields_that_differ_only_in_case_get_a_number() {
    fn names(kind: &DataType) -> Vec<&str> {
        let DataType::Struct(fields) = kind else {
            return Vec::new();
        };
        let fields = fields.iter();
        let names = fields.map(|field| [vec![&**field.name()], names(field.data_type())].concat());
        names.flatten().collect()
    }
    let folder = scratch();
    let history = record(&mut lab(), folder.path());
    let batches = history.batches::<dyn Aux>(..).unwrap();
    assert_eq!(
        names(batches[0]["gene__value"].data_type()).join(" "),
        "variant Variant_1 g G_2 g_1 variant_2 g G_2 g_1"
    );
}

#[test]
fn a_file_whose_fields_clash_as_in_version_1_opens() {
    let (folder, mut world) = (scratch(), lab());
    let history = record(&mut world, folder.path());
    let file = folder.path().join(format!("aux-table/{FIRST}.parquet"));
    let clashing = with_footer(&fs::read(&file).unwrap(), |footer| {
        for name in ["Variant_1", "variant_2", "G_2"] {
            // In Thrift, a text follows its length.
            let text = |text: &str| [&[text.len() as u8], text.as_bytes()].concat();
            let (new, old) = (text(name), text(&name[..name.len() - 2]));
            assert!(footer.windows(new.len()).any(|part| part == new));
            while let Some(at) = footer.windows(new.len()).position(|part| part == new) {
                footer.splice(at..at + new.len(), old.clone());
            }
        }
    });
    let commit = folder.path().join("_ticks").join(FIRST);
    let vouching = rewritten(&fs::read(&commit).unwrap(), |commit| {
        set(commit, "files.0.length", clashing.len() as u64);
        set(commit, "files.0.checksum", checksum(&clashing));
    });
    fs::write(file, clashing).unwrap();
    fs::write(commit, vouching).unwrap();
    assert_eq!(bytes_of(&history.restore(1).unwrap()), bytes_of(&world));
}

#[test]
fn no_folder_has_a_name_that_windows_reserves() {
    let folder = scratch();
    record(&mut lab(), folder.path());
    let expected = ["aux-table 1", "com1-table 1", "com10 1"];
    assert_eq!(tables(folder.path()), expected);
}

#[test]
#[cfg(unix)]
fn a_table_that_version_1_put_under_a_reserved_name_stays_there() {
    let (folder, mut world) = (scratch(), lab());
    record(&mut world, folder.path());
    fs::rename(folder.path().join("aux-table"), folder.path().join("aux")).unwrap();
    record(&mut world, folder.path());
    assert_eq!(
        tables(folder.path())[..3],
        ["aux 1", "aux 2", "com1-table 1"]
    );
}

#[test]
fn a_table_with_no_rows_gets_a_file_only_if_it_has_none() {
    let (folder, mut world) = (scratch(), lab());
    record(&mut world, folder.path());
    record(&mut world, folder.path());
    let entity = world.spawner::<dyn Com10>().spawn(());
    record(&mut world, folder.path());
    // Its last row is in tick 4.
    world.despawn(entity).unwrap();
    record(&mut world, folder.path());
    let history = record(&mut world, folder.path());
    let expected = ["com1-table 1", "com10 1", "com10 3", "com10 4"];
    assert_eq!(tables(folder.path())[5..], expected);
    assert_eq!(history.batches::<dyn Com10>(..).unwrap().len(), 2);
}
