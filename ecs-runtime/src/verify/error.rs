//! Why a manifest makes no world.

use std::{error, fmt};

/// The mistakes that [`World::try_new`](crate::World::try_new) found in a manifest.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// #[derive(Resource)]
/// struct Stock<T>(T);
///
/// #[system]
/// fn sell(_: Res<Stock<u8>>) {}
///
/// // The build cannot tell one `Stock` from another.
/// #[manifest(archetypes(), systems(sell))]
/// struct Shop(Stock<u32>);
///
/// let error = World::try_new(Shop(Stock(1))).unwrap_err();
/// assert_eq!(error.manifest(), "Shop");
/// let mistake = &error.mistakes()[0];
/// assert_eq!((mistake.lint(), mistake.system()), ("missing_resource", Some("sell")));
/// assert!(mistake.message().contains("Stock<u8>"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct ManifestError {
    pub(super) manifest: String,
    pub(super) mistakes: Vec<ManifestMistake>,
}

impl ManifestError {
    /// The name of the manifest's struct.
    pub fn manifest(&self) -> &str {
        &self.manifest
    }

    /// The mistakes that are not waived, in the order in which they are printed. There is at least
    /// one.
    pub fn mistakes(&self) -> &[ManifestMistake] {
        &self.mistakes
    }
}

impl fmt::Display for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the manifest `{}` is not valid:\n\n", self.manifest)?;
        for mistake in &self.mistakes {
            write!(f, "{mistake}\n\n")?;
        }
        f.write_str("`cargo contract-check` shows these in the source")
    }
}

/// As `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for ManifestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl error::Error for ManifestError {}

/// One of the mistakes in a [`ManifestError`], which has an example. It prints as its message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ManifestMistake {
    pub(super) lint: &'static str,
    pub(super) system: Option<String>,
    pub(super) message: String,
}

impl ManifestMistake {
    /// The name of its lint, such as `"conflicting_access"`.
    pub fn lint(&self) -> &str {
        self.lint
    }

    /// The name of the system at fault, as the message gives it. For a conflict between two
    /// systems, it is one that writes. A mistake in an archetype or in the manifest's own lists
    /// has none.
    pub fn system(&self) -> Option<&str> {
        self.system.as_deref()
    }

    /// What is wrong and how to mend it, in several lines. The wording may change in any release.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for ManifestMistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
