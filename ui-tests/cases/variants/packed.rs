//! `#[packed]` in the wrong places

use ecs_runtime::prelude::*;

#[derive(Component)]
struct Idle;
#[derive(Component)]
struct Busy;
#[derive(Component)]
struct Charge<const N: u8>;

#[archetype]
trait Required {
    // Mistake: every entity has it.
    #[packed]
    fn idle(&self) -> &Idle;
}

#[archetype]
// Mistake: it names no member.
#[packed]
trait Whole {
    // Mistake: there is nothing to choose.
    #[packed(first)]
    fn idle(&self) -> Option<&Idle>;
    // Mistake: this is no member.
    #[packed]
    fn rests(&self) -> bool {
        true
    }
}

// Mistake: one stands for the group.
#[archetype]
trait Worker {
    #[packed]
    #[one_of(mode)]
    fn idle(&self) -> Option<&Idle>;
    #[packed]
    #[one_of(mode)]
    fn busy(&self) -> Option<&Busy>;
}

#[archetype(abstract)]
trait Weak {
    #[packed]
    fn weak(&self) -> Option<&Charge<1>>;
}

#[archetype(abstract)]
trait Strong {
    #[packed]
    fn strong(&self) -> Option<&Charge<2>>;
}

// Mistake: each parent packs an instantiation of its own.
#[archetype]
trait Lamp: Weak + Strong {}

fn main() {}
