//! Times every case in turn, round after round, so that all meet the same noise.

use std::time::Instant;

use anyhow::{Result, ensure};
use workloads::data::{MILLION, Vec3};
use workloads::{Case, Contender, Workload};

use super::plan::Row;
use super::{LIMIT, OURS};
use crate::{heap, median};

/// What every case scored on one row of the plan.
pub struct Outcome {
    pub row: &'static Row,
    pub scores: Vec<Score>,
}

/// Microseconds a run; for [`Workload::Memory`], bytes an entity beyond its components.
pub struct Score {
    pub contender: &'static str,
    pub api: &'static str,
    pub median: f64,
    pub least: f64,
}

impl Outcome {
    /// A contender's figure. Others get their best case, and we get the first that we list.
    pub fn of(&self, contender: &str) -> Option<f64> {
        let scores = self
            .scores
            .iter()
            .filter(|score| score.contender == contender);
        let mut medians = scores.map(|score| score.median);
        match contender {
            OURS => medians.next(),
            _ => medians.min_by(f64::total_cmp),
        }
    }

    pub fn best_peer(&self) -> Option<&Score> {
        let peers = self
            .scores
            .iter()
            .filter(|score| ![OURS, LIMIT].contains(&score.contender));
        peers.min_by(|a, b| a.median.total_cmp(&b.median))
    }
}

struct Entrant {
    contender: &'static str,
    case: Case,
    samples: Vec<f64>,
}

/// Fails if two cases of a workload end with different checksums.
pub fn measure(
    rows: &[&'static Row],
    contenders: &[Contender],
    rounds: usize,
) -> Result<Vec<Outcome>> {
    heap::warm_up();
    let mut heats: Vec<_> = rows
        .iter()
        .map(|&row| (row, enter(row, contenders)))
        .collect();
    for round in 0..rounds {
        for (row, entrants) in heats
            .iter_mut()
            .filter(|(row, _)| row.workload != Workload::Memory)
        {
            // Each round another goes first.
            let count = entrants.len();
            for place in 0..count {
                let entrant = &mut entrants[(place + round) % count];
                entrant.samples.push(sample(&mut entrant.case, row.repeats));
            }
        }
    }
    heats
        .into_iter()
        .map(|(row, entrants)| conclude(row, entrants))
        .collect()
}

fn enter(row: &Row, contenders: &[Contender]) -> Vec<Entrant> {
    let mut entrants = Vec::new();
    for contender in contenders {
        let (cases, weight) = heap::weigh(|| (contender.cases)(row.workload));
        let payload = 2 * size_of::<Vec3>();
        let overhead = weight.left / f64::from(MILLION) - payload as f64;
        let samples = Vec::from_iter((row.workload == Workload::Memory).then_some(overhead));
        entrants.extend(cases.into_iter().map(|case| Entrant {
            contender: contender.name,
            case,
            samples: samples.clone(),
        }));
    }
    entrants
}

/// The time of one run. As many untimed runs go first, to fill the caches.
fn sample(case: &mut Case, repeats: u32) -> f64 {
    let mut time = || {
        case.reset();
        let start = Instant::now();
        (0..repeats).for_each(|_| case.run());
        start.elapsed().as_secs_f64() * 1e6 / f64::from(repeats)
    };
    time();
    time()
}

fn conclude(row: &'static Row, entrants: Vec<Entrant>) -> Result<Outcome> {
    let mut first = None;
    let mut scores = Vec::new();
    for Entrant {
        contender,
        mut case,
        samples,
    } in entrants
    {
        let (api, checksum) = (case.api, case.checksum());
        let (other, expected) = *first.get_or_insert((contender, checksum));
        ensure!(
            checksum == expected,
            "{}: {contender} ({api}) ended with checksum {checksum:x}, and {other} with {expected:x}",
            row.name,
        );
        let least = samples.iter().copied().fold(f64::INFINITY, f64::min);
        scores.push(Score {
            contender,
            api,
            median: median(&samples),
            least,
        });
    }
    Ok(Outcome { row, scores })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::speed::plan::PLAN;

    fn counting_by<const STEP: u64>(name: &'static str) -> Contender {
        let cases = |_| vec![Case::steady("sum", 0, |sum| *sum += STEP, |sum| *sum)];
        Contender { name, cases }
    }

    #[test]
    fn a_contender_that_computes_something_else_is_named() {
        let honest = [counting_by::<1>("a"), counting_by::<1>("b")];
        assert!(measure(&[&PLAN[0]], &honest, 1).is_ok());
        let idle = [counting_by::<1>("a"), counting_by::<0>("idler")];
        let error = measure(&[&PLAN[0]], &idle, 1).err().unwrap();
        assert!(error.to_string().contains("idler"));
    }
}
