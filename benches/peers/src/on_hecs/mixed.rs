//! The Mixed frame on hecs.

use hecs::{EntityBuilder, PreparedQuery, World};
use workloads::Case;
use workloads::data::{self, Bits};
use workloads::mixed::{self, Screen};

use super::{PREPARED, PREPARED_FOR, digest, each};
use crate::components::*;

pub fn cases(entities: u32) -> Vec<Case> {
    vec![
        frame::<true>(PREPARED, entities),
        frame::<false>(PREPARED_FOR, entities),
    ]
}

fn frame<const FOR_EACH: bool>(api: &'static str, entities: u32) -> Case {
    let (mut world, mut builder) = (World::new(), EntityBuilder::new());
    for start in (0..entities).map(mixed::start) {
        builder.add_bundle(actor(&start));
        if let Some(heading) = start.heading {
            builder.add(Heading(heading));
        }
        if let Some(record) = start.record {
            builder.add(Record(record));
        }
        world.spawn(builder.build());
    }

    let mut glide = PreparedQuery::<(&mut Point, &Heading)>::new();
    let mut log = PreparedQuery::<&mut Record>::new();
    let mut turn = PreparedQuery::<(&Point, &mut Heading, &mut Record)>::new();
    let mut live = PreparedQuery::<&mut Vitals>::new();
    let mut damage = PreparedQuery::<(&mut Vitals, &Blow)>::new();
    let mut dress = PreparedQuery::<(&mut Glyph, &Role, &Vitals)>::new();
    let mut paint = PreparedQuery::<(&Point, &Glyph)>::new();
    let run = move |(world, screen): &mut (World, Screen)| {
        let delta = data::delta();
        each!(glide.query_mut(world), |(point, heading)| {
            mixed::glide(&mut point.0, &heading.0, delta);
        });
        each!(log.query_mut(world), |record| {
            mixed::log(&mut record.0, delta);
        });
        each!(turn.query_mut(world), |(point, heading, record)| {
            mixed::turn(&point.0, &mut heading.0, &mut record.0);
        });
        each!(live.query_mut(world), |vitals| {
            mixed::live(&mut vitals.0);
        });
        each!(damage.query_mut(world), |(vitals, blow)| {
            mixed::damage(&mut vitals.0, &blow.0);
        });
        each!(dress.query_mut(world), |(glyph, role, vitals)| {
            mixed::dress(&mut glyph.0, &role.0, &vitals.0);
        });
        each!(paint.query_mut(world), |(point, glyph)| {
            mixed::paint(screen, &point.0, glyph.0);
        });
    };
    Case::steady(api, (world, Screen::default()), run, |(world, screen)| {
        data::combine([
            digest(world, |point: &Point| point.0),
            digest(world, |heading: &Heading| heading.0),
            digest(world, |record: &Record| record.0),
            digest(world, |vitals: &Vitals| vitals.0),
            digest(world, |glyph: &Glyph| glyph.0),
            screen.bits(),
        ])
    })
}
