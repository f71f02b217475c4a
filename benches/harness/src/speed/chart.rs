//! Draws our speed against the best peer's, on a logarithmic axis.

use workloads::Workload;

use super::{LIMIT, OURS, Outcome};

const WIDTH: f64 = 820.0;
const TOP: f64 = 78.0;
const PITCH: f64 = 24.0;
/// Where the plot starts and ends, between the titles and the figures.
const LEFT: f64 = 240.0;
const RIGHT: f64 = 680.0;
const FASTER: &str = "#2171b5";
const SLOWER: &str = "#d95f0e";

struct Bar {
    title: String,
    peer: &'static str,
    ours: f64,
    limit: f64,
}

fn bar(outcome: &Outcome) -> Option<Bar> {
    let peer = outcome.best_peer()?;
    Some(Bar {
        title: outcome.row.title.replace('`', ""),
        peer: peer.contender,
        ours: peer.median() / outcome.of(OURS)?,
        limit: peer.median() / outcome.of(LIMIT)?,
    })
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}

fn rect(x: f64, y: f64, width: f64, height: f64, fill: &str) -> String {
    format!(r#"<rect x="{x:.1}" y="{y}" width="{width:.1}" height="{height}" fill="{fill}"/>"#)
}

pub fn svg(outcomes: &[Outcome]) -> String {
    let timed = outcomes
        .iter()
        .filter(|outcome| outcome.row.workload != Workload::Memory);
    let bars: Vec<_> = timed.filter_map(bar).collect();
    let powers = bars
        .iter()
        .flat_map(|bar| [bar.ours.log2(), bar.limit.log2()]);
    let low = powers.clone().fold(-1.0, f64::min).floor();
    let high = powers.fold(1.0, f64::max).ceil();
    let x = |ratio: f64| LEFT + (ratio.log2() - low) / (high - low) * (RIGHT - LEFT);
    let plot_height = PITCH * bars.len() as f64;
    let height = TOP + plot_height + 16.0;

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13">"#
        ),
        rect(0.0, 0.0, WIDTH, height, "white"),
        r#"<text x="16" y="26" font-size="16" font-weight="bold">Our speed against the fastest peer on each workload</text>"#.to_owned(),
        text(16.0, 46.0, "start", "Right of 1× we are faster. The black mark is the hand-written limit."),
    ];
    for power in low as i32..=high as i32 {
        let ratio = 2f64.powi(power);
        let colour = if power == 0 { "#555555" } else { "#dddddd" };
        parts.push(rect(x(ratio) - 0.5, TOP, 1.0, plot_height, colour));
        parts.push(text(x(ratio), TOP - 6.0, "middle", &format!("{ratio}×")));
    }
    for (place, bar) in bars.iter().enumerate() {
        let y = TOP + PITCH * place as f64;
        let (level, end) = (x(1.0), x(bar.ours));
        let colour = if bar.ours >= 1.0 { FASTER } else { SLOWER };
        parts.extend([
            text(LEFT - 12.0, y + 16.0, "end", &bar.title),
            rect(level.min(end), y + 5.0, (end - level).abs(), 14.0, colour),
            rect(x(bar.limit) - 1.0, y + 3.0, 2.0, 18.0, "black"),
            text(
                RIGHT + 14.0,
                y + 16.0,
                "start",
                &format!("{:.2}× {}", bar.ours, bar.peer),
            ),
        ]);
    }
    parts.join("\n") + "\n</svg>\n"
}
