//! The three kinds of user data.

use std::marker::PhantomData;

use contracts_model::descriptor::Indexing;

use super::definition::defined;
use super::{
    ComponentData, ComponentDesc, FieldDesc, IndexData, MessageDesc, RuntimeData, Span, TypeDesc,
};
use crate::base::ValueType;

/// Data that entities carry. Implement it with [`#[derive(Component)]`](macro@crate::Component).
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    label = "not a component",
    note = "add `#[derive(Component)]` to its definition, or wrap it in a type of your own that has it"
)]
pub unsafe trait Component: Sized + Send + Sync + 'static {
    /// A type that is an error for what is no component, so that other checks can wait for it.
    #[doc(hidden)]
    type __Checked;
    #[doc(hidden)]
    const __TRACKED: bool = false;
    #[doc(hidden)]
    const __SPARSE: bool = false;
    /// Whether it is known to be `Copy`.
    #[doc(hidden)]
    const __COPY: bool = Self::__DEFINITION.is_copy;
    #[doc(hidden)]
    const __INDEXED: Option<IndexData> = None;
    #[doc(hidden)]
    const __DESC: &'static ComponentDesc = &ComponentDesc {
        ty: Self::__DEFINITION.ty,
        tracked: Self::__TRACKED,
        sparse: Self::__SPARSE,
        indexing: match Self::__INDEXED {
            Some(data) => data.desc,
            None => Indexing::None,
        },
        runtime: &ComponentData {
            value: ValueType::of::<Self>(),
            index: Self::__index,
            indexed: Self::__INDEXED,
        },
    };

    defined!();
}

/// Tells the derive whether `T` is `Copy`: rustc takes the inherent constant if its bound holds, and
/// otherwise that of [`NotCopy`].
pub struct IsCopy<T>(PhantomData<T>);

impl<T: Copy> IsCopy<T> {
    /// It is.
    pub const __ANSWER: bool = true;
}

/// The other answer of [`IsCopy`].
pub trait NotCopy {
    /// It is not, or generic code cannot tell.
    const __ANSWER: bool = false;
}

impl<T> NotCopy for IsCopy<T> {}

/// A bound for generic code: the component has `#[component(tracked)]`, so `Added`, `Changed` and
/// `Removed` take it.
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "changes to `{Self}` are not tracked",
    label = "`Added`, `Changed` and `Removed` need a tracked component",
    note = "add `#[component(tracked)]` under the `#[derive(Component)]` of `{Self}`"
)]
pub unsafe trait Tracked: Component {
    #[doc(hidden)]
    type __Sealed;
}

/// Data of which a world has one, as a field of its manifest. Implement it with
/// [`#[derive(Resource)]`](macro@crate::Resource).
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    label = "not a resource",
    note = "add `#[derive(Resource)]` to its definition, or wrap it in a type of your own that has it"
)]
pub unsafe trait Resource: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const __TYPE: &'static TypeDesc;
}

/// The type of a manifest's field: a resource, or an `Option` of one.
///
/// # Safety
///
/// `Self` must be exactly what the constant says.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource, so it cannot be a field of a manifest",
    label = "not a resource",
    note = "add `#[derive(Resource)]` to its definition, or wrap it in a type of your own that has it"
)]
pub unsafe trait ResourceField: Sized {
    /// What the field holds.
    const TYPE: FieldType<Self>;
}

/// What a field of the type `F` holds.
pub struct FieldType<F> {
    resource: &'static TypeDesc,
    /// Whether the resource is inside an `Option`.
    optional: bool,
    field: PhantomData<fn(F) -> F>,
}

impl<F> FieldType<F> {
    /// Describes the field of the manifest `M` that is at `offset`.
    ///
    /// `_borrow` must borrow that field, and is never called. That it compiles is rustc's word that
    /// the field is aligned and is exactly an `F`, since `&mut` admits no subtype. The tuple keeps
    /// the borrow from being coerced, as from a `Box<F>`.
    pub const fn at<M>(
        self,
        name: &'static str,
        span: Span,
        offset: usize,
        _borrow: fn(&mut M) -> (&mut F,),
    ) -> FieldDesc {
        FieldDesc {
            name,
            span,
            offset,
            resource: self.resource,
            optional: self.optional,
        }
    }
}

#[diagnostic::do_not_recommend]
// SAFETY: the field is the resource itself.
unsafe impl<T: Resource> ResourceField for T {
    const TYPE: FieldType<Self> = FieldType {
        resource: T::__TYPE,
        optional: false,
        field: PhantomData,
    };
}

#[diagnostic::do_not_recommend]
// SAFETY: the field is an `Option` of the resource.
unsafe impl<T: Resource> ResourceField for Option<T> {
    const TYPE: FieldType<Self> = FieldType {
        resource: T::__TYPE,
        optional: true,
        field: PhantomData,
    };
}

/// Data that systems send each other. Implement it with
/// [`#[derive(Message)]`](macro@crate::Message).
///
/// # Safety
///
/// Only the derive may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a message",
    label = "not a message",
    note = "add `#[derive(Message)]` to its definition"
)]
pub unsafe trait Message: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const __DESC: &'static MessageDesc;
    /// How it is saved, if the runtime can save.
    #[doc(hidden)]
    const __RUNTIME: RuntimeData = &();

    defined!();
}
