//! The runtime's limits that a macro can see, and so refuse before rustc does much work.

pub const ARCHETYPES: usize = 4095;
pub const MEMBERS: usize = 512;
/// Each is a level of a nested type, and rustc's recursion limit is 128.
pub const PARAMETERS: usize = 64;
