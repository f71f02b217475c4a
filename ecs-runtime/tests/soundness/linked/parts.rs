//! States, keys and relations of each sort, and archetypes that hold them in every way.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use ecs_runtime::prelude::*;

use super::faults::{answer, on_drop, on_key_call};
use crate::ledger::{Ledger, Token};

pub const PARTS: usize = 10;
/// By [`Part::INDEX`].
pub type Values = [Option<Value>; PARTS];

/// What a component stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Number(u8),
    Node(Entity<dyn Node>),
    Hub(Entity<dyn Hub>),
}

impl Value {
    pub fn target(self) -> Option<Entity> {
        match self {
            Self::Number(_) => None,
            Self::Node(node) => Some(node.erase()),
            Self::Hub(hub) => Some(hub.erase()),
        }
    }
}

pub trait Part: Component {
    const INDEX: usize;

    fn new(value: Value, ledger: Ledger) -> Self;
    fn value(&self) -> Value;

    fn among(values: Values, ledger: Ledger) -> Option<Self> {
        values[Self::INDEX].map(|value| Self::new(value, ledger))
    }
}

/// A number whose `Drop`, `Hash`, `Eq` and `Clone` can be made to fail.
pub struct Fragile(pub u8, Token, Ledger);

impl Drop for Fragile {
    fn drop(&mut self) {
        on_drop();
    }
}

impl Clone for Fragile {
    fn clone(&self) -> Self {
        on_key_call();
        Self(self.0, self.2.token(), self.2)
    }
}

impl Hash for Fragile {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        on_key_call();
        // Different keys often have one hash.
        hasher.write_u8(answer(self.0 % 2));
    }
}

impl PartialEq for Fragile {
    fn eq(&self, other: &Self) -> bool {
        on_key_call();
        assert!(self.1.is_alive() && other.1.is_alive());
        answer((self.0 == other.0).into()) == 1
    }
}

impl Eq for Fragile {}

macro_rules! numbers {
    ($($index:literal $name:ident $(($($options:tt)*))?;)*) => {$(
        #[derive(Component, Clone, PartialEq, Eq, Hash)]
        $(#[component($($options)*)])?
        pub struct $name(pub Fragile);

        impl Part for $name {
            const INDEX: usize = $index;

            fn new(value: Value, ledger: Ledger) -> Self {
                let Value::Number(number) = value else { unreachable!() };
                Self(Fragile(number, ledger.token(), ledger))
            }

            fn value(&self) -> Value {
                assert!(self.0.1.is_alive());
                Value::Number(self.0.0)
            }
        }
    )*};
}

thread_local! {
    /// A relation has no room for a token.
    pub static RELATIONS_ALIVE: Cell<usize> = const { Cell::new(0) };
}

macro_rules! relations {
    ($($index:literal $name:ident to $target:ident ($($options:tt)*);)*) => {$(
        #[derive(Component)]
        #[component($($options)*)]
        pub struct $name(Entity<dyn $target>);

        impl Part for $name {
            const INDEX: usize = $index;

            fn new(value: Value, _: Ledger) -> Self {
                let Value::$target(target) = value else { unreachable!() };
                RELATIONS_ALIVE.set(RELATIONS_ALIVE.get() + 1);
                Self(target)
            }

            fn value(&self) -> Value {
                Value::$target(self.0)
            }
        }

        impl Clone for $name {
            fn clone(&self) -> Self {
                on_key_call();
                RELATIONS_ALIVE.set(RELATIONS_ALIVE.get() + 1);
                Self(self.0)
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                RELATIONS_ALIVE.set(RELATIONS_ALIVE.get() - 1);
                on_drop();
            }
        }
    )*};
}

// They are numbered in the order that bundles give them.
numbers! {
    0 Heat;
    1 Key (indexed);
    2 Badge (indexed, sparse, tracked);
    6 Awake (tracked);
    7 Asleep (indexed, sparse);
    9 Dull (sparse, tracked);
}

relations! {
    3 Owner to Hub (relation, tracked);
    4 Parent to Node (relation(acyclic), sparse, tracked);
    5 Bond to Node (relation(cascade));
    8 Carried to Node (relation(cascade), tracked);
}

pub const KEYS: [usize; 3] = [Key::INDEX, Badge::INDEX, Asleep::INDEX];
/// In the order of the first table's columns, which is the order in which they let go of a target.
pub const RELATIONS: [usize; 4] = [Owner::INDEX, Parent::INDEX, Bond::INDEX, Carried::INDEX];

/// Evaluates the expression with `$T` as the component that has this index.
macro_rules! with_part {
    ($index:expr, $T:ident => $body:expr) => {
        with_part!($index, $T in [Heat Key Badge Owner Parent Bond Awake Asleep Carried Dull] => $body)
    };
    ($index:expr, $T:ident in [$($name:ident)*] => $body:expr) => {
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
pub trait Node {
    fn heat(&self) -> &Heat;
    fn key(&self) -> &Key;
    fn badge(&self) -> Option<&Badge>;
    fn parent(&self) -> Option<&Parent>;
    fn bond(&self) -> Option<&Bond>;
    #[one_of(mode)]
    fn awake(&self) -> Option<&Awake>;
    #[one_of(mode)]
    fn asleep(&self) -> Option<&Asleep>;
    #[one_of(mode)]
    fn carried(&self) -> Option<&Carried>;
}

#[archetype]
pub trait Hub: Node {
    #[packed]
    fn owner(&self) -> Option<&Owner>;
}

#[archetype]
pub trait Leaf: Node {
    fn owner(&self) -> &Owner;
}

/// It has states and nothing else that is watched, so it takes the ordinary paths.
#[archetype]
pub trait Moth {
    fn heat(&self) -> &Heat;
    #[one_of(glow)]
    fn awake(&self) -> Option<&Awake>;
    #[one_of(glow)]
    fn dull(&self) -> Option<&Dull>;
}

/// What are states elsewhere are plain optionals here.
#[archetype]
pub trait Loose {
    fn heat(&self) -> &Heat;
    fn key(&self) -> Option<&Key>;
    fn owner(&self) -> Option<&Owner>;
    fn parent(&self) -> Option<&Parent>;
    fn awake(&self) -> Option<&Awake>;
    fn asleep(&self) -> Option<&Asleep>;
    fn dull(&self) -> Option<&Dull>;
}

/// A row crosses up to three edges, with states and neighbours of every sort.
#[archetype]
pub trait Swarm {
    fn heat(&self) -> &Heat;
    fn badge(&self) -> Option<&Badge>;
    fn parent(&self) -> Option<&Parent>;
    #[one_of(swarming)]
    fn awake(&self) -> Option<&Awake>;
    #[packed]
    #[one_of(swarming)]
    fn asleep(&self) -> Option<&Asleep>;
    #[one_of(swarming)]
    fn carried(&self) -> Option<&Carried>;
    #[one_of(swarming)]
    fn dull(&self) -> Option<&Dull>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Hub,
    Leaf,
    Moth,
    Loose,
    Swarm,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Hub, Self::Leaf, Self::Moth, Self::Loose, Self::Swarm];

    /// `!` is required, `?` optional, `s` a state and `-` undeclared.
    pub fn member(self, part: usize) -> u8 {
        [
            b"!!????sss-",
            b"!!?!??sss-",
            b"!-----s--s",
            b"!?-??-??-?",
            b"!-?-?-ssss",
        ][self as usize][part]
    }

    pub fn states(self) -> impl Iterator<Item = usize> + Clone {
        (0..PARTS).filter(move |&part| self.member(part) == b's')
    }

    /// The parts that its rows are sorted by, in the order of their runs.
    pub fn packed(self) -> Vec<usize> {
        match self {
            Self::Hub => vec![Owner::INDEX],
            Self::Swarm => self.states().collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_node(self) -> bool {
        matches!(self, Self::Hub | Self::Leaf)
    }

    pub fn can_be_target_of(self, relation: usize) -> bool {
        self == Self::Hub || self.is_node() && relation != Owner::INDEX
    }
}
