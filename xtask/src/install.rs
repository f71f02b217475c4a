//! `cargo xtask install`: installs the toolkit as a user would, outside the checkout, and uses it.
//!
//! It tries the latest commit by its git URL, and then the crates that `cargo package` builds.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{self, cargo, root};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const LIBRARIES: [&str; 3] = ["contracts-model", "contracts-macros", "ecs-runtime"];
const CHECKER: &str = "cargo-contract-check";

pub fn run() -> Result<()> {
    let scratch = env::temp_dir().join(format!("ecs-runtime install {}", std::process::id()));
    let result =
        from_git(&scratch.join("git")).and_then(|()| from_packages(&scratch.join("packages")));
    fs::remove_dir_all(&scratch).ok();
    result
}

fn from_git(folder: &Path) -> Result<()> {
    let path = root()
        .to_str()
        .context("the checkout's path is not UTF-8")?;
    let path = path
        .replace('\\', "/")
        .replace('%', "%25")
        .replace(' ', "%20");
    let url = format!("file:///{}", path.trim_start_matches('/'));
    let user = User::new(folder)?;
    user.install(["--locked", "--git", &url, CHECKER])?;
    shell::run(user.cargo("add ecs-runtime --git").arg(&url))?;
    user.follow_the_readme()?;
    println!("ok: installed from git");
    Ok(())
}

fn from_packages(folder: &Path) -> Result<()> {
    let packages = root().join("target/install/package");
    let mut package =
        cargo("package --quiet --no-verify --allow-dirty --target-dir target/install");
    shell::run(
        package.args(
            LIBRARIES
                .iter()
                .chain(&[CHECKER])
                .flat_map(|name| ["--package", name]),
        ),
    )?;
    let user = User::new(folder)?;
    let unpacked = |name: &str| folder.join(format!("{name}-{VERSION}"));
    for name in LIBRARIES.into_iter().chain([CHECKER]) {
        let archive = packages.join(format!("{name}-{VERSION}.crate"));
        // `-m` gives the files today's date, or cargo would take an earlier build for current.
        shell::run(
            Command::new("tar")
                .arg("-xmzf")
                .arg(archive)
                .current_dir(folder),
        )?;
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            ensure!(
                unpacked(name).join(file).is_file(),
                "{name} is packaged without {file}"
            );
        }
    }
    // The unpacked crates stand in for the registry.
    let patches = LIBRARIES.map(|name| format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n"));
    fs::create_dir(folder.join(".cargo"))?;
    fs::write(
        folder.join(".cargo/config.toml"),
        format!("[patch.crates-io]\n{}", patches.concat()),
    )?;
    user.install([OsStr::new("--path"), unpacked(CHECKER).as_os_str()])?;
    let manifest = user.game.join("Cargo.toml");
    fs::write(
        &manifest,
        fs::read_to_string(&manifest)? + &format!("ecs-runtime = \"{VERSION}\"\n"),
    )?;
    user.follow_the_readme()?;
    println!("ok: installed from packages");
    Ok(())
}

/// Someone with a new crate, and a folder of their own for installed programs.
struct User {
    home: PathBuf,
    game: PathBuf,
}

impl User {
    fn new(folder: &Path) -> Result<Self> {
        fs::create_dir_all(folder)?;
        shell::run(cargo("new --quiet --vcs none game").current_dir(folder))?;
        Ok(Self {
            home: folder.to_owned(),
            game: folder.join("game"),
        })
    }

    fn cargo(&self, arguments: &str) -> Command {
        let inherited = env::var_os("PATH").unwrap_or_default();
        // Cargo looks for a subcommand in its own `bin` first, unless `PATH` places that.
        let cargo_bin = env::var_os("CARGO_HOME").map(|home| Path::new(&home).join("bin"));
        let folders = [self.home.join("bin")]
            .into_iter()
            .chain(env::split_paths(&inherited))
            .chain(cargo_bin);
        let path = env::join_paths(folders).unwrap_or_else(|_| inherited.clone());
        let mut command = cargo(arguments);
        command
            .current_dir(&self.game)
            .env("PATH", path)
            .env("CARGO_TERM_QUIET", "true")
            .env("CARGO_TARGET_DIR", root().join("target/install"))
            .env("CARGO_PROFILE_DEV_DEBUG", "false");
        command
    }

    fn install(&self, source: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<()> {
        shell::run(
            self.cargo("install --debug --root")
                .arg(&self.home)
                .args(source),
        )
    }

    /// The README's program runs and is clean. With the README's mistake, both checks refuse it.
    fn follow_the_readme(&self) -> Result<()> {
        let readme = fs::read_to_string(root().join("README.md"))?.replace("\r\n", "\n");
        let blocks = |language: &'static str| {
            let parts = readme.split("```");
            parts.filter_map(move |block| block.strip_prefix(language))
        };
        let (program, main) = (
            String::from_iter(blocks("rust\n")),
            self.game.join("src/main.rs"),
        );
        fs::write(&main, &program)?;
        shell::run(&mut self.cargo("run"))?;
        shell::run(&mut self.cargo("contract-check -D warnings"))?;

        let (old, new) = blocks("diff\n-")
            .find_map(|diff| diff.split_once("\n+"))
            .context("the README has no diff")?;
        fs::write(&main, program.replace(old, new.trim_end()))?;
        for (command, status) in [("check", 101), ("contract-check", 1)] {
            let output = self.cargo(command).output()?;
            let errors = String::from_utf8_lossy(&output.stderr);
            ensure!(
                output.status.code() == Some(status) && errors.contains("unsatisfiable_query"),
                "`cargo {command}` did not refuse the mistake ({}):\n{errors}",
                output.status
            );
        }
        Ok(())
    }
}
