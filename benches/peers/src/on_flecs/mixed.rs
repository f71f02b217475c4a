//! The Mixed frame on flecs, as systems in its pipeline.

use flecs_ecs::prelude::*;
use workloads::data::{self, Bits};
use workloads::{Case, mixed};

use super::{digest, progress};
use crate::components::*;

#[derive(Component, Default)]
struct Screen(mixed::Screen);

pub fn cases(entities: u32) -> Vec<Case> {
    vec![
        frame("run, slices", add_by_slice, entities),
        frame("each", add_by_row, entities),
    ]
}

fn frame(api: &'static str, add_systems: fn(&World), entities: u32) -> Case {
    let world = World::new();
    world.component::<Screen>().add_trait::<flecs::Singleton>();
    world.set(Screen::default());
    for start in (0..entities).map(mixed::start) {
        let (point, role, vitals, blow, glyph) = actor(&start);
        let entity = world.entity().set(point).set(role);
        entity.set(vitals).set(blow).set(glyph);
        if let Some(heading) = start.heading {
            entity.set(Heading(heading));
        }
        if let Some(record) = start.record {
            entity.set(Record(record));
        }
    }
    add_systems(&world);
    let run = |world: &mut World| progress(world);
    Case::steady(api, world, run, |world| {
        data::combine([
            digest!(world, Point),
            digest!(world, Heading),
            digest!(world, Record),
            digest!(world, Vitals),
            digest!(world, Glyph),
            world.get::<&Screen>(|screen| screen.0.bits()),
        ])
    })
}

fn add_by_slice(world: &World) {
    world.system::<(&mut Point, &Heading)>().run(|mut table| {
        while table.next() {
            let delta = table.delta_time();
            let (mut points, headings) = (table.field_mut::<Point>(0), table.field::<Heading>(1));
            for (point, heading) in points.as_mut_slice().iter_mut().zip(headings.as_slice()) {
                mixed::glide(&mut point.0, &heading.0, delta);
            }
        }
    });
    world.system::<&mut Record>().run(|mut table| {
        while table.next() {
            let delta = table.delta_time();
            for record in table.field_mut::<Record>(0).as_mut_slice() {
                mixed::log(&mut record.0, delta);
            }
        }
    });
    let mut turn = world.system::<(&Point, &mut Heading, &mut Record)>();
    turn.run(|mut table| {
        while table.next() {
            let (points, mut headings) = (table.field::<Point>(0), table.field_mut::<Heading>(1));
            let mut records = table.field_mut::<Record>(2);
            let rows = points.as_slice().iter().zip(headings.as_mut_slice());
            for ((point, heading), record) in rows.zip(records.as_mut_slice()) {
                mixed::turn(&point.0, &mut heading.0, &mut record.0);
            }
        }
    });
    world.system::<&mut Vitals>().run(|mut table| {
        while table.next() {
            for vitals in table.field_mut::<Vitals>(0).as_mut_slice() {
                mixed::live(&mut vitals.0);
            }
        }
    });
    world.system::<(&mut Vitals, &Blow)>().run(|mut table| {
        while table.next() {
            let (mut vitals, blows) = (table.field_mut::<Vitals>(0), table.field::<Blow>(1));
            for (vitals, blow) in vitals.as_mut_slice().iter_mut().zip(blows.as_slice()) {
                mixed::damage(&mut vitals.0, &blow.0);
            }
        }
    });
    let mut dress = world.system::<(&mut Glyph, &Role, &Vitals)>();
    dress.run(|mut table| {
        while table.next() {
            let (mut glyphs, roles) = (table.field_mut::<Glyph>(0), table.field::<Role>(1));
            let vitals = table.field::<Vitals>(2);
            let rows = glyphs.as_mut_slice().iter_mut().zip(roles.as_slice());
            for ((glyph, role), vitals) in rows.zip(vitals.as_slice()) {
                mixed::dress(&mut glyph.0, &role.0, &vitals.0);
            }
        }
    });
    let mut paint = world.system::<(&Point, &Glyph, &mut Screen)>();
    paint.run(|mut table| {
        while table.next() {
            let (points, glyphs) = (table.field::<Point>(0), table.field::<Glyph>(1));
            let mut screens = table.field_mut::<Screen>(2);
            let screen = &mut screens.as_mut_slice()[0].0;
            for (point, glyph) in points.as_slice().iter().zip(glyphs.as_slice()) {
                mixed::paint(screen, &point.0, glyph.0);
            }
        }
    });
}

fn add_by_row(world: &World) {
    let delta = data::delta();
    world
        .system::<(&mut Point, &Heading)>()
        .each(move |(point, heading)| mixed::glide(&mut point.0, &heading.0, delta));
    world
        .system::<&mut Record>()
        .each(move |record| mixed::log(&mut record.0, delta));
    world
        .system::<(&Point, &mut Heading, &mut Record)>()
        .each(|(point, heading, record)| mixed::turn(&point.0, &mut heading.0, &mut record.0));
    world
        .system::<&mut Vitals>()
        .each(|vitals| mixed::live(&mut vitals.0));
    world
        .system::<(&mut Vitals, &Blow)>()
        .each(|(vitals, blow)| mixed::damage(&mut vitals.0, &blow.0));
    world
        .system::<(&mut Glyph, &Role, &Vitals)>()
        .each(|(glyph, role, vitals)| mixed::dress(&mut glyph.0, &role.0, &vitals.0));
    world
        .system::<(&Point, &Glyph, &mut Screen)>()
        .each(|(point, glyph, screen)| mixed::paint(&mut screen.0, &point.0, glyph.0));
}
