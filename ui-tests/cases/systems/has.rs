//! `Has` is behind an alias, or in `#[each_block]`

include!("../space.rs");

type IsFrozen = Has<Frozen>;

// Mistake: the macro cannot see it.
#[each(dyn Ship)]
fn drift(_frozen: IsFrozen) {}

// Mistake: a block has no one answer.
#[each_block(dyn Ship)]
fn drag(_frozen: Has<Frozen>) {}

fn main() {}
