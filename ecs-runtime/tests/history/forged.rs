//! Files with right checksums that could make a reader panic, abort or run without end.
//! `cargo xtask fuzz` looks for more.

use std::fs;
use std::path::Path;

use ciborium::Value;
use ecs_runtime::history::{Error, ErrorKind, History};
use ecs_runtime::prelude::*;
use serde::{Deserialize, Serialize};

use crate::forge::{checksum, find, rewritten, set};
use crate::mutations::capped;
use crate::space::Space;
use crate::support::{assert_fails, bytes_of, files_of, scratch};

#[derive(Message, Serialize, Deserialize)]
struct Note {
    text: Option<u8>,
}

#[system]
fn read_notes(mut notes: MessageReader<Note>) {
    notes.read().count();
}

#[derive(Component, Serialize, Deserialize)]
#[component(sparse)]
struct Atlas([[[u64; 16]; 16]; 16]);

#[archetype]
trait Desk {
    fn atlas(&self) -> Option<&Atlas>;
}

#[manifest(archetypes(Desk), systems(read_notes))]
struct Office;

#[test]
fn values_that_take_no_bytes_cannot_be_counted_without_end() {
    capped(
        "forged::values_that_take_no_bytes_cannot_be_counted_without_end",
        |_| {
            let file = rewritten(&bytes_of(&World::new(Office)), |save| {
                let pending = find(save, "state.channels.0.pending").unwrap();
                set(pending, "count", u64::MAX);
                set(pending, "shape.Struct.0.shape", "U8");
                set(pending, "shape.Struct.0.skip", "Wrapped");
            });
            let loaded = World::<Office>::load_from(&file[..]);
            assert_fails(loaded, ErrorKind::Damaged, &["description is malformed"]);
        },
    );
}

#[test]
fn rows_without_a_large_sparse_component_take_no_room_for_it() {
    capped(
        "forged::rows_without_a_large_sparse_component_take_no_room_for_it",
        |_| {
            let (mut world, rows) = (World::new(Office), (2 << 30) / size_of::<Atlas>());
            world
                .spawner::<dyn Desk>()
                .spawn_batch((0..rows).map(|_| ()));
            let loaded = World::<Office>::load_from(&bytes_of(&world)[..]).unwrap();
            assert_eq!(loaded.query::<dyn Desk, Entity>().count(), rows);
        },
    );
}

/// The committed folder, whose table of ships can be replaced.
struct Sample<'a> {
    root: &'a Path,
    commit: Vec<u8>,
    ships: Vec<u8>,
}

const COMMIT: &str = "_ticks/0000000017-0000000020";
const SHIPS: &str = "ship/0000000017-0000000020.parquet";

impl<'a> Sample<'a> {
    fn copy_to(root: &'a Path) -> Self {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/history/version-1/history");
        for (name, bytes) in files_of(&sample) {
            fs::create_dir_all(root.join(&name).parent().unwrap()).unwrap();
            fs::write(root.join(name), bytes).unwrap();
        }
        let [commit, ships] = [COMMIT, SHIPS].map(|name| fs::read(root.join(name)).unwrap());
        Self {
            root,
            commit,
            ships,
        }
    }

    fn restore(&self, ships: &[u8], edit: impl FnOnce(&mut Value)) -> Result<World<Space>, Error> {
        let commit = rewritten(&self.commit, |commit| {
            set(commit, "files.0.length", ships.len() as u64);
            set(commit, "files.0.checksum", checksum(ships));
            edit(commit);
        });
        fs::write(self.root.join(COMMIT), commit).unwrap();
        fs::write(self.root.join(SHIPS), ships).unwrap();
        History::open(self.root)?.restore(20)
    }
}

#[test]
fn a_panic_in_the_parquet_reader_is_an_error() {
    let folder = scratch();
    let sample = Sample::copy_to(folder.path());
    let ships = with_footer(&sample.ships, |footer| {
        // The first column's codec, Snappy, and its count of values precede its two sizes.
        let mut at = position(footer, b"entity_id\x15\x02\x16") + 12;
        for _ in 0..2 {
            at += footer[at..]
                .iter()
                .position(|byte| byte & 0x80 == 0)
                .unwrap()
                + 2;
        }
        // The lowest bit is the sign.
        footer[at] ^= 1;
    });
    let words = [
        "0000000020.parquet",
        "the Parquet reader panicked",
        "negative",
    ];
    assert_fails(sample.restore(&ships, |_| {}), ErrorKind::Damaged, &words);
}

/// The file with another footer, which is what describes its columns and counts its rows.
pub fn with_footer(file: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let (rest, tail) = file.split_at(file.len() - 8);
    let length = u32::from_le_bytes(tail[..4].try_into().unwrap());
    let (pages, footer) = rest.split_at(rest.len() - length as usize);
    let mut footer = footer.to_vec();
    edit(&mut footer);
    [
        pages,
        &footer,
        &(footer.len() as u32).to_le_bytes(),
        &tail[4..],
    ]
    .concat()
}

#[track_caller]
fn position(bytes: &[u8], part: &[u8]) -> usize {
    bytes
        .windows(part.len())
        .position(|other| other == part)
        .unwrap()
}

#[track_caller]
fn replace_first(bytes: &mut Vec<u8>, old: &[u8], new: &[u8]) {
    let at = position(bytes, old);
    bytes.splice(at..at + old.len(), new.iter().copied());
}

#[test]
fn a_count_of_rows_that_the_file_cannot_hold_is_refused() {
    capped(
        "forged::a_count_of_rows_that_the_file_cannot_hold_is_refused",
        |folder| {
            let sample = Sample::copy_to(folder);
            let ships = with_footer(&sample.ships, |footer| {
                // In Thrift: 65 rows, doubled, and then a list of row groups. It becomes 2^40.
                replace_first(
                    footer,
                    b"\x16\x82\x01\x19\x1c",
                    b"\x16\x80\x80\x80\x80\x80\x40\x19\x1c",
                );
            });
            let restored =
                sample.restore(&ships, |commit| set(commit, "files.0.ends.3", 1_u64 << 40));
            assert_fails(restored, ErrorKind::Damaged, &["more rows than"]);
        },
    );
}

#[test]
fn text_that_is_not_utf_8_is_refused() {
    capped("forged::text_that_is_not_utf_8_is_refused", |folder| {
        let sample = Sample::copy_to(folder);
        // Marked as JSON, the column is still read as text, but the Parquet reader does not check it.
        let mut ships = with_footer(&sample.ships, |footer| {
            replace_first(
                footer,
                b"callsign__value\x25\0\x4c\x1c\0\0",
                b"callsign__value\x25\x26",
            );
        });
        replace_first(&mut ships, "Ærø".as_bytes(), b"\xff\xffr\xff\xff");
        assert_fails(sample.restore(&ships, |_| {}), ErrorKind::Damaged, &["UTF"]);
    });
}
