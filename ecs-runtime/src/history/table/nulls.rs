//! Arrays that hold only nulls. They share one buffer of zeros, so a wide one takes no more memory
//! than a narrow one.

use arrow_buffer::{Buffer, MutableBuffer, NullBuffer};
use arrow_data::ArrayData;
use arrow_schema::{ArrowError, DataType};

pub(super) struct Nulls {
    nulls: NullBuffer,
    /// Enough for the widest numbers, and for offsets.
    zeros: Buffer,
}

impl Nulls {
    pub fn new(rows: usize) -> Self {
        Self {
            nulls: NullBuffer::new_null(rows),
            zeros: MutableBuffer::from_len_zeroed((rows + 1) * size_of::<u64>()).into(),
        }
    }

    pub fn array(&self, kind: &DataType) -> Result<ArrayData, ArrowError> {
        let (buffers, children) = match kind {
            DataType::Struct(fields) => {
                let children = fields.iter().map(|field| self.array(field.data_type()));
                (0, children.collect::<Result<_, _>>()?)
            }
            DataType::List(item) | DataType::Map(item, _) => {
                (1, vec![ArrayData::new_empty(item.data_type())])
            }
            // Offsets, and then bytes.
            DataType::Utf8 | DataType::Binary => (2, Vec::new()),
            _ => (1, Vec::new()),
        };
        ArrayData::builder(kind.clone())
            .len(self.nulls.len())
            .nulls(Some(self.nulls.clone()))
            .buffers(vec![self.zeros.clone(); buffers])
            .child_data(children)
            .build()
    }
}
