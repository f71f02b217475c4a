//! The return type of a condition is not written `bool`

include!("../space.rs");

type Answer = bool;

// Mistake: an alias.
#[system]
fn playing() -> Answer {
    true
}

// Mistake: it may fail.
#[system]
fn loaded() -> SystemResult<bool> {
    Ok(true)
}

// Mistake: an answer for each entity.
#[each(dyn Ship)]
fn whole(hull: &Hull) -> bool {
    hull.0 > 0
}

#[schedule(when(playing, when(loaded, repeat(whole, keep_score))))]
struct Frame;

fn main() {}
