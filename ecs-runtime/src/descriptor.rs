//! The const data that the macros emit. Everything else is derived from it.

use std::any::{TypeId, type_name};
use std::mem::discriminant;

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

    /// Whether both have the same terms in the same order, however their tuples nest.
    fn is_same_as(&self, other: &Self) -> bool {
        all_same(&self.untupled(), &other.untupled(), |a, b| match *a {
            Self::One(kind, component) => {
                matches!(*b, Self::One(k, c) if *k == *kind && c.ty.id == component.ty.id)
            }
            Self::Or(list) => matches!(*b, Self::Or(l) if all_same(l, list, Self::is_same_as)),
            Self::All(_) | Self::View | Self::Exact => discriminant(*a) == discriminant(*b),
        })
    }

    fn untupled(&self) -> Vec<&Self> {
        match self {
            Self::All(list) => list.iter().flat_map(Self::untupled).collect(),
            term => vec![term],
        }
    }
}

fn all_same<T>(a: &[T], b: &[T], is_same: fn(&T, &T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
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

impl Access {
    /// Whether both reach the same things in the same way, by exact type.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        match *self {
            Self::Query(a) => matches!(*other, Self::Query(b)
                if a.binding.map(|binding| binding.ty.id) == b.binding.map(|binding| binding.ty.id)
                    && a.data.is_same_as(&b.data)
                    && a.filter.is_same_as(&b.filter)),
            Self::Resource {
                ty,
                writes,
                optional,
            } => {
                matches!(*other, Self::Resource { ty: t, writes: w, optional: o }
                    if (t.id, w, o) == (ty.id, writes, optional))
            }
            Self::Message { message, writes } => {
                matches!(*other, Self::Message { message: m, writes: w }
                    if (m.ty.id, w) == (message.ty.id, writes))
            }
            Self::Removed(a) => matches!(*other, Self::Removed(b) if a.ty.id == b.ty.id),
            Self::Spawner(a) => matches!(*other, Self::Spawner(b) if a.ty.id == b.ty.id),
            Self::Shared(a, _) => matches!(*other, Self::Shared(b, _) if a() == b()),
            Self::Commands => matches!(*other, Self::Commands),
            // A row's component is reached through the query for the rows, which has it as a term.
            Self::Row(_) | Self::Nothing => matches!(*other, Self::Row(_) | Self::Nothing),
        }
    }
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
