//! Which public types can cross threads, be copied, or be coerced to a supertype. Most of it has
//! only to compile. `ui-tests` has the coercions that must not.
//!
//! What a type may do here is a promise to users, and what it may not is what safety rests on.

use std::cell::Cell;
use std::sync::MutexGuard;

#[cfg(feature = "history")]
use ecs_runtime::history::{self, History, Kept, Moment};
use ecs_runtime::prelude::*;
use ecs_runtime::{
    EntityError, InstructionSet, Iter, IterMut, ManifestError, QueryError, Report, Skipped,
    Spawned, Subscription, TickError, WorldSpawner,
};

#[derive(Component, Resource, Message)]
#[component(tracked)]
struct Score(#[expect(dead_code)] u32);

#[archetype]
trait Player {
    fn score(&self) -> &Score;
}

#[manifest(archetypes(Player))]
struct Game(Score);

type NotSend = MutexGuard<'static, u8>;
type NotSync = Cell<u8>;
type Scores = Query<'static, dyn Player, &'static mut Score, Changed<Score>>;
type ScoresIter = Iter<'static, 'static, dyn Player, &'static Score, ()>;
type ScoresIterMut = IterMut<'static, dyn Player, &'static mut Score, ()>;

macro_rules! assert_send_and_sync {
    ($($ty:ty),* $(,)?) => {
        const _: () = {
            const fn both<T: Send + Sync + ?Sized>() {}
            $(both::<$ty>();)*
        };
    };
}

/// Fails to build if the type has the trait: then two impls apply, and `_` cannot be inferred.
macro_rules! assert_not {
    ($bound:path: $($ty:ty),* $(,)?) => {
        const _: () = {
            trait Lacks<Which> {
                const PROOF: () = ();
            }
            impl<T> Lacks<()> for T {}
            impl<T: $bound> Lacks<u8> for T {}
            $(let () = <$ty as Lacks<_>>::PROOF;)*
        };
    };
}

assert_send_and_sync! {
    World<Game>, WorldSpawner<'static, dyn Player>, Subscription<Score>,
    Entity, Entity<dyn Player>, Spawned<'static, dyn Player>, Entities<'static>,
    Scores, View<'static, dyn Player>, Mut<'static, Score>,
    AnyArchetype, Exact, Has<Score>, With<Score>, Without<Score>, Or<(Added<Score>, Changed<Score>)>,
    Res<'static, Score>, ResMut<'static, Score>, Local<'static, u8>, Shared<'static, u8>,
    MessageReader<'static, Score>, MessageWriter<'static, Score>, Removed<'static, Score>,
    EntityError, QueryError, ManifestError, TickError, Report, Skipped, InstructionSet,
}

#[cfg(feature = "history")]
assert_send_and_sync! {
    History<Game>, Kept<'static, u8>, Moment<Score>, history::Error, history::ErrorKind,
}

#[cfg(feature = "save")]
assert_send_and_sync!(ecs_runtime::save::Snapshot<Game>);

// They share one unlocked queue.
assert_not!(Send: Commands<'static>, Spawner<'static, dyn Player>);
assert_not!(Sync: Commands<'static>, Spawner<'static, dyn Player>);

// They hold raw pointers to columns. Nothing has been shown about those on another thread.
assert_not!(Send: ScoresIter, ScoresIterMut);
assert_not!(Sync: ScoresIter, ScoresIterMut);

/// A reference under another name crosses threads only where the reference does.
macro_rules! assert_like_a_reference {
    (& $($shared:ident),*; &mut $($unique:ident),*) => {
        assert_not!(Send: $($shared<'static, NotSync>,)* $($unique<'static, NotSend>,)*);
        assert_not!(Sync: $($shared<'static, NotSync>,)* $($unique<'static, NotSync>,)*);
    };
}

assert_like_a_reference!(& Res, MessageReader; &mut Mut, ResMut, Local, Shared, MessageWriter);
#[cfg(feature = "history")]
assert_like_a_reference!(&; &mut Kept);

// A second copy would be a second right to write.
assert_not!(Clone: Scores, ScoresIterMut, Mut<'static, Score>, ResMut<'static, Score>);
assert_not!(Clone: MessageWriter<'static, Score>, WorldSpawner<'static, dyn Player>);

/// A generic type is a component only where it can cross threads.
#[derive(Component, Resource, Message)]
struct Wrapper<T>(T);

assert_not!(Component: Wrapper<NotSend>, Wrapper<NotSync>);
assert_not!(Resource: Wrapper<NotSend>, Wrapper<NotSync>);
assert_not!(Message: Wrapper<NotSend>, Wrapper<NotSync>);

/// Builds only if each type coerces to the next.
macro_rules! assert_coerces {
    ($($from:ty => $to:ty;)*) => {$(
        const _: () = {
            #[allow(dead_code, clippy::extra_unused_lifetimes)]
            fn coerce<'long: 'short, 'short>(value: $from) -> $to {
                value
            }
        };
    )*};
}

// A borrow can always be made shorter.
assert_coerces! {
    Query<'long, dyn Player, &'static Score> => Query<'short, dyn Player, &'static Score>;
    Iter<'long, 'long, dyn Player, (), ()> => Iter<'short, 'short, dyn Player, (), ()>;
    IterMut<'long, dyn Player, (), ()> => IterMut<'short, dyn Player, (), ()>;
    View<'long, dyn Player> => View<'short, dyn Player>;
    Mut<'long, Score> => Mut<'short, Score>;
    Res<'long, Score> => Res<'short, Score>;
    ResMut<'long, Score> => ResMut<'short, Score>;
    Local<'long, u8> => Local<'short, u8>;
    Shared<'long, u8> => Shared<'short, u8>;
    Commands<'long> => Commands<'short>;
    Entities<'long> => Entities<'short>;
    Spawner<'long, dyn Player> => Spawner<'short, dyn Player>;
    WorldSpawner<'long, dyn Player> => WorldSpawner<'short, dyn Player>;
    Spawned<'long, dyn Player> => Spawned<'short, dyn Player>;
    MessageReader<'long, Score> => MessageReader<'short, Score>;
    MessageWriter<'long, Score> => MessageWriter<'short, Score>;
    Removed<'long, Score> => Removed<'short, Score>;
}

type Sub = Wrapper<for<'a> fn(&'a u8)>;
type Super = Wrapper<fn(&'static u8)>;

assert_coerces! {
    // These only give out what they already hold, to read.
    Res<'long, Sub> => Res<'long, Super>;
    MessageReader<'long, Sub> => MessageReader<'long, Super>;
    Removed<'long, Sub> => Removed<'long, Super>;
    // `read_messages` checks that the channel of the type has this very reader.
    Subscription<Sub> => Subscription<Super>;
    // An archetype is not generic, so its only supertypes have a shorter lifetime. Those are no
    // archetypes, and nothing can be done with them.
    Entity<dyn Player> => Entity<dyn Player + 'short>;
    View<'long, dyn Player> => View<'long, dyn Player + 'short>;
    Spawner<'long, dyn Player> => Spawner<'long, dyn Player + 'short>;
    Spawned<'long, dyn Player> => Spawned<'long, dyn Player + 'short>;
}

#[test]
#[should_panic = "made by another world"]
fn a_subscription_that_was_coerced_reads_no_other_channel() {
    let mut world = World::new(Game(Score(0)));
    let _reader = world.subscribe::<Super>();
    let mut coerced: Subscription<Super> = world.subscribe::<Sub>();
    world.read_messages(&mut coerced).count();
}
