//! Countdowns for any game. `T` says what is waited for, so one entity can have several.

use std::marker::PhantomData;

use ecs_runtime::{Archetype, Declares, Optional, prelude::*};
use serde::{Deserialize, Serialize};

#[derive(Component, Clone, Serialize, Deserialize)]
pub struct Cooldown<T: 'static> {
    left: u32,
    total: u32,
    #[serde(skip)]
    of: PhantomData<fn() -> T>,
}

impl<T> Cooldown<T> {
    pub fn new(steps: u32) -> Self {
        Self { left: steps, total: steps, of: PhantomData }
    }

    pub fn is_over(&self) -> bool {
        self.left == 0
    }

    /// Falls from 1 to 0.
    pub fn share_left(&self) -> f32 {
        self.left as f32 / self.total.max(1) as f32
    }
}

/// Counts down by one step.
#[each(AnyArchetype)]
pub fn cool<T: 'static>(cooldown: &mut Cooldown<T>) {
    cooldown.left = cooldown.left.saturating_sub(1);
}

/// Removes the cooldown when it is over.
#[each(A)]
pub fn wear_off<A, T: 'static>(entity: Entity<A>, cooldown: &Cooldown<T>, mut commands: Commands)
where
    A: Archetype + Optional<Cooldown<T>> + ?Sized,
{
    if cooldown.is_over() {
        commands.remove::<Cooldown<T>>(entity);
    }
}

/// Despawns the entity when its cooldown is over.
#[each(A)]
pub fn expire<A, T: 'static>(entity: Entity<A>, cooldown: &Cooldown<T>, mut commands: Commands)
where
    A: Archetype + Declares<Cooldown<T>> + ?Sized,
{
    if cooldown.is_over() {
        commands.despawn(entity);
    }
}
