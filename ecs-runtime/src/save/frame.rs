//! A world at one tick, as plain data. The serde form of these types is the stored format.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::error::{Error, Result};
use super::value::{Input, Shape};

#[derive(Serialize, Deserialize)]
pub(crate) struct Frame {
    pub layout: Arc<Vec<TableLayout>>,
    /// One for each table of the layout.
    pub tables: Vec<Rows>,
    pub state: Arc<State>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TableLayout {
    pub name: String,
    pub columns: Vec<ColumnLayout>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct ColumnLayout {
    pub name: String,
    /// If so, each row starts with a flag, and a value follows only a 1.
    pub optional: bool,
    pub shape: Shape,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Rows {
    /// The live entities in row order, then those that have left since the last recorded tick.
    pub ids: Vec<u64>,
    pub active: usize,
    pub columns: Vec<Packed>,
}

/// All that a world holds beside its rows.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct State {
    pub tick: u64,
    /// The stamp that the next change gets.
    pub clock: u64,
    pub host_seen: u64,
    pub slots: Slots,
    pub stamps: Vec<Stamps>,
    pub resources: Vec<Values>,
    pub channels: Vec<Channel>,
    pub systems: Vec<System>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lookups: Vec<LookupOrder>,
}

/// The order in which lookups by one component give entities.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LookupOrder {
    pub name: String,
    /// The indexes of their slots, as little-endian `u32`s.
    pub slots: Packed,
}

/// The slots that hold no entity.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Slots {
    /// The ids that will be given out next, from the last to the first.
    pub free: Vec<u64>,
    /// The indices of slots that will never be used again.
    pub retired: Vec<u32>,
    /// Free slots that `free` leaves out, in ascending order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<Gaps>,
}

/// The slots from `high` down to `low` that no id and no retired slot names. They were never used.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Gaps {
    /// How many of the listed free ids come before them.
    pub after: usize,
    pub low: u32,
    pub high: u32,
}

/// The change stamps of a tracked column's live rows, as little-endian `u64`s. A row without the
/// component has 0.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stamps {
    pub table: usize,
    pub column: usize,
    pub added: Packed,
    pub changed: Packed,
}

/// Values of one type that are not components.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Values {
    pub name: String,
    pub shape: Arc<Shape>,
    pub count: usize,
    pub bytes: Packed,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Channel {
    pub is_removals: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind_change: Option<KindChange>,
    pub pending: Values,
    /// How many of those are from earlier ticks.
    pub earlier: usize,
    pub readers: Vec<Reader>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum KindChange {
    Entered,
    Left,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Reader {
    pub system: String,
    /// How many of the pending items it has had.
    pub read: usize,
    pub lost: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct System {
    pub name: String,
    /// Stamps up to this one are old to it.
    pub seen: u64,
    /// If it is given, `seen` speaks only of the stamps that these read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub filters: Option<Vec<Filter>>,
    pub kept: Vec<Values>,
}

/// An `Added` or a `Changed` filter.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Filter {
    pub component: String,
    pub is_added: bool,
}

/// Bytes that serialise as a byte string.
#[derive(Clone, Default)]
pub(crate) struct Packed(pub Vec<u8>);

impl Frame {
    /// About how many bytes it holds.
    pub fn size(&self) -> usize {
        let State { slots, stamps, .. } = &*self.state;
        let packed = (self.tables.iter().flat_map(|rows| &rows.columns))
            .chain(
                stamps
                    .iter()
                    .flat_map(|stamps| [&stamps.added, &stamps.changed]),
            )
            .chain(self.state.lookups.iter().map(|order| &order.slots))
            .chain(self.state.values().map(|values| &values.bytes));
        let ids: usize = self.tables.iter().map(|rows| rows.ids.len()).sum();
        8 * (ids + slots.free.len()) + packed.map(|packed| packed.0.len()).sum::<usize>()
    }

    /// Checks what readers rely on, in a frame that came from a file.
    pub fn validate(&self) -> Result<()> {
        TableLayout::validate(&self.layout)?;
        let fits = |(layout, rows): (&TableLayout, &Rows)| {
            rows.active <= rows.ids.len() && rows.columns.len() == layout.columns.len()
        };
        if self.tables.len() != self.layout.len() || !self.layout.iter().zip(&self.tables).all(fits)
        {
            return Err(Error::damaged("the tables do not match their description"));
        }
        self.state.validate()
    }
}

impl State {
    fn values(&self) -> impl Iterator<Item = &Values> {
        let pending = self.channels.iter().map(|channel| &channel.pending);
        let kept = self.systems.iter().flat_map(|system| &system.kept);
        self.resources.iter().chain(pending).chain(kept)
    }

    pub fn validate(&self) -> Result<()> {
        self.values()
            .try_for_each(|values| values.shape.validate())?;
        let kept = self.systems.iter().flat_map(|system| &system.kept);
        if let Some(values) = self
            .resources
            .iter()
            .chain(kept)
            .find(|values| values.count > 1)
        {
            let name = &values.name;
            return Err(Error::damaged(format_args!(
                "`{name}` has more than one value"
            )));
        }
        Ok(())
    }
}

impl TableLayout {
    pub fn validate(tables: &[Self]) -> Result<()> {
        for table in tables {
            if !is_storable_name(&table.name) {
                return Err(Error::damaged("a table's name is malformed"));
            }
            table
                .columns
                .iter()
                .try_for_each(|column| column.shape.validate())?;
        }
        Ok(())
    }
}

/// Whether the name is safe as a folder. Those that start with `_` are the history's own.
pub(crate) fn is_storable_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl ColumnLayout {
    /// Reads the start of a row: whether a value follows.
    pub fn is_present(&self, input: &mut Input<'_>) -> Result<bool> {
        if self.optional {
            input.flag()
        } else {
            Ok(true)
        }
    }

    /// The bytes of each of these rows, which are in ascending order.
    pub fn pick<'a>(&self, bytes: &'a [u8], rows: &[usize]) -> Result<Vec<&'a [u8]>> {
        let width = self.shape.width().filter(|_| !self.optional);
        let (mut input, mut next) = (Input(bytes), 0);
        let mut advance = |count: usize| {
            let before = input.0;
            match width {
                Some(width) => drop(input.take(count.saturating_mul(width))?),
                None => {
                    for _ in 0..count {
                        if self.is_present(&mut input)? {
                            input.skip(&self.shape)?;
                        }
                    }
                }
            }
            Ok(&before[..before.len() - input.0.len()])
        };
        let mut pick = |&row: &usize| {
            advance(row - next)?;
            next = row + 1;
            advance(1)
        };
        rows.iter().map(&mut pick).collect()
    }
}

impl Serialize for Packed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_byte_buf(Self::default())
    }
}

impl de::Visitor<'_> for Packed {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("bytes")
    }

    fn visit_byte_buf<E>(self, mut bytes: Vec<u8>) -> Result<Self, E> {
        // It has doubled as it was read.
        bytes.shrink_to_fit();
        Ok(Self(bytes))
    }
}

impl Rows {
    pub fn empty(table: &TableLayout) -> Self {
        let columns = vec![Packed::default(); table.columns.len()];
        Self {
            columns,
            ..Self::default()
        }
    }
}
