//! A workspace of a user's, written for one test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::package;

pub struct Scratch(PathBuf);

impl Scratch {
    /// `name` must differ from every other test's.
    pub fn new(name: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ui").join(name);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        fs::create_dir_all(&root).unwrap();
        // With the versions that this repository locks, nothing needs the network.
        fs::copy(package().join("../Cargo.lock"), root.join("Cargo.lock")).unwrap();
        Self(root)
    }

    /// A workspace of one package, with these binaries.
    pub fn of_programs<'a>(
        name: &str,
        programs: impl IntoIterator<Item = (&'a str, String)>,
    ) -> Self {
        let scratch = Self::new(name);
        let rest = format!(
            "[dependencies]\necs-runtime = {{ {} }}\n[workspace]",
            runtime()
        );
        scratch.write("Cargo.toml", &manifest(name, 2024, &rest));
        for (name, source) in programs {
            scratch.write(&format!("src/bin/{name}.rs"), &source);
        }
        scratch
    }

    pub fn write(&self, file: &str, content: &str) {
        let path = self.0.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Whether it succeeded, and all that the compiler said.
    pub fn cargo(&self, arguments: &str, variables: &[(&str, &str)]) -> (bool, String) {
        // The checker's fixtures build here too, with the same settings.
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fixtures-target");
        let output = Command::new(env!("CARGO"))
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target)
            .env("CARGO_TERM_QUIET", "true")
            .env("CARGO_TERM_COLOR", "never")
            .env_remove("CARGO_TERM_VERBOSE")
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .envs(variables.iter().copied())
            .output()
            .unwrap();
        (
            output.status.success(),
            String::from_utf8(output.stderr).unwrap(),
        )
    }

    #[track_caller]
    pub fn assert_silent(&self, arguments: &str, variables: &[(&str, &str)]) {
        let (succeeded, output) = self.cargo(arguments, variables);
        assert!(
            succeeded && output.is_empty(),
            "cargo {arguments}:\n{output}"
        );
    }
}

pub fn manifest(name: &str, edition: u32, rest: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.0.0\"\nedition = \"{edition}\"\n{rest}\n")
}

/// The keys of a dependency on the runtime.
pub fn runtime() -> String {
    let path = package().with_file_name("ecs-runtime");
    format!("path = {path:?}, default-features = false")
}
