//! Copying a history into today's layout.

use std::ops::RangeBounds;
use std::path::Path;
use std::sync::Arc;

use super::History;
use super::reading::inclusive;
use super::timeline::Timeline;
use crate::save::codecs::WorldCodecs;
use crate::save::error::{Error, Result};
use crate::save::frame::{Frame, Rows, State};

impl<M> History<M> {
    /// Copies these ticks into a new folder, as if they had been recorded under today's contracts.
    ///
    /// A folder's files keep the names and types that they were written with, so after a change of
    /// contracts, other programs find files that disagree. In the copy, all of a table's files have
    /// today's columns. The copy is a whole history, which can be restored and resumed. This one
    /// does not change.
    ///
    /// It fails at the first tick whose rows do not fit today's contracts, and the error names that
    /// tick. The new folder then holds the ticks before it.
    ///
    /// ```no_run
    /// # use ecs_runtime::{history::History, prelude::*};
    /// # #[manifest(archetypes())]
    /// # struct Game;
    /// History::<Game>::open("run")?.export(.., "today")?;
    /// # Ok::<(), ecs_runtime::history::Error>(())
    /// ```
    pub fn export(
        &self,
        ticks: impl RangeBounds<u64>,
        path: impl AsRef<Path>,
    ) -> Result<(), Error> {
        let mut copy = Timeline::writing_new(path.as_ref(), "export")?;
        self.timeline
            .scan(inclusive(ticks), &|_| true, &mut |frame| {
                let tick = frame.state.tick;
                let frame = in_todays_layout(&self.codecs, frame);
                copy.push(frame.map_err(|error| error.within(format_args!("tick {tick}")))?)
            })?;
        copy.flush()
    }
}

/// The table of an archetype that is gone has no layout today. It follows the others, as it is.
fn in_todays_layout(codecs: &WorldCodecs, frame: Arc<Frame>) -> Result<Arc<Frame>> {
    if frame.layout == codecs.layout {
        return Ok(frame);
    }
    let mut layout = codecs.layout.clone();
    let mut tables: Vec<_> = layout.iter().map(Rows::empty).collect();
    // For each stored table: its new position, and the stored column behind each new one.
    let mut moves = Vec::new();
    for (stored, rows) in frame.layout.iter().zip(&frame.tables) {
        let Some(position) = codecs.position_of(&stored.name) else {
            moves.push((tables.len(), (0..stored.columns.len()).map(Some).collect()));
            Arc::make_mut(&mut layout).push(stored.clone());
            tables.push(rows.clone());
            continue;
        };
        let table = &codecs.tables[position];
        if rows.ids.is_empty() {
            moves.push((position, Vec::new()));
        } else if tables[position].ids.is_empty() {
            moves.push((position, table.sources(stored, rows)?));
            tables[position] = table.conform(stored, rows)?.into_owned();
        } else {
            return Err(Error::contract(format_args!(
                "two stored archetypes would both load as {}",
                table.names
            )));
        }
    }
    // Change stamps are the only part of a state that goes by position.
    let mut state = State::clone(&frame.state);
    state.stamps.retain_mut(|stamps| {
        let moved = moves.get(stamps.table).and_then(|(table, sources)| {
            let column = sources.iter().position(|&at| at == Some(stamps.column))?;
            Some((*table, column))
        });
        (stamps.table, stamps.column) = moved.unwrap_or_default();
        moved.is_some()
    });
    Ok(Arc::new(Frame {
        layout,
        tables,
        state: Arc::new(state),
    }))
}
