//! Takes the measurements, judges them against the targets and writes the report.

pub mod builds;
pub mod heap;
pub mod machine;
pub mod program;
pub mod report;
pub mod speed;
pub mod target;

use std::path::Path;

/// The repository's root folder.
pub fn root() -> &'static Path {
    let harness = Path::new(env!("CARGO_MANIFEST_DIR"));
    harness.ancestors().nth(2).expect("this is benches/harness")
}

/// The middle one of the samples, of which there must be at least one.
pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}
