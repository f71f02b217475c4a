//! A condition is listed as a step, or a step as a condition

include!("../space.rs");

#[system]
fn playing() -> bool {
    true
}

#[each(dyn Ship)]
fn drift(_position: &mut Position) {}

// Mistake: nothing uses the answer.
#[schedule(playing)]
struct Alone;

// Mistake: nor here.
#[schedule(parallel(playing, drift))]
struct Beside;

// Mistake: it gives no answer.
#[schedule(when(drift, keep_score))]
struct ByRows;

// Mistake: nor does a schedule.
#[schedule(repeat(Scoring, drift))]
struct BySchedule;

fn main() {}
