//! A key whose `Drop` panics in every copy. The world's copy goes while the entity's is in flight.

use ecs_runtime::prelude::*;

use crate::ledger::{assert_explodes, explode};

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(indexed)]
struct Mine(u8);

impl Drop for Mine {
    fn drop(&mut self) {
        explode();
    }
}

#[derive(Component)]
#[component(relation)]
struct Beside(Entity);

#[archetype]
trait Field {
    fn mine(&self) -> Option<&Mine>;
    fn beside(&self) -> Option<&Beside>;
}

#[manifest(archetypes(Field))]
struct Front;

#[test]
fn two_copies_of_a_key_that_panic_do_not_abort() {
    let mut world = World::new(Front);
    let mut fields = world.spawner::<dyn Field>();
    let (field, gone) = (fields.spawn(Mine(1)), fields.spawn(()).erase());
    world.despawn(gone).unwrap();

    assert_explodes(|| world.insert(field, Mine(2)));
    let refused = (Mine(3), Beside(gone));
    assert_explodes(|| world.spawner::<dyn Field>().convert(field, refused));
    assert_eq!(world.get::<Mine>(field).map(|mine| mine.0), Some(2));
    assert_explodes(|| world.remove::<Mine>(field));
    assert!(!world.has::<Mine>(field));
}
