//! A scenario as the plain model that the checker and `World::new` judge.

use std::collections::BTreeSet;

use contracts_model::program::*;

use crate::oracle::Lints;
use crate::scenario::{self, COMPONENTS, Scenario, elements};
use crate::{step, term_kind};

pub struct Model {
    program: Program,
    queries: Vec<Query>,
    registered: Vec<usize>,
    fields: Vec<Field>,
}

impl Model {
    pub fn new(scenario: &Scenario) -> Self {
        let component = Component {
            tracked: true,
            ..Component::default()
        };
        let message = Message {
            item: Item::default(),
            waivers: Vec::new(),
        };
        let fields = scenario.fields.into_iter().enumerate();
        let fields = fields.filter(|&(_, field)| field != step::Field::Missing);
        let fields = fields.map(|(resource, field)| Field {
            name: String::new(),
            resource,
            optional: field == step::Field::Optional,
            span: Span::default(),
        });
        Self {
            program: Program {
                components: vec![component; COMPONENTS],
                resources: vec![Item::default(); step::VALUES],
                messages: vec![message; step::VALUES],
                archetypes: scenario.archetypes.iter().map(archetype).collect(),
                ..Program::default()
            },
            queries: scenario.queries.iter().map(query).collect(),
            registered: scenario.registered.clone(),
            fields: fields.collect(),
        }
    }

    pub fn lints(&self, step: &step::Step) -> Lints {
        let mut program = self.program.clone();
        program.systems = step.iter().map(|system| self.system(system)).collect();
        let step = match step.len() {
            1 => Step::System(0),
            members => Step::Parallel((0..members).collect()),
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
            on_load: Vec::new(),
            item: Item::default(),
            archetypes: listed.map(|&index| Listed { index, span }).collect(),
            fields: self.fields.clone(),
            systems,
            schedules: Vec::new(),
            waivers: Vec::new(),
        }
    }

    fn system(&self, phases: &step::System) -> System {
        let phase = |params: &step::Phase| Phase {
            name: String::new(),
            params: params.iter().map(|&param| self.param(param)).collect(),
        };
        System {
            is_condition: false,
            item: Item::default(),
            phases: phases.iter().map(phase).collect(),
            calls: Vec::new(),
            waivers: Vec::new(),
        }
    }

    fn param(&self, param: step::Param) -> Param {
        let access = match param {
            step::Param::Query(query) => Access::Query(self.queries[query].clone()),
            step::Param::Resource {
                value,
                writes,
                optional,
            } => Access::Resource {
                resource: value,
                writes,
                optional,
            },
            step::Param::Message { value, writes } => Access::Message {
                message: value,
                writes,
            },
            step::Param::Shared { value } => Access::Shared {
                slot: value,
                name: String::new(),
            },
        };
        Param {
            name: String::new(),
            text: String::new(),
            span: Span::default(),
            access,
        }
    }
}

fn archetype(own: &scenario::Archetype) -> Archetype {
    let member = |(component, one_of)| Member {
        component,
        required: own.required >> component & 1 == 1,
        one_of,
        packed: false,
        accessor: String::new(),
        span: Span::default(),
        waivers: Vec::new(),
    };
    Archetype {
        item: Item::default(),
        is_abstract: own.is_abstract,
        parents: elements(own.parents).collect(),
        members: own.members().map(member).collect(),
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
        except: elements(query.except).collect(),
        role: Role::Rows,
    }
}
