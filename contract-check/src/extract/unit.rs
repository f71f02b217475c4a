//! What the wrapper tells the checker about one compiled target.
//!
//! It travels as a compiler diagnostic. Cargo labels that with its package and target, and
//! repeats it when the target is fresh, so there are no files of ours to go stale.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const CODE: &str = "contract-check-unit";

#[derive(Serialize, Deserialize)]
pub struct Unit {
    pub rustc: PathBuf,
    /// Where rustc ran.
    pub working_folder: PathBuf,
    /// The target, compiled as a library.
    pub rlib: PathBuf,
    /// For files that belong to this unit.
    pub scratch: PathBuf,
    /// The arguments that rustc needs to link the rlib.
    pub link_arguments: Vec<String>,
    /// The files of its direct dependencies.
    pub externs: Vec<PathBuf>,
}

impl Unit {
    pub fn to_diagnostic(&self) -> serde_json::Result<Value> {
        let message = serde_json::to_string(self)?;
        Ok(json!({
            "$message_type": "diagnostic",
            "message": message,
            "code": { "code": CODE, "explanation": null },
            "level": "note",
            "spans": [],
            "children": [],
            "rendered": message,
        }))
    }

    /// `None` for a diagnostic of the compiler's own.
    pub fn from_diagnostic(diagnostic: &Value) -> Option<serde_json::Result<Self>> {
        let message = diagnostic["message"].as_str()?;
        (diagnostic["code"]["code"] == CODE).then(|| serde_json::from_str(message))
    }
}
