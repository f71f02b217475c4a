//! The Churn frame.

use ecs_runtime::prelude::*;
use workloads::{Case, churn, data};

use crate::components::*;
use crate::{case, digest, new_world};

#[derive(Component, Clone, Copy)]
pub struct Gun(churn::Gun);

#[derive(Component, Clone, Copy)]
pub struct Stun(u32);

#[derive(Component, Clone, Copy)]
pub struct Target(Entity<dyn Shooter>);

#[derive(Component, Clone, Copy)]
pub struct Fuse(u32);

#[derive(Resource, Default)]
pub struct Roster(Vec<Entity<dyn Shooter>>);

#[archetype]
pub trait Shooter {
    fn point(&self) -> &Point;
    fn heading(&self) -> &Heading;
    fn gun(&self) -> &Gun;
    fn stun(&self) -> Option<&Stun>;
}

#[archetype]
pub trait Shot {
    fn point(&self) -> &Point;
    fn heading(&self) -> &Heading;
    fn target(&self) -> &Target;
    fn fuse(&self) -> &Fuse;
}

#[each(dyn Shooter)]
fn fire(point: &Point, gun: &mut Gun, roster: Res<Roster>, mut shots: Spawner<dyn Shot>) {
    if let Some(launch) = churn::fire(&mut gun.0) {
        let target = Target(roster.0[launch.target]);
        shots.spawn((*point, Heading(launch.heading), target, Fuse(launch.fuse)));
    }
}

#[each(dyn Shot)]
fn steer(
    heading: &mut Heading,
    point: &Point,
    target: &Target,
    shooters: Query<dyn Shooter, &Point>,
) {
    if let Some(target) = shooters.get(target.0) {
        churn::steer(&mut heading.0, &point.0, &target.0);
    }
}

#[each(dyn Shot)]
fn glide(point: &mut Point, heading: &Heading, time: Res<Time>) {
    churn::glide(&mut point.0, &heading.0, time.delta);
}

#[each(dyn Shooter)]
fn walk(point: &mut Point, heading: &Heading, stun: Option<&Stun>, time: Res<Time>) {
    churn::walk(&mut point.0, &heading.0, stun.is_some(), time.delta);
}

#[each(dyn Shooter)]
fn recover(shooter: Entity<dyn Shooter>, stun: &mut Stun, mut commands: Commands) {
    if churn::count_down(&mut stun.0) {
        commands.remove::<Stun>(shooter);
    }
}

#[each(dyn Shot)]
fn expire(shot: Entity<dyn Shot>, fuse: &mut Fuse, target: &Target, mut commands: Commands) {
    if churn::count_down(&mut fuse.0) {
        commands.despawn(shot);
        commands.insert(target.0, Stun(churn::STUN));
    }
}

#[manifest(
    archetypes(Shooter, Shot),
    systems(fire, steer, glide, walk, recover, expire)
)]
struct Churn {
    time: Time,
    roster: Roster,
}

pub fn frame() -> Case {
    let mut world = new_world(Churn {
        time: time(),
        roster: Roster::default(),
    });
    let shooters = (0..churn::SHOOTERS).map(|shooter| (wrapper(shooter), Gun(churn::gun(shooter))));
    let roster = Vec::from_iter(world.spawner::<dyn Shooter>().spawn_batch(shooters));
    world.resources_mut().roster = Roster(roster);
    case!("#[each]", world, |world| {
        data::combine([
            digest!(world, Point),
            digest!(world, Heading),
            digest!(world, Gun),
            digest!(world, Stun),
            digest!(world, Fuse),
        ])
    })
}
