//! The manifest as plain data: what `World::new` rechecks and what the checker lints.
//!
//! Items refer to each other by index into the lists of their [`Program`]. Types are told apart
//! by `TypeId` when a program is built, so an index is an exact identity.

mod analysis;
mod builder;
mod calls;
mod descriptors;
mod judge;
mod lists;
mod mistake;
mod walks;

pub use analysis::{Analysis, Registered};
pub use builder::{Builder, Detail};
pub use judge::{Mistakes, judge};
pub use mistake::Mistake;
pub use walks::{entries_among, schedules_among};

use crate::descriptor;
pub use crate::descriptor::Role;
pub use crate::rules::TermKind;
pub use crate::verify::ParamRef;

#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct Program {
    pub components: Vec<Component>,
    pub resources: Vec<Item>,
    pub messages: Vec<Message>,
    pub archetypes: Vec<Archetype>,
    pub systems: Vec<System>,
    pub schedules: Vec<Schedule>,
    pub manifests: Vec<Manifest>,
}

/// Lines and columns count from 1, columns in characters. `end_column` is past the end.
#[derive(Clone, Debug, PartialEq, Eq, Copy, Default, PartialOrd, Ord, Hash)]
pub struct Span {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

/// A definition. The spans of its parts are in the same file.
#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct Item {
    /// As users write it: `Cooldown<Fire>`.
    pub name: String,
    /// With modules, starting at the crate: `game::Cooldown<game::Fire>`.
    pub path: String,
    pub file: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Waiver {
    pub lint: String,
    pub reason: String,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct Component {
    pub item: Item,
    pub tracked: bool,
    pub sparse: bool,
    /// True of a relation too.
    pub indexed: bool,
    pub relation: Option<Relation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relation {
    /// The archetype of its handle. `None` for an erased one.
    pub target: Option<usize>,
    pub cascade: bool,
    pub acyclic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub item: Item,
    pub waivers: Vec<Waiver>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Archetype {
    pub item: Item,
    pub is_abstract: bool,
    pub parents: Vec<usize>,
    /// Without the inherited ones.
    pub members: Vec<Member>,
    pub waivers: Vec<Waiver>,
}

#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct Member {
    pub component: usize,
    pub required: bool,
    /// The name of the group that it is a state of.
    pub one_of: Option<String>,
    /// Whether it has `#[packed]`, which on a state stands for its whole group.
    pub packed: bool,
    pub accessor: String,
    pub span: Span,
    pub waivers: Vec<Waiver>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct System {
    pub item: Item,
    pub is_condition: bool,
    /// A function has one, with its own name. A generic system has none, and each of its
    /// instantiations is another system with the same file and span.
    pub phases: Vec<Phase>,
    /// The method names that the body mentions. They say which accessors a view is used for.
    pub calls: Vec<String>,
    pub waivers: Vec<Waiver>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Phase {
    pub name: String,
    pub params: Vec<Param>,
}

/// An `#[each]` or `#[each_block]` system starts with a nameless query for its rows, whose
/// span is the attribute's arguments. The components among its parameters are `Row`s.
///
/// Each field of a tuple or of a `#[derive(SystemParam)]` is a parameter, with a name such as
/// `armoury.ships` and the span of the whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    pub name: String,
    /// The type, as it was written.
    pub text: String,
    pub span: Span,
    pub access: Access,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Access {
    Query(Query),
    Resource {
        resource: usize,
        writes: bool,
        optional: bool,
    },
    Message {
        message: usize,
        writes: bool,
    },
    Removed {
        component: usize,
    },
    Spawner {
        archetype: usize,
    },
    /// `slot` is equal for equal types.
    Shared {
        slot: usize,
        name: String,
    },
    Row {
        component: usize,
    },
    Commands,
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq, Default, PartialOrd, Ord)]
pub struct Query {
    /// `None` for `AnyArchetype`.
    pub binding: Option<usize>,
    pub exact: bool,
    pub view: bool,
    pub terms: Vec<Term>,
    /// The archetype of each `Except`.
    pub except: Vec<usize>,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub kind: TermKind,
    pub component: usize,
    /// The members of one `Or` are adjacent and share a number. Other terms have 0.
    pub group: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    System(usize),
    Parallel(Vec<usize>),
    Schedule(usize),
    When(Guard),
    Repeat(Guard),
}

/// Steps that run under a condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    pub condition: usize,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub step: Step,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule {
    pub item: Item,
    pub entries: Vec<Entry>,
    /// What `without(..)` makes of a schedule is another one, which lacks these systems.
    pub left_out: Vec<usize>,
}

/// An archetype or a schedule that a manifest lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listed {
    pub index: usize,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: String,
    pub resource: usize,
    pub optional: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Default)]
pub struct Manifest {
    pub item: Item,
    pub archetypes: Vec<Listed>,
    pub fields: Vec<Field>,
    /// What a tick runs.
    pub systems: Vec<Entry>,
    /// What `World::run` can run.
    pub schedules: Vec<Listed>,
    /// What runs once in a world that has just been loaded.
    pub on_load: Vec<Entry>,
    pub waivers: Vec<Waiver>,
}

impl From<descriptor::Span> for Span {
    fn from(span: descriptor::Span) -> Self {
        descriptor::unpack(span).into()
    }
}

impl From<[u32; 4]> for Span {
    fn from([line, column, end_line, end_column]: [u32; 4]) -> Self {
        Self {
            line,
            column,
            end_line,
            end_column,
        }
    }
}

impl From<Span> for descriptor::Span {
    fn from(span: Span) -> Self {
        descriptor::pack([span.line, span.column, span.end_line, span.end_column])
    }
}
