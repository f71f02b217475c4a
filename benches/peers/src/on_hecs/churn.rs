//! The Churn frame on hecs.

use hecs::{CommandBuffer, Entity, PreparedQuery, With, World};
use workloads::{Case, churn, data};

use super::{digest, each};
use crate::components::*;

struct Target(Entity);
struct Stun(u32);

type Shot = (Point, Heading, Target, Fuse);

pub fn cases() -> Vec<Case> {
    vec![
        frame::<true, false>("CommandBuffer, for_each"),
        frame::<false, false>("CommandBuffer, for"),
        frame::<true, true>("Vecs of changes, for_each"),
        frame::<false, true>("Vecs of changes, for"),
    ]
}

/// With `LISTS`, a system collects its changes in a `Vec` and then makes them itself, which users
/// of hecs do as often as they use a `CommandBuffer`.
fn frame<const FOR_EACH: bool, const LISTS: bool>(api: &'static str) -> Case {
    let mut world = World::new();
    let roster = Vec::from_iter(world.spawn_batch((0..churn::SHOOTERS).map(shooter)));

    let mut fire = PreparedQuery::<(&Point, &mut Gun)>::new();
    let mut steer = PreparedQuery::<(&mut Heading, &Point, &Target)>::new();
    let mut glide = PreparedQuery::<With<(&mut Point, &Heading), &Fuse>>::new();
    let mut walk = PreparedQuery::<With<(&mut Point, &Heading, Option<&Stun>), &Gun>>::new();
    let mut recover = PreparedQuery::<(Entity, &mut Stun)>::new();
    let mut expire = PreparedQuery::<(Entity, &mut Fuse, &Target)>::new();
    let mut commands = CommandBuffer::new();
    let (mut fired, mut recovered, mut expired) = (Vec::<Shot>::new(), Vec::new(), Vec::new());
    let run = move |world: &mut World| {
        let delta = data::delta();

        each!(fire.query_mut(world), |(point, gun)| {
            if let Some(launch) = churn::fire(&mut gun.0) {
                let target = Target(roster[launch.target]);
                let shot = (*point, Heading(launch.heading), target, Fuse(launch.fuse));
                if LISTS {
                    fired.push(shot);
                } else {
                    commands.spawn(shot);
                }
            }
        });
        if LISTS {
            world.spawn_batch(fired.drain(..));
        } else {
            commands.run_on(world);
        }

        {
            let (points, mut shots) = (world.view::<&Point>(), steer.query(world));
            each!(shots.iter(), |(heading, point, target)| {
                if let Some(target) = points.get(target.0) {
                    churn::steer(&mut heading.0, &point.0, &target.0);
                }
            });
        }
        each!(glide.query_mut(world), |(point, heading)| {
            churn::glide(&mut point.0, &heading.0, delta);
        });
        each!(walk.query_mut(world), |(point, heading, stun)| {
            churn::walk(&mut point.0, &heading.0, stun.is_some(), delta);
        });

        each!(recover.query_mut(world), |(shooter, stun)| {
            if churn::count_down(&mut stun.0) {
                if LISTS {
                    recovered.push(shooter);
                } else {
                    commands.remove_one::<Stun>(shooter);
                }
            }
        });
        each!(expire.query_mut(world), |(shot, fuse, target)| {
            if churn::count_down(&mut fuse.0) {
                if LISTS {
                    expired.push((shot, target.0));
                } else {
                    commands.despawn(shot);
                    commands.insert_one(target.0, Stun(churn::STUN));
                }
            }
        });
        if LISTS {
            for shooter in recovered.drain(..) {
                world.remove_one::<Stun>(shooter).unwrap();
            }
            for (shot, target) in expired.drain(..) {
                world.despawn(shot).unwrap();
                world.insert_one(target, Stun(churn::STUN)).unwrap();
            }
        } else {
            commands.run_on(world);
        }
    };
    Case::steady(api, world, run, |world| {
        data::combine([
            digest(world, |point: &Point| point.0),
            digest(world, |heading: &Heading| heading.0),
            digest(world, |gun: &Gun| gun.0),
            digest(world, |stun: &Stun| stun.0),
            digest(world, |fuse: &Fuse| fuse.0),
        ])
    })
}
