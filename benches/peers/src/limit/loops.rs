//! The limit for iteration: plain loops over slices, in the widest instruction set.

use std::hint::black_box;

use rayon::prelude::*;
use workloads::Case;
use workloads::data::{self, MANY_ROWS, ROWS, SIDE, Vec2, Vec3};
use workloads::mixed::{self, Blow, Vitals};

use super::widest::widest;

const STRUCTS: &str = "Vecs of structs";
/// Open only to code that knows that the body treats all fields alike.
const FLAT: &str = "Vecs of floats";

pub fn advance(rows: u32, moves: impl Fn(u32) -> bool) -> Vec<Case> {
    let (moving, still): (Vec<_>, Vec<_>) = (0..rows).partition(|&entity| moves(entity));
    let still = data::checksum(still.into_iter().map(data::position));
    let column = |value: fn(u32) -> Vec3| moving.iter().map(|&n| value(n)).collect::<Vec<_>>();
    let flat = |value| {
        column(value)
            .iter()
            .map(|v| [v.x, v.y, v.z])
            .collect::<Vec<_>>()
    };

    let velocities = column(data::velocity);
    let structs = move |positions: &mut Vec<Vec3>| {
        let delta = data::delta();
        widest(
            &mut positions[..],
            &velocities[..],
            #[inline(always)]
            move |positions, velocities| {
                for (position, velocity) in positions.iter_mut().zip(velocities) {
                    data::advance(position, velocity, delta);
                }
            },
        );
    };
    let velocities = flat(data::velocity);
    let floats = move |positions: &mut Vec<[f32; 3]>| {
        let delta = data::delta();
        widest(
            positions.as_flattened_mut(),
            velocities.as_flattened(),
            #[inline(always)]
            move |positions, velocities| {
                for (position, velocity) in positions.iter_mut().zip(velocities) {
                    *position += velocity * delta;
                }
            },
        );
    };
    vec![
        Case::steady(STRUCTS, column(data::position), structs, move |positions| {
            data::checksum(positions.iter().copied()).wrapping_add(still)
        }),
        Case::steady(FLAT, flat(data::position), floats, move |positions| {
            data::checksum(positions.iter().map(|&[x, y, z]| Vec3 { x, y, z })).wrapping_add(still)
        }),
    ]
}

#[inline(always)]
fn wrapped(coordinate: f32) -> f32 {
    let below = if coordinate >= SIDE {
        coordinate - SIDE
    } else {
        coordinate
    };
    if coordinate < 0.0 {
        coordinate + SIDE
    } else {
        below
    }
}

pub fn wrap() -> Vec<Case> {
    let column = |value: fn(u32) -> Vec2| (0..ROWS).map(value).collect::<Vec<_>>();
    let flat = |value| column(value).iter().map(|v| [v.x, v.y]).collect::<Vec<_>>();

    let headings = column(data::heading);
    let structs = move |points: &mut Vec<Vec2>| {
        let delta = data::delta();
        widest(
            &mut points[..],
            &headings[..],
            #[inline(always)]
            move |points, headings| {
                for (point, heading) in points.iter_mut().zip(headings) {
                    point.x = wrapped(point.x + heading.x * delta);
                    point.y = wrapped(point.y + heading.y * delta);
                }
            },
        );
    };
    let headings = flat(data::heading);
    let floats = move |points: &mut Vec<[f32; 2]>| {
        let delta = data::delta();
        widest(
            points.as_flattened_mut(),
            headings.as_flattened(),
            #[inline(always)]
            move |points, headings| {
                for (point, heading) in points.iter_mut().zip(headings) {
                    *point = wrapped(*point + heading * delta);
                }
            },
        );
    };
    vec![
        Case::steady(STRUCTS, column(data::point), structs, |points| {
            data::checksum(points.iter().copied())
        }),
        Case::steady(FLAT, flat(data::point), floats, |points| {
            data::checksum(points.iter().map(|&[x, y]| Vec2 { x, y }))
        }),
    ]
}

/// Works on copies, so that no load or store is conditional and the loop can be vectorised.
pub fn damage() -> Case {
    let (vitals, blows): (Vec<Vitals>, Vec<Blow>) = (0..MANY_ROWS).map(mixed::fighter).unzip();
    let run = move |vitals: &mut Vec<Vitals>| {
        widest(
            &mut vitals[..],
            &blows[..],
            #[inline(always)]
            |vitals, blows| {
                for (vitals, &blow) in vitals.iter_mut().zip(blows) {
                    let mut copy = *vitals;
                    mixed::damage(&mut copy, &blow);
                    *vitals = copy;
                }
            },
        );
    };
    Case::steady(STRUCTS, vitals, run, |vitals| {
        data::checksum(vitals.iter().copied())
    })
}

pub fn fragments(rows: u32) -> Case {
    let tables = vec![(0..rows).map(|row| row as f32).collect::<Vec<_>>(); 26];
    let run = |tables: &mut Vec<Vec<f32>>| {
        widest(
            &mut tables[..],
            &(),
            #[inline(always)]
            |tables, ()| {
                for table in tables {
                    for age in table {
                        data::age(age);
                    }
                }
            },
        );
    };
    Case::steady("a Vec for each kind", tables, run, |tables| {
        data::checksum(tables.concat())
    })
}

pub fn systems() -> Case {
    fn count<const SYSTEM: u32>(counters: &mut [u32]) {
        for counter in counters {
            data::count(counter, SYSTEM);
        }
    }
    macro_rules! list {
        ($($name:ident $number:literal),*) => { [$(count::<$number> as fn(&mut [u32])),*] };
    }
    let systems = black_box(workloads::with_100_systems!(list));
    Case::steady(
        "function pointers",
        vec![0],
        move |counters| systems.iter().for_each(|system| system(counters)),
        |counters| data::checksum(counters.iter().copied()),
    )
}

pub fn heavy(threads: usize) -> Case {
    let pool = crate::thread_pool(threads);
    let grind = |block: &mut [Vec3]| {
        widest(
            block,
            &(),
            #[inline(always)]
            |block, ()| {
                for position in block {
                    data::grind(position);
                }
            },
        );
    };
    let run = move |positions: &mut Vec<Vec3>| match threads {
        1 => grind(positions),
        _ => pool.install(|| positions.par_chunks_mut(4096).for_each(grind)),
    };
    let positions = (0..MANY_ROWS).map(data::position).collect();
    Case::steady("chunks on rayon", positions, run, |positions| {
        data::checksum(positions.iter().copied())
    })
}
