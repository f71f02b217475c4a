//! Reads a file, and runs all that uses its contents. The tests in `mutation.rs` and the targets in
//! the repository's `fuzz` folder call this with damaged files.

use std::sync::LazyLock;

use crate::cli::GraphFormat;
use crate::lock::Lock;
use crate::subject::{Subject, items};
use crate::survey::Survey;
use crate::{explore, input, lints};

pub const MANIFEST: &str = include_str!("../samples/manifest-v1.json");
pub const LOCK: &str = include_str!("../samples/contracts-v1.lock");

/// Whether the file was accepted as manifest JSON.
pub fn use_manifest(file: &[u8]) -> bool {
    let Ok(subject) = input::decode(file.into()).and_then(|json| Subject::from_json(&json)) else {
        return false;
    };
    let (survey, program) = (Survey::new(&subject), &subject.program);
    let old_lock = Lock::parse(LOCK).unwrap();
    let findings = lints::run(&survey, Some(&old_lock)).into_iter();
    lints::join(findings.map(|each| (each.lint.default, each)).collect());
    lints::skipped(&survey, Some(&old_lock), true, |_, _| true);
    let lock = Lock::of(&survey);
    assert_eq!(Lock::parse(&lock.to_text()).unwrap(), lock);
    for format in [GraphFormat::Dot, GraphFormat::Mermaid] {
        explore::graph(&survey, format, None);
    }
    for item in items(program) {
        drop(explore::show(&survey, &item.name));
    }
    for (system, archetype) in program
        .systems
        .iter()
        .zip(program.archetypes.iter().cycle())
    {
        drop(explore::why(
            &survey,
            &system.item.name,
            &archetype.item.name,
        ));
    }
    true
}

/// Whether the file was accepted as a `contracts.lock`.
pub fn use_lock(file: &[u8]) -> bool {
    static SAMPLE: LazyLock<Subject> = LazyLock::new(|| Subject::from_json(MANIFEST).unwrap());
    let Ok(lock) = input::decode(file.into()).and_then(|text| Lock::parse(&text)) else {
        return false;
    };
    lints::run(&Survey::new(&SAMPLE), Some(&lock));
    // `cargo contract-check lock` writes parts of the old file again.
    Lock::parse(&lock.to_text()).unwrap();
    true
}
