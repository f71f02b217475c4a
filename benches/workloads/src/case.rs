//! One contender's way of doing one workload.

use crate::Workload;

/// A library, or the hand-written limit.
#[derive(Clone, Copy)]
pub struct Contender {
    pub name: &'static str,
    /// Each API that may be its fastest for a workload; none if it cannot do the job.
    pub cases: fn(Workload) -> Vec<Case>,
}

pub struct Case {
    /// The API that it uses.
    pub api: &'static str,
    job: Box<dyn Job>,
}

impl Case {
    /// A job that runs again and again on one state.
    pub fn steady<S: 'static>(
        api: &'static str,
        state: S,
        run: impl FnMut(&mut S) + 'static,
        checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Self {
        let job = Box::new(Closures(state, |_: &mut S| (), run, checksum));
        Self { api, job }
    }

    /// A job that uses its state up, so that each run needs a new one.
    pub fn fresh<S: 'static>(
        api: &'static str,
        make: impl Fn() -> S + 'static,
        run: impl FnMut(&mut S) + 'static,
        checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Self {
        let first = make();
        let reset = move |state: &mut S| *state = make();
        let job = Box::new(Closures(first, reset, run, checksum));
        Self { api, job }
    }

    /// Gets ready for a run. This is not timed.
    pub fn reset(&mut self) {
        self.job.reset();
    }

    #[inline]
    pub fn run(&mut self) {
        self.job.run();
    }

    /// A digest of the state, equal between all cases of a workload after as many runs.
    pub fn checksum(&mut self) -> u64 {
        self.job.checksum()
    }
}

trait Job {
    fn reset(&mut self);
    fn run(&mut self);
    fn checksum(&mut self) -> u64;
}

struct Closures<S, Reset, Run, Checksum>(S, Reset, Run, Checksum);

impl<S, Reset, Run, Checksum> Job for Closures<S, Reset, Run, Checksum>
where
    Reset: FnMut(&mut S),
    Run: FnMut(&mut S),
    Checksum: FnMut(&mut S) -> u64,
{
    fn reset(&mut self) {
        (self.1)(&mut self.0);
    }

    fn run(&mut self) {
        (self.2)(&mut self.0);
    }

    fn checksum(&mut self) -> u64 {
        (self.3)(&mut self.0)
    }
}
