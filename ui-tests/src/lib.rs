//! The game of the cases as a library, for those that need another crate.

#![allow(missing_docs)]

include!("../cases/space.rs");
