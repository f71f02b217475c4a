//! The programs that go through the matrix.

pub struct Example {
    pub name: &'static str,
    pub source: &'static str,
    pub systems: usize,
    /// What it takes from the prelude of `core`.
    pub from_core: &'static str,
    /// What it takes from `alloc`.
    pub from_alloc: &'static [&'static str],
}

impl Example {
    pub const EACH: [Self; 2] = [
        Self {
            name: "surface",
            source: include_str!("../../examples/surface/src/main.rs"),
            systems: 17,
            from_core: "Clone, Copy, Debug, Default, Into as _, Iterator as _, None, Ok, Option, PartialEq, Sized, Some",
            from_alloc: &["format", "string::String", "vec::Vec"],
        },
        Self {
            name: "states",
            source: include_str!("../../examples/states/src/main.rs"),
            systems: 4,
            from_core: "Clone, Copy, Default, Eq, Hash, Iterator as _, Ok, Option, PartialEq, Some",
            from_alloc: &[],
        },
    ];
}
