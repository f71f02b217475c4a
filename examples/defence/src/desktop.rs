//! On a desktop, there is a command line and saves are files.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use defence::waves::Waves;
use defence::{Defence, Session, script};
use ecs_runtime::prelude::*;

/// A tower defence game.
#[derive(Parser)]
struct Options {
    /// Fight the waves of this RON file
    #[arg(long, value_name = "FILE", conflicts_with = "load")]
    waves: Option<PathBuf>,
    /// Go on from this save. The keys S and L use it too, in place of defence.save
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Play a scripted game with no window, and print its score and checksum
    #[arg(long)]
    headless: bool,
    /// Stop that game after N ticks, of which there are 50 to a second
    #[arg(long, value_name = "N", requires = "headless")]
    ticks: Option<u64>,
}

const LARGEST_WAVES_FILE: u64 = 1 << 20;

pub fn main() -> ExitCode {
    let Err(error) = run(Options::parse()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn run(Options { waves, load, headless, ticks }: Options) -> SystemResult {
    let mut session = match (&load, &waves) {
        (Some(file), _) => World::<Defence>::load(file)?.into(),
        (None, Some(file)) => Session::new(read_waves(file)?),
        (None, None) => Session::new(Waves::default()),
    };
    if !headless {
        return open_window(session, load.unwrap_or("defence.save".into()));
    }
    let report = script::play(&mut session, script::PLAN, ticks.unwrap_or(u64::MAX))? + "\n";
    // In one piece, so that `| head -1` does not close the pipe halfway.
    Ok(std::io::stdout().write_all(report.as_bytes())?)
}

fn read_waves(path: &Path) -> Result<Waves, String> {
    let (name, mut bytes) = (path.display(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(LARGEST_WAVES_FILE + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read {name}: {error}"))?;
    if bytes.len() as u64 > LARGEST_WAVES_FILE {
        return Err(format!("{name} is over 1 MiB, the limit for a waves file"));
    }
    // It follows a byte order mark, to UTF-16 too. Only a comment can hold what is not ASCII.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Waves::parse(&name.to_string(), &text)
}

#[cfg(not(feature = "window"))]
fn open_window(_: Session, _: PathBuf) -> SystemResult {
    Err("this build has no window: run `cargo xtask play`, or pass --headless".into())
}

#[cfg(feature = "window")]
fn open_window(session: Session, save: PathBuf) -> SystemResult {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none() {
        return Err("there is no display: try `cargo xtask web`, or pass --headless".into());
    }
    crate::window::open(session, save);
    Ok(())
}

#[cfg(feature = "window")]
impl crate::window::Platform for PathBuf {
    fn save(&self, world: &World<Defence>) -> SystemResult {
        Ok(world.save(self)?)
    }

    fn load(&self) -> SystemResult<World<Defence>> {
        Ok(World::load(self)?)
    }
}
