//! Declarations of groups, and spawns that get past the trait bounds.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs_runtime::__private::FilledBy;
use ecs_runtime::prelude::*;

#[derive(Component)]
struct Open;
#[derive(Component)]
struct Shut;

#[archetype]
trait Gate {
    #[one_of(r#position)]
    fn open(&self) -> Option<&Open>;
    #[cfg_attr(test, one_of(position))]
    fn shut(&self) -> Option<&Shut>;
    #[cfg(not(test))]
    #[one_of(position)]
    fn absent(&self) -> Option<&Absent>;
}

#[manifest(archetypes(Gate))]
struct Castle;

#[track_caller]
fn assert_panics(words: &str, action: impl FnOnce()) {
    let payload = catch_unwind(AssertUnwindSafe(action)).unwrap_err();
    let message = payload.downcast::<String>().unwrap();
    assert!(message.contains(words), "{message}");
}

#[test]
fn a_group_has_the_states_whose_conditions_hold() {
    let mut world = World::new(Castle);
    let gate = world.spawner::<dyn Gate>().spawn(Open);
    world.insert(gate, Shut).unwrap();
    assert!(world.has::<Shut>(gate) && !world.has::<Open>(gate));
}

#[test]
fn a_group_that_is_inherited_twice_is_one_group() {
    #[archetype(abstract)]
    trait Iron: Gate {}
    #[archetype(abstract)]
    trait Tall: Gate {}
    #[archetype]
    trait Portcullis: Iron + Tall {}

    #[manifest(archetypes(Portcullis))]
    struct Keep;

    let mut world = World::new(Keep);
    let gate = world.spawner::<dyn Portcullis>().spawn(Shut);
    world.insert(gate, Open).unwrap();
    assert!(world.has::<Open>(gate) && !world.has::<Shut>(gate));
}

/// Two states are refused because rustc cannot infer which one is meant. These calls tell it: each
/// spells out the index that the first state has in `(Open,)`.
#[test]
fn a_spelled_out_index_cannot_give_two_states() {
    const SEVERAL: &str = "exactly one state of `position`, and the entity would have several";

    fn index<I>() -> PhantomData<I>
    where
        dyn Gate: FilledBy<(Open,), dyn Gate, I>,
    {
        PhantomData
    }

    fn on_the_host<I>(_: PhantomData<I>)
    where
        dyn Gate: FilledBy<(Open, Shut), dyn Gate, I> + FilledBy<(Open, Option<Shut>), dyn Gate, I>,
    {
        let mut world = World::new(Castle);
        let mut gates = world.spawner::<dyn Gate>();
        // Room for a row is what lets a spawn take its short way.
        gates.reserve(8);
        assert_panics(SEVERAL, || {
            _ = gates.spawn::<(Open, Shut), (_, I)>((Open, Shut))
        });
        assert_panics(SEVERAL, || {
            _ = gates.spawn::<(Open, Option<Shut>), (_, I)>((Open, Some(Shut)))
        });
        assert_panics(SEVERAL, || {
            _ = gates.spawn_batch::<(Open, Shut), (_, I)>([(Open, Shut)])
        });
        assert_eq!(world.query::<dyn Gate, ()>().count(), 0);
    }

    fn deferred<I>(_: PhantomData<I>, gates: &mut Spawner<dyn Gate>)
    where
        dyn Gate: FilledBy<(Open, Shut), dyn Gate, I>,
    {
        gates.spawn::<(Open, Shut), (_, I)>((Open, Shut));
    }

    #[system]
    fn build(mut gates: Spawner<dyn Gate>) {
        deferred(index(), &mut gates);
    }

    #[manifest(archetypes(Gate), systems(build))]
    struct Site;

    on_the_host(index());
    let mut world = World::new(Site);
    assert_panics(SEVERAL, || _ = world.tick());
    assert_eq!(world.query::<dyn Gate, ()>().count(), 0);
}
