//! What every contender has to do: the data, the row bodies and the checksum.

mod case;
pub mod churn;
pub mod data;
mod lists;
pub mod mixed;
mod random;
pub mod switch;
pub mod tree;

pub use case::{Case, Contender};

/// One job that every contender is timed on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Workload {
    /// One [`mixed`] frame of this many entities.
    Mixed(u32),
    /// One [`churn`] frame.
    Churn,
    /// [`data::advance`] on this many entities.
    Move(u32),
    /// [`data::advance_and_wrap`] on [`data::ROWS`] entities.
    Wrap,
    /// [`mixed::damage`] on [`data::MANY_ROWS`] entities. With 10,000 the CPU can learn every
    /// branch, and whether it happens to do so changes a scalar loop's time threefold.
    Damage,
    /// [`data::age`] on 26 archetypes of this many rows, by the fastest means.
    Fragments(u32),
    /// The same by a plain `for` loop over the rows.
    FragmentsByFor(u32),
    /// Spawn [`data::ROWS`] entities one by one, into a new world that is not told their number.
    Spawn,
    /// Spawn them into a new world that is told their number.
    SpawnBatch,
    /// Despawn [`data::ROWS`] entities in shuffled order, leaving [`data::SURVIVORS`].
    Despawn,
    /// Add an optional to [`data::ROWS`] entities of 8 components, then remove it from each.
    Toggle,
    /// Read a component of [`data::MANY_ROWS`] entities by handle, in shuffled order.
    Get,
    /// One tick of 100 systems, each of which updates one entity.
    Systems,
    /// [`data::grind`] on [`data::MANY_ROWS`] entities, on this many threads.
    Heavy(usize),
    /// [`data::advance`] on those of [`data::MANY_ROWS`] entities that have an optional.
    Join(Presence),
    /// Hold a million entities. What counts is the heap that building the case leaves in use.
    Memory,
    /// A loop over [`data::ROWS`] entities that uses a query term, or does the same without it.
    Term(Term),
    /// [`data::glide`] on this percentage of [`data::SCATTERED_ROWS`] entities, which have an optional.
    Scattered(u32),
    /// The same where the optional is packed, or those rows are a table of their own.
    Packed(u32),
    /// One [`switch`] of every entity's state.
    Switch,
    /// The same where we keep the rows sorted by their state.
    PackedSwitch,
    /// A job on a [`tree`].
    Tree(tree::Job),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    /// [`data::advance`], which writes through `Mut<T>`.
    Mut,
    /// The same on a tracked component, whose rows are stamped with `Mut<T>` or without.
    TrackedMut,
    /// [`data::tally`], which reads through a `View`. A view cannot stand beside a write.
    View,
    /// [`data::advance`] by an `Option<&T>` that every entity has.
    FullOption,
    /// The same where none has it, and so by [`data::GRAVITY`].
    EmptyOption,
}

impl Workload {
    /// The runs that bring a new world to its steady state, before any is timed.
    pub fn lead_in(self) -> u32 {
        match self {
            Self::Churn => churn::LEAD_IN,
            _ => 0,
        }
    }
}

/// Which entities have the optional.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    /// One in a hundred, at random.
    Rare,
    /// Half, at random.
    Scattered,
    /// Half, in runs of a thousand.
    Clustered,
    Full,
}

impl Presence {
    pub fn includes(self, entity: u32) -> bool {
        match self {
            Self::Rare => data::mix(entity.into()).is_multiple_of(100),
            Self::Scattered => data::mix(entity.into()).is_multiple_of(2),
            Self::Clustered => (entity / 1000).is_multiple_of(2),
            Self::Full => true,
        }
    }
}
