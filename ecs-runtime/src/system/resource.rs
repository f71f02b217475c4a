//! Resources as parameters.

use std::any::TypeId;

use super::held::Holder;
use super::wrapper::reference_wrapper;
use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::declare::{Access, Resource};

/// System parameter: reads the manifest's field of type `T`.
///
/// `Option<Res<T>>` also accepts a field of type `Option<T>`, or no field at all.
pub struct Res<'w, T>(&'w T);

/// System parameter: writes the manifest's field of type `T`.
///
/// `Option<ResMut<T>>` also accepts a field of type `Option<T>`, or no field at all.
///
/// ```
#[doc = port!()]
/// #[system]
/// fn charge(docked: Query<dyn Ship, &Docked>, mut fees: ResMut<Fees>) {
///     fees.0 += 5 * docked.count() as u32;
/// }
#[doc = then!(charge, "world.resources().fees.0 == 5")]
/// ```
pub struct ResMut<'w, T>(&'w mut T);

reference_wrapper!(Res);
reference_wrapper!(mut ResMut);

/// For calling a system's function directly, as a test does.
impl<'w, T> From<&'w T> for Res<'w, T> {
    #[inline(always)]
    fn from(value: &'w T) -> Self {
        Self(value)
    }
}

/// Where a resource is in the manifest struct, by offset.
#[derive(Clone, Copy)]
pub enum Place {
    Nowhere,
    Always(usize),
    Maybe(usize),
}

impl Place {
    fn of(resource: TypeId, context: &PrepareContext<'_>) -> Self {
        match context
            .fields
            .iter()
            .find(|field| field.resource.id == resource)
        {
            Some(field) if field.optional => Self::Maybe(field.offset),
            Some(field) => Self::Always(field.offset),
            None => Self::Nowhere,
        }
    }

    fn offset(self) -> usize {
        match self {
            Self::Always(offset) => offset,
            _ => unreachable!("`World::new` refuses a missing resource"),
        }
    }
}

macro_rules! resource_param {
    ($name:ident, $writes:literal, $as_inner:ident, [$($borrow:tt)*] $(, $hold:item)?) => {
        // SAFETY: it reaches the one resource.
        unsafe impl<T: Resource> SystemParam for $name<'_, T> {
            const ACCESS: Access = Access::Resource { ty: T::__TYPE, writes: $writes, optional: false };
            type Demands = ();
            type State = usize;
            type Item<'w> = $name<'w, T>;

            fn prepare(context: &mut PrepareContext<'_>) -> usize {
                Place::of(TypeId::of::<T>(), context).offset()
            }

            #[inline(always)]
            unsafe fn fetch<'w>(offset: &'w mut usize, context: &'w RunContext<'w>) -> $name<'w, T> {
                // SAFETY: the field there is a `T`, and nothing conflicts.
                $name(unsafe { $($borrow)* *context.world.resources.add(*offset).cast::<T>() })
            }

            #[inline(always)]
            fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> $name<'a, T> {
                $name(item.0)
            }

            $($hold)?
        }

        // SAFETY: it reaches the one resource.
        unsafe impl<T: Resource> SystemParam for Option<$name<'_, T>> {
            const ACCESS: Access = Access::Resource { ty: T::__TYPE, writes: $writes, optional: true };
            type Demands = ();
            type State = Place;
            type Item<'w> = Option<$name<'w, T>>;

            fn prepare(context: &mut PrepareContext<'_>) -> Place {
                Place::of(TypeId::of::<T>(), context)
            }

            #[inline(always)]
            unsafe fn fetch<'w>(place: &'w mut Place, context: &'w RunContext<'w>) -> Self::Item<'w> {
                let fields = context.world.resources;
                // SAFETY: the field there has the type that the place says, and nothing conflicts.
                let resource = unsafe {
                    match *place {
                        Place::Nowhere => None,
                        Place::Always(offset) => Some($($borrow)* *fields.add(offset).cast::<T>()),
                        Place::Maybe(offset) => (*fields.add(offset).cast::<Option<T>>()).$as_inner(),
                    }
                };
                resource.map($name)
            }

            #[inline(always)]
            fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Self::Item<'a> {
                item.as_mut().map(<$name<'_, T>>::reborrow)
            }
        }
    };
}

resource_param!(Res, false, as_ref, [&]);
resource_param!(
    ResMut, true, as_mut, [&mut],
    #[inline(always)]
    fn hold(item: &mut Self::Item<'_>, holder: &mut Holder) {
        // SAFETY: it is the one value, in each walk.
        unsafe { holder.visit(&mut item.0) };
    }
);

also_in_each!([T] Res<'_, T>);
also_in_each!([T] ResMut<'_, T>);
also_in_each!([T] Option<Res<'_, T>>);
also_in_each!([T] Option<ResMut<'_, T>>);
