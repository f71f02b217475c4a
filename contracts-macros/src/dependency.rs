//! The name that the user's `Cargo.toml` gives the runtime.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::SystemTime;
use std::{env, fs};

use crate::settings::{self, Setting};

const PACKAGE: &str = "ecs-runtime";

/// The name that the crate being compiled gives the dependency, if that is not its own.
pub fn renamed() -> Option<String> {
    /// A crate's folder, when its manifest was modified, and the name found there.
    type Lookup = (PathBuf, Option<SystemTime>, Option<String>);
    /// An editor keeps one process for many crates and edits.
    static LATEST: Mutex<Option<Lookup>> = Mutex::new(None);

    let folder = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
    let modified = fs::metadata(folder.join("Cargo.toml"))
        .and_then(|file| file.modified())
        .ok();
    let mut latest = LATEST.lock().ok()?;
    latest.take_if(|latest| latest.0 != folder || latest.1 != modified);
    let (_, _, name) = latest.get_or_insert_with(|| (folder.clone(), modified, read_name(&folder)));
    name.clone().filter(|name| name != PACKAGE)
}

/// What every target has comes first, and then an ordinary dependency before the other kinds.
fn read_name(folder: &Path) -> Option<String> {
    let manifest = settings::read(&folder.join("Cargo.toml"));
    for is_for_target in [false, true] {
        for section in ["dependencies", "dev-dependencies", "build-dependencies"] {
            for setting in &manifest {
                let keys = setting.keys();
                let keys = match &keys[..] {
                    ["target", _, keys @ ..] if is_for_target => keys,
                    keys => keys,
                };
                let package = match *keys {
                    [first, ..] if first != section => None,
                    [_, PACKAGE, ..] => Some(PACKAGE.to_owned()),
                    [_, _, "package"] => Some(setting.value.clone()),
                    [_, name, "workspace"] => inherited_package(folder, name),
                    _ => None,
                };
                if package.as_deref() == Some(PACKAGE) && !names_another(&manifest, setting, keys) {
                    return Some(keys[1].to_owned());
                }
            }
        }
    }
    None
}

/// Whether the dependency that a setting is part of has `package = ..` with another name. `keys`
/// are the setting's from its section on.
fn names_another(manifest: &[Setting], setting: &Setting, keys: &[&str]) -> bool {
    let dependency = &setting.keys[..setting.keys.len() + 2 - keys.len()];
    manifest.iter().any(|other| {
        matches!(other.keys.strip_prefix(dependency), Some([key]) if key == "package")
            && other.value != PACKAGE
    })
}

/// The package that the nearest workspace gives this name.
fn inherited_package(folder: &Path, name: &str) -> Option<String> {
    for folder in folder.ancestors() {
        let manifest = settings::read(&folder.join("Cargo.toml"));
        if manifest.iter().any(|each| each.keys[0] == "workspace") {
            let keys = ["workspace", "dependencies", name, "package"];
            return Some(
                manifest
                    .iter()
                    .find(|each| each.keys == keys)?
                    .value
                    .clone(),
            );
        }
    }
    None
}
