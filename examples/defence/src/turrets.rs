//! A turret goes round three states: idle, aiming and reloading. Its shots do the damage.

use ecs_runtime::{Lookup, SystemParam, prelude::*};
use serde::{Deserialize, Serialize};

use crate::board::{Cell, Point};
use crate::clock::{STEP, steps};
use crate::contracts::*;
use crate::cooldown::Cooldown;
use crate::creeps::Breed;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Weapon {
    Gun,
    Frost,
    Mortar,
}

pub struct Stats {
    pub damage: u32,
    /// Seconds between shots.
    pub reload: f32,
    /// The radius of a hit. It is at most a cell, so only the neighbourhood need be searched.
    pub blast: f32,
    /// Of a shot, in cells a second.
    pub speed: f32,
    range: f32,
    price: u32,
}

impl Weapon {
    pub const ALL: [Self; 3] = [Self::Gun, Self::Frost, Self::Mortar];

    pub fn stats(self) -> Stats {
        let (price, damage, reload, blast, speed, range) = match self {
            Self::Gun => (40, 7, 0.3, 0.0, 14.0, 2.2),
            Self::Frost => (50, 4, 0.9, 0.9, 9.0, 2.0),
            Self::Mortar => (80, 34, 1.6, 1.0, 6.0, 2.8),
        };
        Stats { price, damage, reload, blast, speed, range }
    }

    /// Each turret that a tower has already makes the next one dearer.
    pub fn price(self, turrets_on_tower: usize) -> u32 {
        self.stats().price + 10 * turrets_on_tower as u32
    }

    /// Each turret raises its tower, and so lets all of that tower's turrets reach further.
    pub fn range(self, turrets_on_tower: usize) -> f32 {
        self.stats().range + 0.4 * (turrets_on_tower as f32 - 1.0)
    }
}

/// What a turret can see from its tower.
#[derive(SystemParam)]
pub struct Sights<'w> {
    towers: Query<'w, dyn Tower, &'static Cell>,
    mounted: Lookup<'w, dyn Turret, MountedOn>,
    creeps: Query<'w, dyn Creep, (Entity<dyn Creep>, &'static Point, &'static Travelled)>,
}

impl Sights<'_> {
    fn origin_and_range(&self, turret: &impl Turret) -> (Point, f32) {
        let tower = turret.tower().0;
        let cell = self.towers.get(tower).expect("a relation never dangles");
        (cell.centre(), turret.weapon().range(self.mounted.of(&tower).count()))
    }
}

/// Picks the creep in range that is nearest to the keep.
#[each(dyn Turret, filter = With<Idle>)]
pub fn acquire(
    entity: Entity<dyn Turret>,
    turret: View<dyn Turret>,
    sights: Sights,
    mut commands: Commands,
) {
    let (origin, range) = sights.origin_and_range(&turret);
    let in_range = sights.creeps.iter().filter(|(_, point, _)| origin.distance(**point) <= range);
    if let Some((creep, ..)) = in_range.max_by(|(.., a), (.., b)| a.0.total_cmp(&b.0)) {
        commands.insert(entity, Target(creep));
        commands.insert(entity, Aiming);
    }
}

/// Turns each turret that has a target, so that it follows the creep while it reloads too.
#[each(dyn Turret)]
pub fn swing(target: &Target, facing: &mut Facing, creeps: Query<dyn Creep, &Point>) {
    let point = creeps.get(target.0).expect("a relation never dangles");
    facing.0 = facing.0.towards(*point, 25.0 * STEP.as_secs_f32());
}

/// Fires on facing the target, or gives up if that has died or is out of range.
#[each(dyn Turret, filter = With<Aiming>)]
pub fn fire(
    entity: Entity<dyn Turret>,
    turret: View<dyn Turret>,
    sights: Sights,
    mut shots: Spawner<dyn Shot>,
    mut commands: Commands,
) {
    let (weapon, (origin, range)) = (*turret.weapon(), sights.origin_and_range(&turret));
    let seen = turret.target().and_then(|target| sights.creeps.get(target.0));
    match seen.filter(|(_, point, _)| origin.distance(**point) <= range) {
        Some((creep, &point, _)) if point == turret.facing().0 => {
            shots.spawn((weapon, origin.towards(point, 0.3), Facing(point), Target(creep)));
            commands.insert(entity, Cooldown::<Reload>::new(steps(weapon.stats().reload)));
        }
        Some(_) => {}
        None => stand_down(entity, &mut commands),
    }
}

#[each(dyn Turret)]
pub fn rearm(turret: Entity<dyn Turret>, reloading: &Cooldown<Reload>, mut commands: Commands) {
    if reloading.is_over() {
        stand_down(turret, &mut commands);
    }
}

fn stand_down(turret: Entity<dyn Turret>, commands: &mut Commands) {
    commands.remove::<Target>(turret);
    // A state is never removed. The new one displaces it.
    commands.insert(turret, Idle);
}

/// Both queries name `Point`, and one writes it. They do not conflict, as no shot is a creep.
#[system]
pub fn fly(
    mut shots: Query<dyn Shot, (Entity, &Weapon, Option<&Target>, &mut Facing, &mut Point)>,
    mut creeps: Query<dyn Creep, (&Point, &Breed, &mut Health)>,
    grid: Lookup<dyn Creep, Cell>,
    mut flashes: Spawner<dyn Flash>,
    mut commands: Commands,
) {
    for (shot, &weapon, target, goal, point) in &mut shots {
        let stats = weapon.stats();
        if let Some((seen_at, ..)) = target.and_then(|target| creeps.get(target.0)) {
            goal.0 = *seen_at;
        }
        *point = point.towards(goal.0, stats.speed * STEP.as_secs_f32());
        if *point != goal.0 {
            continue;
        }
        commands.despawn(shot);
        flashes.spawn((Cause::Hit(weapon), *point, Cooldown::new(steps(0.25))));

        for cell in point.cell().neighbourhood() {
            for creep in grid.of(&cell) {
                let (at, breed, health) = creeps.get_mut(creep).expect("a lookup is never stale");
                if at.distance(*point) <= stats.blast {
                    let damage = stats.damage.saturating_sub(breed.traits().armour);
                    health.left = health.left.saturating_sub(damage);
                    if weapon == Weapon::Frost {
                        commands.insert(creep, Cooldown::<Chill>::new(steps(1.6)));
                    }
                }
            }
        }
    }
}
