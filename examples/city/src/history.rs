//! Saving, loading, recording and forking the city.

use std::path::PathBuf;

use city::{City, Dice};
use ecs_runtime::history::History;
use ecs_runtime::{SystemResult, World};

use crate::Options;

#[derive(clap::Args)]
pub struct Files {
    /// Record every tick in this folder, as Parquet. If it holds a history, go on from its end.
    #[arg(long, value_name = "DIR")]
    history: Option<PathBuf>,
    /// Save the city here at the end.
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from this save.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["size", "fork_at"])]
    load: Option<PathBuf>,
    /// Go on from this tick of the history, and leave the folder as it is. Add `--seed` to see
    /// what other luck would have brought.
    #[arg(
        long,
        value_name = "TICK",
        requires = "history",
        conflicts_with = "size"
    )]
    fork_at: Option<u64>,
}

pub fn simulate(options: &Options) -> SystemResult<World<City>> {
    let (mut world, mut history) = begin(options)?;
    for _ in 0..options.ticks {
        world.tick()?;
        if let Some(history) = &mut history {
            history.record(&world)?;
        }
    }
    if let Some(history) = &mut history {
        history.flush()?;
    }
    if let Some(file) = &options.files.save {
        world.save(file)?;
    }
    Ok(world)
}

/// The city to start from, and the history that is to record it.
fn begin(options: &Options) -> SystemResult<(World<City>, Option<History<City>>)> {
    let files = &options.files;
    // A seed gives a city that already exists new dice.
    let reseeded = |mut world: World<City>| {
        if let Some(seed) = options.seed {
            world.resources_mut().dice = Dice(seed);
        }
        world
    };
    let loaded = files
        .load
        .as_ref()
        .map(World::load)
        .transpose()?
        .map(reseeded);
    let Some(folder) = &files.history else {
        return Ok((loaded.unwrap_or_else(|| options.found()), None));
    };
    if let Some(tick) = files.fork_at {
        let (fork, _) = History::open(folder)?.fork(tick)?;
        return Ok((reseeded(fork), None));
    }

    let mut history = History::to_folder(folder)?;
    let world = match (loaded, history.last_tick()?) {
        (Some(world), Some(_)) => world,
        (None, Some(tick)) => {
            eprintln!(
                "Going on from tick {tick} of {}, whatever the size and seed",
                folder.display()
            );
            history.restore(tick)?
        }
        (loaded, None) => {
            let world = loaded.unwrap_or_else(|| options.found());
            history.record(&world)?;
            world
        }
    };
    Ok((world, Some(history)))
}
