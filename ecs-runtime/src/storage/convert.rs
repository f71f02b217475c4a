//! Moving an entity to another table.

use super::bundle::assert_distinct;
use super::despawn::Fate;
use super::{Bundle, Column, Moving, Table, TableMut};
use crate::declare::{Archetype, Entity, EntityError, Fits, evidence};

impl<A: Archetype + ?Sized> TableMut<'_, A> {
    const HAS_STATES: bool = matches!(A::__DESC, Some(archetype) if archetype.flat.has_states);

    /// Moves an entity into this table.
    pub fn convert<From: Archetype + ?Sized, B: Bundle + Fits<A>>(
        &mut self,
        entity: Entity<From>,
        bundle: Moving<'_, B>,
    ) -> Result<(), EntityError> {
        if cfg!(debug_assertions) {
            evidence::leave!(converted::<From, A>);
            B::__leave_evidence::<A>();
        }
        assert_distinct::<B>();
        let (storage, to) = (&mut *self.storage, self.position);
        let (from, old_row) = storage.position_of(entity)?;
        let is_given = |column: &Column| bundle.__gives(column.component_index());
        let is_displaced =
            |column: &Column| const { Self::HAS_STATES } && column.other_states().any(is_given);
        // Whether a column of the new table gets the value that the entity has.
        let is_carried = |column: &Column, source: &Table, old_row: usize| {
            let old = source.column_at(column.component_index());
            // SAFETY: the old row is live.
            !is_given(column) && !is_displaced(column) && unsafe { old.presence().has(old_row) }
        };

        let (source, target) = (&storage.tables[from], &storage.tables[to]);
        let is_filled = |column: &Column| is_given(column) || is_carried(column, source, old_row);
        if let Some(missing) = target
            .columns()
            .iter()
            .find(|column| column.is_required() && !is_filled(column))
        {
            return Err(EntityError::Incomplete {
                archetype: target.name(),
                component: missing.component().ty.name,
            });
        }
        if const { Self::HAS_STATES } {
            target.check_states(is_filled)?;
        }
        let run = target.run_with(is_filled);
        if const { B::__HAS_INDEXED }
            && let Err(refusal) = storage.prepare_keys(&*bundle, Some((entity.raw, to)))
        {
            drop(storage.indexes.sweep_holding(bundle));
            return Err(refusal);
        }

        let (source, target) = (&storage.tables[from], &storage.tables[to]);
        let fate = |old: &Column| match target.column_at(old.component_index()) {
            new if !new.is_declared() || is_displaced(new) => Fate::Lost,
            new if is_given(new) => Fate::Replaced,
            _ => Fate::Moved,
        };
        storage.fates.clear();
        storage.fates.extend(source.columns().iter().map(fate));
        let (row, is_watched) = (target.len(), source.is_watched() || target.is_watched());
        // SAFETY: the storage is borrowed exclusively. Each required column of the new row, and one
        // state of each group, is carried or given. `fates` says which values were carried.
        unsafe {
            target.reserve(1);
            let given = B::__target(target);
            // Within one table, the new row will take the old one's place.
            let old_row = if from == to && target.is_packed() {
                source.move_to_run(old_row, run, &mut storage.slots)
            } else {
                source.move_to_last_run(old_row, &mut storage.slots)
            };
            for column in target
                .columns()
                .iter()
                .filter(|column| is_carried(column, source, old_row))
            {
                column.adopt(row, source.column_at(column.component_index()), old_row);
            }
            bundle.into_row(&given, row, storage.now);
            target.push(row, entity.raw);
            storage.slots.place(entity.raw, to, row);
            if from != to && target.is_packed() {
                target.sort_last_row(&mut storage.slots);
            }
            if const { B::__HAS_INDEXED } {
                storage.indexes.link_prepared(entity.raw);
            }
            if is_watched {
                storage.depart(entity.raw, (from, old_row), Some(to));
            } else {
                storage.remove_row(entity.raw, from, old_row, |fates, column| fates[column]);
                storage.drop_pending();
            }
        }
        Ok(())
    }
}
