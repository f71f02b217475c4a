//! What the fast paths must do, and must not change. A debug build has plain loops in their place, so
//! `cargo xtask ci` runs these tests again with `--release`.

mod allocation;
mod copies;
mod runs;
mod same_bits;
mod scale;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod vectors;
