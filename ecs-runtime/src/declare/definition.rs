//! What a macro says of the type that it is on.

use super::{Site, Span, TypeDesc};
use crate::base::TypeIndexes;

/// A type's descriptor, and where its number is kept. They are one const, since each item that a
/// macro writes adds to the time of every `cargo check`.
#[derive(Clone, Copy)]
pub struct Definition {
    /// The descriptor.
    pub ty: TypeDesc,
    pub(crate) indexes: &'static TypeIndexes,
    /// Whether it is known to be `Copy`. Only a component says.
    pub(crate) is_copy: bool,
}

impl Definition {
    /// See [`TypeDesc::of`]. No other definition may be given these `indexes`.
    pub const fn of<T: ?Sized + 'static>(
        name: &'static str,
        file: &'static str,
        module: &'static str,
        span: Span,
        seed: u64,
        is_generic: bool,
        indexes: &'static TypeIndexes,
    ) -> Self {
        let ty = TypeDesc::of::<T>(name, Site { file, module, span }, seed, is_generic);
        Self {
            ty,
            indexes,
            is_copy: false,
        }
    }

    /// The same definition, with the answer of [`IsCopy`](super::IsCopy).
    pub const fn copy(self, is_copy: bool) -> Self {
        Self { is_copy, ..self }
    }
}

/// The items that a trait derives from its `__DEFINITION`.
macro_rules! defined {
    () => {
        #[doc(hidden)]
        const __DEFINITION: $crate::declare::Definition;
        #[doc(hidden)]
        const __TYPE: $crate::declare::TypeDesc = Self::__DEFINITION.ty;

        #[doc(hidden)]
        #[inline]
        fn __index() -> &'static $crate::base::TypeIndex {
            if const { Self::__DEFINITION.ty.is_generic } {
                Self::__DEFINITION.indexes.instances.of::<Self>()
            } else {
                const { &Self::__DEFINITION.indexes.only }
            }
        }
    };
}
pub(super) use defined;
