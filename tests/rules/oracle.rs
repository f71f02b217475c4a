//! The rules by brute force, over every entity that a manifest allows and every moment of a step.
//! It shares no code with the runtime. The build script uses this file too.

use std::collections::{BTreeMap, BTreeSet};

use crate::scenario::{Kind, Query, Scenario, Set, Term};
use crate::step::{Field, Param, Step};

pub const UNSATISFIABLE: &str = "unsatisfiable_query";
pub const UNDECLARED: &str = "undeclared_component";
pub const UNREGISTERED: &str = "unregistered_archetype";
pub const CONFLICT: &str = "conflicting_access";
pub const MISSING: &str = "missing_resource";

pub type Lints = BTreeSet<&'static str>;

/// An archetype, and the components that the entity has.
pub type Entity = (usize, Set);

impl Scenario {
    /// Each registered archetype with every combination of its optionals, and one state of each group.
    pub fn entities(&self) -> Vec<Entity> {
        let mut entities = Vec::new();
        for &archetype in &self.registered {
            let whole = self.whole(archetype);
            let (groups, free) = (
                self.groups(archetype),
                whole.optional | self.states(archetype),
            );
            let subsets = (0..=free)
                .filter(|set| set & !free == 0)
                .filter(|set| groups.iter().all(|group| (set & group).count_ones() == 1));
            entities.extend(subsets.map(|set| (archetype, whole.required | set)));
        }
        entities
    }

    pub fn matches(&self, query: &Query, (archetype, components): Entity) -> bool {
        let passes = |&(kind, component): &Term| match components >> component & 1 == 1 {
            true => kind != Kind::Without,
            false => !kind.demands(),
        };
        self.is_under(archetype, query.binding)
            && (!query.exact || query.binding == Some(archetype))
            && self.whole(archetype).parents & query.except == 0
            && query.terms.iter().all(passes)
            && query.ors.iter().all(|or| or.iter().any(passes))
    }

    /// What is wrong with a system that has these queries.
    pub fn lints(&self, queries: &[usize]) -> Lints {
        let mut lints = Lints::new();
        for (position, &index) in queries.iter().enumerate() {
            let query = &self.queries[index];
            lints.extend(self.fault(query));
            lints.extend(self.demands_undeclared(query).then_some(UNDECLARED));
            let mut earlier = queries[..position].iter();
            if self.conflicts_within(query)
                || earlier.any(|&earlier| self.conflict(&self.queries[earlier], query))
            {
                lints.insert(CONFLICT);
            }
        }
        lints
    }

    /// What is wrong with the step, found by handing out all that its systems hold at each moment.
    pub fn step_lints(&self, step: &Step) -> Lints {
        let mut lints = Lints::new();
        for moment in moments(step) {
            let mut queries = Vec::new();
            // For each value, whether each of its borrows writes.
            let mut borrows = BTreeMap::<_, Vec<bool>>::new();
            let mut borrow = |value, writes| borrows.entry(value).or_default().push(writes);
            for (member, param) in moment {
                match param {
                    Param::Query(query) => queries.push(query),
                    Param::Resource {
                        value,
                        writes,
                        optional,
                    } => {
                        borrow(Value::Resource(value), writes);
                        if !optional && self.fields[value] != Field::Plain {
                            lints.insert(MISSING);
                        }
                    }
                    Param::Message { value, writes } => borrow(Value::Message(value), writes),
                    Param::Shared { value } => borrow(Value::Shared { member, value }, true),
                }
            }
            if borrows
                .values()
                .any(|all| all.len() > 1 && all.contains(&true))
            {
                lints.insert(CONFLICT);
            }
            lints.extend(self.lints(&queries));
        }
        lints
    }

    /// Whether the query is a trait error.
    pub fn demands_undeclared(&self, query: &Query) -> bool {
        let declared = query.binding.map_or(!0, |binding| self.declared(binding));
        let mut terms = query.all_terms();
        terms.any(|(kind, component)| kind.demands() && declared >> component & 1 == 0)
    }

    fn fault(&self, query: &Query) -> Option<&'static str> {
        let registered = self.registered.iter().copied();
        let under = registered.filter(|&archetype| self.is_under(archetype, query.binding));
        let reachable = under.chain(query.binding);
        let declared = reachable.fold(0, |set, archetype| set | self.declared(archetype));
        let is_stray = |(kind, component): Term| !kind.demands() && declared >> component & 1 == 0;
        if let Some(binding) = query.binding
            && !self.archetypes[binding].is_abstract
            && !self.registered.contains(&binding)
        {
            Some(UNREGISTERED)
        } else if self.demands_undeclared(query) || query.all_terms().any(is_stray) {
            Some(UNDECLARED)
        } else {
            (!self.overlap(query, query)).then_some(UNSATISFIABLE)
        }
    }

    fn is_under(&self, archetype: usize, binding: Option<usize>) -> bool {
        binding.is_none_or(|binding| self.whole(archetype).parents >> binding & 1 == 1)
    }

    fn overlap(&self, first: &Query, second: &Query) -> bool {
        let mut entities = self.entities().into_iter();
        entities.any(|entity| self.matches(first, entity) && self.matches(second, entity))
    }

    /// How many terms of these kinds name the component. A view reads what its binding declares.
    fn uses(&self, query: &Query, component: usize, kinds: &[Kind]) -> usize {
        let viewed = query.binding.filter(|_| query.view);
        let is_viewed = viewed.is_some_and(|binding| self.declared(binding) >> component & 1 == 1);
        let terms = query.all_terms();
        let named = terms.filter(|term| term.1 == component && kinds.contains(&term.0));
        named.count() + usize::from(is_viewed)
    }

    fn conflict(&self, first: &Query, second: &Query) -> bool {
        use Kind::*;
        let kinds = [Read, Write, OptionalRead, OptionalWrite, Added, Changed];
        let disturbs = |writer, user| written(writer).any(|it| self.uses(user, it, &kinds) > 0);
        (disturbs(first, second) || disturbs(second, first)) && self.overlap(first, second)
    }

    pub fn conflicts_within(&self, query: &Query) -> bool {
        self.borrows_twice(query) && self.overlap(query, query)
    }

    pub fn borrows_twice(&self, query: &Query) -> bool {
        use Kind::*;
        let kinds = [Read, Write, OptionalRead, OptionalWrite];
        written(query).any(|component| self.uses(query, component, &kinds) > 1)
    }
}

/// Something that exists once while a step runs.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Resource(usize),
    Message(usize),
    Shared { member: usize, value: usize },
}

/// The parameters that are alive together, each with its member, for every way in which each member
/// of the step can be in one of its phases.
fn moments(step: &Step) -> Vec<Vec<(usize, Param)>> {
    let mut moments = vec![Vec::new()];
    for (member, system) in step.iter().enumerate() {
        for earlier in std::mem::take(&mut moments) {
            for phase in system {
                let own = phase.iter().map(|&param| (member, param));
                moments.push(earlier.iter().copied().chain(own).collect());
            }
        }
    }
    moments
}

fn written(query: &Query) -> impl Iterator<Item = usize> {
    let writes = |term: &Term| matches!(term.0, Kind::Write | Kind::OptionalWrite);
    query.all_terms().filter(writes).map(|term| term.1)
}
