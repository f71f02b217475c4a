//! A program as the macros describe it: const data, in which items refer to each other directly.

mod access;
mod inheritance;
mod shorthand;
mod steps;
mod system;

use std::any::{Any, TypeId, type_name};

pub use access::{Access, QueryDesc, Role, Terms};
pub use inheritance::Inheritance;
pub(crate) use steps::LeftOut;
pub use steps::{EntryDesc, GuardDesc, KeptStep, ScheduleDesc, StepDesc};
pub use system::{Identity, ParamDesc, PhaseDesc, SystemDesc};
pub(crate) use system::{nth_param, without_arguments};

use crate::rules::{FlatArchetype, Key};

/// First line, first column, last line, and the column after the last. All count from 1.
///
/// They are packed, because rustc takes a good deal less time over one literal than over four.
pub type Span = u128;

pub const fn pack([line, column, end_line, end_column]: [u32; 4]) -> Span {
    line as Span | (column as Span) << 32 | (end_line as Span) << 64 | (end_column as Span) << 96
}

pub const fn unpack(span: Span) -> [u32; 4] {
    [
        span as u32,
        (span >> 32) as u32,
        (span >> 64) as u32,
        (span >> 96) as u32,
    ]
}

/// What only the runtime needs to know of an item, such as how to drop a component. It has a type
/// of the runtime's, which this crate cannot name.
pub type RuntimeData<'a> = &'a (dyn Any + Send + Sync);

/// Where an item is defined.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub file: &'a str,
    pub module: &'a str,
    pub span: Span,
}

impl Site<'_> {
    pub const NOWHERE: Self = Self {
        file: "",
        module: "",
        span: 0,
    };
}

/// A type's identity, both as a `TypeId` and as far as const evaluation can know it.
#[derive(Clone, Copy)]
pub struct TypeDesc<'a> {
    pub name: &'a str,
    pub site: Site<'a>,
    pub id: TypeId,
    pub path: fn() -> &'static str,
    /// A hash of the definition. Const evaluation cannot compare `TypeId`s.
    pub key: Key,
    /// If so, all its instantiations share the key.
    pub is_generic: bool,
}

impl<'a> TypeDesc<'a> {
    /// `seed` is the macro's hash of the package and of the item's name and position.
    pub const fn of<T: ?Sized + 'static>(
        name: &'a str,
        site: Site<'a>,
        seed: Key,
        is_generic: bool,
    ) -> Self {
        Self {
            name,
            site,
            id: TypeId::of::<T>(),
            path: type_name::<T>,
            key: hash(seed, site.module),
            is_generic,
        }
    }

    /// Whether the keys alone show that the two are one type.
    pub const fn is_surely(&self, other: &Self) -> bool {
        self.key == other.key && !self.is_generic
    }
}

/// FNV-1a, going on from `key`.
const fn hash(mut key: Key, text: &str) -> Key {
    each!(byte in text.as_bytes() => key = ((key ^ *byte as u64) as u128 * 0x100_0000_01b3) as u64);
    key
}

pub struct WaiverDesc<'a> {
    pub lint: &'a str,
    pub reason: &'a str,
    pub span: Span,
}

pub struct ComponentDesc<'a> {
    pub ty: TypeDesc<'a>,
    pub tracked: bool,
    pub sparse: bool,
    pub indexing: Indexing<'a>,
    pub runtime: RuntimeData<'a>,
}

/// Whether entities can be looked up by a component.
#[derive(Clone, Copy)]
pub enum Indexing<'a> {
    None,
    ByValue,
    Relation(RelationDesc<'a>),
}

impl Indexing<'_> {
    pub const fn is_indexed(&self) -> bool {
        !matches!(self, Self::None)
    }
}

#[derive(Clone, Copy)]
pub struct RelationDesc<'a> {
    /// The key and the name of the handle's archetype. `None` for an erased handle.
    pub target: Option<(Key, &'a str)>,
    /// A function, since that archetype may declare this very relation, and a const cannot lead
    /// back to itself.
    pub describe_target: fn() -> Option<&'static ArchetypeDesc<'static>>,
    pub cascade: bool,
    pub acyclic: bool,
}

pub struct MessageDesc<'a> {
    pub ty: TypeDesc<'a>,
    pub waivers: &'a [WaiverDesc<'a>],
    pub runtime: RuntimeData<'a>,
}

pub struct ArchetypeDesc<'a> {
    pub ty: TypeDesc<'a>,
    pub parents: &'a [&'a ArchetypeDesc<'a>],
    /// Without the inherited ones.
    pub members: &'a [MemberDesc<'a>],
    /// Its own provided methods, each with what it calls, as in [`SystemDesc::calls`].
    pub provided: &'a [(&'a str, &'a str)],
    pub waivers: &'a [WaiverDesc<'a>],
    pub flat: FlatArchetype<'a>,
    /// Its own or inherited.
    pub packed: Option<PackedDesc<'a>>,
    pub runtime: RuntimeData<'a>,
}

/// The member that an archetype's rows are sorted by.
#[derive(Clone, Copy)]
pub struct PackedDesc<'a> {
    /// The key and the name of the archetype whose trait has it.
    pub owner: (Key, &'a str),
    pub member: &'a MemberDesc<'a>,
}

pub struct MemberDesc<'a> {
    pub component: &'a ComponentDesc<'a>,
    pub required: bool,
    /// The name of the group that it is a state of. Empty for any other member.
    pub one_of: &'a str,
    pub packed: bool,
    pub accessor: &'a str,
    pub span: Span,
    pub waivers: &'a [WaiverDesc<'a>],
}

/// A field of a manifest, which holds a resource or an `Option` of one.
pub struct FieldDesc<'a> {
    pub name: &'a str,
    pub span: Span,
    pub offset: usize,
    pub resource: &'a TypeDesc<'a>,
    pub optional: bool,
}

pub struct ManifestDesc<'a> {
    pub name: &'a str,
    pub site: Site<'a>,
    pub archetypes: &'a [(&'a ArchetypeDesc<'a>, Span)],
    pub fields: &'a [FieldDesc<'a>],
    /// What a tick runs.
    pub systems: &'a [EntryDesc<'a>],
    /// What `World::run` can run.
    pub schedules: &'a [(&'a ScheduleDesc<'a>, Span)],
    /// What runs once in a world that has just been loaded.
    pub on_load: &'a [EntryDesc<'a>],
    pub waivers: &'a [WaiverDesc<'a>],
}
