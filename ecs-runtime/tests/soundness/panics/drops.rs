//! Panics in a `Drop`.

use super::*;

#[test]
fn drops_panic_in_despawn() {
    for bombs in 1..8 {
        let mut field = Field::new(bombs);
        assert_explodes(|| field.world.despawn(field.entities[1]));
        assert!(!field.world.contains(field.entities[1]));
        field.assert_holds(&[0, 3, 2]);
    }
}

#[test]
fn drops_panic_in_despawn_all_and_the_other_entities_still_go() {
    for bombs in 1..8 {
        let mut field = Field::new(bombs);
        let second_bomb = full(4, field.ledger, bombs);
        field.world.spawner::<dyn Full>().spawn(second_bomb);
        assert_explodes(|| field.world.despawn_all::<dyn Numbered>());
        field.assert_holds(&[]);

        let mut field = Field::new(bombs);
        field.world.resources_mut().left =
            Field::script(|commands, _| commands.despawn_all::<AnyArchetype>());
        assert_explodes(|| field.world.tick());
        field.assert_holds(&[]);
    }
}

#[test]
fn drops_panic_in_convert() {
    for bombs in 1..8 {
        let mut field = Field::new(bombs);
        let entity = field.entities[1];
        assert_explodes(|| field.world.spawner::<dyn Husk>().convert(entity, ()));
        assert_eq!(field.world.get::<Number>(entity.erase()).unwrap().0, 1);
        field.assert_holds(&[0, 3, 2]);

        let mut field = Field::new(bombs);
        let (entity, replacements) = (field.entities[1], full(7, field.ledger, 0));
        assert_explodes(|| {
            field
                .world
                .spawner::<dyn Full>()
                .convert(entity, replacements)
        });
        field.assert_holds(&[0, 7, 2, 3]);
    }
}

#[test]
fn a_drop_panics_in_replace_or_remove() {
    type Action = fn(&mut World<Minefield>, Entity<dyn Full>, Token);
    let actions: [Action; 5] = [
        |world, entity, token| drop(world.insert(entity, Dense(1, token))),
        |world, entity, token| drop(world.insert(entity, Extra(1, token))),
        |world, entity, token| drop(world.insert(entity, Sparse(1, token))),
        |world, entity, _| drop(world.remove::<Extra>(entity)),
        |world, entity, _| drop(world.remove::<Sparse>(entity)),
    ];
    for (action, bombs) in actions.into_iter().zip([1, 2, 4, 2, 4]) {
        let mut field = Field::new(bombs);
        assert_explodes(|| action(&mut field.world, field.entities[1], field.ledger.token()));
        field.assert_holds(&[0, 1, 2, 3]);
    }
}

#[test]
fn drops_panic_in_teardown() {
    for bombs in 1..8 {
        let Field { world, ledger, .. } = Field::new(bombs);
        assert_explodes(|| drop(world));
        assert_eq!(ledger.alive(), 0);

        // And while another panic is already on its way.
        let Field { world, ledger, .. } = Field::new(bombs);
        assert_explodes(move || {
            let _world = world;
            explode()
        });
        assert_eq!(ledger.alive(), 0);
    }
}

#[test]
fn a_drop_panics_in_a_flush_and_the_later_commands_are_dropped() {
    for replaces in [false, true] {
        let mut field = Field::new(1);
        let (ledger, mined) = (field.ledger, field.entities[1]);
        field.world.resources_mut().left = Field::script(move |commands, spawner| {
            spawner.spawn(full(4, ledger, 0));
            match replaces {
                true => commands.insert(mined, Dense(1, ledger.token())),
                false => commands.despawn(mined),
            }
            spawner.spawn(full(5, ledger, 2));
        });
        field.world.resources_mut().right = Field::script(move |_, spawner| {
            spawner.spawn(full(6, ledger, 4));
        });
        assert_explodes(|| field.world.tick());
        field.assert_holds(if replaces {
            &[0, 1, 2, 3, 4]
        } else {
            &[0, 4, 2, 3]
        });
    }
}

#[system]
fn leave_a_bomb(mut scratch: Shared<Option<Token>>, mut spawner: Spawner<dyn Full>) {
    assert!(scratch.is_none());
    let ledger = Ledger::new();
    *scratch = Some(ledger.bomb());
    spawner.spawn(full(4, ledger, 0));
}

#[schedule(leave_a_bomb)]
pub struct Scratch;

#[test]
fn a_shared_values_drop_panics_and_the_next_run_gets_a_fresh_one() {
    let mut field = Field::new(0);
    for _ in 0..2 {
        assert_explodes(|| field.world.run::<Scratch>());
    }
    field.assert_holds(&[0, 1, 2, 3]);
}

#[test]
fn a_messages_drop_panics() {
    let mut field = Field::new(0);
    for explodes in [false, true, false] {
        field
            .world
            .write_message(Parcel(field.ledger.token_that_explodes(explodes)));
    }
    assert_explodes(|| field.world.tick());
    field.assert_holds(&[0, 1, 2, 3]);
}

#[test]
fn the_payload_of_a_second_panicking_drop_is_not_leaked() {
    #[derive(Component)]
    struct Throws<const N: usize>(Ledger);

    impl<const N: usize> Drop for Throws<N> {
        fn drop(&mut self) {
            std::panic::resume_unwind(Box::new(self.0.token()));
        }
    }

    #[archetype]
    trait Thrower {
        fn first(&self) -> &Throws<0>;
        fn second(&self) -> &Throws<1>;
    }

    #[manifest(archetypes(Thrower))]
    struct Range;

    let (mut world, ledger) = (World::new(Range), Ledger::new());
    let thrower = (Throws::<0>(ledger), Throws::<1>(ledger));
    let thrower = world.spawner::<dyn Thrower>().spawn(thrower);
    let despawn = std::panic::AssertUnwindSafe(|| world.despawn(thrower));
    let first = std::panic::catch_unwind(despawn).unwrap_err();
    assert!(first.is::<Token>());
    assert_eq!(ledger.alive(), 1);
}
