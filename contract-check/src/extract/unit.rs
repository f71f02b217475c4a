//! What the wrapper tells the checker about one call of rustc, which cargo calls a unit.
//!
//! It travels as a compiler diagnostic. Cargo labels that with its package and target, and
//! repeats it when the target is fresh, so there are no files of ours to go stale.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::arguments::Arguments;

const CODE: &str = "contract-check-unit";

#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub rustc: PathBuf,
    /// Where rustc ran.
    pub working_folder: PathBuf,
    /// All that cargo gave rustc.
    pub arguments: Arguments,
    /// The variables that cargo added to the checker's own, or changed.
    pub environment: BTreeMap<String, String>,
    pub output: Output,
    pub compiled_at: SystemTime,
}

/// Where rustc puts a unit's files.
#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Output {
    pub folder: PathBuf,
    /// The crate's name, with the suffix that cargo chose for its files.
    pub stem: String,
}

impl Output {
    pub fn file(&self, prefix: &str, extension: &str) -> PathBuf {
        self.folder
            .join(format!("{prefix}{}.{extension}", self.stem))
    }

    pub fn rlib(&self) -> PathBuf {
        self.file("lib", "rlib")
    }

    /// The files of a Rust library. Its metadata may be in the second alone.
    pub fn library(&self) -> Vec<PathBuf> {
        let metadata = Some(self.file("lib", "rmeta")).filter(|file| file.exists());
        [self.rlib()].into_iter().chain(metadata).collect()
    }
}

impl Unit {
    /// The folder for the checker's own files about this unit.
    pub fn scratch(&self) -> PathBuf {
        self.output.file("", "contract-check")
    }

    /// The files of its direct dependencies.
    pub fn externs(&self) -> impl Iterator<Item = &Path> {
        let externs = self.arguments.values("--extern");
        externs.filter_map(|value| Some(Path::new(value.split_once('=')?.1)))
    }

    /// A command that runs where rustc did, and with the same variables.
    pub fn command(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.working_folder)
            .envs(&self.environment);
        command
    }

    pub fn to_diagnostic(&self) -> serde_json::Result<Value> {
        Ok(json!({
            "$message_type": "diagnostic",
            "message": serde_json::to_string(self)?,
            "code": { "code": CODE, "explanation": null },
            "level": "note",
            "spans": [],
            "children": [],
            "rendered": CODE,
        }))
    }

    /// `None` for a diagnostic of the compiler's own.
    pub fn from_diagnostic(diagnostic: &Value) -> Option<serde_json::Result<Self>> {
        let message = diagnostic["message"].as_str()?;
        (diagnostic["code"]["code"] == CODE).then(|| serde_json::from_str(message))
    }
}
