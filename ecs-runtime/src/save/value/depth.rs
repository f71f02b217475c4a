//! How deep a reader or writer is in a value, so that no value can overflow the stack.

use crate::save::error::{Error, ErrorKind, Result};

/// How many lists, maps, structs and variants may lie around a part of a value.
pub(super) const MAX_LEVELS: u16 = 256;

/// The same for `Some`s and newtypes. They may take no bytes, so the input does not bound them.
const MAX_WRAPPERS: u16 = 4 * MAX_LEVELS;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Depth {
    levels: u16,
    wrappers: u16,
}

impl Depth {
    pub const TOP: Self = Self {
        levels: 0,
        wrappers: 0,
    };

    /// Inside a list, map, struct or variant.
    #[inline]
    pub fn nested(self) -> Result<Self> {
        let levels = self.levels + 1;
        (levels <= MAX_LEVELS)
            .then_some(Self { levels, ..self })
            .ok_or_else(too_deep)
    }

    /// Inside a `Some` or a newtype.
    #[inline]
    pub fn wrapped(self) -> Result<Self> {
        let wrappers = self.wrappers + 1;
        (wrappers <= MAX_WRAPPERS)
            .then_some(Self { wrappers, ..self })
            .ok_or_else(too_deep)
    }
}

#[cold]
pub(super) fn too_deep() -> Error {
    let message = format_args!(
        "a value nests deeper than the limit of {MAX_LEVELS} levels, or of {MAX_WRAPPERS} `Some`s \
         and newtypes"
    );
    Error::new(ErrorKind::Limit, message)
}
