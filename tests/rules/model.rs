//! A scenario as the plain model that the checker and `World::new` judge.

use std::collections::BTreeSet;

use contracts_model::program::*;

use crate::oracle::Lints;
use crate::scenario::{self, COMPONENTS, Scenario, elements};
use crate::term_kind;

pub struct Model {
    program: Program,
    queries: Vec<Query>,
    registered: Vec<usize>,
}

impl Model {
    pub fn new(scenario: &Scenario) -> Self {
        let component = Component {
            item: Item::default(),
            tracked: true,
            sparse: false,
        };
        Self {
            program: Program {
                components: vec![component; COMPONENTS],
                archetypes: scenario.archetypes.iter().map(archetype).collect(),
                ..Program::default()
            },
            queries: scenario.queries.iter().map(query).collect(),
            registered: scenario.registered.clone(),
        }
    }

    /// The queries are in one system, or each in a member of a parallel group.
    pub fn lints(&self, queries: &[usize], parallel: bool) -> Lints {
        let mut program = self.program.clone();
        let groups = queries.chunks(if parallel { 1 } else { queries.len() });
        program.systems = groups.map(|queries| self.system(queries)).collect();
        let step = match parallel {
            true => Step::Parallel((0..queries.len()).collect()),
            false => Step::System(0),
        };
        let span = Span::default();
        program.manifests = vec![self.manifest(vec![Entry { step, span }])];
        let mistakes = judge(&Analysis::new(&program, BTreeSet::new())).of_manifests;
        mistakes[0]
            .iter()
            .map(|each| each.violation.lint().name)
            .collect()
    }

    pub fn matches(&self, query: usize) -> Vec<usize> {
        let analysis = Analysis::new(&self.program, BTreeSet::new());
        let registered = analysis.registered(&self.manifest(Vec::new()));
        let positions = analysis.with_flat(&self.queries[query], |query| registered.matches(query));
        positions
            .into_iter()
            .map(|at| self.registered[at])
            .collect()
    }

    fn manifest(&self, systems: Vec<Entry>) -> Manifest {
        let (listed, span) = (self.registered.iter(), Span::default());
        Manifest {
            item: Item::default(),
            archetypes: listed.map(|&index| Listed { index, span }).collect(),
            fields: Vec::new(),
            systems,
            schedules: Vec::new(),
            waivers: Vec::new(),
        }
    }

    fn system(&self, queries: &[usize]) -> System {
        let param = |&query: &usize| Param {
            name: String::new(),
            text: String::new(),
            span: Span::default(),
            access: Access::Query(self.queries[query].clone()),
        };
        System {
            item: Item::default(),
            phases: vec![Phase {
                name: String::new(),
                params: queries.iter().map(param).collect(),
            }],
            calls: Vec::new(),
            waivers: Vec::new(),
        }
    }
}

fn archetype(own: &scenario::Archetype) -> Archetype {
    let member = |component| Member {
        component,
        required: own.required >> component & 1 == 1,
        accessor: String::new(),
        span: Span::default(),
        waivers: Vec::new(),
    };
    Archetype {
        item: Item::default(),
        is_abstract: own.is_abstract,
        parents: elements(own.parents).collect(),
        members: elements(own.required | own.optional).map(member).collect(),
        waivers: Vec::new(),
    }
}

fn query(query: &scenario::Query) -> Query {
    let groups = (0..).zip([&query.terms].into_iter().chain(&query.ors));
    let terms = groups.flat_map(|(group, terms)| {
        terms.iter().map(move |&(kind, component)| Term {
            kind: term_kind(kind),
            component,
            group,
        })
    });
    Query {
        binding: query.binding,
        exact: query.exact,
        view: query.view,
        terms: terms.collect(),
    }
}
