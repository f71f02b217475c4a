//! A save whose frame leaves out the columns that take more room packed than in the world. Those
//! are packed row by row as they are written.

use std::io::{self, Write};

use super::codecs::WorldCodecs;
use super::container::{Content, Length, put_cbor};
use super::error::{Error, ErrorKind, Result};
use super::frame::Frame;
use crate::storage::Storage;

/// A column that has been checked and measured, and is empty in the frame.
pub(super) struct Deferred {
    pub table: usize,
    pub column: usize,
    pub size: u64,
}

pub(super) struct Streamed<'a> {
    pub storage: &'a Storage,
    pub codecs: &'a WorldCodecs,
    pub frame: Frame,
    /// In the frame's order.
    pub deferred: Vec<Deferred>,
}

/// CBOR's major types.
const BYTES: u8 = 2 << 5;
const ARRAY: u8 = 4 << 5;
const MAP: u8 = 5 << 5;

/// The start of an item differs from its length, as a number, only in its major type.
fn put_head(major: u8, length: u64, sink: &mut impl Write) -> io::Result<()> {
    let mut head = Vec::new();
    put_cbor(&length, &mut head)?;
    head[0] |= major;
    sink.write_all(&head)
}

impl Content for Streamed<'_> {
    fn write(&self, sink: &mut impl Write) -> io::Result<()> {
        self.write_with(sink, |deferred, sink| self.fill(deferred, sink))
    }

    fn measure(&self, length: &mut Length) -> io::Result<()> {
        self.write_with(length, |deferred, length| {
            length.0 += deferred.size;
            Ok(())
        })
    }
}

impl Streamed<'_> {
    /// Writes what `Serialize` would for the whole frame. `fill` writes the rows of a deferred column.
    fn write_with<W: Write>(
        &self,
        sink: &mut W,
        fill: impl Fn(&Deferred, &mut W) -> io::Result<()>,
    ) -> io::Result<()> {
        let Frame {
            layout,
            tables,
            state,
        } = &self.frame;
        let mut deferred = self.deferred.iter().peekable();
        put_head(MAP, 3, sink)?;
        put_cbor("layout", sink)?;
        put_cbor(layout, sink)?;
        put_cbor("tables", sink)?;
        put_head(ARRAY, tables.len() as u64, sink)?;
        for (table, rows) in tables.iter().enumerate() {
            put_head(MAP, 3, sink)?;
            put_cbor("ids", sink)?;
            put_cbor(&rows.ids, sink)?;
            put_cbor("active", sink)?;
            put_cbor(&rows.active, sink)?;
            put_cbor("columns", sink)?;
            put_head(ARRAY, rows.columns.len() as u64, sink)?;
            for (column, packed) in rows.columns.iter().enumerate() {
                match deferred.next_if(|next| (next.table, next.column) == (table, column)) {
                    Some(next) => {
                        put_head(BYTES, next.size, sink).and_then(|()| fill(next, sink))?
                    }
                    None => put_cbor(packed, sink)?,
                }
            }
        }
        put_cbor("state", sink)?;
        put_cbor(state, sink)
    }

    /// Packs the column again. That fails only if a `Serialize` does not do the same each time.
    fn fill(&self, deferred: &Deferred, sink: &mut impl Write) -> io::Result<()> {
        let codec = &self.codecs.tables[deferred.table].components[deferred.column];
        let layout = &self.frame.layout[deferred.table].columns[deferred.column];
        let varies = || {
            let error = Error::new(ErrorKind::Value, "a value changed while it was being saved");
            error.within(codec.names())
        };
        let (mut left, mut refusal) = (deferred.size, None);
        let mut put = |row: &[u8]| -> Result<()> {
            left = left.checked_sub(row.len() as u64).ok_or_else(varies)?;
            refusal = sink.write_all(row).err();
            // Any error stops the rows, and the sink's own is given in its place.
            refusal.as_ref().map_or(Ok(()), |_| Err(varies()))
        };
        let packed = codec.stream(&self.storage.tables()[deferred.table], layout, &mut put);
        refusal.map_or(Ok(()), Err)?;
        let packed = packed.and_then(|()| (left == 0).then_some(()).ok_or_else(varies));
        packed.map_err(io::Error::other)
    }
}
