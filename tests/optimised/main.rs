//! What the fast paths must not change, tested on the code that the optimiser makes of them.

mod allocation;
mod runs;
mod same_bits;
mod scale;
