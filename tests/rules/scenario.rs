//! Random hierarchies, queries and steps, from a seed. The build script uses this file too.

use fastrand::Rng;

use crate::step::{Field, Step, VALUES, random_steps};

pub const COMPONENTS: usize = 5;
/// The seeds of the scenarios that are also compiled.
pub const COMPILED: std::ops::Range<u64> = 0..6;

/// A set of components or of archetypes, a bit each.
pub type Set = u32;

pub fn elements(set: Set) -> impl Iterator<Item = usize> + Clone {
    (0..Set::BITS as usize).filter(move |element| set >> element & 1 == 1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Read,
    Write,
    OptionalRead,
    OptionalWrite,
    Has,
    With,
    Without,
    Added,
    Changed,
}

impl Kind {
    pub fn demands(self) -> bool {
        use Kind::*;
        matches!(self, Read | Write | With | Added | Changed)
    }
}

pub type Term = (Kind, usize);

/// An archetype's own declaration.
#[derive(Clone, Copy, Debug)]
pub struct Archetype {
    pub is_abstract: bool,
    pub parents: Set,
    pub required: Set,
    pub optional: Set,
    /// The states of each group. An empty one is no group.
    pub groups: [Set; 2],
    /// The number in the name of its first group. Two parents may use the same name.
    pub first_group: usize,
}

impl Archetype {
    /// Each component that it declares, with the name of its group if it is a state.
    pub fn members(self) -> impl Iterator<Item = (usize, Option<String>)> {
        let all = self.required | self.optional | self.groups[0] | self.groups[1];
        elements(all).map(move |component| {
            let group = self.groups.iter().position(|it| it >> component & 1 == 1);
            let name = group.map(|group| format!("g{}", self.first_group + group));
            (component, name)
        })
    }
}

#[derive(Debug)]
pub struct Query {
    pub binding: Option<usize>,
    pub exact: bool,
    pub view: bool,
    pub except: Set,
    pub terms: Vec<Term>,
    pub ors: Vec<Vec<Term>>,
}

impl Query {
    pub fn all_terms(&self) -> impl Iterator<Item = Term> {
        self.terms.iter().chain(self.ors.iter().flatten()).copied()
    }
}

#[derive(Debug)]
pub struct Scenario {
    /// Half of all scenarios have states and `Except`, and more `Or`s.
    has_states: bool,
    /// Parents come before their heirs.
    pub archetypes: Vec<Archetype>,
    /// In the manifest's order.
    pub registered: Vec<usize>,
    pub queries: Vec<Query>,
    /// For each resource.
    pub fields: [Field; VALUES],
    /// None has a query that is a trait error, so each can be compiled.
    pub steps: Vec<Step>,
}

impl Scenario {
    pub fn new(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let mut scenario = Self {
            has_states: seed % 2 == 1,
            archetypes: Vec::new(),
            registered: Vec::new(),
            queries: Vec::new(),
            fields: [Field::Missing; VALUES],
            steps: Vec::new(),
        };
        for _ in 0..rng.usize(3..=7) {
            scenario.add_archetype(rng);
        }
        rng.shuffle(&mut scenario.registered);
        scenario.queries = (0..12).map(|_| scenario.query(rng)).collect();
        if let Some(&archetype) = (scenario.registered.iter()).find(|&&it| scenario.states(it) != 0)
        {
            let rivals = [(); 4].map(|()| scenario.query_on_states(rng, archetype));
            scenario.queries.splice(8.., rivals);
        }
        let fields = [Field::Missing, Field::Plain, Field::Plain, Field::Optional];
        scenario.fields.fill_with(|| rng.choice(fields).unwrap());
        let compiles = |&index: &usize| !scenario.demands_undeclared(&scenario.queries[index]);
        let queries: Vec<_> = (0..scenario.queries.len()).filter(compiles).collect();
        scenario.steps = random_steps(rng, &queries);
        scenario
    }

    /// The archetype with what it inherits. `parents` has all its ancestors, and itself. For
    /// its groups, see [`Self::groups`].
    pub fn whole(&self, index: usize) -> Archetype {
        let mut whole = self.archetypes[index];
        for parent in elements(whole.parents).map(|parent| self.whole(parent)) {
            whole.parents |= parent.parents;
            whole.required |= parent.required;
            whole.optional |= parent.optional;
        }
        whole.parents |= 1 << index;
        whole
    }

    pub fn declared(&self, archetype: usize) -> Set {
        let whole = self.whole(archetype);
        whole.required | whole.optional | self.states(archetype)
    }

    /// The archetype's groups, inherited ones too.
    pub fn groups(&self, archetype: usize) -> Vec<Set> {
        let lineage = elements(self.whole(archetype).parents);
        let groups = lineage.flat_map(|each| self.archetypes[each].groups);
        groups.filter(|&group| group != 0).collect()
    }

    pub fn states(&self, archetype: usize) -> Set {
        self.groups(archetype).iter().fold(0, |all, it| all | it)
    }

    /// Each query with the next.
    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        (1..self.queries.len()).map(|second| [second - 1, second])
    }

    fn add_archetype(&mut self, rng: &mut Rng) {
        let index = self.archetypes.len();
        loop {
            let mut some = |of: usize| rng.u32(..1 << of) & rng.u32(..1 << of);
            self.archetypes.push(Archetype {
                parents: some(index) | some(index),
                required: some(COMPONENTS),
                optional: some(COMPONENTS) | some(COMPONENTS),
                is_abstract: rng.u8(..4) == 0,
                groups: [0; 2],
                first_group: 0,
            });
            if self.has_states {
                self.add_groups(rng, index);
            }
            let whole = self.whole(index);
            let ways = [vec![whole.required, whole.optional], self.groups(index)].concat();
            let declarations: u32 = ways.iter().map(|set| set.count_ones()).sum();
            if declarations == self.declared(index).count_ones() {
                if !whole.is_abstract && rng.u8(..8) != 0 {
                    self.registered.push(index);
                }
                return;
            }
            self.archetypes.pop();
        }
    }

    /// Makes up to two groups of components that the archetype does not inherit.
    fn add_groups(&mut self, rng: &mut Rng, index: usize) {
        let parents = elements(self.archetypes[index].parents);
        let inherited = parents.fold(0, |all, parent| all | self.declared(parent));
        let mut free: Vec<_> = (0..COMPONENTS)
            .filter(|it| inherited >> it & 1 == 0)
            .collect();
        rng.shuffle(&mut free);
        self.archetypes[index].first_group = self.groups(index).len();
        for group in &mut self.archetypes[index].groups {
            let size = rng.usize(2..=3);
            if size > free.len() || rng.u8(..4) == 0 {
                break;
            }
            *group = free.drain(..size).map(|it| 1 << it).sum();
        }
        let states = self.states(index);
        self.archetypes[index].required &= !states;
        self.archetypes[index].optional &= !states;
    }

    /// Such queries all write one component, so that only their states can keep two apart.
    fn query_on_states(&self, rng: &mut Rng, archetype: usize) -> Query {
        let states: Vec<_> = elements(self.states(archetype)).collect();
        let mut terms = vec![(Kind::OptionalWrite, states[0])];
        let mut ors = Vec::new();
        for _ in 0..rng.usize(1..=2) {
            let [first, second] = [(); 2].map(|()| *rng.choice(&states).unwrap());
            match rng.u8(..4) {
                0 => terms.push((Kind::With, first)),
                1 => ors.push(vec![(Kind::With, first), (Kind::With, second)]),
                _ => terms.push((Kind::Without, first)),
            }
        }
        Query {
            binding: Some(archetype),
            exact: false,
            view: false,
            except: 0,
            terms,
            ors,
        }
    }

    fn query(&self, rng: &mut Rng) -> Query {
        use Kind::*;
        let binding = (rng.u8(..4) != 0).then(|| rng.usize(..self.archetypes.len()));
        let declared = binding.map_or(0, |binding| self.declared(binding));
        let declared: Vec<_> = elements(declared).collect();
        let term = |rng: &mut Rng, kinds: &[Kind]| {
            let kind = kinds[rng.usize(..kinds.len())];
            let strays = rng.u8(..if kind.demands() { 16 } else { 4 }) == 0;
            let component = rng.choice(&declared).copied().filter(|_| !strays);
            (kind, component.unwrap_or(rng.usize(..COMPONENTS)))
        };
        #[rustfmt::skip]
        let kinds = [Read, Write, Write, OptionalRead, OptionalWrite, Has, With, Without, Without, Added, Changed];
        let or = |rng: &mut Rng| {
            let members = 0..rng.usize(1..=3);
            members
                .map(|_| term(rng, &[With, Added, Changed]))
                .collect()
        };
        let mut query = Query {
            binding,
            except: 0,
            exact: binding.is_some() && rng.u8(..8) == 0,
            view: rng.u8(..8) == 0,
            terms: (0..rng.usize(..=4)).map(|_| term(rng, &kinds)).collect(),
            ors: (0..rng.usize(..7).saturating_sub(4))
                .map(|_| or(rng))
                .collect(),
        };
        if self.has_states {
            query.ors.extend((0..rng.usize(..3)).map(|_| or(rng)));
            for _ in 0..rng.usize(..8).saturating_sub(5) {
                query.except |= 1 << rng.usize(..self.archetypes.len());
            }
        }
        query
    }
}
