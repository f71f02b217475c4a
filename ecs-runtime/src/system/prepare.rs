//! What a parameter can ask of a world that is being made.

use std::any::Any;
use std::sync::Arc;

use super::{Messages, Resettable, Runner, SystemData};
use crate::declare::{Access, FieldDesc, ParamDesc, SystemDesc};
use crate::storage::Storage;
use crate::verify::CheckedManifest;

/// A world that has passed its checks, and whose systems are being prepared one after another.
pub struct PrepareContext<'a> {
    pub(crate) storage: &'a mut Storage,
    pub(crate) messages: &'a mut Messages,
    pub(crate) fields: &'static [FieldDesc],
    pub(crate) checked: CheckedManifest,
    /// Whether the system runs in the tick, and not in another schedule.
    pub(crate) every_tick: bool,
    pub(crate) current: SystemExtras,
}

/// What the parameters of one system leave with its step.
#[derive(Default)]
pub(crate) struct SystemExtras {
    /// The parameters that are yet to be prepared, last first.
    unprepared: Vec<&'static ParamDesc>,
    /// Its `Shared` values, which the step resets after each run.
    pub shared: Vec<Arc<dyn Resettable>>,
    /// What saves must keep of it. Only the code that saves knows their type.
    pub saved: Vec<Box<dyn Any + Send + Sync>>,
}

impl PrepareContext<'_> {
    /// A new instance of one of the manifest's systems.
    pub(crate) fn prepare(&mut self, system: &'static SystemDesc) -> (Runner, SystemExtras) {
        let SystemData(build) = system.runtime.downcast_ref().expect("the macro wrote it");
        self.current.unprepared.extend(system.params());
        self.current.unprepared.reverse();
        (build(self), std::mem::take(&mut self.current))
    }

    /// Panics unless the next parameter has the access that the world checked. The macros write a
    /// parameter's type once to describe it and once to fetch it, and a type macro in it can expand
    /// to something else each time.
    pub(super) fn confirm(&mut self, access: &Access) {
        let param = self
            .current
            .unprepared
            .pop()
            .expect("every parameter is described");
        assert!(
            self.checked.is_same_access(&param.access, access),
            "`{}` does not name the same type each time that it is expanded: use a type alias",
            param.text
        );
    }
}
