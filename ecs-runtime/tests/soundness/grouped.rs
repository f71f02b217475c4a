//! Bundles, grouped parameters and conditions, used so as to get round the build's checks.

use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs_runtime::prelude::*;
use ecs_runtime::{Bundle, Manifest, Spawns, SystemParam};

use crate::MANY;
use crate::ledger::{Ledger, Token, assert_explodes, explode};

/// The build cannot tell one instantiation from another.
#[derive(Component)]
struct Slot<const N: u8>(Token);

#[derive(Component)]
#[component(sparse)]
struct Rare(Token);

#[archetype]
trait Chest {
    fn first(&self) -> &Slot<0>;
    fn second(&self) -> Option<&Slot<1>>;
    fn rare(&self) -> Option<&Rare>;
}

#[derive(Bundle)]
struct Two<A, B>(A, B);

#[derive(Bundle)]
struct Loot {
    first: Slot<0>,
    rest: Two<Option<Slot<1>>, Rare>,
}

/// It has three tokens.
fn loot(ledger: Ledger) -> Loot {
    Loot {
        first: Slot(ledger.token()),
        rest: Two(Some(Slot(ledger.token())), Rare(ledger.token())),
    }
}

#[derive(Resource)]
struct Supply(Ledger);

/// Adds three chests, refills the first old one, and fails to refill the second.
#[system]
fn stock<const PANICS: bool>(
    old: Query<dyn Chest, Entity>,
    mut chests: Spawner<dyn Chest>,
    mut commands: Commands,
    supply: Res<Supply>,
) {
    let old = Vec::from_iter(&old);
    chests.spawn(loot(supply.0));
    chests.spawn_batch([(); 2].map(|()| loot(supply.0)));
    chests.convert(old[0], loot(supply.0));
    commands.despawn(old[1]);
    chests.convert(old[1], loot(supply.0));
    if PANICS {
        explode();
    }
}

#[schedule(stock::<true>)]
struct Fumble;

#[manifest(archetypes(Chest), systems(stock::<false>), schedules(Fumble))]
struct Vault(Supply);

fn vault(chests: usize) -> (World<Vault>, Ledger) {
    let ledger = Ledger::new();
    let mut world = World::new(Vault(Supply(ledger)));
    let batch = (0..chests).map(|_| loot(ledger));
    world.spawner::<dyn Chest>().spawn_batch(batch);
    (world, ledger)
}

#[track_caller]
fn assert_owns_just_its_chests(world: &World<Vault>, ledger: Ledger, count: usize) {
    let chests = world.query::<dyn Chest, (&Slot<0>, &Slot<1>, &Rare)>();
    let whole = chests
        .iter()
        .filter(|(a, b, c)| [&a.0, &b.0, &c.0].iter().all(|it| it.is_alive()));
    assert_eq!((whole.count(), ledger.alive()), (count, 3 * count));
}

#[test]
fn each_field_of_a_bundle_is_dropped_once_on_every_path() {
    let (mut world, ledger) = vault(2);
    let mut chests = world.spawner::<dyn Chest>();
    let chest = chests.spawn(loot(ledger));
    chests.convert(chest, loot(ledger)).unwrap();
    assert_explodes(|| {
        let batch = (0..3).map(|n| if n < 1 { loot(ledger) } else { explode() });
        chests.spawn_batch(batch).count()
    });
    assert_owns_just_its_chests(&world, ledger, 4);

    world.despawn(chest).unwrap();
    assert!(
        world
            .spawner::<dyn Chest>()
            .convert(chest, loot(ledger))
            .is_err()
    );
    assert_explodes(|| world.run::<Fumble>());
    assert_owns_just_its_chests(&world, ledger, 3);

    assert_eq!(world.tick().unwrap().skipped().len(), 1);
    assert_owns_just_its_chests(&world, ledger, 5);
    drop(world);
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn the_proof_of_one_bundle_does_not_let_another_give_a_component_twice() {
    fn proof_of<B: Spawns<dyn Chest, Proof>, Proof>(_: Option<B>) -> PhantomData<Proof> {
        PhantomData
    }
    fn spawn<Proof>(
        world: &mut World<Vault>,
        _: PhantomData<Proof>,
        it: impl Spawns<dyn Chest, Proof>,
    ) {
        world.spawner::<dyn Chest>().spawn(it);
    }
    let (mut world, ledger) = vault(1);
    let proof = proof_of(None::<Two<Slot<0>, Slot<1>>>);
    let twice = Two(Slot::<0>(ledger.token()), Slot::<0>(ledger.token()));
    let panic = catch_unwind(AssertUnwindSafe(|| spawn(&mut world, proof, twice))).unwrap_err();
    assert!(panic.downcast::<String>().unwrap().contains("given twice"));
    assert_owns_just_its_chests(&world, ledger, 1);
}

#[test]
fn pairs_that_swap_owned_values_and_then_panic_lose_none() {
    let chests = crate::scaled(70, 4);
    for calls in [1, chests - 1, chests, 2 * chests - 3] {
        let (mut world, ledger) = vault(chests);
        let mut pairs =
            world.query_mut::<dyn Chest, (&mut Slot<0>, Option<&mut Slot<1>>, &mut Rare)>();
        let mut left = calls;
        assert_explodes(|| {
            pairs.for_each_pair(|first, second| {
                std::mem::swap(&mut first.0.0, &mut second.2.0);
                std::mem::swap(&mut first.2.0, &mut second.0.0);
                first.1.unwrap().0 = ledger.token();
                left -= 1;
                if left == 0 {
                    explode();
                }
            });
        });
        assert_owns_just_its_chests(&world, ledger, chests);
        drop(world);
        assert_eq!(ledger.alive(), 0);
    }
}

#[test]
fn a_struct_with_a_drop_may_be_shared_by_threads() {
    #[derive(SystemParam)]
    struct Noisy<'w>(Res<'w, Supply>);

    impl Drop for Noisy<'_> {
        fn drop(&mut self) {
            self.0.0.token();
        }
    }
    #[each(dyn Chest, partitioned)]
    fn renew(first: &mut Slot<0>, noisy: Noisy) {
        first.0 = noisy.0.0.token();
    }
    #[manifest(archetypes(Chest), systems(renew))]
    struct Shop(Supply);

    let ledger = Ledger::new();
    let mut world = World::new(Shop(Supply(ledger)));
    world.set_threads(3);
    let batch = (0..MANY).map(|_| Slot::<0>(ledger.token()));
    world.spawner::<dyn Chest>().spawn_batch(batch);
    world.tick().unwrap();
    assert_eq!(ledger.alive(), MANY);
}

#[track_caller]
fn assert_conflicts(manifest: impl Manifest) {
    let error = World::try_new(manifest).expect_err("it made a world");
    assert!(error.to_string().contains("conflicting_access"), "{error}");
}

/// Makes a manifest with these lists.
macro_rules! listing {
    ($($lists:tt)*) => {{
        #[manifest(archetypes(Chest), $($lists)*)]
        struct Game;
        Game
    }};
}

type Writer<'w, const N: u8> = Query<'w, dyn Chest, Option<&'static mut Slot<N>>>;

#[derive(SystemParam)]
struct Both<'w, const A: u8, const B: u8>(Writer<'w, A>, (Entities<'w>, Writer<'w, B>));

#[system]
fn write<const N: u8>(_: Writer<N>) {}

#[system]
fn write_both<const A: u8, const B: u8>(Both(_a, _b): Both<A, B>) {}

#[system]
fn yes() -> bool {
    true
}

#[test]
fn a_new_world_finds_conflicts_between_fields_that_the_build_cannot_see() {
    #[derive(SystemParam)]
    struct Tally<'w>(Shared<'w, u32>);
    #[system]
    fn share(Tally(_first): Tally, _second: (Shared<u32>,)) {}
    #[each(dyn Chest)]
    fn row_and_field(_: (&Slot<0>, Both<0, 1>)) {}

    World::new(listing!(systems(write_both::<0, 1>)));
    assert_conflicts(listing!(systems(write_both::<0, 1>, write_both::<1, 1>)));
    assert_conflicts(listing!(systems(share)));
    assert_conflicts(listing!(systems(row_and_field)));
}

#[test]
fn it_finds_them_wherever_they_are_listed() {
    #[system]
    fn clash(Both(_a, _b): Both<0, 0>) -> bool {
        false
    }
    assert_conflicts(listing!(systems(when(yes, repeat(clash, write::<0>)))));
    assert_conflicts(listing!(systems(when(
        yes,
        parallel(write::<1>, write_both::<0, 1>)
    ))));
    assert_conflicts(listing!(on_load(when(yes, write_both::<0, 0>))));
}

#[test]
fn a_listing_that_leaves_out_a_conflict_does_not_excuse_one_that_keeps_it() {
    #[schedule(parallel(write::<0>, write::<1>, write_both::<0, 1>))]
    struct Inner;
    #[schedule(when(yes, Inner))]
    struct Outer;

    World::new(listing!(systems(
        without(Outer, write),
        without(Inner, write_both)
    )));
    assert_conflicts(listing!(systems(without(Outer, write), Outer)));
    assert_conflicts(listing!(systems(
        without(Outer, write),
        without(Outer, write::<0>)
    )));
    assert_conflicts(listing!(systems(without(Outer, Inner)), schedules(Inner)));
}

/// A function's marker is a struct, so it can be given phases as well.
#[test]
fn a_condition_does_not_stand_in_for_a_system_of_the_same_type() {
    #[system]
    fn twofold<T>() -> bool {
        true
    }
    impl Default for twofold<u8> {
        fn default() -> Self {
            Self {
                __arguments: PhantomData,
            }
        }
    }
    #[system]
    impl twofold<u8> {
        #[phase]
        fn clash(&mut self, _a: Writer<0>, _b: Writer<0>) {}
    }
    assert_conflicts(listing!(systems(when(twofold::<u8>, twofold::<u8>))));
}
