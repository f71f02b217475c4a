//! The whole frames against Bevy, hecs and flecs, in each build that they are measured in.

use anyhow::{Result, ensure};
use workloads::Contender;

use super::plan::{self, Row};
use super::{measure, tables};
use crate::program;

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Release,
    /// A release build with `-C target-cpu=x86-64-v3`, which gives every contender AVX2.
    V3,
    Debug,
}

impl Build {
    pub const ALL: [Self; 3] = [Self::Release, Self::V3, Self::Debug];

    /// What a filter matches, and the table's marker in `docs/performance.md`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Release => "frames-release",
            Self::V3 => "frames-x86-64-v3",
            Self::Debug => "frames-debug",
        }
    }

    pub fn default_rounds(self) -> usize {
        match self {
            Self::Release | Self::V3 => 120,
            Self::Debug => 40,
        }
    }

    pub fn rows(self) -> &'static [Row] {
        match self {
            Self::Release => plan::FRAMES,
            Self::V3 => plan::FRAMES_V3,
            Self::Debug => plan::FRAMES_DEBUG,
        }
    }

    fn folder(self) -> &'static str {
        match self {
            Self::Release => "target",
            Self::V3 => "target/x86-64-v3",
            Self::Debug => "target/unoptimised",
        }
    }

    /// Whether this CPU can run the build.
    pub fn runs_here(self) -> bool {
        self != Self::V3 || crate::machine::has_avx2()
    }

    /// Measures in this program, which must have been built this way.
    pub fn race(
        self,
        rows: &[&'static Row],
        contenders: &[Contender],
        rounds: usize,
        publish: bool,
    ) -> Result<()> {
        let name = self.name();
        let built_so = cfg!(debug_assertions) == (self == Self::Debug)
            && cfg!(target_feature = "avx2") == (self == Self::V3);
        ensure!(
            built_so,
            "this program was not built as `{name}` needs: check the profile and RUSTFLAGS"
        );
        let outcomes = measure(rows, contenders, rounds)?;
        tables::show(name, &outcomes, contenders, publish)
    }

    /// Builds the program `rebuilt` this way, in a target folder of its own, and has it measure.
    pub fn rebuild_and_race(self, with_flecs: bool, rounds: usize, publish: bool) -> Result<()> {
        let mut command = program::cargo_run("rebuilt", self.folder());
        if self != Self::Debug {
            command.arg("--release");
        }
        if with_flecs {
            command.args(["--features", "flecs"]);
        }
        if self == Self::V3 {
            command.env("RUSTFLAGS", "-C target-cpu=x86-64-v3");
            // For the C code of flecs.
            command.env("CFLAGS", "-march=x86-64-v3");
        }
        command.args(["--", self.name(), &rounds.to_string()]);
        command.args(publish.then_some("--publish"));
        ensure!(command.status()?.success(), "`{}` failed", self.name());
        Ok(())
    }
}
