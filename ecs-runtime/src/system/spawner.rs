//! Deferred spawns and conversions.

use std::marker::PhantomData;
use std::mem::MaybeUninit;

use contracts_model::verify::verify_conversion;

use super::{PrepareContext, RunContext, SystemParam, also_in_each};
use crate::base::RawEntity;
use crate::declare::{
    Access, Archetype, Concrete, Distinct, Entity, EntityError, Fits, Known, Proves, Spawned,
    declared,
};
use crate::storage::{Bundle, Command, Moving, Proof, Queue, Slots, Storage, moving};

/// System parameter: makes entities of the concrete archetype `A` when the step ends.
///
/// It shares one queue with [`Commands`](crate::Commands), so a handle that it returns can be used
/// in further commands at once. Queries see the entity from the next step on.
///
/// ```
/// # use ecs_runtime::prelude::*;
/// # #[derive(Component)] struct Hull(u32);
/// # #[archetype] trait Ship { fn hull(&self) -> &Hull; }
/// #[system]
/// fn launch(mut ships: Spawner<dyn Ship>, mut commands: Commands) {
///     let ship = ships.spawn(Hull(10));
///     commands.insert(ship, Hull(20));
/// }
/// # #[manifest(archetypes(Ship), systems(launch))] struct Port;
/// # let mut world = World::new(Port);
/// # world.tick().unwrap();
/// # assert_eq!(world.query::<dyn Ship, &Hull>().single().unwrap().0, 20);
/// ```
pub struct Spawner<'w, A: ?Sized> {
    queue: &'w Queue,
    slots: &'w Slots,
    state: &'w mut State,
    archetype: PhantomData<fn() -> *const A>,
}

pub struct State {
    table: usize,
    /// The ids of the latest batch.
    batch: Vec<RawEntity>,
}

impl<A: Archetype + ?Sized> Spawner<'_, A> {
    /// Spawns an entity from a [`Bundle`](trait@Bundle), in any order: every required component,
    /// and any optional ones, as `T` or `Option<T>`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn spawn<B, EachComponentOnceAndOneStatePerGroup>(&mut self, components: B) -> Entity<A>
    where
        B: Bundle,
        Known: Proves<B, A, EachComponentOnceAndOneStatePerGroup>,
    {
        moving!(components);
        Entity::new(self.record_spawn(Proof::new(), components))
    }

    #[inline(always)]
    fn record_spawn<B: Bundle>(&self, proof: Proof<A, B>, bundle: Moving<'_, B>) -> RawEntity {
        self.queue
            .spawn(self.slots, self.state.table, proof, bundle)
    }

    /// Spawns an entity for each item, whether or not the returned handles are used.
    pub fn spawn_batch<B, EachComponentOnceAndOneStatePerGroup>(
        &mut self,
        batch: impl IntoIterator<Item = B>,
    ) -> Spawned<'_, A>
    where
        B: Bundle,
        Known: Proves<B, A, EachComponentOnceAndOneStatePerGroup>,
    {
        self.state.batch.clear();
        let (mut batch, place) = (batch.into_iter(), &mut MaybeUninit::uninit());
        while let Some(components) = Moving::next_of(&mut batch, place) {
            let entity = self.record_spawn(Proof::new(), components);
            self.state.batch.push(entity);
        }
        Spawned::new(&self.state.batch)
    }

    /// Turns an entity into an `A`. It keeps its id and each component that `A` declares, and
    /// drops the rest. `components` must hold what `A` requires beyond the handle's contract.
    ///
    /// ```
    #[doc = port!()]
    /// #[each(dyn Ship)]
    /// fn sink(ship: Entity<dyn Ship>, mut wrecks: Spawner<dyn Wreck>) {
    ///     wrecks.convert(ship, Scrap(4));
    /// }
    #[doc = then!(sink, "world.downcast::<dyn Wreck>(ship).is_some()")]
    /// ```
    #[inline]
    pub fn convert<From, B, EachComponentGivenOnlyOnce>(
        &mut self,
        entity: Entity<From>,
        components: B,
    ) -> Entity<A>
    where
        From: Archetype + ?Sized,
        B: Bundle + Fits<A> + Distinct<B, EachComponentGivenOnlyOnce>,
    {
        const { verify_conversion(From::__DESC, A::__DESC, B::__TERMS) };
        let convert = Convert::<A, From, B> {
            entity,
            table: self.state.table,
            types: PhantomData,
        };
        moving!(components);
        self.queue.push(convert, components);
        Entity::new(entity.raw)
    }
}

struct Convert<A: ?Sized, From: ?Sized, B> {
    entity: Entity<From>,
    table: usize,
    types: PhantomData<fn(&A, B)>,
}

impl<A, From, B> Command for Convert<A, From, B>
where
    A: Archetype + ?Sized,
    From: Archetype + ?Sized,
    B: Bundle + Fits<A>,
{
    const NAME: &'static str = "convert";
    type Payload = B;

    fn apply(self, components: Moving<'_, B>, storage: &mut Storage) -> Result<(), EntityError> {
        storage
            .table_mut::<A>(self.table)?
            .convert(self.entity, components)
    }
}

// SAFETY: it reaches the system's own queue, and reads slots, which no running system changes.
unsafe impl<A: Archetype + Concrete + ?Sized> SystemParam for Spawner<'_, A> {
    const ACCESS: Access = Access::Spawner(declared(A::__DESC));
    type Demands = ();
    type State = State;
    type Item<'w> = Spawner<'w, A>;

    fn prepare(context: &mut PrepareContext<'_>) -> State {
        State {
            table: context.storage.position_of_table::<A>(),
            batch: Vec::new(),
        }
    }

    #[inline(always)]
    unsafe fn fetch<'w>(state: &'w mut State, context: &'w RunContext<'w>) -> Spawner<'w, A> {
        Spawner {
            queue: context.queue,
            slots: context.world.storage.slots(),
            state,
            archetype: PhantomData,
        }
    }

    #[inline(always)]
    fn reborrow<'a>(item: &'a mut Self::Item<'_>) -> Spawner<'a, A> {
        Spawner {
            state: item.state,
            ..*item
        }
    }
}

also_in_each!([B: ?Sized] Spawner<'_, B>);
