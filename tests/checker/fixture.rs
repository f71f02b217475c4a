//! A scratch copy of a fixture workspace, and the commands that run in it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;

pub const CHECKER: &str = env!("CARGO_BIN_EXE_checker-under-test");
/// Gives `space` one dead optional, and nothing else to report.
pub const DEAD_OPTIONAL: (&str, &str) = (", filter = Without<Frozen>", "");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Fixture {
    /// Looks like a checkout, with the workspace in a folder of it.
    pub checkout: PathBuf,
    pub root: PathBuf,
}

pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Fixture {
    /// `copy` must differ from every other test's.
    pub fn new(name: &str, copy: &str) -> Self {
        let checkout = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join("fixtures")
            .join(copy);
        let root = checkout.join("my game, é");
        if checkout.exists() {
            fs::remove_dir_all(&checkout).unwrap();
        }
        fs::create_dir_all(checkout.join(".git")).unwrap();
        copy_folder(&repository().join("tests/fixtures").join(name), &root, copy);
        // With the versions that this repository locks, nothing needs the network.
        fs::copy(repository().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();
        Self { checkout, root }
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap()
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) {
        let file = self.root.join(file);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    #[cfg(unix)]
    pub fn write_script(&self, file: &str, script: &str) -> PathBuf {
        use std::os::unix::fs::PermissionsExt;
        self.write(file, format!("#!/bin/sh\n{script}\n"));
        let file = self.root.join(file);
        fs::set_permissions(&file, PermissionsExt::from_mode(0o755)).unwrap();
        file
    }

    pub fn append(&self, file: &str, text: &str) {
        self.write(file, self.read(file) + text);
    }

    #[track_caller]
    pub fn edit(&self, file: &str, (old, new): (&str, &str)) {
        let text = self.read(file);
        assert!(text.contains(old), "no `{old}` in {file}");
        self.write(file, text.replace(old, new));
    }

    /// All fixtures share one target folder, so that the runtime is built once.
    ///
    /// Two variables, which `cargo xtask toolchains` sets, change what builds them.
    /// `FIXTURE_TOOLCHAIN` is a folder with another cargo and rustc, and `FIXTURE_NEW_LAYOUT` asks
    /// for the layout of cargo's next versions.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let new_layout = env::var_os("FIXTURE_NEW_LAYOUT").is_some();
        self.command_in_layout(program, arguments, new_layout)
    }

    /// The new layout has a folder for each unit, and a library's metadata in a file of its own.
    pub fn command_in_layout(&self, program: &str, arguments: &str, new_layout: bool) -> Command {
        let mut target = String::from("fixtures-target");
        let mut command = Command::new(program);
        if let Some(tools) = env::var_os("FIXTURE_TOOLCHAIN").map(PathBuf::from) {
            target += "-other";
            if program == env!("CARGO") {
                command = Command::new(tools.join("cargo"));
            }
            command
                .env("CARGO", tools.join("cargo"))
                .env("RUSTC", tools.join("rustc"));
        }
        if new_layout {
            target += "-new-layout";
            command
                .env("RUSTC_BOOTSTRAP", "1")
                .env("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true")
                .env("CARGO_UNSTABLE_NO_EMBED_METADATA", "true");
        }
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join(target);
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.root)
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target)
            .env("CARGO_NET_OFFLINE", "true")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env_remove("CARGO_TERM_COLOR")
            .env_remove("CARGO_TERM_QUIET");
        command
    }

    pub fn check(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(CHECKER, arguments))
    }

    pub fn cargo(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(env!("CARGO"), arguments))
    }

    /// `space` with its manifest in `space.json`, for tests that need no build.
    pub fn with_sample(copy: &str) -> Self {
        let fixture = Self::new("space", copy);
        let sample = repository().join("contract-check/samples/manifest-v1.json");
        fs::copy(sample, fixture.root.join("space.json")).unwrap();
        fixture
    }
}

fn copy_folder(from: &Path, to: &Path, copy: &str) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name(), entry.path());
        if name == "target" {
            continue;
        }
        if path.is_dir() {
            copy_folder(&path, &to.join(name), copy);
            continue;
        }
        // Cargo would take two copies of one package, at one version, for the same build.
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let text = text.replace("\"0.0.0\"", &format!("\"0.0.0-{copy}\""));
        let runtime = Value::from(repository().join("ecs-runtime").to_str()).to_string();
        fs::write(
            to.join(name),
            text.replace("\"../../../ecs-runtime\"", &runtime),
        )
        .unwrap();
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn ends(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no `{text}` in:\n{}",
            self.stderr
        );
        self
    }

    /// Asserts the lints of the findings on standard error, in order.
    #[track_caller]
    pub fn finds(self, expected: &[&str]) -> Self {
        let codes = self.stderr.split("[contract::").skip(1);
        let found: Vec<_> = codes.map(|rest| rest.split(']').next().unwrap()).collect();
        assert_eq!(found, expected, "{}", self.stderr);
        self
    }

    /// The checker's diagnostics among the lines of `--message-format json`.
    pub fn diagnostics(&self) -> Vec<Value> {
        let lines = self
            .stdout
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap());
        let is_ours = |message: &Value| {
            message["code"]["code"]
                .as_str()
                .is_some_and(|code| code.starts_with("contract::"))
        };
        lines
            .map(|mut line| line["message"].take())
            .filter(is_ours)
            .collect()
    }
}
