//! The const data that the macros emit. Everything else is derived from it.

use std::any::{TypeId, type_name};

use crate::rules::{Shape, TermKind};
use crate::storage::ValueType;
use crate::system::{Runner, Setup};
use crate::type_index::TypeIndex;

/// First line, first column, last line, and the column after the last. All count from 1.
pub type Span = [u32; 4];

/// Where an item is defined.
#[derive(Clone, Copy)]
pub struct Site {
    pub file: &'static str,
    pub module: &'static str,
    pub span: Span,
}

/// A type's identity, both as `TypeId` and as far as const evaluation can know it.
#[derive(Clone, Copy)]
pub struct TypeDesc {
    pub name: &'static str,
    pub site: Site,
    pub id: TypeId,
    pub path: fn() -> &'static str,
    /// A hash of the definition. Only build-time checks use it.
    pub key: u64,
    /// Whether other instantiations of a generic type share the key.
    pub vague: bool,
}

impl TypeDesc {
    /// `seed` is the macro's hash of the package and of the item's name and position.
    pub const fn of<T: ?Sized + 'static>(
        name: &'static str,
        site: Site,
        seed: u64,
        vague: bool,
    ) -> Self {
        let mut key = seed;
        let mut module = site.module.as_bytes();
        while let [byte, rest @ ..] = module {
            key = ((key ^ *byte as u64) as u128 * 0x100_0000_01b3) as u64;
            module = rest;
        }
        Self {
            name,
            site,
            id: TypeId::of::<T>(),
            path: type_name::<T>,
            key,
            vague,
        }
    }
}

pub struct WaiverDesc {
    pub lint: &'static str,
    pub reason: &'static str,
    pub span: Span,
}

pub struct ComponentDesc {
    pub ty: TypeDesc,
    pub value: ValueType,
    pub tracked: bool,
    pub sparse: bool,
    pub index: fn() -> &'static TypeIndex,
}

pub struct MessageDesc {
    pub ty: TypeDesc,
    pub waivers: &'static [WaiverDesc],
    #[cfg(feature = "history")]
    pub storage: fn() -> crate::history::declare::MessageStorage,
}

impl MessageDesc {
    pub const fn of<T: crate::Message>(ty: TypeDesc, waivers: &'static [WaiverDesc]) -> Self {
        Self {
            ty,
            waivers,
            #[cfg(feature = "history")]
            storage: T::__storage,
        }
    }
}

pub struct ArchetypeDesc {
    pub ty: TypeDesc,
    pub is_abstract: bool,
    pub parents: &'static [&'static ArchetypeDesc],
    /// Without the inherited ones.
    pub members: &'static [MemberDesc],
    /// Its own provided methods, each with what it calls, as in [`SystemDesc::calls`].
    pub provided: &'static [(&'static str, &'static str)],
    pub waivers: &'static [WaiverDesc],
    /// With the inherited members, by key.
    pub shape: Shape<'static>,
    pub index: fn() -> &'static TypeIndex,
}

pub struct MemberDesc {
    pub component: &'static ComponentDesc,
    pub required: bool,
    pub accessor: &'static str,
    pub span: Span,
    pub waivers: &'static [WaiverDesc],
}

/// The terms of a query, nested as its types are.
#[derive(Clone, Copy)]
pub enum Terms {
    One(TermKind, &'static ComponentDesc),
    All(&'static [Terms]),
    Or(&'static [Terms]),
    View,
    Exact,
}

impl Terms {
    pub const NONE: Self = Self::All(&[]);
}

#[derive(Clone, Copy)]
pub struct QueryDesc {
    /// `None` for `AnyArchetype`.
    pub binding: Option<&'static ArchetypeDesc>,
    pub data: Terms,
    pub filter: Terms,
}

/// What one parameter of a system touches.
#[derive(Clone, Copy)]
pub enum Access {
    Query(QueryDesc),
    Resource {
        ty: &'static TypeDesc,
        writes: bool,
        optional: bool,
    },
    Message {
        message: &'static MessageDesc,
        writes: bool,
    },
    Removed(&'static ComponentDesc),
    Spawner(&'static ArchetypeDesc),
    Shared(fn() -> TypeId, fn() -> &'static str),
    /// A component of the row that `#[each]` or `#[each_block]` visits.
    Row(&'static ComponentDesc),
    Commands,
    Nothing,
}

pub struct ParamDesc {
    /// Empty for the rows that `#[each]` or `#[each_block]` visits.
    pub name: &'static str,
    pub text: &'static str,
    pub span: Span,
    pub access: Access,
}

pub struct PhaseDesc {
    pub name: &'static str,
    pub params: &'static [ParamDesc],
}

pub struct SystemDesc {
    pub name: &'static str,
    pub site: Site,
    pub id: TypeId,
    pub phases: &'static [PhaseDesc],
    /// The method names that the body mentions, separated by spaces.
    pub calls: &'static str,
    pub waivers: &'static [WaiverDesc],
    pub build: fn(&mut Setup<'_>) -> Runner,
}

#[derive(Clone, Copy)]
pub enum StepDesc {
    System(&'static SystemDesc),
    Parallel(&'static [&'static SystemDesc]),
    Schedule(&'static ScheduleDesc),
}

pub struct EntryDesc {
    pub step: StepDesc,
    pub span: Span,
}

pub struct ScheduleDesc {
    pub name: &'static str,
    pub site: Site,
    pub id: TypeId,
    pub entries: &'static [EntryDesc],
}

pub struct FieldDesc {
    pub name: &'static str,
    pub span: Span,
    pub offset: usize,
    pub resource: &'static TypeDesc,
    pub optional: bool,
}

pub struct ManifestDesc {
    pub name: &'static str,
    pub site: Site,
    pub archetypes: &'static [(&'static ArchetypeDesc, Span)],
    pub fields: &'static [FieldDesc],
    pub systems: &'static [EntryDesc],
    pub schedules: &'static [(&'static ScheduleDesc, Span)],
    pub waivers: &'static [WaiverDesc],
}
