//! Races the whole frames. The runner builds this with other settings than its own, and starts it.

use anyhow::{Context, Result, bail};
use harness::speed::OURS;
use harness::speed::frames::Build;
use workloads::Contender;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (name, rounds, publish) = match &arguments[..] {
        [name, rounds] => (name, rounds, false),
        [name, rounds, flag] if flag == "--publish" => (name, rounds, true),
        _ => bail!("usage: rebuilt BUILD ROUNDS [--publish]"),
    };
    let build = Build::ALL.into_iter().find(|build| build.name() == name);
    let build = build.with_context(|| format!("no build is called `{name}`"))?;
    let rounds: std::num::NonZeroUsize = rounds.parse().context("ROUNDS is a number above 0")?;
    let ours = Contender {
        name: OURS,
        cases: ours::cases,
    };
    let contenders = [&[ours], peers::WITH_FRAMES].concat();
    let rows = Vec::from_iter(build.rows());
    build.race(&rows, &contenders, rounds.get(), publish)
}
