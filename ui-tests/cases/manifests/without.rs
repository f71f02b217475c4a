//! `without` is given the wrong names

include!("../space.rs");

// Mistake: nothing to leave out.
#[schedule(without(Scoring))]
struct Whole;

// Mistake: no schedule.
#[schedule(without(keep_score, Scoring))]
struct Swapped;

// Mistake: a misspelt name.
#[schedule(without(Scoring, keep_scores))]
struct Misspelt;

fn main() {}
