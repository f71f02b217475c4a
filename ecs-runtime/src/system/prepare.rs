//! What a parameter can ask of a world that is being made.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Messages, Resettable, Runner, SystemData, SystemParam};
use crate::declare::{Access, FieldDesc, ParamDesc, SystemDesc};
use crate::storage::Storage;
use crate::verify::CheckedManifest;

/// A world that has passed its checks, and whose systems are being prepared one after another.
pub struct PrepareContext<'a> {
    pub(crate) storage: &'a mut Storage,
    pub(crate) messages: &'a mut Messages,
    pub(crate) fields: &'static [FieldDesc],
    pub(crate) checked: CheckedManifest,
    /// Whether the system runs in the tick, and not in another schedule or under a condition.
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
    /// What it returned in its latest run, if it is a condition.
    pub answer: Option<Arc<AtomicBool>>,
    /// What saves must keep of it. Only the code that saves knows their type.
    pub saved: Vec<Box<dyn Any + Send + Sync>>,
}

impl PrepareContext<'_> {
    /// A new instance of one of the manifest's systems.
    pub(crate) fn prepare(&mut self, system: &'static SystemDesc) -> (Runner, SystemExtras) {
        let SystemData(build) = system.runtime.downcast_ref().expect("the macro wrote it");
        for phase in system.phases.iter().rev() {
            self.current.unprepared.extend(phase.params.iter().rev());
        }
        (build(self), std::mem::take(&mut self.current))
    }

    /// Prepares the system's next parameter.
    pub(super) fn confirmed<P: SystemParam>(&mut self) -> P::State {
        self.confirm(&P::ACCESS);
        P::prepare(self)
    }

    /// Panics unless the next parameter has the access that the world checked. The macros write a
    /// parameter's type once to describe it and once to fetch it, and a type macro in it can expand
    /// to something else each time.
    fn confirm(&mut self, access: &Access) {
        let param = self
            .current
            .unprepared
            .pop()
            .expect("every parameter is described");
        let is_same = match (param.access, access) {
            // Its fields are confirmed next.
            (Access::Group(fields), Access::Group(others)) => {
                self.current.unprepared.extend(fields.iter().rev());
                fields.len() == others.len()
            }
            (Access::Group(_), _) | (_, Access::Group(_)) => false,
            _ => self.checked.is_same_access(&param.access, access),
        };
        assert!(
            is_same,
            "`{}` does not name the same type each time that it is expanded: use a type alias",
            param.text
        );
    }
}
