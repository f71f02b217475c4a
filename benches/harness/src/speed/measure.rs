//! Times every case in turn, round after round, so that all meet the same noise.

use std::time::Instant;

use anyhow::{Result, ensure};
use workloads::data::{MILLION, Vec3};
use workloads::{Case, Contender, Workload};

use super::plan::Row;
use super::{LIMIT, OURS, PLAIN};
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
    samples: Vec<f64>,
}

impl Score {
    pub fn median(&self) -> f64 {
        median(&self.samples)
    }

    pub fn least(&self) -> f64 {
        self.samples.iter().copied().fold(f64::INFINITY, f64::min)
    }
}

impl Outcome {
    /// A contender's figure. Others get their best case, and we get the first that we list.
    pub fn of(&self, contender: &str) -> Option<f64> {
        let scores = self
            .scores
            .iter()
            .filter(|score| score.contender == contender);
        let mut medians = scores.map(|score| score.median());
        match contender {
            OURS => medians.next(),
            _ => medians.min_by(f64::total_cmp),
        }
    }

    pub fn best_peer(&self) -> Option<&Score> {
        let peers = self
            .scores
            .iter()
            .filter(|score| ![OURS, PLAIN, LIMIT].contains(&score.contender));
        peers.min_by(|a, b| a.median().total_cmp(&b.median()))
    }
}

struct Entrant {
    case: Case,
    score: Score,
}

/// Where a world lands in memory shifts its times by a tenth or more, so all are built anew after
/// this many rounds.
const ROUNDS_IN_A_HEAT: usize = 10;

/// Fails if two cases of a workload end a heat with different checksums.
pub fn measure(
    rows: &[&'static Row],
    contenders: &[Contender],
    rounds: usize,
) -> Result<Vec<Outcome>> {
    heap::warm_up();
    let mut outcomes: Vec<_> = rows
        .iter()
        .map(|&row| Outcome {
            row,
            scores: Vec::new(),
        })
        .collect();
    for (heat, first) in (0..rounds).step_by(ROUNDS_IN_A_HEAT).enumerate() {
        for outcome in &mut outcomes {
            let mut entrants = enter(outcome.row, contenders, heat);
            if outcome.row.workload != Workload::Memory {
                for round in first..rounds.min(first + ROUNDS_IN_A_HEAT) {
                    // Each round another goes first.
                    let count = entrants.len();
                    for place in 0..count {
                        let entrant = &mut entrants[(place + round) % count];
                        entrant
                            .score
                            .samples
                            .push(sample(&mut entrant.case, outcome.row.repeats));
                    }
                }
            }
            conclude(outcome, entrants)?;
        }
    }
    Ok(outcomes)
}

/// In each heat another contender gets its memory first.
fn enter(row: &Row, contenders: &[Contender], heat: usize) -> Vec<Entrant> {
    let mut entrants = Vec::new();
    for contender in contenders.iter().cycle().skip(heat).take(contenders.len()) {
        let (cases, weight) = heap::weigh(|| (contender.cases)(row.workload));
        let payload = 2 * size_of::<Vec3>();
        let overhead = weight.left / f64::from(MILLION) - payload as f64;
        for mut case in cases {
            (0..row.workload.lead_in()).for_each(|_| case.run());
            let score = Score {
                contender: contender.name,
                api: case.api,
                samples: Vec::from_iter((row.workload == Workload::Memory).then_some(overhead)),
            };
            entrants.push(Entrant { case, score });
        }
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

fn conclude(outcome: &mut Outcome, entrants: Vec<Entrant>) -> Result<()> {
    let mut first = None;
    for Entrant { mut case, score } in entrants {
        let (contender, api, checksum) = (score.contender, score.api, case.checksum());
        let (other, expected) = *first.get_or_insert((contender, checksum));
        ensure!(
            checksum == expected,
            "{}: {contender} ({api}) ended with checksum {checksum:x}, and {other} with {expected:x}",
            outcome.row.name,
        );
        let mut scores = outcome.scores.iter_mut();
        match scores.find(|earlier| (earlier.contender, earlier.api) == (contender, api)) {
            Some(earlier) => earlier.samples.extend(score.samples),
            None => outcome.scores.push(score),
        }
    }
    Ok(())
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
