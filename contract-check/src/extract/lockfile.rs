//! Tells from `Cargo.lock` which packages cannot have contracts, so that they are left alone.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::RUNTIME_PACKAGE;

#[derive(Deserialize)]
struct Lockfile {
    package: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    #[serde(default)]
    dependencies: Vec<String>,
}

/// False only if the file shows that the package has no path to the runtime, under any feature.
pub fn may_use_runtime(cargo_lock: &str, package: &str) -> bool {
    let Ok(Lockfile { package: packages }) = toml::from_str(cargo_lock) else {
        return true;
    };
    let mut reached = BTreeSet::new();
    let mut pending = vec![package];
    while let Some(name) = pending.pop() {
        let versions = packages.iter().filter(|package| package.name == name);
        let dependencies = versions.flat_map(|package| &package.dependencies);
        let names = dependencies.filter_map(|dependency| dependency.split(' ').next());
        pending.extend(names.filter(|&name| reached.insert(name)));
    }
    reached.contains(RUNTIME_PACKAGE) || packages.iter().all(|known| known.name != package)
}

#[cfg(test)]
mod tests {
    use super::may_use_runtime;

    #[test]
    fn only_a_proven_bystander_is_left_alone() {
        let lock = r#"package = [
            { name = "game", dependencies = ["engine", "tool"] },
            { name = "engine", dependencies = ["ecs-runtime 0.1.0"] },
            { name = "tool" },
        ]"#;
        assert!(may_use_runtime(lock, "game"));
        assert!(!may_use_runtime(lock, "tool"));
        assert!(may_use_runtime(lock, "unlisted"));
        assert!(may_use_runtime("", "tool"));
    }
}
