//! The Churn frame on bevy_ecs, with the stun in either storage, and commands singly or in batches.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use workloads::{Case, churn, data};

use super::{Time, digest, schedule};
use crate::components::*;

#[derive(Component)]
struct Target(Entity);

#[derive(Resource)]
struct Roster(Vec<Entity>);

trait Stun: Component<Mutability = Mutable> + Copy {
    const FRESH: Self;
    fn frames(&mut self) -> &mut u32;
}

macro_rules! stun {
    ($name:ident, $storage:tt) => {
        #[derive(Component, Clone, Copy)]
        #[component(storage = $storage)]
        struct $name(u32);

        impl Stun for $name {
            const FRESH: Self = Self(churn::STUN);

            fn frames(&mut self) -> &mut u32 {
                &mut self.0
            }
        }
    };
}
stun!(TableStun, "Table");
stun!(SparseStun, "SparseSet");

pub fn cases() -> Vec<Case> {
    vec![
        frame::<TableStun, false>("table storage, single commands"),
        frame::<TableStun, true>("table storage, batches"),
        frame::<SparseStun, false>("sparse set, single commands"),
        frame::<SparseStun, true>("sparse set, batches"),
    ]
}

fn frame<S: Stun, const BATCHES: bool>(api: &'static str) -> Case {
    let mut world = World::new();
    let roster = Vec::from_iter(world.spawn_batch((0..churn::SHOOTERS).map(shooter)));
    world.insert_resource(Roster(roster));
    world.insert_resource(Time(data::delta()));
    let systems = (
        fire::<BATCHES>,
        steer,
        glide,
        walk::<S>,
        recover::<S>,
        expire::<S, BATCHES>,
    );
    let mut schedule = schedule(systems.chain());
    let run = move |world: &mut World| {
        schedule.run(world);
        // As an `App` does after each frame. Without it the log of removals grows for ever.
        world.clear_trackers();
    };
    Case::steady(api, world, run, |world| {
        data::combine([
            digest(world, |point: &Point| point.0),
            digest(world, |heading: &Heading| heading.0),
            digest(world, |gun: &Gun| gun.0),
            digest(world, |&(mut stun): &S| *stun.frames()),
            digest(world, |fuse: &Fuse| fuse.0),
        ])
    })
}

fn fire<const BATCHES: bool>(
    mut shooters: Query<(&Point, &mut Gun)>,
    roster: Res<Roster>,
    mut commands: Commands,
) {
    let mut shots = Vec::new();
    shooters.iter_mut().for_each(|(point, mut gun)| {
        if let Some(launch) = churn::fire(&mut gun.bypass_change_detection().0) {
            let target = Target(roster.0[launch.target]);
            let shot = (*point, Heading(launch.heading), target, Fuse(launch.fuse));
            if BATCHES {
                shots.push(shot);
            } else {
                commands.spawn(shot);
            }
        }
    });
    if BATCHES {
        commands.spawn_batch(shots);
    }
}

fn steer(mut shots: Query<(&mut Heading, &Point, &Target)>, points: Query<&Point>) {
    shots.iter_mut().for_each(|(mut heading, point, target)| {
        if let Ok(target) = points.get(target.0) {
            let heading = &mut heading.bypass_change_detection().0;
            churn::steer(heading, &point.0, &target.0);
        }
    });
}

fn glide(mut shots: Query<(&mut Point, &Heading), With<Fuse>>, time: Res<Time>) {
    let delta = time.0;
    for (mut points, headings) in shots.contiguous_iter_mut().unwrap() {
        for (point, heading) in points.bypass_change_detection().iter_mut().zip(headings) {
            churn::glide(&mut point.0, &heading.0, delta);
        }
    }
}

type Walker<'a, S> = (&'a mut Point, &'a Heading, Option<&'a S>);

fn walk<S: Stun>(mut shooters: Query<Walker<S>, With<Gun>>, time: Res<Time>) {
    let delta = time.0;
    shooters.iter_mut().for_each(|(mut point, heading, stun)| {
        let point = &mut point.bypass_change_detection().0;
        churn::walk(point, &heading.0, stun.is_some(), delta);
    });
}

fn recover<S: Stun>(mut stunned: Query<(Entity, &mut S)>, mut commands: Commands) {
    stunned.iter_mut().for_each(|(shooter, mut stun)| {
        if churn::count_down(stun.bypass_change_detection().frames()) {
            commands.entity(shooter).remove::<S>();
        }
    });
}

fn expire<S: Stun, const BATCHES: bool>(
    mut shots: Query<(Entity, &mut Fuse, &Target)>,
    mut commands: Commands,
) {
    let mut stuns = Vec::new();
    shots.iter_mut().for_each(|(shot, mut fuse, target)| {
        if churn::count_down(&mut fuse.bypass_change_detection().0) {
            commands.entity(shot).despawn();
            if BATCHES {
                stuns.push((target.0, S::FRESH));
            } else {
                commands.entity(target.0).insert(S::FRESH);
            }
        }
    });
    if BATCHES {
        commands.insert_batch(stuns);
    }
}
