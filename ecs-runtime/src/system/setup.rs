//! What a parameter can ask of a world that is being made.

use std::sync::Arc;

use super::{Messages, Resettable};
use crate::descriptor::{Access, FieldDesc, ParamDesc, QueryDesc};
use crate::storage::Storage;

/// One instance of one system is being prepared. Only a new world makes one, after its checks.
pub struct Setup<'a> {
    pub(crate) storage: &'a mut Storage,
    pub(crate) messages: &'a mut Messages,
    pub(crate) fields: &'static [FieldDesc],
    /// The positions of the tables that a query can match.
    pub(crate) matches: &'a dyn Fn(&QueryDesc) -> Vec<u32>,
    /// The parameters that the world has checked and that are yet to be prepared, in order.
    pub(crate) checked: &'a mut dyn Iterator<Item = &'static ParamDesc>,
    pub(crate) every_tick: bool,
    /// The instance's `Shared` values.
    pub(crate) shared: Vec<Arc<dyn Resettable>>,
    #[cfg(feature = "history")]
    pub(crate) kept: Vec<Arc<dyn crate::history::KeptValue>>,
}

impl Setup<'_> {
    /// Panics unless the next parameter has the access that the world checked. The macros write a
    /// parameter's type once to describe it and once to fetch it, and a type macro in it can expand
    /// to something else each time.
    pub(super) fn confirm(&mut self, access: &Access) {
        let param = self.checked.next().expect("every parameter is described");
        assert!(
            param.access.is_same_as(access),
            "`{}` does not name the same type each time that it is expanded: use a type alias",
            param.text
        );
    }
}
