//! The Mixed frame on bevy_ecs, and its system with a conditional write alone.

use bevy_ecs::prelude::*;
use workloads::data::{self, Bits, MANY_ROWS};
use workloads::{Case, mixed};

use super::{CONTIGUOUS, Time, digest, schedule, world_of};
use crate::components::*;

#[derive(Resource, Default)]
struct Screen(mixed::Screen);

pub fn cases(entities: u32) -> Vec<Case> {
    vec![
        frame(CONTIGUOUS, by_slice::frame(), entities),
        frame("for_each", by_row::frame(), entities),
    ]
}

fn frame(api: &'static str, mut schedule: Schedule, entities: u32) -> Case {
    let mut world = World::new();
    world.insert_resource(Time(data::delta()));
    world.init_resource::<Screen>();
    for start in (0..entities).map(mixed::start) {
        let actor = actor(&start);
        match (start.heading.map(Heading), start.record.map(Record)) {
            (Some(heading), Some(record)) => world.spawn((actor, heading, record)),
            (Some(heading), None) => world.spawn((actor, heading)),
            (None, Some(record)) => world.spawn((actor, record)),
            (None, None) => world.spawn(actor),
        };
    }
    let run = move |world: &mut World| schedule.run(world);
    Case::steady(api, world, run, |world| {
        data::combine([
            digest(world, |point: &Point| point.0),
            digest(world, |heading: &Heading| heading.0),
            digest(world, |record: &Record| record.0),
            digest(world, |vitals: &Vitals| vitals.0),
            digest(world, |glyph: &Glyph| glyph.0),
            world.resource::<Screen>().0.bits(),
        ])
    })
}

pub fn damage_alone() -> Case {
    let mut world = world_of(MANY_ROWS, fighter);
    let mut query = world.query();
    let run = move |world: &mut World| by_slice::damage(query.query_mut(world));
    Case::steady(CONTIGUOUS, world, run, |world| {
        digest(world, |vitals: &Vitals| vitals.0)
    })
}

mod by_slice {
    use super::*;

    pub fn frame() -> Schedule {
        schedule((glide, log, turn, live, damage, dress, paint).chain())
    }

    fn glide(mut rows: Query<(&mut Point, &Heading)>, time: Res<Time>) {
        let delta = time.0;
        for (mut points, headings) in rows.contiguous_iter_mut().unwrap() {
            for (point, heading) in points.bypass_change_detection().iter_mut().zip(headings) {
                mixed::glide(&mut point.0, &heading.0, delta);
            }
        }
    }

    fn log(mut rows: Query<&mut Record>, time: Res<Time>) {
        let delta = time.0;
        for mut records in rows.contiguous_iter_mut().unwrap() {
            for record in records.bypass_change_detection() {
                mixed::log(&mut record.0, delta);
            }
        }
    }

    fn turn(mut rows: Query<(&Point, &mut Heading, &mut Record)>) {
        for (points, mut headings, mut records) in rows.contiguous_iter_mut().unwrap() {
            let rows = points.iter().zip(headings.bypass_change_detection());
            for ((point, heading), record) in rows.zip(records.bypass_change_detection()) {
                mixed::turn(&point.0, &mut heading.0, &mut record.0);
            }
        }
    }

    fn live(mut rows: Query<&mut Vitals>) {
        for mut vitals in rows.contiguous_iter_mut().unwrap() {
            for vitals in vitals.bypass_change_detection() {
                mixed::live(&mut vitals.0);
            }
        }
    }

    pub fn damage(mut rows: Query<(&mut Vitals, &Blow)>) {
        for (mut vitals, blows) in rows.contiguous_iter_mut().unwrap() {
            for (vitals, blow) in vitals.bypass_change_detection().iter_mut().zip(blows) {
                mixed::damage(&mut vitals.0, &blow.0);
            }
        }
    }

    fn dress(mut rows: Query<(&mut Glyph, &Role, &Vitals)>) {
        for (mut glyphs, roles, vitals) in rows.contiguous_iter_mut().unwrap() {
            let rows = glyphs.bypass_change_detection().iter_mut().zip(roles);
            for ((glyph, role), vitals) in rows.zip(vitals) {
                mixed::dress(&mut glyph.0, &role.0, &vitals.0);
            }
        }
    }

    fn paint(rows: Query<(&Point, &Glyph)>, mut screen: ResMut<Screen>) {
        let screen = &mut screen.0;
        for (points, glyphs) in rows.contiguous_iter().unwrap() {
            for (point, glyph) in points.iter().zip(glyphs) {
                mixed::paint(screen, &point.0, glyph.0);
            }
        }
    }
}

mod by_row {
    use super::*;

    pub fn frame() -> Schedule {
        schedule((glide, log, turn, live, damage, dress, paint).chain())
    }

    fn glide(mut rows: Query<(&mut Point, &Heading)>, time: Res<Time>) {
        let delta = time.0;
        rows.iter_mut().for_each(|(mut point, heading)| {
            mixed::glide(&mut point.bypass_change_detection().0, &heading.0, delta);
        });
    }

    fn log(mut rows: Query<&mut Record>, time: Res<Time>) {
        let delta = time.0;
        rows.iter_mut()
            .for_each(|mut record| mixed::log(&mut record.bypass_change_detection().0, delta));
    }

    fn turn(mut rows: Query<(&Point, &mut Heading, &mut Record)>) {
        rows.iter_mut()
            .for_each(|(point, mut heading, mut record)| {
                let heading = &mut heading.bypass_change_detection().0;
                mixed::turn(&point.0, heading, &mut record.bypass_change_detection().0);
            });
    }

    fn live(mut rows: Query<&mut Vitals>) {
        rows.iter_mut()
            .for_each(|mut vitals| mixed::live(&mut vitals.bypass_change_detection().0));
    }

    fn damage(mut rows: Query<(&mut Vitals, &Blow)>) {
        rows.iter_mut().for_each(|(mut vitals, blow)| {
            mixed::damage(&mut vitals.bypass_change_detection().0, &blow.0);
        });
    }

    fn dress(mut rows: Query<(&mut Glyph, &Role, &Vitals)>) {
        rows.iter_mut().for_each(|(mut glyph, role, vitals)| {
            mixed::dress(&mut glyph.bypass_change_detection().0, &role.0, &vitals.0);
        });
    }

    fn paint(rows: Query<(&Point, &Glyph)>, mut screen: ResMut<Screen>) {
        let screen = &mut screen.0;
        rows.iter()
            .for_each(|(point, glyph)| mixed::paint(screen, &point.0, glyph.0));
    }
}
