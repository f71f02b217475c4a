//! Writing a component, an `Option` of one, or nested tuples of those, into a new row.

use std::any::Any;

use contracts_model::rules::TermKind;

use super::moving::copy_one;
use super::{Column, Moving, Table, Values};
use crate::declare::{Complete, Component, Parts, Terms, evidence};
use crate::verify::{borrowed_twice, may_borrow_twice};

/// Is called with an indexed component's index and its value.
pub type VisitIndexed<'a> = dyn FnMut((usize, &dyn Any)) + 'a;

/// What an entity is given: a component, an `Option` of one, a tuple of bundles, or a struct with
/// [`#[derive(Bundle)]`](macro@crate::Bundle). To spawn from one in generic code, see [`Spawns`].
///
/// # Safety
///
/// Only the derive may implement this trait.
// `__write` must write each component that `__gives` names, and run no user code.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component, an `Option` of one, or a bundle of those",
    label = "cannot be given to an entity",
    note = "a component needs `#[derive(Component)]`; a tuple holds up to 16, and tuples can nest",
    note = "a struct of components needs `#[derive(Bundle)]`",
    note = "a type parameter `B` needs the bound `B: ecs_runtime::Spawns<dyn Name, Proof>`"
)]
pub unsafe trait Bundle: Parts + Send + 'static {
    /// The bundle's columns in one table, good until that grows.
    #[doc(hidden)]
    type __Target: Copy;
    /// Its components: `Write` for one that it is sure to give, else `OptionalWrite`.
    #[doc(hidden)]
    const __TERMS: Terms;
    #[doc(hidden)]
    const __HAS_INDEXED: bool;

    /// Panics unless the table declares every component of the bundle. Trait bounds have shown that
    /// it does, but they rest on what a macro was given, and a write to no column would be wild.
    #[doc(hidden)]
    fn __target(table: &Table) -> Self::__Target;

    /// Whether writing each value is all there is to do.
    #[doc(hidden)]
    fn __is_simple(table: &Table) -> bool;

    /// Copies the components into a row, which then owns them.
    ///
    /// # Safety
    ///
    /// The caller owns the bundle and will not drop it. It has the storage exclusively, the table
    /// declares every component of the bundle, none is in it twice, and the row is reserved and
    /// past the end.
    #[doc(hidden)]
    unsafe fn __write(&self, target: &Self::__Target, row: usize, now: u64);

    /// As `__write`, with no test for what else there is to do.
    ///
    /// # Safety
    ///
    /// As for `__write`, and the bundle must be simple in that table.
    #[doc(hidden)]
    unsafe fn __write_simple(&self, target: &Self::__Target, row: usize);

    #[doc(hidden)]
    fn __gives(&self, component_index: usize) -> bool;

    /// Visits each indexed component that it gives, with the component's index.
    #[doc(hidden)]
    fn __each_indexed(&self, visit: &mut VisitIndexed<'_>);

    #[doc(hidden)]
    fn __leave_evidence<A: ?Sized>();
}

/// A bound for generic code: this bundle can spawn an `A`. It is sealed.
///
/// `Proof` is where in the bundle each component is. Make it a type parameter, and rustc infers it.
///
/// ```
#[doc = port!()]
/// use ecs_runtime::{Registers, Spawns};
///
/// fn launch<Proof>(world: &mut World<impl Registers<dyn Ship>>, ship: impl Spawns<dyn Ship, Proof>) {
///     world.spawner::<dyn Ship>().spawn(ship);
/// }
///
/// launch(&mut world, (Hull(50), Docked));
/// assert_eq!(world.query::<dyn Ship, &Docked>().count(), 1);
/// ```
// `spawn` asks for the supertraits. Given this trait, rustc would put its message in place of the
// one that names the missing component.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot spawn a `{A}`",
    label = "this does not meet the contract",
    note = "it must hold each component that `{A}` requires, one state of each group, and nothing that `{A}` does not declare"
)]
pub trait Spawns<A: ?Sized, Proof>:
    Bundle + Parts<Shape: Complete<Self, A, Proof>> + Sized
{
}

impl<B: Bundle<Shape: Complete<B, A, Proof>>, A: ?Sized, Proof> Spawns<A, Proof> for B {}

impl<B: Bundle> Moving<'_, B> {
    /// # Safety
    ///
    /// The target and the row must be as `Bundle::__write` needs them.
    #[inline(always)]
    pub(super) unsafe fn into_row(self, target: &B::__Target, row: usize, now: u64) {
        // SAFETY: the caller's promise, and a released value is not dropped.
        unsafe { (*self.release()).__write(target, row, now) }
    }

    /// # Safety
    ///
    /// The target and the row must be as `Bundle::__write_simple` needs them.
    #[inline(always)]
    pub(super) unsafe fn into_simple_row(self, target: &B::__Target, row: usize) {
        // SAFETY: as in `into_row`.
        unsafe { (*self.release()).__write_simple(target, row) }
    }
}

/// `Distinct` already fails the build, unless its index is spelled out. Memory safety needs more.
#[inline(always)]
pub(super) fn assert_distinct<B: Bundle>() {
    if const { may_borrow_twice(&B::__TERMS.unbound()) }
        && let Some(component) = borrowed_twice(const { &B::__TERMS.unbound() })
    {
        panic!("`{component}` is given twice");
    }
}

// SAFETY: it writes the one component.
unsafe impl<T: Component> Bundle for T {
    /// The column, its values, and whether writing a value is all there is to do.
    type __Target = (*const Column, Values<T>, bool);
    const __TERMS: Terms = Terms::One(TermKind::Write, T::__DESC);
    const __HAS_INDEXED: bool = T::__INDEXED.is_some();

    #[inline]
    fn __target(table: &Table) -> Self::__Target {
        let column = table.column::<T>();
        assert!(
            column.is_declared(),
            "the archetype does not declare the component"
        );
        (column, column.values(), column.is_required())
    }

    #[inline]
    fn __is_simple(table: &Table) -> bool {
        table.simple_values::<T>().is_some()
    }

    #[inline]
    unsafe fn __write(&self, &(column, values, required): &Self::__Target, row: usize, now: u64) {
        // SAFETY: the caller's promise. A sparse column may move its values in `occupy`.
        unsafe {
            let column = &*column;
            if T::__SPARSE {
                column.occupy(row, true);
                copy_one(self, column.values().at(row));
            } else {
                if !required {
                    column.occupy(row, false);
                }
                copy_one(self, values.start.add(row));
            }
            if T::__TRACKED {
                column.set_stamps(row, now, now);
            }
        }
    }

    #[inline(always)]
    unsafe fn __write_simple(&self, target: &Self::__Target, row: usize) {
        // SAFETY: the caller's promise.
        unsafe { copy_one(self, target.1.start.add(row)) }
    }

    #[inline]
    fn __gives(&self, component_index: usize) -> bool {
        T::__index().get() == component_index
    }

    fn __each_indexed(&self, visit: &mut VisitIndexed<'_>) {
        if Self::__HAS_INDEXED {
            visit((T::__index().get(), self));
        }
    }

    fn __leave_evidence<A: ?Sized>() {
        evidence::leave!(attached::<A, T>);
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: it writes its component exactly when it gives it.
unsafe impl<T: Component> Bundle for Option<T> {
    type __Target = <T as Bundle>::__Target;
    const __TERMS: Terms = Terms::One(TermKind::OptionalWrite, T::__DESC);
    const __HAS_INDEXED: bool = T::__HAS_INDEXED;

    #[inline]
    fn __target(table: &Table) -> Self::__Target {
        T::__target(table)
    }

    #[inline]
    fn __is_simple(_: &Table) -> bool {
        false
    }

    #[inline]
    unsafe fn __write(&self, target: &Self::__Target, row: usize, now: u64) {
        if let Some(value) = self {
            // SAFETY: the caller's promise is the same.
            unsafe { value.__write(target, row, now) };
        }
    }

    unsafe fn __write_simple(&self, _: &Self::__Target, _: usize) {
        unreachable!("an `Option` is never simple")
    }

    #[inline]
    fn __gives(&self, component_index: usize) -> bool {
        self.as_ref()
            .is_some_and(|value| value.__gives(component_index))
    }

    fn __each_indexed(&self, visit: &mut VisitIndexed<'_>) {
        if let Some(value) = self {
            value.__each_indexed(visit);
        }
    }

    fn __leave_evidence<A: ?Sized>() {
        T::__leave_evidence::<A>();
    }
}

macro_rules! bundle_tuple {
    ($($n:tt $element:ident $_unused:ident)*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        #[diagnostic::do_not_recommend]
        // SAFETY: it writes what its elements write.
        unsafe impl<$($element: Bundle),*> Bundle for ($($element,)*) {
            type __Target = ($($element::__Target,)*);
            const __TERMS: Terms = Terms::All(&[$($element::__TERMS),*]);
            const __HAS_INDEXED: bool = false $(|| $element::__HAS_INDEXED)*;

            #[inline]
            fn __target(table: &Table) -> Self::__Target {
                ($($element::__target(table),)*)
            }

            #[inline]
            fn __is_simple(table: &Table) -> bool {
                true $(&& $element::__is_simple(table))*
            }

            #[inline]
            unsafe fn __write(&self, target: &Self::__Target, row: usize, now: u64) {
                // SAFETY: the caller's promise covers each element.
                unsafe { $(self.$n.__write(&target.$n, row, now);)* }
            }

            #[inline(always)]
            unsafe fn __write_simple(&self, target: &Self::__Target, row: usize) {
                // SAFETY: the caller's promise covers each element.
                unsafe { $(self.$n.__write_simple(&target.$n, row);)* }
            }

            #[inline]
            fn __gives(&self, component_index: usize) -> bool {
                false $(|| self.$n.__gives(component_index))*
            }

            fn __each_indexed(&self, visit: &mut VisitIndexed<'_>) {
                $(self.$n.__each_indexed(visit);)*
            }

            fn __leave_evidence<A: ?Sized>() {
                $($element::__leave_evidence::<A>();)*
            }
        }
    };
}

for_tuples!(bundle_tuple);
