//! A component of each awkward kind, and archetypes that hold them in every way.

use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use ecs_runtime::prelude::*;

use crate::ledger::{Ledger, Token};

pub const PARTS: usize = 7;
/// By [`Part::INDEX`]: the number that each component stands for.
pub type Values = [Option<u16>; PARTS];

/// A component that stands for a number, and checks itself when that is read.
pub trait Part: Component {
    const INDEX: usize;

    fn new(value: u16, ledger: Ledger) -> Self;
    fn value(&self) -> u16;

    fn among(values: Values, ledger: Ledger) -> Option<Self> {
        values[Self::INDEX].map(|value| Self::new(value, ledger))
    }
}

#[derive(Component, Clone)]
pub struct Plain(pub u16);

/// Its size is no power of two.
#[derive(Component, Clone)]
pub struct Odd([u8; 3]);

#[derive(Component, Clone)]
pub struct Counted(u16, Token);

/// Zero-sized, with drop glue.
#[derive(Component)]
pub struct Tag(());

#[derive(Component, Clone)]
#[repr(align(128))]
pub struct Aligned(pub [u16; 64]);

#[derive(Component, Clone)]
#[component(tracked)]
pub struct Text(String);

#[derive(Component, Clone)]
#[component(sparse, tracked)]
pub struct Rare(Box<u16>, Token);

pub static TAGS_ALIVE: AtomicIsize = AtomicIsize::new(0);

impl Clone for Tag {
    fn clone(&self) -> Self {
        TAGS_ALIVE.fetch_add(1, Relaxed);
        Self(())
    }
}

impl Drop for Tag {
    fn drop(&mut self) {
        TAGS_ALIVE.fetch_sub(1, Relaxed);
    }
}

macro_rules! parts {
    ($($index:literal $name:ident:
        |$value:pat_param, $ledger:pat_param| $new:expr, |$this:pat_param| $read:expr, $intact:expr;
    )*) => {$(
        impl Part for $name {
            const INDEX: usize = $index;

            fn new($value: u16, $ledger: Ledger) -> Self {
                $new
            }

            fn value(&self) -> u16 {
                let $this = self;
                assert!($intact && (&raw const *self).is_aligned());
                $read
            }
        }
    )*};
}

parts! {
    0 Plain: |n, _| Self(n), |it| it.0, true;
    1 Odd: |n, _| Self([n as u8, (n >> 8) as u8, !n as u8]),
        |it| u16::from_le_bytes([it.0[0], it.0[1]]), it.0[2] == !it.0[0];
    2 Counted: |n, ledger| Self(n, ledger.token()), |it| it.0, it.1.is_alive();
    3 Tag: |_, _| Self(_ = TAGS_ALIVE.fetch_add(1, Relaxed)), |_| 0, true;
    4 Aligned: |n, _| Self([n; 64]), |it| it.0[0], it.0[63] == it.0[0];
    5 Text: |n, _| Self(n.to_string()), |it| it.0.parse().unwrap(), true;
    6 Rare: |n, ledger| Self(Box::new(n), ledger.token()), |it| *it.0, it.1.is_alive();
}

/// Evaluates the expression with `$T` as the component that has this index.
macro_rules! with_part {
    ($index:expr, $T:ident => $body:expr) => {
        with_part!(@ $index, $T, $body, Plain Odd Counted Tag Aligned Text Rare)
    };
    (@ $index:expr, $T:ident, $body:expr, $($name:ident)*) => {
        match $index {
            $($name::INDEX => {
                type $T = $name;
                $body
            })*
            _ => unreachable!(),
        }
    };
}
pub(super) use with_part;

#[archetype(abstract)]
pub trait Thing {
    fn plain(&self) -> &Plain;
    fn odd(&self) -> Option<&Odd>;
    fn text(&self) -> Option<&Text>;
}

#[archetype]
pub trait Light: Thing {
    fn counted(&self) -> Option<&Counted>;
    fn tag(&self) -> Option<&Tag>;
    fn rare(&self) -> Option<&Rare>;
}

#[archetype]
pub trait Heavy: Thing {
    fn counted(&self) -> &Counted;
    fn tag(&self) -> &Tag;
    fn aligned(&self) -> Option<&Aligned>;
}

#[archetype]
pub trait Giant: Heavy {
    fn rare(&self) -> &Rare;
    #[packed]
    fn packed(&self) -> Option<&Aligned>;
}

#[archetype]
pub trait Stranger {
    fn odd(&self) -> &Odd;
    fn aligned(&self) -> &Aligned;
    fn text(&self) -> &Text;
    fn plain(&self) -> Option<&Plain>;
}

/// The concrete archetypes, in the manifest's order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Light,
    Heavy,
    Giant,
    Stranger,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Light, Self::Heavy, Self::Giant, Self::Stranger];

    /// By [`Part::INDEX`]: `!` is required, `?` optional and `-` undeclared.
    fn contract(self) -> &'static [u8; PARTS] {
        [b"!???-??", b"!?!!??-", b"!?!!??!", b"?!--!!-"][self as usize]
    }

    pub fn requires(self, part: usize) -> bool {
        self.contract()[part] == b'!'
    }

    pub fn declares(self, part: usize) -> bool {
        self.contract()[part] != b'-'
    }
}
