//! The frames of a history, wherever they are kept.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use super::disk::{Folder, Writer};
use crate::save::error::{Error, ErrorKind, Result};
use crate::save::frame::Frame;
use crate::save::limits::{BUFFERED_BYTES, BUFFERED_TICKS};

pub(super) struct Timeline {
    keeper: Keeper,
    /// The frames that are not in a folder.
    recent: VecDeque<Arc<Frame>>,
}

enum Keeper {
    Memory {
        window: usize,
        /// A fork's view of its parent's folder, and the last tick that they share.
        inherited: Option<(Folder, u64)>,
    },
    Writer {
        writer: Writer,
        buffered_bytes: usize,
    },
    Reader(Folder),
}

impl Timeline {
    fn new(keeper: Keeper) -> Self {
        Self {
            keeper,
            recent: VecDeque::new(),
        }
    }

    pub fn in_memory() -> Self {
        Self::new(Keeper::Memory {
            window: usize::MAX,
            inherited: None,
        })
    }

    pub fn writing(path: &Path) -> Result<Self> {
        Ok(Self::new(Keeper::Writer {
            writer: Writer::open(path)?,
            buffered_bytes: 0,
        }))
    }

    /// As `writing`, for a copy of a history. The verb says what is being done.
    pub fn writing_new(path: &Path, verb: &str) -> Result<Self> {
        let timeline = Self::writing(path)?;
        if timeline.span()?.is_some() {
            let path = path.display();
            let message = format!("{path} already holds a history; {verb} into a new folder");
            return Err(Error::new(ErrorKind::Tick, message));
        }
        Ok(timeline)
    }

    pub fn reading(path: &Path) -> Result<Self> {
        Ok(Self::new(Keeper::Reader(Folder::open(path)?)))
    }

    /// A timeline in memory that shares this one's frames up to the tick.
    pub fn fork(&self, tick: u64) -> Result<Self> {
        let window = match self.keeper {
            Keeper::Memory { window, .. } => window,
            _ => usize::MAX,
        };
        let flushed = self.flushed_span()?.zip(self.folder());
        let inherited = flushed.map(|((_, last), (folder, _))| (folder.clone(), last.min(tick)));
        let recent = self
            .recent
            .iter()
            .filter(|frame| frame.state.tick <= tick)
            .cloned()
            .collect();
        Ok(Self {
            keeper: Keeper::Memory { window, inherited },
            recent,
        })
    }

    pub fn set_window(&mut self, ticks: usize) {
        if let Keeper::Memory { window, .. } = &mut self.keeper {
            *window = ticks;
        }
        self.trim();
    }

    fn trim(&mut self) {
        if let Keeper::Memory { window, inherited } = &mut self.keeper
            && self.recent.len() >= *window
        {
            self.recent.drain(..self.recent.len() - *window);
            *inherited = None;
        }
    }

    /// The folder, and the last of its ticks that belongs to this timeline.
    fn folder(&self) -> Option<(&Folder, u64)> {
        match &self.keeper {
            Keeper::Memory { inherited, .. } => {
                inherited.as_ref().map(|(folder, last)| (folder, *last))
            }
            Keeper::Writer { writer, .. } => Some((&writer.folder, u64::MAX)),
            Keeper::Reader(folder) => Some((folder, u64::MAX)),
        }
    }

    fn flushed_span(&self) -> Result<Option<(u64, u64)>> {
        let Some((folder, until)) = self.folder() else {
            return Ok(None);
        };
        Ok(folder.span()?.map(|(first, last)| (first, last.min(until))))
    }

    /// The first and the last tick.
    pub fn span(&self) -> Result<Option<(u64, u64)>> {
        let ends = self.recent.front().zip(self.recent.back());
        let recent = ends.map(|(first, last)| (first.state.tick, last.state.tick));
        Ok(match (self.flushed_span()?, recent) {
            (Some((first, _)), Some((_, last))) => Some((first, last)),
            (flushed, recent) => flushed.or(recent),
        })
    }

    /// If it fails, the frame was not added.
    pub fn push(&mut self, frame: Arc<Frame>) -> Result<()> {
        let is_full = match self.keeper {
            Keeper::Memory { .. } => false,
            Keeper::Writer { buffered_bytes, .. } => {
                buffered_bytes + frame.size() > BUFFERED_BYTES
                    || self.recent.len() >= BUFFERED_TICKS
            }
            Keeper::Reader(_) => {
                let message = "this history was opened for reading; `History::to_folder` opens it for recording";
                return Err(Error::new(ErrorKind::Locked, message));
            }
        };
        // A segment has one layout, and a copied history may have several.
        if is_full
            || self
                .recent
                .back()
                .is_some_and(|last| last.layout != frame.layout)
        {
            self.flush()?;
        }
        if let Keeper::Writer { buffered_bytes, .. } = &mut self.keeper {
            *buffered_bytes += frame.size();
        }
        self.recent.push_back(frame);
        self.trim();
        Ok(())
    }

    pub fn flush(&mut self) -> Result<()> {
        let Keeper::Writer {
            writer,
            buffered_bytes,
        } = &mut self.keeper
        else {
            return Ok(());
        };
        let committed = writer.commit(self.recent.make_contiguous());
        if committed.is_ok() {
            self.recent.clear();
            *buffered_bytes = 0;
        }
        committed.and(writer.settle())
    }

    /// Visits the frames of these ticks in order. Tables that are not wanted may be left empty.
    pub fn scan(
        &self,
        ticks: RangeInclusive<u64>,
        wanted: &dyn Fn(&str) -> bool,
        visit: &mut dyn FnMut(Arc<Frame>) -> Result<()>,
    ) -> Result<()> {
        if let Some((folder, until)) = self.folder() {
            folder.scan(&(*ticks.start()..=until.min(*ticks.end())), wanted, visit)?;
        }
        let first = self
            .recent
            .partition_point(|frame| frame.state.tick < *ticks.start());
        let frames = self
            .recent
            .range(first..)
            .take_while(|frame| frame.state.tick <= *ticks.end());
        frames.cloned().try_for_each(visit)
    }

    pub fn frame(&self, tick: u64) -> Result<Arc<Frame>> {
        let mut found = None;
        self.scan(tick..=tick, &|_| true, &mut |frame| {
            found = Some(frame);
            Ok(())
        })?;
        if let Some(frame) = found {
            return Ok(frame);
        }
        let holds = match self.span()? {
            Some((first, last)) => format!("which runs from tick {first} to tick {last}"),
            None => "which is empty".into(),
        };
        Err(Error::new(
            ErrorKind::Tick,
            format_args!("tick {tick} is not in the history, {holds}"),
        ))
    }
}

impl Drop for Timeline {
    fn drop(&mut self) {
        if let Err(error) = self.flush() {
            eprintln!("warning: the history's last ticks may be lost: {error}");
        }
    }
}
