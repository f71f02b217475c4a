//! The outcomes as tables.

use anyhow::Result;
use workloads::{Contender, Workload};

use super::plan::{LEVEL, Rival, Target};
use super::{OURS, Outcome, PLAIN};
use crate::machine;
use crate::report::{self, Table, figure};
use crate::target::Bound;

/// Every case, with its least time too, which a busy machine disturbs less.
fn cases(outcomes: &[Outcome]) -> Table {
    let mut table = Table::new(["workload", "contender", "API", "median", "least"]);
    for outcome in outcomes {
        for score in &outcome.scores {
            let names = [outcome.row.name, score.contender, score.api].map(String::from);
            table.row(
                names
                    .into_iter()
                    .chain([score.median(), score.least()].map(figure)),
            );
        }
    }
    table
}

/// A column for each contender that ran, and how we compare: with the best peer, or in a race that
/// has none, with our plain side.
fn medians(outcomes: &[Outcome], contenders: &[Contender]) -> Table {
    let ran = |name: &&str| outcomes.iter().any(|outcome| outcome.of(name).is_some());
    let names = contenders.iter().map(|contender| contender.name);
    let names = Vec::from_iter(names.filter(ran));
    let has_peers = outcomes.iter().any(|outcome| outcome.best_peer().is_some());
    let (heading, ratio): (_, fn(&Outcome) -> Option<f64>) = match has_peers {
        true => ("best peer ÷ ours", |outcome| Some(lead(outcome)?.1)),
        false => ("ours ÷ plain", |outcome| {
            Some(outcome.of(OURS)? / outcome.of(PLAIN)?)
        }),
    };
    let mut table = Table::new([&["workload"], &names[..], &[heading]].concat());
    for outcome in outcomes {
        let title = [outcome.row.title.to_owned()].into_iter();
        let cells = names.iter().map(|name| outcome.of(name).map(figure));
        let ratio = ratio(outcome).map(|ratio| format!("{ratio:.2}"));
        table.row(title.chain(cells.chain([ratio]).map(Option::unwrap_or_default)));
    }
    table
}

/// Prints the tables of a race, and may publish its medians under the marker `name`.
pub fn show(
    name: &str,
    outcomes: &[Outcome],
    contenders: &[Contender],
    publish: bool,
) -> Result<()> {
    println!("## {name}: cases\n\n{}", cases(outcomes));
    report::show(name, &medians(outcomes, contenders).to_string(), publish)?;
    println!("## {name}: targets\n\n{}", targets(outcomes));
    Ok(())
}

/// The best peer, and its figure over ours.
fn lead(outcome: &Outcome) -> Option<(&'static str, f64)> {
    let best = outcome.best_peer()?;
    Some((best.contender, best.median() / outcome.of(OURS)?))
}

/// Our time by each API, where a workload has several.
pub fn our_apis(outcomes: &[Outcome]) -> Table {
    let mut table = Table::new(["workload", "µs by each API"]);
    for outcome in outcomes {
        let ours = outcome
            .scores
            .iter()
            .filter(|score| score.contender == OURS);
        let ours: Vec<_> = ours
            .map(|score| format!("`{}` {}", score.api, figure(score.median())))
            .collect();
        if ours.len() > 1 {
            table.row([outcome.row.title.to_owned(), ours.join(", ")]);
        }
    }
    table
}

fn targets(outcomes: &[Outcome]) -> Table {
    let mut table = Table::new(["workload", "our", "measured", "target", "verdict"]);
    for outcome in outcomes {
        let judged = outcome
            .row
            .targets
            .iter()
            .filter_map(|&target| judge(target, outcome, outcomes));
        for cells in standing(outcome).into_iter().chain(judged) {
            table.row([outcome.row.title.to_owned()].into_iter().chain(cells));
        }
    }
    table
}

/// How a row stands against the best peer, unless one of its targets says so.
fn standing(outcome: &Outcome) -> Option<[String; 4]> {
    let mut rivals = outcome.row.targets.iter().map(|target| target.rival());
    if rivals.any(|rival| rival == Some(Rival::BestPeer)) {
        return None;
    }
    let (peer, lead) = lead(outcome)?;
    let quantity = match outcome.row.workload {
        Workload::Memory => "compactness",
        _ => "speed",
    };
    let verdict = if lead > LEVEL {
        "ahead"
    } else if lead * LEVEL >= 1.0 {
        "level"
    } else {
        "**behind**"
    };
    Some([
        format!("{quantity} ÷ best peer ({peer})"),
        format!("{lead:.2}"),
        String::new(),
        verdict.to_owned(),
    ])
}

/// `None` if the target is not for this CPU, or a filter left out what it compares with.
fn judge(target: Target, outcome: &Outcome, all: &[Outcome]) -> Option<[String; 4]> {
    let ours = outcome.of(OURS)?;
    let (quantity, measured, bound) = match target {
        Target::WithinWithoutAvx512(..) if machine::has_avx512() => return None,
        Target::Faster(bound, rival) | Target::FasterWithAvx512(bound, rival) => {
            let (name, time) = time_of(rival, outcome, all)?;
            (
                format!("speed ÷ {name}"),
                time / ours,
                Bound::AtLeast(bound),
            )
        }
        Target::Within(bound, rival) | Target::WithinWithoutAvx512(bound, rival) => {
            let (name, time) = time_of(rival, outcome, all)?;
            (format!("time ÷ {name}"), ours / time, Bound::AtMost(bound))
        }
        // To a tenth, which leaves out the few kilobytes of an empty world.
        Target::Bytes(bound) => (
            "bytes".into(),
            (ours * 10.0).round() / 10.0,
            Bound::AtMost(bound),
        ),
    };
    let lacks_avx512 = matches!(target, Target::FasterWithAvx512(..)) && !machine::has_avx512();
    let note = if lacks_avx512 && !bound.holds(measured) {
        " (set for AVX-512)"
    } else {
        ""
    };
    let verdict = format!("{}{note}", bound.verdict(measured));
    Some([
        quantity,
        format!("{measured:.2}"),
        bound.to_string(),
        verdict,
    ])
}

fn time_of(rival: Rival, outcome: &Outcome, all: &[Outcome]) -> Option<(String, f64)> {
    match rival {
        Rival::Named(name) => Some((name.to_owned(), outcome.of(name)?)),
        Rival::BestPeer => {
            let best = outcome.best_peer()?;
            Some((format!("best peer ({})", best.contender), best.median()))
        }
        Rival::OneThread => {
            let alone = all
                .iter()
                .find(|other| other.row.workload == Workload::Heavy(1))?;
            Some(("one thread".to_owned(), alone.of(OURS)?))
        }
    }
}
