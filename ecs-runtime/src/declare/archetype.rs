//! Archetypes as types.

use super::definition::defined;
use super::{ArchetypeDesc, Component, Declares, Definition, Is, Optional, Seal};
use crate::base::TypeIndexes;

/// `dyn Trait` for a trait with [`#[archetype]`](macro@crate::archetype), or [`AnyArchetype`].
///
/// Use it as a bound, with `?Sized`, to write code that is generic over archetypes.
///
/// # Safety
///
/// Only the macro may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an archetype",
    label = "not an archetype",
    note = "an archetype is written `dyn Name`, where `Name` is a trait with `#[archetype]`",
    note = "a query names its archetype first: `Query<dyn Name, &T>`, or `Query<AnyArchetype, &T>` for all"
)]
pub unsafe trait Archetype: 'static {
    /// Stands for the archetype in its own supertraits, where `dyn Self` would be a cycle.
    #[doc(hidden)]
    type Tag;
    #[doc(hidden)]
    const __DESC: Option<&'static ArchetypeDesc>;
    /// Whether this is `AnyArchetype`. Asking `__DESC` would put it in every user's code.
    #[doc(hidden)]
    const __ANY: bool = false;

    // Apart from `__DESC`, so that a relation can name the archetype that declares it.
    defined!();
}

/// A bound for generic code: the archetype is not `abstract`, so it can have a
/// [`Spawner`](crate::Spawner).
///
/// # Safety
///
/// Only the macro may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a concrete archetype, so it cannot be spawned or listed in a manifest",
    label = "abstract, or no archetype at all",
    note = "name a concrete archetype that extends it, or give its trait a plain `#[archetype]`"
)]
pub unsafe trait Concrete: Archetype {
    #[doc(hidden)]
    type __Sealed;
}

/// The descriptor of an archetype other than `AnyArchetype`.
pub const fn declared(archetype: Option<&'static ArchetypeDesc>) -> &'static ArchetypeDesc {
    archetype.expect("`AnyArchetype` has no declaration")
}

/// Stands for all archetypes at once.
///
/// A query bound to it visits every archetype and may demand any component. `Entity<AnyArchetype>`,
/// or just `Entity`, is an erased handle: changes through it are checked at run time.
#[derive(Debug)]
#[non_exhaustive]
pub enum AnyArchetype {}

// SAFETY: it has no declaration, and the constants say so.
unsafe impl Archetype for AnyArchetype {
    type Tag = Self;
    const __DEFINITION: Definition = {
        static NEVER_ASSIGNED: TypeIndexes = TypeIndexes::new();
        Definition::of::<Self>("AnyArchetype", "", "", 0, 0, false, &NEVER_ASSIGNED)
    };
    const __DESC: Option<&'static ArchetypeDesc> = None;
    const __ANY: bool = true;
}

// SAFETY: every archetype is itself.
unsafe impl Is<Self> for AnyArchetype {}

#[diagnostic::do_not_recommend]
// SAFETY: storage checks each access through an erased handle, and a view of it is no `Row`.
unsafe impl<T: Component> Declares<T> for AnyArchetype {
    fn __seal(&self, _: Seal) {}
}

#[diagnostic::do_not_recommend]
// SAFETY: as for `Declares`.
unsafe impl<T: Component> Optional<T> for AnyArchetype {
    fn __seal_optional(&self, _: Seal) {}
}
