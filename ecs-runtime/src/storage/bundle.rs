//! Writing a component, an `Option` of one, or nested tuples of those, into a new row.

use std::any::Any;

use contracts_model::rules::TermKind;

use super::{Column, Moving, Table, Values};
use crate::declare::{Component, Parts, Terms, evidence};
use crate::verify::{borrowed_twice, may_borrow_twice};

/// # Safety
///
/// `write` must write each component that `gives` names, and run no user code.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component, an `Option` of one, or a tuple of those",
    label = "cannot be given to an entity",
    note = "a component needs `#[derive(Component)]`; a tuple holds up to 16, and tuples can nest"
)]
pub unsafe trait Bundle: Parts + Send + 'static {
    /// The bundle's columns in one table, good until that grows.
    type Target: Copy;
    /// Its components: `Write` for one that it is sure to give, else `OptionalWrite`.
    const TERMS: Terms;
    const HAS_INDEXED: bool;

    /// Panics unless the table declares every component of the bundle. Trait bounds have shown that
    /// it does, but they rest on what a macro was given, and a write to no column would be wild.
    fn target(table: &Table) -> Self::Target;

    /// Whether writing each value is all there is to do.
    fn is_simple(table: &Table) -> bool;

    /// As `target`, in a form that shows the optimiser that the bundle is simple.
    ///
    /// # Safety
    ///
    /// It must be.
    unsafe fn simple_target(table: &Table) -> Self::Target;

    /// Copies the components into a row, which then owns them.
    ///
    /// # Safety
    ///
    /// The caller owns the bundle and will not drop it. It has the storage exclusively, the table
    /// declares every component of the bundle, none is in it twice, and the row is reserved and
    /// past the end.
    unsafe fn write(&self, target: Self::Target, row: usize, now: u64);

    fn gives(&self, component_index: usize) -> bool;

    /// Visits each indexed component that it gives, with the component's index.
    fn each_indexed(&self, visit: &mut dyn FnMut((usize, &dyn Any)));

    fn leave_evidence<A: ?Sized>();
}

impl<B: Bundle> Moving<'_, B> {
    /// # Safety
    ///
    /// The target and the row must be as [`Bundle::write`] needs them.
    #[inline(always)]
    pub(super) unsafe fn into_row(self, target: B::Target, row: usize, now: u64) {
        // SAFETY: the caller's promise, and a released value is not dropped.
        unsafe { (*self.release()).write(target, row, now) }
    }
}

/// `Distinct` already fails the build, unless its index is spelled out. Memory safety needs more.
#[inline(always)]
pub(super) fn assert_distinct<B: Bundle>() {
    if const { may_borrow_twice(&B::TERMS.unbound()) }
        && let Some(component) = borrowed_twice(const { &B::TERMS.unbound() })
    {
        panic!("`{component}` is given twice");
    }
}

// SAFETY: it writes the one component.
unsafe impl<T: Component> Bundle for T {
    /// The column, its values, and whether writing a value is all there is to do.
    type Target = (*const Column, Values<T>, bool);
    const TERMS: Terms = Terms::One(TermKind::Write, T::__DESC);
    const HAS_INDEXED: bool = T::__INDEXED.is_some();

    #[inline]
    fn target(table: &Table) -> Self::Target {
        let column = table.column::<T>();
        assert!(
            column.is_declared(),
            "the archetype does not declare the component"
        );
        (column, column.values(), column.is_required())
    }

    #[inline]
    fn is_simple(table: &Table) -> bool {
        table.simple_values::<T>().is_some()
    }

    #[inline]
    unsafe fn simple_target(table: &Table) -> Self::Target {
        // SAFETY: `is_simple` found them.
        let values = unsafe { table.simple_values().unwrap_unchecked() };
        (Column::absent(), values, true)
    }

    #[inline]
    unsafe fn write(&self, (column, values, required): Self::Target, row: usize, now: u64) {
        // SAFETY: the caller's promise. A sparse column may move its values in `occupy`.
        unsafe {
            let column = &*column;
            if T::__SPARSE {
                column.occupy(row, true);
                column
                    .values::<T>()
                    .at(row)
                    .copy_from_nonoverlapping(self, 1);
            } else {
                if !required {
                    column.occupy(row, false);
                }
                values.at(row).copy_from_nonoverlapping(self, 1);
            }
            if T::__TRACKED {
                column.set_stamps(row, now, now);
            }
        }
    }

    #[inline]
    fn gives(&self, component_index: usize) -> bool {
        T::__index().get() == component_index
    }

    fn each_indexed(&self, visit: &mut dyn FnMut((usize, &dyn Any))) {
        if Self::HAS_INDEXED {
            visit((T::__index().get(), self));
        }
    }

    fn leave_evidence<A: ?Sized>() {
        evidence::leave!(attached::<A, T>);
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: it writes its component exactly when it gives it.
unsafe impl<T: Component> Bundle for Option<T> {
    type Target = <T as Bundle>::Target;
    const TERMS: Terms = Terms::One(TermKind::OptionalWrite, T::__DESC);
    const HAS_INDEXED: bool = T::HAS_INDEXED;

    #[inline]
    fn target(table: &Table) -> Self::Target {
        T::target(table)
    }

    #[inline]
    fn is_simple(_: &Table) -> bool {
        false
    }

    unsafe fn simple_target(_: &Table) -> Self::Target {
        unreachable!("an `Option` is never simple")
    }

    #[inline]
    unsafe fn write(&self, target: Self::Target, row: usize, now: u64) {
        if let Some(value) = self {
            // SAFETY: the caller's promise is the same.
            unsafe { value.write(target, row, now) };
        }
    }

    #[inline]
    fn gives(&self, component_index: usize) -> bool {
        self.as_ref()
            .is_some_and(|value| value.gives(component_index))
    }

    fn each_indexed(&self, visit: &mut dyn FnMut((usize, &dyn Any))) {
        if let Some(value) = self {
            value.each_indexed(visit);
        }
    }

    fn leave_evidence<A: ?Sized>() {
        T::leave_evidence::<A>();
    }
}

macro_rules! bundle_tuple {
    ($($n:tt $element:ident $_unused:ident)*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        #[diagnostic::do_not_recommend]
        // SAFETY: it writes what its elements write.
        unsafe impl<$($element: Bundle),*> Bundle for ($($element,)*) {
            type Target = ($($element::Target,)*);
            const TERMS: Terms = Terms::All(&[$($element::TERMS),*]);
            const HAS_INDEXED: bool = false $(|| $element::HAS_INDEXED)*;

            #[inline]
            fn target(table: &Table) -> Self::Target {
                ($($element::target(table),)*)
            }

            #[inline]
            fn is_simple(table: &Table) -> bool {
                true $(&& $element::is_simple(table))*
            }

            #[inline]
            unsafe fn simple_target(table: &Table) -> Self::Target {
                // SAFETY: the caller's promise covers each element.
                unsafe { ($($element::simple_target(table),)*) }
            }

            #[inline]
            unsafe fn write(&self, target: Self::Target, row: usize, now: u64) {
                // SAFETY: the caller's promise covers each element.
                unsafe { $(self.$n.write(target.$n, row, now);)* }
            }

            #[inline]
            fn gives(&self, component_index: usize) -> bool {
                false $(|| self.$n.gives(component_index))*
            }

            fn each_indexed(&self, visit: &mut dyn FnMut((usize, &dyn Any))) {
                $(self.$n.each_indexed(visit);)*
            }

            fn leave_evidence<A: ?Sized>() {
                $($element::leave_evidence::<A>();)*
            }
        }
    };
}

for_tuples!(bundle_tuple);
