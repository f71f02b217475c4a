//! `cargo xtask demo`: checks the city, shows what five mistakes in it get, and runs it.

use std::fs;
use std::io::{IsTerminal, stderr};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo, root};

const CITY: &str = "examples/city";
/// Without its default features, the city has few dependencies to build.
const SELECTION: &str = "--package city --no-default-features";

struct Mistake {
    title: &'static str,
    file: &'static str,
    /// Text that the file has exactly once, and what takes its place.
    patch: (&'static str, &'static str),
    /// The checker's exit status: 0 for a warning, 1 for an error, 2 if the compiler objects first.
    status: i32,
    /// What its output must say.
    mentions: &'static [&'static str],
}

const MISTAKES: [Mistake; 5] = [
    Mistake {
        title: "Citizen is left out of the manifest",
        file: "src/lib.rs",
        patch: ("Road,\n        Citizen\n", "Road\n"),
        status: 1,
        mentions: &["unregistered_archetype", "Citizen", "employment"],
    },
    Mistake {
        title: "A query bound to Residential asks for Employer",
        file: "src/systems/citizens.rs",
        patch: (
            "    mut dice: ResMut<Dice>,\n",
            "    mut dice: ResMut<Dice>,\n    _employer: &Employer,\n",
        ),
        status: 1,
        mentions: &["undeclared_component", "Employer", "Workplace"],
    },
    Mistake {
        title: "A Commercial is spawned without Employer",
        file: "src/planning.rs",
        patch: ("Employer::default(), Shop::default()", "Shop::default()"),
        status: 2,
        mentions: &["E0277", "Employer", "Commercial", "planning.rs"],
    },
    Mistake {
        title: "Residential gains an optional that no system reads",
        file: "src/archetypes.rs",
        patch: (
            "Option<&Vacancies>;\n}\n",
            "Option<&Vacancies>;\n    fn garden(&self) -> Option<&Garden>;\n}\n\n\
             #[derive(Component)]\npub struct Garden;\n",
        ),
        status: 0,
        mentions: &["dead_optional", "Garden"],
    },
    Mistake {
        title: "An unbound query asks for Residence and Employer together",
        file: "src/systems/buildings.rs",
        patch: (
            "    mut dice: ResMut<Dice>,\n",
            "    mut dice: ResMut<Dice>,\n    \
             _mixed_use: Query<AnyArchetype, (&Residence, &Employer)>,\n",
        ),
        status: 1,
        mentions: &["unsatisfiable_query", "Residence", "Employer"],
    },
];

pub fn run() -> Result<()> {
    heading("Checking the city");
    shell::run(checker(root()).args(["-D", "warnings"]))?;

    let scratch = root().join("target/demo");
    for (number, mistake) in (1..).zip(&MISTAKES) {
        heading(&format!("Mistake {number}: {}", mistake.title));
        copy_city(&scratch).context("could not copy the city into target/demo")?;
        fs::write(scratch.join("city").join(mistake.file), mistake.patched()?)?;
        mistake.show(&scratch)?;
    }

    heading("Running the city");
    shell::run(&mut cargo(&format!("run --quiet {SELECTION}")))
}

impl Mistake {
    fn patched(&self) -> Result<String> {
        let source = fs::read_to_string(root().join(CITY).join(self.file))?;
        let source = source.replace("\r\n", "\n");
        let (old, new) = self.patch;
        ensure!(
            source.matches(old).count() == 1,
            "the demo's patch no longer applies: {CITY}/{} must have {old:?} exactly once",
            self.file
        );
        Ok(source.replace(old, new))
    }

    fn show(&self, workspace: &Path) -> Result<()> {
        let color = if stderr().is_terminal() {
            "always"
        } else {
            "never"
        };
        let mut checker = checker(workspace);
        let output = checker.args(["--quiet", "--color", color]).output()?;
        let text = String::from_utf8_lossy(&output.stderr);
        eprint!("{text}");
        for word in self.mentions {
            ensure!(text.contains(word), "the diagnostic lacks `{word}`");
        }
        let findings = text.matches("[contract::").count();
        ensure!(findings <= 1, "one mistake gave {findings} findings");
        ensure!(
            output.status.code() == Some(self.status),
            "the checker ended with {}, and {} was expected",
            output.status,
            self.status
        );
        Ok(())
    }
}

fn heading(title: &str) {
    eprintln!("\n=== {title} ===\n");
}

/// `cargo contract-check` on the city of this workspace.
fn checker(workspace: &Path) -> Command {
    let mut command = cargo("run --quiet --package cargo-contract-check --");
    command.args(SELECTION.split(' '));
    command.arg("--manifest-path");
    command.arg(workspace.join("Cargo.toml"));
    // One target folder, so that the copy reuses the dependencies.
    command.env("CARGO_TARGET_DIR", shell::target());
    command
}

/// Makes a workspace two folders below the root, whose only member is a fresh copy of the city.
fn copy_city(workspace: &Path) -> Result<()> {
    if workspace.exists() {
        fs::remove_dir_all(workspace)?;
    }
    copy_folder(&root().join(CITY), &workspace.join("city"))?;
    fs::copy(root().join("Cargo.lock"), workspace.join("Cargo.lock"))?;

    let manifest = fs::read_to_string(root().join("Cargo.toml"))?;
    let inherited = manifest.find("[workspace.package]");
    let inherited = &manifest[inherited.context("Cargo.toml has no [workspace.package]")?..];
    let inherited = inherited.replace("path = \"", "path = \"../../");
    let manifest = format!("[workspace]\nresolver = \"3\"\nmembers = [\"city\"]\n\n{inherited}");
    Ok(fs::write(workspace.join("Cargo.toml"), manifest)?)
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let to = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_folder(&entry.path(), &to)?;
        } else {
            // Written anew, since cargo would take a copy's old date to mean "unchanged".
            fs::write(to, fs::read(entry.path())?)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_patch_applies() {
        for mistake in &super::MISTAKES {
            mistake.patched().unwrap();
        }
    }
}
