//! Build and check times, on projects generated for us and for bevy_ecs alike.

mod project;
mod source;

use std::path::PathBuf;

use anyhow::Result;

use crate::median;
use crate::target::Comparisons;
use project::{Project, cargo};
use source::Library::{Bevy, Ours};

/// Archetypes of the large project. Each brings 4 components and 6 systems.
const LARGE: usize = 50;
const ROUNDS: usize = 3;

/// A clean debug build of a minimal program, dependencies included.
pub fn clean() -> Result<String> {
    let build = |library| -> Result<_> {
        let project = Project::minimal(library)?;
        project.cargo("fetch")?;
        project.forget_builds()?;
        let run = project.cargo("build")?;
        Ok((run.seconds, run.stderr.matches("Compiling ").count()))
    };
    let ((ours, our_crates), (bevy, bevy_crates)) = (build(Ours)?, build(Bevy)?);
    let mut table = Comparisons::default();
    table.add(
        &format!("clean debug build of a minimal program ({our_crates} crates)"),
        "s",
        ours,
        (&format!("bevy_ecs ({bevy_crates} crates)"), bevy),
        Some(0.33),
    );
    Ok(table.0.to_string())
}

/// `cargo check` after an edit to one system.
pub fn edit() -> Result<String> {
    let [ours, bevy, ours_tenfold, bevy_tenfold] = [
        (Ours, LARGE),
        (Bevy, LARGE),
        (Ours, 10 * LARGE),
        (Bevy, 10 * LARGE),
    ]
    .map(|(library, archetypes)| Project::large(library, archetypes));
    let projects = [ours?, bevy?, ours_tenfold?, bevy_tenfold?];
    let [ours, bevy, ours_tenfold, bevy_tenfold] = race(|entrant| {
        projects[entrant].edit()?;
        Ok(projects[entrant].cargo("check")?.seconds)
    })?;
    let mut table = Comparisons::default();
    let (large, tenfold) = (
        "200 components, 50 archetypes, 300 systems",
        "ten times that",
    );
    table.add(large, "s", ours, ("bevy_ecs", bevy), Some(1.5));
    table.add(
        tenfold,
        "s",
        ours_tenfold,
        ("the smaller project", ours),
        Some(15.0),
    );
    table.add(tenfold, "s", ours_tenfold, ("bevy_ecs", bevy_tenfold), None);
    Ok(table.0.to_string())
}

/// `cargo contract-check` on the large project, against the cargo commands that it runs beside.
pub fn checker() -> Result<String> {
    let (checker, project) = (build_checker()?, Project::large(Ours, LARGE)?);
    let contract_check = || Ok(project.run(&checker, "contract-check")?.seconds);
    let [idle, idle_check] = race(|entrant| match entrant {
        0 => contract_check(),
        _ => Ok(project.cargo("check")?.seconds),
    })?;
    let [edited, edited_build] = race(|entrant| {
        project.edit()?;
        match entrant {
            0 => contract_check(),
            _ => Ok(project.cargo("build")?.seconds),
        }
    })?;
    let mut table = Comparisons::default();
    table.add(
        "nothing changed",
        "s",
        idle,
        ("`cargo check`", idle_check),
        Some(3.0),
    );
    table.add(
        "after an edit",
        "s",
        edited,
        ("`cargo build`", edited_build),
        Some(2.0),
    );
    Ok(table.0.to_string())
}

fn build_checker() -> Result<PathBuf> {
    let folder = crate::root().join("benches/target/checker");
    let mut command = std::process::Command::new(cargo());
    command.args([
        "build",
        "--release",
        "--package",
        "cargo-contract-check",
        "--target-dir",
    ]);
    project::time(command.arg(&folder).current_dir(crate::root()))?;
    Ok(folder.join("release/cargo-contract-check"))
}

/// Each entrant's median over interleaved rounds, after one round that fills the caches.
fn race<const N: usize>(time: impl Fn(usize) -> Result<f64>) -> Result<[f64; N]> {
    let mut samples = [const { Vec::new() }; N];
    for _ in 0..=ROUNDS {
        for (entrant, samples) in samples.iter_mut().enumerate() {
            samples.push(time(entrant)?);
        }
    }
    Ok(samples.map(|samples| median(&samples[1..])))
}
