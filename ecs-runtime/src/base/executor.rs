//! A world's share of the machine: its instruction set and its threads.

use super::{Cpu, InstructionSet};

pub(crate) struct Executor {
    pub cpu: Cpu,
    /// `None` on one thread, so that a world starts no thread unless it is asked to.
    #[cfg(feature = "parallel")]
    pool: Option<rayon::ThreadPool>,
}

impl Executor {
    pub fn new() -> Self {
        Self {
            cpu: Cpu::up_to(InstructionSet::Avx512),
            #[cfg(feature = "parallel")]
            pool: None,
        }
    }

    pub fn threads(&self) -> usize {
        #[cfg(feature = "parallel")]
        if let Some(pool) = &self.pool {
            return pool.current_num_threads();
        }
        1
    }

    /// Stays on one thread where no others can be started: the results are the same.
    pub fn set_threads(&mut self, threads: usize) {
        #[cfg(feature = "parallel")]
        if threads != self.threads() {
            let builder = rayon::ThreadPoolBuilder::new()
                .num_threads(threads.min(contracts_model::limits::THREADS))
                .thread_name(|number| format!("ecs-{number}"));
            self.pool = (threads > 1).then(|| builder.build().ok()).flatten();
        }
        let _ = threads;
    }

    /// Runs `job` once for each number below `count`.
    pub fn for_each_index(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        #[cfg(feature = "parallel")]
        if let Some(pool) = &self.pool
            && count > 1
        {
            use rayon::prelude::*;
            return pool.install(|| (0..count).into_par_iter().with_max_len(8).for_each(job));
        }
        (0..count).for_each(job);
    }

    /// Runs `job` on each item, where each can go to a thread of its own.
    pub fn for_each_mut<T: Send>(&self, items: &mut [T], job: impl Fn(&mut T) + Sync) {
        #[cfg(feature = "parallel")]
        if let Some(pool) = &self.pool {
            use rayon::prelude::*;
            return pool.install(|| items.par_iter_mut().with_max_len(1).for_each(&job));
        }
        items.iter_mut().for_each(job);
    }
}
