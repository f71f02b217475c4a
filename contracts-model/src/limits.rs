//! The limits on a program. `docs/limits.md` lists them for users.

/// Archetypes in one manifest. A slot keeps its table in 12 bits, and table 0 means "none".
pub const ARCHETYPES: usize = 4095;
/// Ancestors of one archetype, itself included.
pub const LINEAGE: usize = 64;
/// Components of one archetype, inherited ones included.
pub const MEMBERS: usize = 512;
/// Terms that name a component in one query, data and filter together.
pub const TERMS: usize = 64;
/// Choices of a state that the rules try for the `Or`s of a query, in one archetype. Past it the
/// query is taken to match, which accepts it as satisfiable and refuses it as a conflict.
pub const STATE_TRIES: usize = 4096;
/// Parameters of one system or of one of its phases, and fields of one `#[derive(SystemParam)]`.
pub const PARAMETERS: usize = 64;
/// How deeply `when` and `repeat` nest in one list of steps.
pub const GUARD_DEPTH: usize = 16;
/// Entities of one world.
pub const ENTITIES: usize = u32::MAX as usize;
/// Messages of one type, from earlier ticks, that are kept for readers outside the tick.
pub const MESSAGE_BACKLOG: u64 = 65_536;
/// Threads of one world.
pub const THREADS: usize = 1024;
