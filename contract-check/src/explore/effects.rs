//! What each system of a world does to each archetype.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::program::{Access, TermKind};

use super::joined;
use crate::survey::{Survey, SurveyedQuery, World};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    Writes,
    Reads,
    Filters,
}

impl Verb {
    pub fn of(kind: TermKind) -> Self {
        match kind {
            _ if kind.writes() => Self::Writes,
            _ if kind.borrows() => Self::Reads,
            _ => Self::Filters,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Writes => "writes",
            Self::Reads => "reads",
            Self::Filters => "filters on",
        }
    }
}

/// What one system does to one archetype.
#[derive(Default)]
pub struct Effect {
    /// The most that any of the system's queries does with each component.
    pub components: BTreeMap<usize, Verb>,
    /// Whether one of its queries matches the archetype.
    pub visits: bool,
    pub spawns: bool,
}

/// By system, then archetype.
pub type Effects = BTreeMap<(usize, usize), Effect>;

pub fn effects(survey: &Survey<'_>, world: &World<'_>) -> Effects {
    let mut effects = Effects::new();
    for surveyed in &world.queries {
        for &archetype in &surveyed.matches {
            let effect = effects.entry((surveyed.at.system, archetype)).or_default();
            effect.add(&Effect::of(survey, surveyed, &[archetype]));
        }
    }
    for (at, param) in &world.params {
        if let Access::Spawner { archetype } = param.access {
            effects.entry((at.system, archetype)).or_default().spawns = true;
        }
    }
    effects
}

impl Effect {
    /// What one query does to the components that these archetypes declare.
    pub fn of(survey: &Survey<'_>, surveyed: &SurveyedQuery<'_>, archetypes: &[usize]) -> Self {
        let named = survey.named_components(surveyed).into_iter();
        let is_declared = |component| archetypes.iter().any(|&it| survey.declares(it, component));
        let named = named.filter(|&(component, _)| is_declared(component));
        Self {
            components: named.map(|(it, kind)| (it, Verb::of(kind))).collect(),
            visits: true,
            spawns: false,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.visits |= other.visits;
        self.spawns |= other.spawns;
        for (&component, &verb) in &other.components {
            let known = self.components.entry(component).or_insert(verb);
            *known = verb.min(*known);
        }
    }

    pub fn writes(&self) -> bool {
        self.components.values().any(|&verb| verb == Verb::Writes)
    }

    /// "spawns it; writes A; reads B, C".
    pub fn describe(&self, survey: &Survey<'_>) -> String {
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        for (&component, &verb) in &self.components {
            let name = survey.component(component);
            names.entry(verb).or_default().insert(name);
        }
        let spawns = self.spawns.then(|| "spawns it".to_owned());
        let visits = (self.visits && names.is_empty()).then(|| "visits it".to_owned());
        let uses = names
            .into_iter()
            .map(|(verb, names)| format!("{} {}", verb.word(), joined(names)));
        Vec::from_iter(spawns.into_iter().chain(visits).chain(uses)).join("; ")
    }
}
