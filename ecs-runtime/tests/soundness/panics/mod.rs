//! After a panic in user code, nothing is dropped twice or leaked, every entity meets its
//! contract, and the world is usable.

mod drops;
mod keys;
#[cfg(feature = "tracing")]
mod subscriber;
mod systems;

use ecs_runtime::prelude::*;

use crate::MANY;
use crate::ledger::{Ledger, Token, assert_explodes, explode};

#[derive(Component)]
struct Number(usize);

#[derive(Component)]
#[component(tracked)]
struct Dense(usize, Token);

#[derive(Component)]
struct Extra(usize, Token);

#[derive(Component)]
#[component(sparse)]
struct Sparse(usize, Token);

#[archetype(abstract)]
trait Numbered {
    fn number(&self) -> &Number;
}

#[archetype]
trait Full: Numbered {
    fn dense(&self) -> &Dense;
    fn extra(&self) -> Option<&Extra>;
    fn sparse(&self) -> Option<&Sparse>;
}

#[archetype]
trait Husk: Numbered {}

type Script = Box<dyn FnMut(&mut Commands, &mut Spawner<dyn Full>) + Send + Sync>;

/// What a system does in its next run.
#[derive(Resource, Default)]
struct Next<const N: usize>(Option<Script>);

macro_rules! scripted {
    ($($name:ident $n:literal)*) => {$(
        #[system]
        fn $name(mut next: ResMut<Next<$n>>, mut commands: Commands, mut full: Spawner<dyn Full>) {
            if let Some(mut script) = next.0.take() {
                script(&mut commands, &mut full);
            }
        }
    )*};
}

scripted!(left 0 right 1);

#[derive(Message)]
struct Parcel(#[expect(dead_code)] Token);

#[manifest(
    archetypes(Full, Husk),
    systems(parallel(left, right)),
    schedules(systems::Rows, systems::Blocks, drops::Scratch)
)]
#[derive(Default)]
struct Minefield {
    left: Next<0>,
    right: Next<1>,
}

struct Field {
    world: World<Minefield>,
    ledger: Ledger,
    entities: Vec<Entity<dyn Full>>,
}

/// Bit `n` of `bombs` makes the `n`th component's `Drop` panic.
fn full(n: usize, ledger: Ledger, bombs: u8) -> (Number, Dense, Extra, Sparse) {
    let token = |bit: u8| ledger.token_that_explodes(bombs >> bit & 1 != 0);
    (
        Number(n),
        Dense(n, token(0)),
        Extra(n, token(1)),
        Sparse(n, token(2)),
    )
}

impl Field {
    /// Four entities, of which the second holds the bombs.
    fn new(bombs: u8) -> Self {
        let (mut world, ledger) = (World::new(Minefield::default()), Ledger::new());
        let batch = (0..4).map(|n| full(n, ledger, if n == 1 { bombs } else { 0 }));
        let entities = world.spawner::<dyn Full>().spawn_batch(batch).collect();
        Self {
            world,
            ledger,
            entities,
        }
    }

    fn script<const N: usize>(
        script: impl FnMut(&mut Commands, &mut Spawner<dyn Full>) + Send + Sync + 'static,
    ) -> Next<N> {
        Next(Some(Box::new(script)))
    }

    /// Asserts which `Full`s are left, that they are whole, and that the world still works.
    #[track_caller]
    fn assert_holds(mut self, numbers: &[usize]) {
        assert!(self.world.tick().unwrap().skipped().is_empty());
        let rows = self.world.query::<dyn Full, (Entity, View)>();
        let mut tokens = 0;
        for (entity, view) in &rows {
            let (n, dense) = (view.number().0, view.dense());
            assert_eq!(self.world.get::<Number>(entity).unwrap().0, n);
            let extra = view.extra().map(|extra| (extra.0, &extra.1));
            let sparse = view.sparse().map(|sparse| (sparse.0, &sparse.1));
            for (number, token) in [Some((dense.0, &dense.1)), extra, sparse]
                .into_iter()
                .flatten()
            {
                assert!(number == n && token.is_alive());
                tokens += 1;
            }
        }
        let found: Vec<_> = rows.iter().map(|(_, view)| view.number().0).collect();
        assert_eq!((&found[..], self.ledger.alive()), (numbers, tokens));

        let bare = (Number(9), Dense(9, self.ledger.token()));
        let new = self.world.spawner::<dyn Full>().spawn(bare);
        assert!(!self.entities.contains(&new));
        assert!(!self.world.has::<Extra>(new) && !self.world.has::<Sparse>(new));

        // No slot was lost with an id that was promised and never used.
        self.world
            .spawner::<dyn Husk>()
            .spawn_batch((0..20).map(Number));
        let all = self.world.query::<AnyArchetype, Entity>();
        let highest_slot = all.iter().map(|entity| entity.id() as u32).max();
        assert_eq!(highest_slot, Some(all.count() as u32 - 1));
        drop(self.world);
        assert_eq!(self.ledger.alive(), 0);
    }
}
