//! What `Removed`, `Entered` and `Left` read. A log is kept only if some system reads it.

use super::{Storage, Table};
use crate::base::{Channel, RawEntity, at_or_default};
use crate::declare::{ArchetypeData, ArchetypeDesc, ComponentData, ComponentDesc, Entity};

/// What a log lists. `None` is any archetype.
#[derive(Clone, Copy)]
pub(crate) enum Topic {
    Removed(&'static ComponentDesc),
    Entered(Option<&'static ArchetypeDesc>),
    Left(Option<&'static ArchetypeDesc>),
}

/// A topic, by the index of its type.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Component(usize),
    Kind {
        archetype: Option<usize>,
        entering: bool,
    },
}

impl Topic {
    fn subject(self) -> Subject {
        let kind = |archetype: Option<&ArchetypeDesc>, entering| Subject::Kind {
            archetype: archetype.map(ArchetypeData::assign_index),
            entering,
        };
        match self {
            Self::Removed(component) => {
                Subject::Component(ComponentData::of(component).assign_index())
            }
            Self::Entered(archetype) => kind(archetype, true),
            Self::Left(archetype) => kind(archetype, false),
        }
    }

    pub fn is(self, other: Self) -> bool {
        self.subject() == other.subject()
    }
}

#[derive(Default)]
pub(super) struct Logs {
    all: Vec<(Subject, Channel<Entity>)>,
    /// By component index: the position in `all`.
    removals: Vec<Option<usize>>,
    /// Whether any log is for `Entered` or `Left`.
    has_kinds: bool,
}

impl Logs {
    #[inline]
    pub fn removed(&mut self, component_index: usize, entity: RawEntity) {
        if let Some(&Some(position)) = self.removals.get(component_index) {
            self.all[position].1.write(Entity::new(entity));
        }
    }

    /// For entities that have moved between tables. `None` stands for not existing.
    #[inline(always)]
    pub fn moved(&mut self, entities: &[RawEntity], from: Option<&Table>, to: Option<&Table>) {
        if self.has_kinds {
            self.write_kinds(entities, from, to);
        }
    }

    fn write_kinds(&mut self, entities: &[RawEntity], from: Option<&Table>, to: Option<&Table>) {
        for (subject, log) in &mut self.all {
            if let Subject::Kind {
                archetype,
                entering,
            } = *subject
            {
                let [was, is] =
                    [from, to].map(|table| table.is_some_and(|table| table.is_under(archetype)));
                if was != is && is == entering {
                    entities
                        .iter()
                        .for_each(|&entity| log.write(Entity::new(entity)));
                }
            }
        }
    }
}

impl Storage {
    /// The number of a topic's log, which starts with the first call.
    pub(crate) fn start_log(&mut self, topic: Topic) -> usize {
        if let Some(number) = self.find_log(topic) {
            return number;
        }
        let (subject, number) = (topic.subject(), self.logs.all.len());
        match subject {
            Subject::Component(index) => {
                *at_or_default(&mut self.logs.removals, index) = Some(number)
            }
            Subject::Kind { archetype, .. } => {
                let tables = self.tables.iter().filter(|table| table.is_under(archetype));
                tables.for_each(Table::watch);
                self.logs.has_kinds = true;
            }
        }
        self.logs.all.push((subject, Channel::default()));
        number
    }

    pub(crate) fn find_log(&self, topic: Topic) -> Option<usize> {
        let subject = topic.subject();
        self.logs.all.iter().position(|log| log.0 == subject)
    }

    #[inline]
    pub(crate) fn log(&self, number: usize) -> &Channel<Entity> {
        &self.logs.all[number].1
    }

    /// Every log, in the order of their numbers.
    pub(crate) fn logs(&self) -> impl ExactSizeIterator<Item = &Channel<Entity>> {
        self.logs.all.iter().map(|(_, log)| log)
    }

    pub(crate) fn log_mut(&mut self, number: usize) -> &mut Channel<Entity> {
        &mut self.logs.all[number].1
    }

    pub(crate) fn trim_logs(&mut self, tick_ended: bool) {
        for (_, log) in &mut self.logs.all {
            log.trim(tick_ended);
        }
    }
}
