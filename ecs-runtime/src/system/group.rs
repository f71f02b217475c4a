//! Several parameters as one: a tuple, or a struct with `#[derive(SystemParam)]`.

use std::any::Any;

use super::param::Params;
use super::{BlockParam, Partitionable, PrepareContext, RowParam, RunContext, SystemParam};
use crate::declare::{Access, ParamDesc};
use crate::query::{BlockData, QueryData};

/// The state of a struct's fields. Their types are erased, since they may be private where the
/// struct is public.
pub struct FieldStates(Box<dyn Any + Send>);

struct Prepared<P: Params>(P::State);

impl FieldStates {
    pub fn prepare<P: Params + 'static>(context: &mut PrepareContext<'_>) -> Self {
        Self(Box::new(Prepared::<P>(P::prepare(context))))
    }

    /// Hands the fields to `build`. If it returned them, rustc would repeat a field's error.
    ///
    /// # Safety
    ///
    /// As for [`SystemParam::fetch`].
    #[inline]
    pub unsafe fn fetch<'w, P: Params + 'static, S>(
        &'w mut self,
        context: &'w RunContext<'w>,
        build: impl FnOnce(P::Items<'w>) -> S,
    ) -> S {
        let Prepared::<P>(state) = self.0.downcast_mut().expect(
            "a field does not name the same type each time that it is expanded: use a type alias",
        );
        // SAFETY: the caller's promise, and these are the very parameters that were confirmed.
        build(unsafe { P::fetch(state, context) })
    }
}

/// Describes the elements of a tuple.
macro_rules! group {
    ($($n:tt $access:expr),*) => {
        Access::Group(&[$(ParamDesc { name: concat!(".", $n), text: "", span: 0, access: $access }),*])
    };
}

/// `(A, (B, ()))`, as a type or as a pattern.
macro_rules! pairs {
    () => { () };
    (type $head:ty $(, type $tail:ty)*) => { ($head, pairs!($(type $tail),*)) };
    ($head:ident $(, $tail:ident)*) => { ($head, pairs!($($tail),*)) };
}

macro_rules! param_tuple {
    ($($n:tt $element:ident $data:ident)*) => {
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        #[diagnostic::do_not_recommend]
        // SAFETY: it reaches what its elements reach.
        unsafe impl<$($element: SystemParam),*> SystemParam for ($($element,)*) {
            const ACCESS: Access = group!($($n $element::ACCESS),*);
            type Demands = ($($element::Demands,)*);
            type State = ($($element::State,)*);
            type Item<'w> = ($($element::Item<'w>,)*);

            fn prepare(context: &mut PrepareContext<'_>) -> Self::State {
                ($(context.confirmed::<$element>(),)*)
            }

            #[inline(always)]
            unsafe fn fetch<'w>(state: &'w mut Self::State, context: &'w RunContext<'w>) -> Self::Item<'w> {
                // SAFETY: the caller's promise covers each.
                unsafe { ($($element::fetch(&mut state.$n, context),)*) }
            }

            #[inline(always)]
            fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Self::Item<'a> {
                ($($element::reborrow(&mut item.$n),)*)
            }
        }

        #[diagnostic::do_not_recommend]
        // SAFETY: it holds only its elements.
        unsafe impl<$($element: Partitionable),*> Partitionable for ($($element,)*) {}

        param_tuple!(@form RowParam, QueryData, Item; $($n $element $data)*);
        param_tuple!(@form BlockParam, BlockData, Slices; $($n $element $data)*);
    };
    (@form $name:ident, $kind:ident, $part:ident; $($n:tt $element:ident $data:ident)*) => {
        #[allow(non_snake_case, unused_variables, clippy::unused_unit)]
        #[diagnostic::do_not_recommend]
        // SAFETY: it keeps the default `TERMS`, and each element's `ACCESS` covers its `Param`.
        unsafe impl<A: ?Sized, $($element: $name<A>),*> $name<A> for ($($element,)*) {
            const ACCESS: Access = group!($($n $element::ACCESS),*);
            type Data = pairs!($(type $element::Data),*);
            type Param = ($($element::Param,)*);
            type Demands = ($($element::Demands,)*);
            type Item<'a, 'r> = ($($element::Item<'a, 'r>,)*);

            #[inline(always)]
            fn pick<'a, 'r>(
                pairs!($($data),*): <Self::Data as $kind<A>>::$part<'a>,
                param: <Self::Param as SystemParam>::Item<'r>,
            ) -> Self::Item<'a, 'r> {
                ($($element::pick($data, param.$n),)*)
            }
        }
    };
}

for_tuples!(param_tuple);
