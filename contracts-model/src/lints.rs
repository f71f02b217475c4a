//! The table of lints. The checker has a file for each, which explains it and finds it.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Warn => "warn",
            Self::Deny => "deny",
        }
    }

    /// What rustc calls a finding at this level.
    pub fn severity(self) -> &'static str {
        match self {
            Self::Allow => "note",
            Self::Warn => "warning",
            Self::Deny => "error",
        }
    }
}

/// Where `#[contract(allow(..))]` may name a lint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Waivable {
    Anywhere,
    OnSystem,
    /// With the reason. Nor can a level lower such a lint.
    Never(&'static str),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Lint {
    pub name: &'static str,
    pub default: Level,
    /// Whether `cargo check` refuses the same mistake, under the same name.
    pub fails_build: bool,
    pub waivable: Waivable,
    pub summary: &'static str,
}

macro_rules! lints {
    ($($constant:ident $name:literal $default:ident $fails_build:literal $waivable:expr, $summary:literal;)*) => {
        $(pub const $constant: &Lint = &Lint {
            name: $name,
            default: Level::$default,
            fails_build: $fails_build,
            waivable: $waivable,
            summary: $summary,
        };)*

        /// In the order in which they are listed.
        pub const ALL: &[&Lint] = &[$($constant),*];
    };
}

use Waivable::{Anywhere, Never, OnSystem};

// The name, the default level, whether it fails the build, where it can be waived, and a summary.
lints! {
    UNSATISFIABLE_QUERY "unsatisfiable_query" Deny true Anywhere,
        "No registered archetype can match a query.";
    UNDECLARED_COMPONENT "undeclared_component" Deny true OnSystem,
        "A query names a component that its archetype does not declare.";
    UNREGISTERED_ARCHETYPE "unregistered_archetype" Deny true Anywhere,
        "A system or a relation needs an archetype that the manifest lacks.";
    CONFLICTING_ACCESS "conflicting_access" Deny true Never("the system would alias a mutable reference"),
        "Something is written while it is also read or written.";
    MISSING_RESOURCE "missing_resource" Deny true Never("take `Option<Res<T>>` for a resource that may be absent"),
        "A system needs a resource that the manifest does not guarantee.";
    INVALID_CONTRACT "invalid_contract" Deny false Never("`World::new` would refuse the manifest"),
        "A contract, manifest or waiver contradicts itself.";
    CONTRACT_DRIFT "contract_drift" Deny false Anywhere,
        "contracts.lock no longer says which archetypes each query matches.";
    DEAD_OPTIONAL "dead_optional" Warn false Anywhere,
        "Neither a system nor the host looks at an optional component or a state.";
    NEVER_ATTACHED "never_attached" Warn false Anywhere,
        "No reachable code enters a state, or attaches an optional that a query demands.";
    NEVER_SPAWNED "never_spawned" Warn false Anywhere,
        "No reachable code makes an entity that a query could match.";
    NEVER_RUN "never_run" Warn false Anywhere,
        "A manifest lists a schedule that no reachable code runs.";
    UNSCHEDULED_SYSTEM "unscheduled_system" Warn false Anywhere,
        "A system of this workspace is in no manifest.";
    UNSCHEDULED_INSTANCE "unscheduled_instance" Warn false Anywhere,
        "A generic system runs for one instantiation of a component, and not for another.";
    UNUSED_ARCHETYPE "unused_archetype" Warn false Anywhere,
        "A concrete archetype of this workspace is in no manifest.";
    UNREAD_MESSAGE "unread_message" Warn false Anywhere,
        "A message has writers and no reader.";
    UNSENT_MESSAGE "unsent_message" Warn false Anywhere,
        "A message has readers and no writer.";
    UNUSED_COMPONENT "unused_component" Allow false Anywhere,
        "Neither a system nor the host looks at a required component.";
    STALE_WAIVER "stale_waiver" Warn false Anywhere,
        "A waiver waives nothing.";
}

pub fn named(name: &str) -> Option<&'static Lint> {
    ALL.iter().copied().find(|lint| lint.name == name)
}

impl Lint {
    /// As a finding shows it.
    pub fn code(&self) -> String {
        format!("contract::{}", self.name)
    }

    pub fn is_waivable(&self) -> bool {
        !matches!(self.waivable, Never(_))
    }

    /// What is wrong with a waiver of this lint, on a system or on some other item.
    pub fn objection_to_waiver(&self, is_on_system: bool) -> Option<String> {
        let name = self.name;
        match self.waivable {
            Never(reason) => Some(format!("`{name}` cannot be waived: {reason}")),
            OnSystem if !is_on_system => Some(format!(
                "`{name}` can be waived only on the system that has the query"
            )),
            OnSystem | Anywhere => None,
        }
    }
}
