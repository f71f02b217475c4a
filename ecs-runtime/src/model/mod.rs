//! The manifest as plain data: what `World::new` rechecks and what the checker lints.
//!
//! Items refer to each other by index into the lists of their [`Program`]. Types are told apart
//! by `TypeId` when a program is built, so an index is an exact identity.

mod analysis;
mod builder;
mod calls;
mod json;
mod probe;
mod violation;

pub use analysis::{Analysis, LoweredQuery, Registered};
pub(crate) use builder::Builder;
pub use json::Json;
pub use probe::{Declared, print_program};
pub use violation::{Contested, ParamRef, Violation};

pub use crate::rules::TermKind;

/// The version of the JSON form of a [`Program`].
pub const FORMAT_VERSION: u32 = 2;

macro_rules! plain_data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
        $item
    )*};
}

plain_data! {
    #[derive(Default)]
    pub struct Program {
        pub version: u32,
        pub components: Vec<Component>,
        pub resources: Vec<Item>,
        pub messages: Vec<Message>,
        pub archetypes: Vec<Archetype>,
        pub systems: Vec<System>,
        pub schedules: Vec<Schedule>,
        pub manifests: Vec<Manifest>,
    }

    /// Lines and columns count from 1, columns in characters. `end_column` is past the end.
    #[derive(Copy, Default, PartialOrd, Ord, Hash)]
    pub struct Span {
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        pub end_column: u32,
    }

    /// A definition. The spans of its parts are in the same file.
    #[derive(Default)]
    pub struct Item {
        /// As users write it: `Cooldown<Fire>`.
        pub name: String,
        /// With modules, starting at the crate: `game::Cooldown<game::Fire>`.
        pub path: String,
        pub file: String,
        pub span: Span,
    }

    pub struct Waiver {
        pub lint: String,
        pub reason: String,
        pub span: Span,
    }

    pub struct Component {
        pub item: Item,
        pub tracked: bool,
        pub sparse: bool,
    }

    pub struct Message {
        pub item: Item,
        pub waivers: Vec<Waiver>,
    }

    pub struct Archetype {
        pub item: Item,
        pub is_abstract: bool,
        pub parents: Vec<usize>,
        /// Without the inherited ones.
        pub members: Vec<Member>,
        pub waivers: Vec<Waiver>,
    }

    pub struct Member {
        pub component: usize,
        pub required: bool,
        pub accessor: String,
        pub span: Span,
        pub waivers: Vec<Waiver>,
    }

    pub struct System {
        pub item: Item,
        /// A function has one, with its own name.
        pub phases: Vec<Phase>,
        /// The method names that the body mentions. They say which accessors a view is used for.
        pub calls: Vec<String>,
        pub waivers: Vec<Waiver>,
    }

    pub struct Phase {
        pub name: String,
        pub params: Vec<Param>,
    }

    /// An `#[each]` or `#[each_block]` system starts with a nameless query for its rows, whose
    /// span is the attribute's arguments. The components among its parameters are `Row`s.
    pub struct Param {
        pub name: String,
        /// The type, as it was written.
        pub text: String,
        pub span: Span,
        pub access: Access,
    }

    pub enum Access {
        Query(Query),
        Resource { resource: usize, writes: bool, optional: bool },
        Message { message: usize, writes: bool },
        Removed { component: usize },
        Spawner { archetype: usize },
        /// `slot` is equal for equal types.
        Shared { slot: usize, name: String },
        Row { component: usize },
        Commands,
        Nothing,
    }

    pub struct Query {
        /// `None` for `AnyArchetype`.
        pub binding: Option<usize>,
        pub exact: bool,
        pub view: bool,
        pub terms: Vec<Term>,
    }

    pub struct Term {
        pub kind: TermKind,
        pub component: usize,
        /// The members of one `Or` are adjacent and share a number. Other terms have 0.
        pub group: u32,
    }

    pub enum Step {
        System(usize),
        Parallel(Vec<usize>),
        Schedule(usize),
    }

    pub struct Entry {
        pub step: Step,
        pub span: Span,
    }

    pub struct Schedule {
        pub item: Item,
        pub entries: Vec<Entry>,
    }

    /// An archetype or a schedule that a manifest lists.
    pub struct Listed {
        pub index: usize,
        pub span: Span,
    }

    pub struct Field {
        pub name: String,
        pub resource: usize,
        pub optional: bool,
        pub span: Span,
    }

    pub struct Manifest {
        pub item: Item,
        pub archetypes: Vec<Listed>,
        pub fields: Vec<Field>,
        /// What a tick runs.
        pub systems: Vec<Entry>,
        /// What `World::run` can run.
        pub schedules: Vec<Listed>,
        pub waivers: Vec<Waiver>,
    }
}
