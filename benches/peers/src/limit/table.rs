//! The limit for structural changes: one struct of `Vec`s behind generational handles.

use workloads::Case;
use workloads::data::{self, Bits, MANY_ROWS, ROWS, SURVIVORS};

use crate::components::{Body, Health, Position, Rotation, Velocity, body, mover};

const API: &str = "a struct of Vecs";

#[derive(Clone, Copy)]
struct Handle {
    slot: u32,
    generation: u32,
}

struct Slot {
    generation: u32,
    row: u32,
}

/// Maps handles to rows and back.
#[derive(Default)]
struct Index {
    slots: Vec<Slot>,
    free: Vec<u32>,
    slot_of_row: Vec<u32>,
}

impl Index {
    /// An index of this many new entities, whose handles are `Index::handles(rows)`.
    fn of(rows: u32) -> Self {
        Self {
            slots: (0..rows).map(|row| Slot { generation: 0, row }).collect(),
            free: Vec::new(),
            slot_of_row: (0..rows).collect(),
        }
    }

    fn handles(rows: u32) -> impl Iterator<Item = Handle> {
        (0..rows).map(|slot| Handle {
            slot,
            generation: 0,
        })
    }

    #[inline]
    fn row(&self, handle: Handle) -> Option<usize> {
        let slot = self.slots.get(handle.slot as usize)?;
        (slot.generation == handle.generation).then_some(slot.row as usize)
    }

    #[inline]
    fn push(&mut self) {
        let row = self.slot_of_row.len() as u32;
        if let Some(slot) = self.free.pop() {
            self.slots[slot as usize].row = row;
            self.slot_of_row.push(slot);
        } else {
            self.slot_of_row.push(self.slots.len() as u32);
            self.slots.push(Slot { generation: 0, row });
        }
    }

    #[inline]
    fn swap_remove(&mut self, handle: Handle) -> Option<usize> {
        let row = self.row(handle)?;
        let last = *self.slot_of_row.last()?;
        self.slot_of_row.swap_remove(row);
        self.slots[last as usize].row = row as u32;
        self.slots[handle.slot as usize].generation += 1;
        self.free.push(handle.slot);
        Some(row)
    }
}

#[derive(Default)]
struct Bodies {
    index: Index,
    positions: Vec<Position>,
    velocities: Vec<Velocity>,
    rotations: Vec<Rotation>,
    healths: Vec<Health>,
}

impl Bodies {
    fn of(rows: u32) -> Self {
        Self {
            index: Index::of(rows),
            positions: (0..rows).map(|n| body(n).0).collect(),
            velocities: (0..rows).map(|n| body(n).1).collect(),
            rotations: (0..rows).map(|n| body(n).2).collect(),
            healths: (0..rows).map(|n| body(n).3).collect(),
        }
    }

    #[inline]
    fn spawn(&mut self, (position, velocity, rotation, health): Body) {
        self.index.push();
        self.positions.push(position);
        self.velocities.push(velocity);
        self.rotations.push(rotation);
        self.healths.push(health);
    }

    #[inline]
    fn despawn(&mut self, handle: Handle) -> Option<()> {
        let row = self.index.swap_remove(handle)?;
        self.positions.swap_remove(row);
        self.velocities.swap_remove(row);
        self.rotations.swap_remove(row);
        self.healths.swap_remove(row);
        Some(())
    }

    fn checksum(&mut self) -> u64 {
        data::checksum(self.positions.iter().map(|position| position.0))
    }
}

pub fn spawn() -> Case {
    let run = |bodies: &mut Bodies| (0..ROWS).for_each(|entity| bodies.spawn(body(entity)));
    Case::fresh(API, Bodies::default, run, Bodies::checksum)
}

pub fn spawn_batch() -> Case {
    Case::fresh(
        API,
        Bodies::default,
        |bodies| *bodies = Bodies::of(ROWS),
        Bodies::checksum,
    )
}

pub fn despawn() -> Case {
    let rows = ROWS + SURVIVORS;
    let make = move || (Bodies::of(rows), data::doomed(Index::handles(rows)));
    Case::fresh(
        API,
        make,
        |(bodies, doomed)| {
            for &handle in &*doomed {
                bodies.despawn(handle).unwrap();
            }
        },
        |(bodies, _)| bodies.checksum(),
    )
}

pub fn toggle() -> Case {
    let index = Index::of(ROWS);
    let handles: Vec<_> = Index::handles(ROWS).collect();
    let mut shields = vec![None; ROWS as usize];
    let run = move |sum: &mut u64| {
        for (&handle, shield) in handles.iter().zip(0u32..) {
            shields[index.row(handle).unwrap()] = Some(shield);
        }
        let removed = handles
            .iter()
            .map(|&handle| shields[index.row(handle).unwrap()].take());
        *sum += removed.map(|shield| shield.unwrap().bits()).sum::<u64>();
    };
    Case::steady("a Vec of Options", 0, run, |sum| *sum)
}

pub fn get() -> Case {
    let bodies = Bodies::of(MANY_ROWS);
    let handles = data::shuffled(Index::handles(MANY_ROWS));
    let run = move |sum: &mut u64| {
        let rows = handles
            .iter()
            .map(|&handle| bodies.index.row(handle).unwrap());
        *sum += rows
            .map(|row| bodies.positions[row].0.x.bits())
            .sum::<u64>();
    };
    Case::steady(API, 0, run, |sum| *sum)
}

pub fn hold(rows: u32) -> Case {
    let (positions, velocities): (Vec<_>, Vec<_>) = (0..rows).map(mover).unzip();
    Case::steady(
        API,
        (Index::of(rows), positions, velocities),
        |_| (),
        |(_, positions, _)| data::checksum(positions.iter().map(|position| position.0)),
    )
}
