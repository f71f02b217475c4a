//! The command line.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{ArgAction, Args, ColorChoice, CommandFactory, FromArgMatches, Parser, ValueEnum};

use contracts_model::lints::Level;

const EXIT_STATUS: &str =
    "Exit status: 0 clean or warnings only, 1 denied findings, 2 could not check.";

/// Lints and explains the archetype contracts of a workspace.
#[derive(Parser)]
#[command(name = "cargo-contract-check", bin_name = "cargo contract-check")]
#[command(version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// List the lints
    #[arg(long, conflicts_with = "explain")]
    pub list: bool,
    /// Say what a lint means and how to fix it
    #[arg(long, value_name = "LINT")]
    pub explain: Option<String>,
    /// Silence a lint
    #[arg(short = 'A', long, value_name = "LINT")]
    allow: Vec<String>,
    /// Make a lint a warning
    #[arg(short = 'W', long, value_name = "LINT")]
    warn: Vec<String>,
    /// Make a lint an error; `-D warnings` does so for every warning
    #[arg(short = 'D', long, value_name = "LINT")]
    deny: Vec<String>,
    /// `-A`, `-W` and `-D`, in the order given.
    #[arg(skip)]
    pub levels: Vec<(Level, String)>,
    /// How to print findings
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: Format,
    /// Read what `manifest` printed, and build nothing
    #[arg(long, value_name = "FILE", global = true)]
    pub from: Option<PathBuf>,
    /// When to use colour
    #[arg(long, value_name = "WHEN", global = true)]
    color: Option<ColorChoice>,
    /// Print neither progress nor the closing line
    #[arg(short, long, global = true)]
    pub quiet: bool,
    #[command(flatten)]
    pub cargo: CargoFlags,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Describe an archetype, system, component, resource or message
    Show {
        /// Its name, with as many modules as it takes to tell it apart
        name: String,
    },
    /// Say why each query of a system does or does not match an archetype
    Why {
        /// The system's name
        system: String,
        /// The archetype's name
        archetype: String,
    },
    /// Draw the hierarchy, and systems against archetypes
    Graph {
        /// The language to print
        #[arg(long, default_value = "mermaid")]
        format: GraphFormat,
        /// Draw only one of the two
        #[arg(long, value_name = "PART")]
        only: Option<GraphPart>,
    },
    /// Write the archetypes that each query matches to contracts.lock
    Lock,
    /// Print the manifest as JSON
    Manifest,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Short,
    Json,
    Github,
    Sarif,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GraphFormat {
    Mermaid,
    Dot,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum GraphPart {
    Hierarchy,
    Systems,
}

/// Declares the flags that go to `cargo build` as they are, so that none is accepted and dropped.
macro_rules! cargo_flags {
    (
        switches { $($(#[$switch_meta:meta])* $switch:ident)* }
        values { $($(#[$value_meta:meta])* $value:ident $value_name:literal)* }
    ) => {
        #[derive(Args)]
        #[command(next_help_heading = "Passed to cargo")]
        pub struct CargoFlags {
            $($(#[$value_meta])* #[arg(long, global = true, value_name = $value_name)] $value: Vec<String>,)*
            $($(#[$switch_meta])* #[arg(long, global = true)] $switch: bool,)*
            /// Path to Cargo.toml
            #[arg(long, global = true, value_name = "PATH")]
            pub manifest_path: Option<PathBuf>,
            /// The folder for what is built
            #[arg(long, global = true, value_name = "FOLDER")]
            pub target_dir: Option<PathBuf>,
            /// Override a setting of cargo's configuration
            #[arg(long, global = true, value_name = "KEY=VALUE|PATH")]
            pub config: Vec<OsString>,
            /// Show the commands that cargo runs
            #[arg(short, long, global = true, action = ArgAction::Count)]
            verbose: u8,
        }

        impl CargoFlags {
            /// The arguments for `cargo build`, but for the two paths and `--config`.
            pub fn for_build(&self) -> Vec<String> {
                let flag = |field: &str| format!("--{}", field.replace('_', "-"));
                let mut arguments = vec![flag("verbose"); self.verbose.into()];
                $(arguments.extend(self.$switch.then(|| flag(stringify!($switch))));)*
                $(for value in &self.$value {
                    arguments.push(format!("{}={value}", flag(stringify!($value))));
                })*
                arguments
            }
        }
    };
}

cargo_flags! {
    switches {
        /// Check every package
        #[arg(alias = "all")] workspace
        /// Turn on every feature
        all_features
        /// Leave out the default features
        no_default_features
        /// Check the library
        lib
        /// Check every binary
        bins
        /// Check every example
        examples
        /// Check every integration test, without running it
        tests
        /// Check every benchmark, without running it
        benches
        /// Check every target
        all_targets
        /// Build with the release profile
        #[arg(short)] release
        /// Build as much as possible after an error
        keep_going
        /// Fail if Cargo.lock would change
        locked
        /// Do not use the network
        offline
        /// Both --locked and --offline
        frozen
    }
    values {
        /// Check this package
        #[arg(short)] package "SPEC"
        /// With --workspace, leave out this package
        exclude "SPEC"
        /// Turn on these features
        #[arg(short = 'F')] features "FEATURES"
        /// Check this binary
        bin "NAME"
        /// Check this example
        example "NAME"
        /// Check this integration test
        test "NAME"
        /// Check this benchmark
        bench "NAME"
        /// Build with this profile
        profile "NAME"
        /// Build for this target, whose programs this machine must be able to run
        target "TRIPLE"
        /// The number of parallel jobs
        #[arg(short)] jobs "N"
    }
}

impl Cli {
    /// Exits with clap's message if the arguments are wrong.
    pub fn from_arguments(arguments: impl IntoIterator<Item = OsString>) -> Self {
        let mut arguments: Vec<_> = arguments.into_iter().collect();
        if arguments
            .get(1)
            .is_some_and(|word| word == "contract-check")
        {
            arguments.remove(1);
        }
        let matches = Self::command().get_matches_from(arguments);
        let mut cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let mut levels = Vec::new();
        for (level, names) in [
            (Level::Allow, &cli.allow),
            (Level::Warn, &cli.warn),
            (Level::Deny, &cli.deny),
        ] {
            let positions = matches.indices_of(level.name()).into_iter().flatten();
            levels.extend(
                positions
                    .zip(names)
                    .map(|(at, name)| (at, (level, name.clone()))),
            );
        }
        levels.sort_by_key(|(position, _)| *position);
        cli.levels = levels.into_iter().map(|(_, setting)| setting).collect();
        cli
    }

    /// The `--color` flag, or else the variable that cargo reads in its place.
    pub fn color_choice(&self) -> Option<ColorChoice> {
        self.color
            .or_else(|| std::env::var("CARGO_TERM_COLOR").ok()?.parse().ok())
    }

    /// Whether what goes to standard error is coloured.
    pub fn colored(&self) -> bool {
        match self.color_choice() {
            Some(ColorChoice::Always) => true,
            Some(ColorChoice::Never) => false,
            _ => {
                std::io::stderr().is_terminal()
                    && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
                    && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Cli {
        Cli::from_arguments(line.split(' ').map(OsString::from))
    }

    #[test]
    fn levels_keep_their_order() {
        let cli = parse("x contract-check -D a -A b -W c -D d");
        let levels: Vec<_> = cli
            .levels
            .iter()
            .map(|(level, name)| (*level, &**name))
            .collect();
        let (allow, warn, deny) = (Level::Allow, Level::Warn, Level::Deny);
        assert_eq!(
            levels,
            [(deny, "a"), (allow, "b"), (warn, "c"), (deny, "d")]
        );
    }

    #[test]
    fn cargo_flags_work_after_a_subcommand() {
        let cli = parse("x show Ship -p game -F a,b --all-targets --locked");
        let expected = [
            "--all-targets",
            "--locked",
            "--package=game",
            "--features=a,b",
        ];
        assert_eq!(cli.cargo.for_build(), expected);
    }
}
