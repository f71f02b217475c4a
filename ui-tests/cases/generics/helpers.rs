//! A generic helper lacks a bound, or its caller does not meet one

include!("../space.rs");

use ecs_runtime::{Bundle, Manifest, Spawns};

fn populate<M: Manifest>(world: &mut World<M>) {
    // Mistake: the manifest may not list it.
    world.spawner::<dyn Wreck>();
}

fn score<M: Manifest>(world: &mut World<M>) {
    // Mistake: likewise.
    world.run::<Scoring>().unwrap();
}

fn spawn_anything<B>(mut wrecks: Spawner<dyn Wreck>, parts: B) {
    // Mistake: it may be no bundle.
    wrecks.spawn(parts);
}

fn spawn_any_bundle<B: Bundle>(mut wrecks: Spawner<dyn Wreck>, parts: B) {
    // Mistake: it may be incomplete.
    wrecks.spawn(parts);
}

fn sink<Proof>(_parts: impl Spawns<dyn Wreck, Proof>) {}

fn too_little() {
    // Mistake: there is no `Scrap`.
    sink(Position(0.0));
}

fn main() {}
