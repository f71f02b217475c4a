//! A user's workspace, written for one test: some libraries, and the program `game` that uses them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Workspace {
    name: String,
    root: PathBuf,
}

impl Workspace {
    /// `name` must differ from every other test's.
    pub fn new(name: &str) -> Self {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("hygiene")
            .join(name);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        fs::create_dir_all(&root).unwrap();
        // With the versions that this repository locks, nothing needs the network.
        fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        Self {
            name: name.to_owned(),
            root,
        }
    }

    pub fn write(&self, file: &str, content: &str) {
        let path = self.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    /// Writes each `Cargo.toml`. `features` are the runtime's.
    pub fn packages(&self, libraries: &[&str], features: &[&str]) {
        let runtime = repository().join("ecs-runtime");
        let package = |name: &str, dependencies: &str| {
            // Cargo would take two workspaces' packages, at one version, for the same build.
            let version = format!("0.0.0-{}", self.name);
            let manifest = format!(
                "[package]\nname = {name:?}\nversion = {version:?}\nedition = \"2024\"\n[dependencies]\n\
                 ecs-runtime = {{ path = {runtime:?}, default-features = false, features = {features:?} }}\n\
                 {dependencies}"
            );
            self.write(&format!("{name}/Cargo.toml"), &manifest);
        };
        let mut dependencies = String::new();
        for library in libraries {
            package(library, "");
            dependencies += &format!("{library}.path = \"../{library}\"\n");
        }
        package("game", &dependencies);
        self.write(
            "Cargo.toml",
            "[workspace]\nresolver = \"3\"\nmembers = [\"game\"]\n",
        );
    }

    /// Its standard output. It must succeed.
    #[track_caller]
    pub fn cargo(&self, arguments: &str) -> String {
        self.run(env!("CARGO"), arguments)
    }

    /// What `cargo contract-check manifest` prints.
    pub fn manifest(&self) -> Value {
        let json = self.run(env!("CARGO_BIN_EXE_checker-under-test"), "manifest");
        serde_json::from_str(&json).unwrap()
    }

    #[track_caller]
    fn run(&self, program: &str, arguments: &str) -> String {
        // The checker's fixtures build here too, with the same settings.
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fixtures-target");
        let output = Command::new(program)
            .args(arguments.split_whitespace())
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target)
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .output()
            .unwrap();
        let (errors, root) = (String::from_utf8_lossy(&output.stderr), self.root.display());
        assert!(
            output.status.success(),
            "`{arguments}` in {root}:\n{errors}"
        );
        String::from_utf8(output.stdout).unwrap()
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}
