//! `when`, `repeat` or `on_load` is malformed

include!("../space.rs");

#[system]
fn playing() -> bool {
    true
}

// Mistake: no steps.
#[schedule(when(playing))]
struct Empty;

// Mistake: an expression.
#[schedule(when(!playing, keep_score))]
struct Negated;

// Mistake: a call.
#[schedule(repeat(playing(), keep_score))]
struct Called;

// Mistake: the first step would become the condition.
#[schedule(when(#[cfg(any())] playing, keep_score))]
struct Configured;

// Mistake: `parallel` has no nested steps.
#[schedule(parallel(when(playing, keep_score), keep_score))]
struct Inside;

// Mistake: it belongs beside the list.
#[manifest(systems(on_load(Scoring)))]
struct Game;

fn main() {}
