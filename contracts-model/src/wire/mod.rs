//! Manifest JSON: how a [`program::Program`] is written down. `docs/manifest-format.md` describes it.
//!
//! Users store these files, so the types here only ever gain fields that may be left out. The
//! model's types are free to change: `Wire` converts between the two.

#[macro_use]
mod declare;
#[cfg(feature = "serde")]
mod convert;
mod json;

#[cfg(feature = "serde")]
pub use self::convert::Wire;
use self::json::{Json, Object};
use crate::program;

/// The version that is written. Every earlier one is read.
pub const VERSION: u32 = 2;

/// The program as one line of JSON, which is what the checker's probe prints.
pub fn to_json(program: &program::Program) -> String {
    let mut json = String::new();
    program.write(&mut json);
    // In place of the opening brace.
    format!("{{\"version\":{VERSION},{}", &json[1..])
}

structs! {
    Program {
        components: Vec<Component>,
        resources: Vec<Item>,
        messages: Vec<Message>,
        archetypes: Vec<Archetype>,
        systems: Vec<System>,
        schedules: Vec<Schedule>,
        manifests: Vec<Manifest>,
    }
    Span { line: u32, column: u32, end_line: u32, end_column: u32, }
    Item { name: String, path: String, file: String, span: Span, }
    Waiver { lint: String, reason: String, span: Span, }
    Component {
        item: Item,
        tracked: bool,
        sparse: bool,
        indexed: bool = default,
        relation: Option<Relation> = default,
    }
    Relation { target: Option<usize>, cascade: bool, acyclic: bool, }
    Message { item: Item, waivers: Vec<Waiver>, }
    Archetype {
        item: Item,
        is_abstract: bool,
        parents: Vec<usize>,
        members: Vec<Member>,
        waivers: Vec<Waiver>,
    }
    Member {
        component: usize,
        required: bool,
        one_of: Option<String> = default,
        packed: bool = default,
        accessor: String,
        span: Span,
        waivers: Vec<Waiver>,
    }
    System {
        item: Item,
        is_condition: bool = default,
        phases: Vec<Phase>,
        calls: Vec<String>,
        waivers: Vec<Waiver>,
    }
    Phase { name: String, params: Vec<Param>, }
    Param { name: String, text: String, span: Span, access: Access, }
    Query {
        binding: Option<usize>,
        exact: bool,
        view: bool,
        terms: Vec<Term>,
        except: Vec<usize> = default,
        role: Role = default,
    }
    Term { kind: TermKind, component: usize, group: u32, }
    Entry { step: Step, span: Span, }
    Guard { condition: usize, entries: Vec<Entry>, }
    Schedule { item: Item, entries: Vec<Entry>, left_out: Vec<usize> = default, }
    Listed { index: usize, span: Span, }
    Field { name: String, resource: usize, optional: bool, span: Span, }
    Manifest {
        item: Item,
        archetypes: Vec<Listed>,
        fields: Vec<Field>,
        systems: Vec<Entry>,
        schedules: Vec<Listed>,
        on_load: Vec<Entry> = default,
        waivers: Vec<Waiver>,
    }
}

enums! {
    Access {
        "query" Query(query: Query),
        "resource" Resource { resource: usize, writes: bool, optional: bool },
        "message" Message { message: usize, writes: bool },
        "removed" Removed { component: usize },
        "spawner" Spawner { archetype: usize },
        "shared" Shared { slot: usize, name: String },
        "row" Row { component: usize },
        "commands" Commands,
        "nothing" Nothing,
    }
    Role {
        "rows" Rows,
        "lookup" Lookup,
        "entered" Entered,
        "left" Left,
    }
    Step {
        "system" System(system: usize),
        "parallel" Parallel(systems: Vec<usize>),
        "schedule" Schedule(schedule: usize),
        "when" When(guard: Guard),
        "repeat" Repeat(guard: Guard),
    }
    TermKind {
        "read" Read,
        "write" Write,
        "optional_read" OptionalRead,
        "optional_write" OptionalWrite,
        "has" Has,
        "with" With,
        "without" Without,
        "added" Added,
        "changed" Changed,
    }
}

#[cfg(feature = "serde")]
impl Default for Role {
    fn default() -> Self {
        Self::from_model(program::Role::default())
    }
}
