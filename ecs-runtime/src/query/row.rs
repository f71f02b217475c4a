//! How an archetype's accessors, such as `ship.hull()`, reach a component.

use crate::declare::{
    AnyArchetype, Archetype, Component, ComponentDesc, Declares, Extends, Is, Requires, evidence,
};
use crate::storage::Table;

/// A live row.
#[derive(Clone, Copy)]
pub struct RowRef<'w> {
    pub(super) table: &'w Table,
    pub(super) row: usize,
}

/// Every archetype trait extends this, and so does a view of one.
///
/// # Safety
///
/// The row must be readable for every component that `Self` [`Declares`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a declared archetype, nor a view of one",
    note = "an archetype trait is implemented by its `View`, and cannot be implemented by hand"
)]
pub unsafe trait Row: Is<AnyArchetype> {
    #[doc(hidden)]
    fn __row(&self) -> RowRef<'_>;
}

/// A bound for generic code: the archetype is a `dyn Trait`, and not [`AnyArchetype`]. A query can
/// then have `Entity<A>`, `Exact` or `Except<A>`. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a specific archetype",
    label = "`Exact`, `Except` and a typed handle in a query need one",
    note = "write `dyn Name`, where `Name` is a trait with `#[archetype]`",
    note = "to leave out the entities that have a component, write `Without<T>`"
)]
pub trait Specific: Archetype + Row + Extends<Self> {}

#[diagnostic::do_not_recommend]
impl<A: Archetype + Row + Extends<A> + ?Sized> Specific for A {}

/// A component, as an archetype's member uses it. Naming `Component` there would repeat the errors
/// of a component that is not `Send` or `Sync`.
///
/// # Safety
///
/// `DESC` must describe `Self`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    label = "not a component",
    note = "add `#[derive(Component)]` to its definition, or wrap it in a type of your own that has it"
)]
pub unsafe trait MemberComponent: Sized {
    /// The component's descriptor.
    const DESC: &'static ComponentDesc;

    /// The body of an accessor that returns `&Self`.
    fn required<R: Row + Requires<Self> + ?Sized>(row: &R) -> &Self;

    /// The body of an accessor that returns `Option<&Self>`.
    fn optional<R: Row + Declares<Self> + ?Sized>(row: &R) -> Option<&Self>;
}

#[diagnostic::do_not_recommend]
// SAFETY: it is the component's own descriptor.
unsafe impl<T: Component> MemberComponent for T {
    const DESC: &'static ComponentDesc = T::__DESC;

    #[inline(always)]
    fn required<R: Row + Requires<Self> + ?Sized>(row: &R) -> &Self {
        evidence::leave!(viewed::<R, T>);
        let RowRef { table, row } = row.__row();
        let values = table.required_values::<T>();
        // SAFETY: the row is live, and a `Row` may read what it declares.
        unsafe { &*values.expect("an entity meets its contract").at(row) }
    }

    #[inline(always)]
    fn optional<R: Row + Declares<Self> + ?Sized>(row: &R) -> Option<&Self> {
        evidence::leave!(viewed::<R, T>);
        let RowRef { table, row } = row.__row();
        // SAFETY: the row is live, and a `Row` may read what it declares.
        unsafe { table.value::<T>(row).map(|value| &*value) }
    }
}
