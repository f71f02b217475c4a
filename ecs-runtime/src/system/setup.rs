//! What a parameter can ask of a world that is being made.

use std::sync::Arc;

use super::{Messages, Resettable};
use crate::descriptor::{FieldDesc, QueryDesc};
use crate::storage::Storage;

/// One instance of one system is being prepared. Only a new world makes one, after its checks.
pub struct Setup<'a> {
    pub(crate) storage: &'a mut Storage,
    pub(crate) messages: &'a mut Messages,
    pub(crate) fields: &'static [FieldDesc],
    /// The positions of the tables that a query can match.
    pub(crate) matches: &'a dyn Fn(&QueryDesc) -> Vec<u32>,
    pub(crate) every_tick: bool,
    /// The instance's `Shared` values.
    pub(crate) shared: Vec<Arc<dyn Resettable>>,
    #[cfg(feature = "history")]
    pub(crate) kept: Vec<Arc<dyn crate::history::KeptValue>>,
}
