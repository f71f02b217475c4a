//! Feeds damaged manifests and lock files to their readers, and what they accept to everything
//! after them. Each must give an error or an answer: no panic, no hang, no runaway memory.
//!
//! `MUTATIONS=1000000 cargo test -p cargo-contract-check mutation` runs for longer.

use std::alloc::System;
use std::collections::BTreeSet;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use contracts_model::program::Step;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::fuzzing::{LOCK, MANIFEST, use_lock, use_manifest};
use crate::lock::Lock;
use crate::subject::Subject;
use crate::survey::{Survey, is_template};
use crate::testing::{SILENT, TIMERS, messages, read};

/// Past this, allocation fails and the tests abort.
#[global_allocator]
static MEMORY: cap::Cap<System> = cap::Cap::new(System, 256 << 20);
/// For one input. It only tells a hang from a busy machine.
const PATIENCE: Duration = Duration::from_secs(30);

/// Runs `accepts` on each seed, and checks that both outcomes were seen.
fn for_each_seed(accepts: impl Fn(&mut Rng) -> bool + Send + 'static) {
    let rounds = std::env::var("MUTATIONS").map_or(1000, |rounds| rounds.parse().unwrap());
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        (0..rounds).try_for_each(|seed| sender.send(accepts(&mut Rng::with_seed(seed))))
    });
    let mut accepted = 0;
    for seed in 0..rounds {
        match receiver.recv_timeout(PATIENCE) {
            Ok(outcome) => accepted += u64::from(outcome),
            Err(RecvTimeoutError::Timeout) => panic!("seed {seed} hangs"),
            Err(RecvTimeoutError::Disconnected) => panic!("seed {seed} panics"),
        }
    }
    assert!(
        0 < accepted && accepted < rounds,
        "{accepted} of {rounds} were accepted"
    );
}

fn damage_bytes(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.usize(1..4) {
        let start = rng.usize(..=bytes.len());
        let range = start..bytes.len().min(start + rng.usize(..40));
        let patch = match rng.u8(..6) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => bytes[range.clone()].repeat(rng.usize(2..50)),
            3 => rng
                .choice([&b"["[..], b"{\"a\":", b"a.", b"9", b"a={"])
                .unwrap()
                .repeat(5000),
            4 => bytes[range.clone()].to_ascii_uppercase(),
            _ => {
                bytes.truncate(start);
                continue;
            }
        };
        bytes.splice(range, patch);
    }
    bytes
}

/// Changes one value and keeps the JSON well formed, which reaches past the parser.
fn damage_value(value: &mut Value, rng: &mut Rng) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let at = rng.usize(..fields.len());
            damage_value(fields.values_mut().nth(at).unwrap(), rng);
        }
        Value::Array(list) if !list.is_empty() => {
            let at = rng.usize(..list.len());
            match rng.u8(..12) {
                0 => drop(list.remove(at)),
                1 => list.push(list[at].clone()),
                _ => damage_value(&mut list[at], rng),
            }
        }
        Value::Array(list) => list.push(rng.u8(..4).into()),
        Value::Bool(flag) => *flag ^= true,
        Value::String(text) => {
            *text = rng
                .choice([
                    "",
                    "é\n",
                    "without",
                    "write",
                    "dead_optional",
                    "lookup",
                    "mode",
                    "cool<é, (>",
                    "without(Timers, ",
                    "game::Cooldown<>",
                ])
                .unwrap()
                .into()
        }
        _ => {
            *value = rng
                .choice([
                    json!(0),
                    json!(1),
                    json!(2),
                    json!(u32::MAX),
                    json!(null),
                    json!("mode"),
                ])
                .unwrap()
        }
    }
}

fn sample() -> Subject {
    Subject::from_json(MANIFEST).unwrap()
}

#[test]
fn the_samples_of_version_1_open_and_agree() {
    assert_eq!(
        Lock::of(&Survey::new(&sample())),
        Lock::parse(LOCK).unwrap()
    );
    assert_eq!(messages(&sample()), SILENT);
}

fn sample_of_version_2() -> Subject {
    Subject::from_json(include_str!("../samples/manifest-v2.json")).unwrap()
}

#[test]
fn the_sample_of_version_2_opens_and_its_host_counts() {
    let mut sample = sample_of_version_2();
    assert!(sample.coverage.hosts[0].loads && !sample.coverage.unknown.is_empty());
    assert_eq!(messages(&sample), SILENT);
    // As in version 1: the systems alone are judged, and no schedule is called idle.
    sample.coverage.hosts.clear();
    let found = messages(&sample);
    let lints: BTreeSet<_> = found
        .iter()
        .filter_map(|each| each.split(':').next())
        .collect();
    assert_eq!(
        lints,
        ["dead_optional", "unread_message", "unsent_message"].into()
    );
}

#[test]
fn the_sample_of_version_2_has_states_relations_and_every_role() {
    let program = sample_of_version_2().program;
    let mut relations = program.components.iter().filter_map(|each| each.relation);
    assert!(relations.any(|each| each.target.is_some() && each.cascade && each.acyclic));
    assert!((0..program.archetypes.len()).any(|each| !program.groups(each).is_empty()));
    let queries = || (0..program.systems.len()).flat_map(|each| program.queries(each));
    assert!(queries().any(|(_, query)| !query.except.is_empty()));
    assert_eq!(
        BTreeSet::from_iter(queries().map(|(_, query)| query.role)).len(),
        4
    );
}

#[test]
fn the_sample_of_version_2_has_generic_systems_and_every_kind_of_step() {
    let program = sample_of_version_2().program;
    assert!(program.systems.iter().any(is_template));
    assert!(program.schedules.iter().any(|it| !it.left_out.is_empty()));
    assert!(program.manifests.iter().any(|it| !it.on_load.is_empty()));
    let entries = program.manifests.iter().flat_map(|it| program.entries(it));
    let steps = Vec::from_iter(entries.map(|(_, entry)| &entry.step));
    assert!(steps.iter().any(|step| matches!(step, Step::When(_))));
    assert!(steps.iter().any(|step| matches!(step, Step::Repeat(_))));
}

#[test]
fn manifests_with_damaged_bytes() {
    let samples = [sample(), read(TIMERS)].map(|each| each.to_json());
    for_each_seed(move |rng| use_manifest(&damage_bytes(&samples[rng.usize(..2)], rng)));
}

#[test]
fn manifests_with_damaged_values() {
    let samples = [sample(), sample_of_version_2(), read(TIMERS)]
        .map(|each| each.to_json().parse::<Value>().unwrap());
    for_each_seed(move |rng| {
        let mut value = samples[rng.usize(..samples.len())].clone();
        (0..rng.u8(1..6)).for_each(|_| damage_value(&mut value, rng));
        use_manifest(value.to_string().as_bytes())
    });
}

#[test]
fn damaged_lock_files() {
    for_each_seed(|rng| use_lock(&damage_bytes(LOCK, rng)));
}
