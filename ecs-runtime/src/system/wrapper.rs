//! Parameters that are a reference under another name.

/// Implements `Deref` and `Debug`, and with `mut` also `DerefMut`, for a wrapper of a reference.
macro_rules! reference_wrapper {
    ($name:ident) => {
        impl<T> std::ops::Deref for $name<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: std::fmt::Debug> std::fmt::Debug for $name<'_, T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
    (mut $name:ident) => {
        reference_wrapper!($name);

        impl<T> std::ops::DerefMut for $name<'_, T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut T {
                self.0
            }
        }

        /// For calling a system's function directly, as a test does.
        impl<'w, T> From<&'w mut T> for $name<'w, T> {
            #[inline(always)]
            fn from(value: &'w mut T) -> Self {
                Self(value)
            }
        }
    };
}
pub(crate) use reference_wrapper;
