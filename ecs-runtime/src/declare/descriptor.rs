//! The descriptors that the macros write, and the runtime's own data in them.
//!
//! The model defines descriptors for any lifetime. Those of a compiled program are `'static`.

use contracts_model::descriptor as model;

use super::IndexData;
use crate::base::{ARCHETYPES, COMPONENTS, TypeIndex, ValueType};

macro_rules! static_aliases {
    ($($name:ident)*) => { $(pub type $name = model::$name<'static>;)* };
}

static_aliases! {
    Access ArchetypeDesc ComponentDesc EntryDesc FieldDesc GuardDesc Inheritance KeptStep ManifestDesc MemberDesc
    MessageDesc ParamDesc PhaseDesc QueryDesc RuntimeData ScheduleDesc Site StepDesc SystemDesc
    Terms TypeDesc WaiverDesc
}

pub use model::{Identity, Role, Span};

/// The [`RuntimeData`] of a component.
pub(crate) struct ComponentData {
    pub value: ValueType,
    pub index: fn() -> &'static TypeIndex,
    pub indexed: Option<IndexData>,
}

/// The [`RuntimeData`] of an archetype.
pub struct ArchetypeData(pub fn() -> &'static TypeIndex);

impl ComponentData {
    pub fn of(component: &ComponentDesc) -> &'static Self {
        component
            .runtime
            .downcast_ref()
            .expect("the derive wrote it")
    }

    /// The component's number, which it gets now if it has none.
    pub fn assign_index(&self) -> usize {
        (self.index)().assign(&COMPONENTS)
    }
}

impl ArchetypeData {
    /// The archetype's number, which it gets now if it has none.
    pub(crate) fn assign_index(archetype: &ArchetypeDesc) -> usize {
        let Self(index) = archetype
            .runtime
            .downcast_ref()
            .expect("the macro wrote it");
        index().assign(&ARCHETYPES)
    }
}
