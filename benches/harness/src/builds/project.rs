//! A generated project on disk, and the commands that are timed in it.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::source::{self, Library};
use crate::root;

pub struct Project {
    library: Library,
    archetypes: usize,
    folder: PathBuf,
    /// Shared by projects, so that their dependencies are built once.
    target: PathBuf,
    edits: Cell<usize>,
}

pub struct Run {
    pub seconds: f64,
    pub stderr: String,
}

impl Project {
    pub fn minimal(library: Library) -> Result<Self> {
        let project = Self::create(library, 1, "target-clean")?;
        project.write("src/main.rs", source::minimal(library))?;
        Ok(project)
    }

    pub fn large(library: Library, archetypes: usize) -> Result<Self> {
        let project = Self::create(library, archetypes, "target")?;
        project.write("src/main.rs", &source::main(library, archetypes))?;
        (0..archetypes).try_for_each(|kind| project.write_module(kind, 0))?;
        Ok(project)
    }

    fn create(library: Library, archetypes: usize, target: &str) -> Result<Self> {
        let name = format!("{library:?}-{archetypes}").to_lowercase();
        let projects = root().join("benches/target/projects");
        let (folder, target) = (projects.join(&name), projects.join(target));
        fs::create_dir_all(folder.join("src"))?;
        let project = Self {
            library,
            archetypes,
            folder,
            target,
            edits: Cell::new(0),
        };
        project.write("Cargo.toml", &source::cargo_toml(library, &name))?;
        // The benchmark's lock file pins the versions; cargo drops what the project lacks.
        fs::copy(
            root().join("benches/Cargo.lock"),
            project.folder.join("Cargo.lock"),
        )?;

        Ok(project)
    }

    fn write(&self, file: &str, text: &str) -> Result<()> {
        let path = self.folder.join(file);
        fs::write(&path, text).with_context(|| format!("could not write {}", path.display()))
    }

    fn write_module(&self, kind: usize, edits: usize) -> Result<()> {
        let text = source::module(self.library, kind, self.archetypes, edits);
        self.write(&format!("src/kind{kind}.rs"), &text)
    }

    /// Adds a line to the body of one system, which also moves the systems below it.
    pub fn edit(&self) -> Result<()> {
        self.edits.set(self.edits.get() + 1);
        self.write_module(self.archetypes / 2, self.edits.get())
    }

    pub fn forget_builds(&self) -> Result<()> {
        if self.target.exists() {
            fs::remove_dir_all(&self.target)?;
        }
        Ok(())
    }

    pub fn cargo(&self, subcommand: &str) -> Result<Run> {
        self.run(&cargo(), subcommand)
    }

    pub fn run(&self, program: &Path, subcommand: &str) -> Result<Run> {
        let mut command = Command::new(program);
        command.arg(subcommand).current_dir(&self.folder);
        time(command.env("CARGO_TARGET_DIR", &self.target))
    }
}

pub fn cargo() -> PathBuf {
    std::env::var_os("CARGO")
        .unwrap_or_else(|| "cargo".into())
        .into()
}

/// Runs the command to its end, and fails with what it printed if it fails.
pub fn time(command: &mut Command) -> Result<Run> {
    let start = Instant::now();
    let output = command
        .output()
        .with_context(|| format!("could not start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    ensure!(
        output.status.success(),
        "{command:?} ended with {}:\n{stderr}",
        output.status
    );
    Ok(Run { seconds, stderr })
}
