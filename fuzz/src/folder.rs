//! History folders. An input is a CBOR list of a commit and its Parquet files. The commit gets the
//! files' lengths and checksums here, and then its own.

use std::fs;
use std::path::{Path, PathBuf};

use ciborium::Value;
use ecs_runtime::Archetype;
use ecs_runtime::history::{Error, History, Saved};
use ecs_runtime::prelude::*;

use crate::forge::{self, find};
use crate::space::{Callsign, Ship, Space};
use crate::zoo::{self, Animal, Body, Zoo};
use crate::{save, seed};

const SAMPLE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/../ecs-runtime/tests/history/version-1/history"
);

pub fn write_seeds() {
    seed("history", "space", &input_of(Path::new(SAMPLE)));
    let scratch = Scratch::new();
    let (mut zoo, mut history) = (World::new(Zoo), History::to_folder(&scratch.0).unwrap());
    for _ in 0..2 {
        zoo.tick().unwrap();
        history.record(&zoo).unwrap();
    }
    history.flush().unwrap();
    seed("history", "zoo", &input_of(&scratch.0));
}

pub fn run(input: &[u8]) {
    let scratch = Scratch::new();
    if write_folder(input, &scratch.0.join("past")).is_some() {
        drop(match zoo::is_in(input) {
            true => read::<Zoo, dyn Animal, Body>(&scratch.0),
            false => read::<Space, dyn Ship, Callsign>(&scratch.0),
        });
    }
}

fn read<M: Saved, A: Archetype + ?Sized, T: Component>(scratch: &Path) -> Result<(), Error> {
    let history = History::<M>::open(scratch.join("past"))?;
    let last = history.last_tick()?.expect("the folder has a commit");
    history.batches::<A>(..)?;
    let (mut world, mut fork) = history.fork_to(last, scratch.join("fork"))?;
    if let Some(entity) = world.query::<AnyArchetype, Entity>().iter().next() {
        drop(history.life::<T>(entity, ..));
    }
    save::go_on(&mut world);
    fork.record(&world)
}

/// A folder that has one commit, as an input.
fn input_of(root: &Path) -> Vec<u8> {
    let only_file = |folder: &str| {
        let entry = fs::read_dir(root.join(folder)).unwrap().next().unwrap();
        fs::read(entry.unwrap().path()).unwrap()
    };
    let mut commit = ciborium::from_reader(&forge::content(&only_file("_ticks"))[..]).unwrap();
    let tables = (0..).map_while(|at| table_name(&mut commit, at));
    let files: Vec<_> = tables.map(|name| Value::Bytes(only_file(&name))).collect();
    forge::cbor(&Value::Array([vec![commit], files].concat()))
}

/// `None` if the input is too damaged to name its files.
fn write_folder(input: &[u8], root: &Path) -> Option<()> {
    let mut parts: Vec<Value> = ciborium::from_reader(input).ok()?;
    let (commit, files) = parts.split_first_mut()?;
    let states = find(commit, "states")?.as_array_mut()?;
    let tick = |state: &mut Value| u64::try_from(find(state, "tick")?.as_integer()?).ok();
    let (first, last) = (tick(states.first_mut()?)?, tick(states.last_mut()?)?);
    let segment = format!("{first:010}-{last:010}");
    let write = |folder: &str, name: &str, bytes: &[u8]| {
        fs::create_dir_all(root.join(folder)).unwrap();
        fs::write(root.join(folder).join(name), bytes).unwrap();
    };
    for (at, file) in files.iter().enumerate() {
        let bytes = file.as_bytes()?;
        *find(commit, &format!("files.{at}.length"))? = (bytes.len() as u64).into();
        *find(commit, &format!("files.{at}.checksum"))? = forge::checksum(bytes).into();
        if let Some(table) = table_name(commit, at) {
            write(&table, &format!("{segment}.parquet"), bytes);
        }
    }
    let file = forge::with_content(b"ECS-TICK\x01\0\0\0", &forge::cbor(commit));
    write("_ticks", &segment, &file);
    Some(())
}

/// Only a plain word, so that nothing is written outside the scratch folder.
fn table_name(commit: &mut Value, at: usize) -> Option<String> {
    let name = find(commit, &format!("layout.{at}.name"))?.as_text()?;
    let is_plain = (1..64).contains(&name.len()) && name.chars().all(char::is_alphanumeric);
    is_plain.then(|| name.into())
}

/// A folder that lasts for one input.
struct Scratch(PathBuf);

impl Scratch {
    fn new() -> Self {
        let path = std::env::temp_dir().join(format!("ecs-fuzz-{}", std::process::id()));
        fs::create_dir(&path).unwrap();
        Self(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.0).unwrap();
    }
}
