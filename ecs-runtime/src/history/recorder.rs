//! Recording, restoring and forking.

use std::collections::HashSet;
use std::fmt;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use super::table;
use super::timeline::Timeline;
use crate::save::Saved;
use crate::save::capture::{Purpose, capture};
use crate::save::codecs::WorldCodecs;
use crate::save::error::{Error, ErrorKind, Result};
use crate::save::frame::{Frame, Rows};
use crate::save::restore::restore;
use crate::world::World;

/// The recorded ticks of a world with the manifest `M`, in memory or in a folder.
///
/// Call [`record`](Self::record) after each tick. Every recorded tick can be read as Arrow tables,
/// restored exactly and forked. The [module](super) has an example.
pub struct History<M> {
    pub(super) codecs: Arc<WorldCodecs>,
    pub(super) timeline: Timeline,
    every: u64,
    /// The last recorded frame, in today's layout.
    previous: Option<Arc<Frame>>,
    manifest: PhantomData<fn() -> M>,
}

// The bounds are on the methods, so that an unmet one names the type that cannot be saved.
impl<M> History<M> {
    /// An empty history in memory. It fails if two types would be stored under one name.
    pub fn in_memory() -> Result<Self, Error>
    where
        M: Saved,
    {
        Ok(Self::new(codecs::<M>()?, Timeline::in_memory()))
    }

    /// A history that is written to a folder as Parquet, with bounded memory.
    ///
    /// It creates the folder, or resumes the history that is there, after a crash too. It fails if
    /// another writer has the folder, or if the folder holds other files and no history.
    pub fn to_folder(path: impl AsRef<Path>) -> Result<Self, Error>
    where
        M: Saved,
    {
        Self::new(codecs::<M>()?, Timeline::writing(path.as_ref())?).resumed()
    }

    /// A folder's history, to read, restore and fork. It changes nothing in the folder, and sees
    /// each tick that a writer flushes meanwhile.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error>
    where
        M: Saved,
    {
        Ok(Self::new(codecs::<M>()?, Timeline::reading(path.as_ref())?))
    }

    /// Records only the ticks that are multiples of `ticks`.
    ///
    /// # Panics
    ///
    /// If `ticks` is 0.
    #[must_use]
    #[track_caller]
    pub fn every(mut self, ticks: u64) -> Self {
        assert!(ticks > 0, "`History::every` needs at least 1 tick");
        self.every = ticks;
        self
    }

    /// Keeps only the newest `ticks` recorded ticks of a history in memory. A folder keeps all.
    #[must_use]
    pub fn window(mut self, ticks: usize) -> Self {
        self.timeline.set_window(ticks);
        self
    }

    /// Records the world as tick [`world.ticks()`](World::ticks), which must be later than the last
    /// recorded one. If this fails, the tick is not recorded and the earlier ones are kept.
    pub fn record(&mut self, world: &World<M>) -> Result<(), Error>
    where
        M: Saved,
    {
        let tick = world.ticks();
        if !tick.is_multiple_of(self.every) {
            return Ok(());
        }
        let previous = self.previous.as_deref();
        if let Some(last) = previous
            .map(|frame| frame.state.tick)
            .filter(|&last| last >= tick)
        {
            let message = format!(
                "cannot record tick {tick}, because the history already reaches tick {last}; \
                 `restore` that tick to go on from it, or `fork` an earlier one"
            );
            return Err(Error::new(ErrorKind::Tick, message));
        }
        let frame = Arc::new(capture(world, &self.codecs, Purpose::Record { previous })?);
        self.timeline.push(frame.clone())?;
        self.previous = Some(frame);
        Ok(())
    }

    /// Writes the buffered ticks to the folder, and returns once they would survive a crash.
    ///
    /// It also happens whenever the buffer fills, and on drop. After a failure, such as a full
    /// disk, nothing is lost and it can be called again. In memory it does nothing.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.timeline.flush()
    }

    /// A new world, exactly as the recorded one was at this tick. See [`World::load`].
    pub fn restore(&self, tick: u64) -> Result<World<M>, Error>
    where
        M: Saved,
    {
        restore(&self.codecs, &*self.timeline.frame(tick)?)
    }

    /// The world at this tick, and a history for it in memory, which shares this one's past up to
    /// the tick. Nothing done to either alters this history.
    pub fn fork(&self, tick: u64) -> Result<(World<M>, Self), Error>
    where
        M: Saved,
    {
        let frame = self.timeline.frame(tick)?;
        Ok((
            restore(&self.codecs, &frame)?,
            self.child(self.timeline.fork(tick)?, &frame)?,
        ))
    }

    /// As [`fork`](Self::fork), into a new folder, which gets its own copy of the past.
    pub fn fork_to(&self, tick: u64, path: impl AsRef<Path>) -> Result<(World<M>, Self), Error>
    where
        M: Saved,
    {
        let frame = self.timeline.frame(tick)?;
        let world = restore(&self.codecs, &frame)?;
        let mut timeline = Timeline::writing_new(path.as_ref(), "fork")?;
        self.timeline
            .scan(0..=tick, &|_| true, &mut |frame| timeline.push(frame))?;
        timeline.flush()?;
        Ok((world, self.child(timeline, &frame)?))
    }

    fn new(codecs: Arc<WorldCodecs>, timeline: Timeline) -> Self {
        Self {
            codecs,
            timeline,
            every: 1,
            previous: None,
            manifest: PhantomData,
        }
    }

    fn child(&self, timeline: Timeline, last: &Frame) -> Result<Self> {
        let previous = Some(conform(&self.codecs, last)?);
        Ok(Self {
            every: self.every,
            previous,
            ..Self::new(self.codecs.clone(), timeline)
        })
    }

    fn resumed(mut self) -> Result<Self> {
        if let Some((_, last)) = self.timeline.span()? {
            self.previous = Some(conform(&self.codecs, &*self.timeline.frame(last)?)?);
        }
        Ok(self)
    }
}

impl<M> fmt::Debug for History<M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ticks = self
            .timeline
            .span()
            .map(|span| span.map(|(first, last)| first..=last));
        formatter
            .debug_struct("History")
            .field("ticks", &ticks)
            .finish_non_exhaustive()
    }
}

fn codecs<M: Saved>() -> Result<Arc<WorldCodecs>> {
    let codecs = WorldCodecs::of::<M>()?;
    check_columns(&codecs)?;
    Ok(Arc::new(codecs))
}

/// The frame's rows in today's layout, as far as they fit it.
fn conform(codecs: &WorldCodecs, frame: &Frame) -> Result<Arc<Frame>> {
    let mut layout = Vec::clone(&codecs.layout);
    let mut tables: Vec<_> = layout.iter().map(Rows::empty).collect();
    for (stored, rows) in frame
        .layout
        .iter()
        .zip(&frame.tables)
        .filter(|(_, rows)| rows.active > 0)
    {
        let position = codecs
            .position_of(&stored.name)
            .ok_or_else(|| codecs.unknown_archetype(&stored.name))?;
        let table = &codecs.tables[position];
        layout[position] = table.layout_for(stored, rows)?;
        tables[position] = table
            .conform_to(&layout[position], stored, rows)?
            .into_owned();
    }
    Ok(Arc::new(Frame {
        layout: Arc::new(layout),
        tables,
        state: frame.state.clone(),
    }))
}

/// Fails if a table would have two columns of one name. SQL ignores case, so this does too.
fn check_columns(codecs: &WorldCodecs) -> Result<()> {
    for table in &codecs.tables {
        let mut seen = HashSet::new();
        let schema = table::schema(&table.layout.columns);
        if let Some(field) = schema
            .fields()
            .iter()
            .find(|field| !seen.insert(field.name().to_lowercase()))
        {
            let message = format!(
                "{} would have two columns named `{}`; give the field another name with \
                     `#[serde(rename = \"..\")]`",
                table.names,
                field.name()
            );
            return Err(Error::new(ErrorKind::Name, message));
        }
    }
    Ok(())
}
