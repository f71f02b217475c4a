//! `#[each]` is on an `impl`

include!("../space.rs");

#[derive(Default)]
struct Census;

#[each(dyn Ship)]
impl Census {
    #[phase]
    fn count(&mut self, _hull: &Hull) {}
}

#[manifest(archetypes(Ship), systems(Census))]
struct Game;

fn main() {}
