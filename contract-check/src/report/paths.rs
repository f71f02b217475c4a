//! Where the user's files are.

use std::path::{Path, PathBuf};

use crate::cli::Cli;
use crate::workspace::{Workspace, repository_of};

#[derive(Default)]
pub struct Paths {
    pub root: PathBuf,
    pub repository: PathBuf,
    /// The file on which a failure to check is shown. Editors drop a message that has no place.
    pub anchor: String,
}

impl Paths {
    /// For as long as cargo has not described the workspace, which it may be unable to do.
    pub fn guess(cli: &Cli) -> Self {
        let here = std::env::current_dir().unwrap_or_default();
        let given = cli.cargo.manifest_path.iter().map(|path| here.join(path));
        let above = here.ancestors().map(|folder| folder.join("Cargo.toml"));
        let manifest = given.chain(above).find(|file| file.is_file());
        let manifest = manifest.unwrap_or_else(|| here.join(cli.from.clone().unwrap_or_default()));
        Self {
            repository: repository_of(manifest.parent().unwrap_or(&here)).into(),
            anchor: manifest.to_string_lossy().into(),
            root: here,
        }
    }

    pub fn enter(&mut self, workspace: &Workspace) {
        self.root = workspace.root.clone();
        self.repository = repository_of(&workspace.root).into();
        // Source code, since that is what every editor shows diagnostics on.
        let targets = workspace.packages().iter().flat_map(|each| &each.targets);
        let mut files = targets.map(|target| target.src_path.as_std_path());
        if let Some(file) = files.find(|file| file.is_file()) {
            let file = file.strip_prefix(&self.root).unwrap_or(file);
            self.anchor = file.to_string_lossy().into();
        }
    }

    /// With `/` between its parts, and from the repository's root if it is inside.
    pub fn in_repository(&self, file: &str) -> String {
        let whole = self.absolute(file);
        let path: &Path = whole.strip_prefix(&self.repository).unwrap_or(&whole);
        path.to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Whether the file exists in the user's checkout. Hidden folders do not count, since a
    /// checkout can hold `.cargo` or `.rustup`.
    pub fn is_users(&self, file: &str) -> bool {
        let whole = self.absolute(file);
        let inside = whole.strip_prefix(&self.root);
        let inside = inside.or_else(|_| whole.strip_prefix(&self.repository));
        let is_hidden = |part: &std::ffi::OsStr| part.as_encoded_bytes().starts_with(b".");
        inside.is_ok_and(|path| !path.iter().any(is_hidden)) && whole.is_file()
    }

    fn absolute(&self, file: &str) -> PathBuf {
        // `#[path = "../x.rs"]` leaves a `..` that GitHub would not follow.
        let mut whole = PathBuf::new();
        for part in &self.root.join(file) {
            if part != ".." || !whole.pop() {
                whole.push(part);
            }
        }
        whole
    }
}
