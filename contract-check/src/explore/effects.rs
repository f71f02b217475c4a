//! What each system of a world does to each archetype.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::program::{Access, Role, TermKind};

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
    /// The components by which it looks the archetype up.
    pub keys: BTreeSet<usize>,
    pub sees_enter: bool,
    pub sees_leave: bool,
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
        let mut effect = Self::default();
        match surveyed.query.role {
            Role::Rows => {
                effect.components = named.map(|(it, kind)| (it, Verb::of(kind))).collect();
                effect.visits = true;
            }
            Role::Lookup => effect.keys = named.map(|(key, _)| key).collect(),
            Role::Entered => effect.sees_enter = true,
            Role::Left => effect.sees_leave = true,
        }
        effect
    }

    pub fn add(&mut self, other: &Self) {
        self.visits |= other.visits;
        self.spawns |= other.spawns;
        self.keys.extend(&other.keys);
        self.sees_enter |= other.sees_enter;
        self.sees_leave |= other.sees_leave;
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
        let mut parts = Vec::from_iter(spawns.into_iter().chain(visits).chain(uses));
        if !self.keys.is_empty() {
            let keys = joined(self.keys.iter().map(|&key| survey.component(key)));
            parts.push(format!("looks it up by {keys}"));
        }
        parts.extend(self.sees_enter.then(|| "sees it enter".to_owned()));
        parts.extend(self.sees_leave.then(|| "sees it leave".to_owned()));
        parts.join("; ")
    }
}
