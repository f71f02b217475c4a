//! Change stamps as they are stored: with all that a filter can tell, and nothing more.
//!
//! A live stamp is a time on a clock that every run of a system advances, so two worlds that behave
//! alike seldom have the same ones. What matters is only to which *watchers* a stamp is new. Those
//! are the host, and the systems with an `Added` or a `Changed` filter on its component. So a save
//! renumbers the stamps, and how far each watcher has seen, to the least numbers that keep those
//! answers.

use std::collections::HashMap;

use contracts_model::rules::TermKind;

use super::codecs::{TableCodecs, WorldCodecs};
use super::frame::{self, Packed, Stamps};
use crate::declare::{Access, ComponentDesc, SystemDesc};
use crate::schedule::PreparedSchedule;
use crate::world::WorldState;

/// Which systems watch which stamps. The stamps of a tracked component, in all tables, are two
/// *series*: an even one for when it was added, and the next for when it was changed.
pub(crate) struct Watchers {
    /// By half the number of their series.
    components: Vec<&'static ComponentDesc>,
    columns: Vec<TrackedColumn>,
    /// For each instance of a system, the series that its filters read, in order.
    systems: Vec<Vec<usize>>,
}

struct TrackedColumn {
    table: usize,
    column: usize,
    /// Its position in `Watchers::components`.
    component: usize,
}

impl Watchers {
    pub fn new<'a>(tables: &[TableCodecs], systems: impl Iterator<Item = &'a SystemDesc>) -> Self {
        let (mut components, mut columns, mut positions) = (Vec::new(), Vec::new(), HashMap::new());
        for (table, codecs) in tables.iter().enumerate() {
            for (column, &member) in codecs.members.iter().enumerate() {
                if member.tracked {
                    let component = *positions.entry(member.ty.id).or_insert_with(|| {
                        components.push(member);
                        components.len() - 1
                    });
                    columns.push(TrackedColumn {
                        table,
                        column,
                        component,
                    });
                }
            }
        }
        let watched = |system: &SystemDesc| {
            let mut series = Vec::new();
            for param in system.params() {
                let Access::Query(query) = &param.access else {
                    continue;
                };
                query.with_flat(|query| {
                    series.extend(query.terms.iter().filter_map(|term| {
                        let added = 2 * positions.get(&term.component.ty.id)?;
                        match term.kind {
                            TermKind::Added => Some(added),
                            TermKind::Changed => Some(added + 1),
                            _ => None,
                        }
                    }));
                });
            }
            series.sort_unstable();
            series.dedup();
            series
        };
        Self {
            systems: systems.map(watched).collect(),
            components,
            columns,
        }
    }

    /// Each filter of a system: its component, and whether it is `Added`.
    fn filters(&self, system: usize) -> impl Iterator<Item = (&'static ComponentDesc, bool)> {
        let series = self.systems[system].iter();
        series.map(|series| (self.components[series / 2], series.is_multiple_of(2)))
    }
}

/// A system's filters, as they are stored. `None` if it has none.
pub(super) fn stored_filters(codecs: &WorldCodecs, system: usize) -> Option<Vec<frame::Filter>> {
    let filters = codecs.watchers.filters(system);
    let filters = filters.map(|(component, is_added)| frame::Filter {
        component: codecs.names_of(component).stored.clone(),
        is_added,
    });
    Some(filters.collect::<Vec<_>>()).filter(|filters| !filters.is_empty())
}

/// How far one of today's systems has seen. Its stored number says nothing of stamps that it did not
/// watch then, so with a new filter it sees everything, as in a first run.
pub(super) fn loaded_seen(codecs: &WorldCodecs, system: usize, stored: &frame::System) -> u64 {
    let had = |(component, is_added): (&ComponentDesc, bool)| {
        stored.filters.as_ref().is_none_or(|filters| {
            let names = codecs.names_of(component);
            let mut filters = filters.iter();
            filters.any(|filter| filter.is_added == is_added && names.answers_to(&filter.component))
        })
    };
    match codecs.watchers.filters(system).all(had) {
        true => stored.seen,
        false => 0,
    }
}

/// The watchers of a series cut it into *ages*: the stamps of age `n` are new to just the `n`
/// watchers that have seen the least.
#[derive(Clone, Default)]
struct Series {
    /// How far each watcher has seen, on the live clock, in ascending order.
    cuts: Vec<u64>,
    /// By age: whether some row has such a stamp.
    is_used: Vec<bool>,
    /// By age: the stamp that is stored. It grows by one as each watcher is numbered.
    stored: Vec<u64>,
}

impl Series {
    #[inline]
    fn age(&self, stamp: u64) -> usize {
        self.cuts.iter().filter(|&&seen| seen < stamp).count()
    }

    /// The latest stored stamp that is old to the next watcher, or 0.
    fn latest_old(&self) -> u64 {
        let mut ages = self.stored.iter().zip(&self.is_used);
        ages.rfind(|age| *age.1).map_or(0, |age| *age.0)
    }
}

/// A world's clock, renumbered.
pub(super) struct Renumbered {
    pub clock: u64,
    pub host_seen: u64,
    /// For each instance of a system. It is 0 for one that watches nothing.
    pub seen: Vec<u64>,
    pub stamps: Vec<Stamps>,
}

pub(super) fn renumber(watchers: &Watchers, world: &WorldState<'_>) -> Renumbered {
    // The host comes after the systems, and watches every series.
    let everything = Vec::from_iter(0..2 * watchers.components.len());
    let watched = |watcher: usize| watchers.systems.get(watcher).unwrap_or(&everything);
    let memories = world.schedules.iter().flat_map(PreparedSchedule::memories);
    let live_seen = memories.map(|memory| memory.seen).chain([world.host_seen]);
    let mut order: Vec<(u64, usize)> = live_seen.zip(0..).collect();
    order.sort_unstable();

    let mut all = vec![Series::default(); everything.len()];
    for &(seen, watcher) in &order {
        watched(watcher)
            .iter()
            .for_each(|&at| all[at].cuts.push(seen));
    }
    for series in &mut all {
        series.is_used = vec![false; series.cuts.len() + 1];
        // 0 is for a row without the component, and is new to no one.
        series.stored.push(1);
    }
    let tables = world.storage.tables();
    let columns = (watchers.columns.iter()).filter(|column| tables[column.table].len() > 0);
    let rows =
        |column: &TrackedColumn| tables[column.table].stamps(watchers.components[column.component]);
    for column in columns.clone() {
        let both = &mut all[2 * column.component..][..2];
        for stamps in rows(column).flatten() {
            for (series, stamp) in both.iter_mut().zip(stamps) {
                let age = series.age(stamp);
                series.is_used[age] = true;
            }
        }
    }

    let mut seen = vec![0; order.len()];
    for &(_, watcher) in &order {
        let old = watched(watcher).iter().map(|&at| all[at].latest_old());
        seen[watcher] = old.max().unwrap_or(0);
        for &at in watched(watcher) {
            let stored = &mut all[at].stored;
            stored.push(stored[stored.len() - 1].max(seen[watcher] + 1));
        }
    }

    let pack = |column: &TrackedColumn, half: usize| {
        let series = &all[2 * column.component + half];
        let stored = |stamps: [u64; 2]| series.stored[series.age(stamps[half])];
        let stamps = rows(column).map(|stamps| stamps.map_or(0, stored).to_le_bytes());
        Packed(stamps.collect::<Vec<_>>().into_flattened())
    };
    let stamps = columns.map(|column| Stamps {
        table: column.table,
        column: column.column,
        added: pack(column, 0),
        changed: pack(column, 1),
    });
    let latest = seen.iter().copied().max().unwrap_or(0);
    Renumbered {
        // It is even, as a live one is, and new to every watcher.
        clock: (latest + 1).next_multiple_of(2),
        host_seen: seen.pop().expect("the host is a watcher"),
        seen,
        stamps: stamps.collect(),
    }
}
