//! Snapshots of every awkward kind of column, with the model rewound beside the world.

use ecs_runtime::prelude::*;

use super::Run;
use super::systems::Trial;

impl Run {
    /// Takes a snapshot while changes are yet to be seen, goes on, and comes back to it.
    pub fn stray_and_rewind(&mut self) {
        // It is taken over one that has more rows in some tables, and fewer in others.
        let mut snapshot = self.world.snapshot().unwrap();
        let thinning = self.rng.bool();
        self.act_directly(thinning);
        self.write();
        self.world.snapshot_into(&mut snapshot).unwrap();
        let expected = self.expected.clone();

        self.act_directly(!thinning);
        self.tick(!thinning);
        self.write();
        if self.rng.u8(..4) == 0 {
            let threads = self.world.threads();
            self.world = World::new(Trial::new(self.ledger));
            self.world.set_threads(threads);
        }
        self.world.restore(&snapshot).unwrap();
        self.expected = expected;
        drop(snapshot);
        self.compare();
    }
}
