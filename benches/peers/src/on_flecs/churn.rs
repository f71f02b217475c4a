//! The Churn frame on flecs, with shots spawned singly or in bulk.

use flecs_ecs::prelude::*;
use workloads::{Case, churn, data};

use super::{digest, progress};
use crate::components::*;

/// A plain handle, since a relationship would give each target's shots a table of their own.
#[derive(Component, Clone, Copy)]
struct Target(Entity);

/// This is kept in tables. As `DontFragment` it doubles the time of a frame, and changes its result.
#[derive(Component)]
struct Stun(u32);

type Firing = Box<dyn FnMut(&World)>;

pub fn cases() -> Vec<Case> {
    vec![frame("commands", false), frame("entity_bulk", true)]
}

fn frame(api: &'static str, bulk: bool) -> Case {
    let world = World::new();
    let shooters = (0..churn::SHOOTERS).map(shooter);
    let roster = Vec::from_iter(
        shooters.map(|(point, heading, gun)| world.entity().set(point).set(heading).set(gun).id()),
    );
    let fire_in_bulk = match bulk {
        true => Some(bulk_firing(&world, roster)),
        false => {
            add_firing(&world, roster);
            None
        }
    };
    add_other_systems(&world);
    let run = |(fire_in_bulk, world): &mut (Option<Firing>, World)| {
        if let Some(fire) = fire_in_bulk {
            fire(world);
        }
        progress(world);
    };
    // The query that fires must be dropped before its world.
    Case::steady(api, (fire_in_bulk, world), run, |(_, world)| {
        data::combine([
            digest!(world, Point),
            digest!(world, Heading),
            digest!(world, Gun),
            digest!(world, Stun),
            digest!(world, Fuse),
        ])
    })
}

fn add_firing(world: &World, roster: Vec<Entity>) {
    world
        .system::<(&Point, &mut Gun)>()
        // This has the pipeline apply the spawns before a system reads a target.
        .write(Target::id())
        .each_entity(move |shooter, (point, gun)| {
            if let Some(launch) = churn::fire(&mut gun.0) {
                let world = shooter.world();
                let shot = world.entity().set(*point).set(Heading(launch.heading));
                shot.set(Target(roster[launch.target]))
                    .set(Fuse(launch.fuse));
            }
        });
}

/// A bulk spawn cannot be deferred, so this runs before the pipeline.
fn bulk_firing(world: &World, roster: Vec<Entity>) -> Firing {
    let shooters = world.query::<(&Point, &mut Gun)>().set_cached().build();
    let (mut points, mut headings) = (Vec::new(), Vec::new());
    let (mut targets, mut fuses) = (Vec::new(), Vec::new());
    Box::new(move |world| {
        shooters.each(|(point, gun)| {
            if let Some(launch) = churn::fire(&mut gun.0) {
                points.push(*point);
                headings.push(Heading(launch.heading));
                targets.push(Target(roster[launch.target]));
                fuses.push(Fuse(launch.fuse));
            }
        });
        let mut shots = world.entity_bulk(points.len() as u32);
        let shots = shots.set(&points).set(&headings);
        shots.set(&targets).set(&fuses).build();
        points.clear();
        headings.clear();
        targets.clear();
        fuses.clear();
    })
}

fn add_other_systems(world: &World) {
    let delta = data::delta();
    let mut steer = world.system::<(&mut Heading, &Point, &Target)>();
    steer.run(|mut table| {
        let world = table.real_world();
        while table.next() {
            let (mut headings, points) = (table.field_mut::<Heading>(0), table.field::<Point>(1));
            let targets = table.field::<Target>(2);
            let rows = headings.as_mut_slice().iter_mut().zip(points.as_slice());
            for ((heading, point), target) in rows.zip(targets.as_slice()) {
                // A copy is faster than `get`, which defers commands around its callback.
                if let Some(target) = world.entity_from_id(target.0).try_cloned::<&Point>() {
                    churn::steer(&mut heading.0, &point.0, &target.0);
                }
            }
        }
    });
    world
        .system::<(&mut Point, &Heading)>()
        .with(Fuse::id())
        .each(move |(point, heading)| churn::glide(&mut point.0, &heading.0, delta));
    world
        .system::<(&mut Point, &Heading, Option<&Stun>)>()
        .with(Gun::id())
        .each(move |(point, heading, stun)| {
            churn::walk(&mut point.0, &heading.0, stun.is_some(), delta);
        });
    world.system::<&mut Stun>().each_entity(|shooter, stun| {
        if churn::count_down(&mut stun.0) {
            shooter.remove(Stun::id());
        }
    });
    world
        .system::<(&mut Fuse, &Target)>()
        .each_entity(|shot, (fuse, target)| {
            if churn::count_down(&mut fuse.0) {
                shot.world().entity_from_id(target.0).set(Stun(churn::STUN));
                shot.destruct();
            }
        });
}
