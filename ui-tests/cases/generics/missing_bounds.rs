//! A generic system lacks a bound

include!("../space.rs");

use ecs_runtime::Archetype;

// Mistake: `T` may be no component.
#[each(AnyArchetype)]
fn reset<T>(_value: &mut T) {}

// Mistake: `A` may have no hull.
#[system]
fn mend<A: Archetype + ?Sized>(_hulls: Query<A, &mut Hull>) {}

// Mistake: a ship may have no `T`.
#[system]
fn inspect<T: Component>(_parts: Query<dyn Ship, &T>) {}

// Mistake: `T` may be untracked.
#[each(AnyArchetype, filter = Changed<T>)]
fn notice<T: Component>(_value: &T) {}

// Mistake: `A` may be abstract.
#[system]
fn launch<A: Archetype + ?Sized>(_spawner: Spawner<A>) {}

// Mistake: `A` may be `AnyArchetype`.
#[system]
fn count<A: Archetype + ?Sized>(_own: Query<A, (), Exact>) {}

// Mistake: `Frozen` may be no optional of `A`.
#[each(A)]
fn thaw<A: Archetype + ?Sized>(entity: Entity<A>, mut commands: Commands) {
    commands.remove::<Frozen>(entity);
}

struct Watch<T>(std::marker::PhantomData<fn(T)>);

impl<T> Default for Watch<T> {
    fn default() -> Self {
        Self(std::marker::PhantomData)
    }
}

// Mistake: `T` may be no resource.
#[system]
impl<T> Watch<T> {
    #[phase]
    fn look(&mut self, _value: Res<T>) {}
}

fn main() {}
