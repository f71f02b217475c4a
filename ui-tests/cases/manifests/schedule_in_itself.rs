//! A schedule lists itself

include!("../space.rs");

#[schedule(keep_score, Frame)]
struct Frame;

#[manifest(archetypes(Wreck), systems(Frame))]
struct Game(Score);

fn main() {}
