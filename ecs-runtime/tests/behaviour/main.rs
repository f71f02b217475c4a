//! What the runtime does, through its public API: a module for each topic of the manual.

mod blocks;
mod changes;
mod commands;
mod each;
mod entities;
mod failures;
mod fleet;
mod inspection;
mod messages;
mod parallel;
mod queries;
mod stack;
mod storage;
mod systems;
