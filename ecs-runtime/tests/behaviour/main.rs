//! What the runtime does, through its public API: a module for each topic of the manual.

mod blocks;
mod bundles;
mod changes;
mod commands;
mod conditions;
mod each;
mod entities;
mod everyday;
mod failures;
mod fleet;
mod generic_systems;
mod grouped;
mod inspection;
mod kinds;
mod lookups;
mod messages;
mod pairs;
mod parallel;
mod queries;
mod relations;
mod siege;
mod stack;
mod states;
mod storage;
mod systems;
mod without;
