//! An entity component system whose archetypes are traits.

mod limits;
#[allow(missing_docs)]
mod model;
#[allow(missing_docs)]
mod rules;

#[doc(hidden)]
pub mod __private {
    pub mod limits {
        pub use crate::limits::*;
    }
    pub mod model {
        pub use crate::model::*;
    }
    pub mod rules {
        pub use crate::rules::*;
    }
}
