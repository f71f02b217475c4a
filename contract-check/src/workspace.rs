//! The user's workspace, as `cargo metadata` describes it.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Metadata, MetadataCommand, Package};

use crate::cli::Cli;
use crate::levels::Levels;

pub struct Workspace {
    /// What the relative paths of a manifest start from.
    pub root: PathBuf,
    /// `None` when `--from` is used outside a workspace.
    pub metadata: Option<Metadata>,
    levels: Levels,
    /// One for each package, in order.
    package_levels: Vec<Levels>,
}

/// A cargo subcommand, on the workspace that the user means.
pub fn cargo(subcommand: &str, cli: &Cli) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(subcommand);
    if let Some(path) = &cli.cargo.manifest_path {
        command.arg("--manifest-path").arg(path);
    }
    for setting in &cli.cargo.config {
        command.arg("--config").arg(setting);
    }
    command
}

impl Workspace {
    pub fn open(cli: &Cli) -> Result<Self> {
        let here = std::env::current_dir().context("could not find the current folder")?;
        let in_package = here.ancestors().any(|it| it.join("Cargo.toml").exists());
        if cli.from.is_some() && cli.cargo.manifest_path.is_none() && !in_package {
            return Ok(Self {
                root: here,
                metadata: None,
                levels: Levels::default(),
                package_levels: Vec::new(),
            });
        }
        // Without dependencies this resolves nothing, so it needs no network and writes no lock.
        let mut command = cargo("metadata", cli);
        command.args(["--format-version=1", "--no-deps", "--color=never"]);
        if let Some(folder) = &cli.cargo.target_dir {
            command.env("CARGO_TARGET_DIR", folder);
        }
        let output = command.output().context("could not start cargo")?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        let complaint = complaint.trim().trim_start_matches("error: ");
        ensure!(output.status.success(), "{complaint}");
        let metadata = MetadataCommand::parse(String::from_utf8_lossy(&output.stdout))?;

        let root = &metadata.workspace_root;
        let read_levels = |table, kind: &str, file: &str| {
            let context = || format!("[{kind}.metadata.contract-check] in {file} is wrong");
            Levels::from_metadata(table).with_context(context)
        };
        let root_manifest = root.join("Cargo.toml");
        let table = &metadata.workspace_metadata;
        let levels = read_levels(table, "workspace", root_manifest.as_str())?;
        let packages = metadata.packages.iter();
        let package_levels = packages
            .map(|each| read_levels(&each.metadata, "package", each.manifest_path.as_str()))
            .collect::<Result<_>>()?;
        Ok(Self {
            root: root.into(),
            metadata: Some(metadata),
            levels,
            package_levels,
        })
    }

    pub fn packages(&self) -> &[Package] {
        self.metadata.as_ref().map_or(&[], |it| &it.packages)
    }

    /// The position of the innermost package whose folder holds the file.
    pub fn package_of(&self, file: &str) -> Option<usize> {
        let file = self.root.join(file);
        let packages = self.packages().iter().enumerate();
        let folders = packages.filter_map(|(index, it)| Some((index, it.manifest_path.parent()?)));
        let holding = folders.filter(|(_, folder)| file.starts_with(folder));
        Some(holding.max_by_key(|(_, folder)| folder.as_str().len())?.0)
    }

    /// The configured levels for findings in a file, weakest first.
    pub fn levels_for(&self, file: &str) -> Vec<&Levels> {
        let of_package = self.package_of(file).map(|it| &self.package_levels[it]);
        [&self.levels].into_iter().chain(of_package).collect()
    }
}

/// The root of the checkout that holds the folder, or else the folder itself.
pub fn repository_of(folder: &Path) -> &Path {
    let is_checkout = |above: &&Path| above.join(".git").exists();
    folder.ancestors().find(is_checkout).unwrap_or(folder)
}
