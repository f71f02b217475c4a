//! The facts that lints and descriptions share: for each manifest, what matches what.

mod generics;
mod names;
mod relations;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::program::{
    Analysis, Item, Manifest, Mistake, Param, ParamRef, Program, Query, TermKind, judge,
    schedules_among,
};
use contracts_model::rules::{self, Mismatch, Verdict};
use contracts_model::verify::Violation;
use contracts_model::words::{self, Text};

pub use self::generics::{Generic, Generics, as_listed, is_template};
pub use self::names::namesakes;
pub use self::relations::Link;
pub use self::steps::{systems_under, unconditional_steps, whole_item};
use crate::subject::{Coverage, Host, Obstacle, Reach, Subject};
use crate::wording::list;

/// A [`Subject`] with its queries matched and its mistakes found, for every manifest.
pub struct Survey<'a> {
    pub program: &'a Program,
    pub coverage: &'a Coverage,
    pub analysis: Analysis<'a>,
    pub worlds: Vec<World<'a>>,
    pub generics: Generics<'a>,
    /// What the build refuses in systems that no manifest lists.
    pub unscheduled_mistakes: Vec<Mistake<'a>>,
}

/// One manifest, with what its systems match and what the compiled code does to its worlds.
pub struct World<'a> {
    pub manifest: &'a Manifest,
    pub name: &'a str,
    pub archetypes: Vec<usize>,
    pub systems: Vec<usize>,
    /// Those that it has from a schedule of another crate, each with that schedule's name.
    pub library_systems: BTreeMap<usize, &'a str>,
    /// The parameters of its systems.
    pub params: Vec<(ParamRef, &'a Param)>,
    /// The queries among the parameters.
    pub queries: Vec<SurveyedQuery<'a>>,
    /// What the build refuses, or would without a waiver.
    pub mistakes: Vec<Mistake<'a>>,
    /// The archetypes that a system or a relation needs, and the manifest lacks.
    pub unregistered: BTreeSet<usize>,
    /// `None` where the program is not wholly known.
    pub reach: Option<&'a Reach>,
    /// `None` where no binary was read. It may be incomplete where there is no `reach`.
    pub host: Option<&'a Host>,
    /// Why one of those two is missing, if the build can say.
    pub obstacle: Option<Obstacle>,
}

pub struct SurveyedQuery<'a> {
    pub at: ParamRef,
    pub query: &'a Query,
    pub verdict: Verdict,
    /// The registered archetypes that it can match, in the manifest's order.
    pub matches: Vec<usize>,
}

impl<'a> Survey<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let Subject { program, coverage } = subject;
        let analysis = Analysis::new(program, names::ambiguous(program));
        let mistakes = judge(&analysis);
        let worlds = mistakes.of_manifests.into_iter().enumerate();
        let worlds =
            worlds.map(|(index, mistakes)| World::new(&analysis, coverage, index, mistakes));
        Self {
            program,
            coverage,
            worlds: worlds.collect(),
            generics: Generics::new(program),
            analysis,
            unscheduled_mistakes: mistakes.of_unscheduled,
        }
    }

    /// Every mistake that the build refuses, or would without a waiver, with the world that has it.
    pub fn mistakes(&self) -> impl Iterator<Item = (&World<'a>, &Mistake<'a>)> {
        let worlds = self.worlds.iter();
        worlds.flat_map(|world| world.mistakes.iter().map(move |each| (world, each)))
    }

    /// The world's archetypes that are, or extend, this one. `None` stands for any.
    pub fn registered_under(&self, world: &World<'_>, ancestor: Option<usize>) -> Vec<usize> {
        let registered = world.archetypes.iter().copied();
        Vec::from_iter(registered.filter(|&each| self.is_under(each, ancestor)))
    }

    /// The short name, unless that would be unclear.
    pub fn name(&self, item: &'a Item) -> &'a str {
        self.analysis.name(item)
    }

    pub fn archetype(&self, index: usize) -> &'a str {
        self.name(&self.program.archetypes[index].item)
    }

    pub fn component(&self, index: usize) -> &'a str {
        self.name(&self.program.components[index].item)
    }

    pub fn system(&self, index: usize) -> &'a str {
        self.name(&self.program.systems[index].item)
    }

    /// "`Ship`, `Station` and `Wreck`".
    pub fn archetypes(&self, indices: &[usize], joint: &str) -> String {
        list(indices.iter().map(|&index| self.archetype(index)), joint)
    }

    /// The system's name, with the phase's if it has phases: `Census::count`.
    pub fn phase(&self, at: ParamRef) -> String {
        let (system, phase) = self.analysis.phase_names(at.system, at.phase);
        Text::string(|text| words::phase(text, system, phase))
    }

    /// "query `ships` of `fire`", or "the query of `advance`" for the rows of an `#[each]`.
    pub fn query(&self, at: ParamRef) -> String {
        let (system, phase) = self.analysis.phase_names(at.system, at.phase);
        let param = self.program.param(at);
        let role = param.query().map(|query| query.role).unwrap_or_default();
        Text::string(|text| words::query(text, system, phase, &param.name, role))
    }

    /// The query of a parameter that is known to be one.
    pub fn query_at(&self, at: ParamRef) -> &'a Query {
        self.program.param(at).query().expect("it is a query")
    }

    /// Whether the archetype is, or extends, the other. Every archetype is under `None`.
    pub fn is_under(&self, archetype: usize, ancestor: Option<usize>) -> bool {
        ancestor.is_none_or(|ancestor| self.analysis.flat(archetype).is(ancestor as u64))
    }

    pub fn declares(&self, archetype: usize, component: usize) -> bool {
        self.analysis.flat(archetype).declares(component as u64)
    }

    pub fn requires(&self, archetype: usize, component: usize) -> bool {
        self.analysis.flat(archetype).requires(component as u64)
    }

    pub fn is_state(&self, archetype: usize, component: usize) -> bool {
        self.analysis
            .flat(archetype)
            .group_of(component as u64)
            .is_some()
    }

    pub fn mismatch(&self, query: &Query, archetype: usize) -> Option<Mismatch> {
        let archetype = &self.analysis.flat(archetype);
        self.analysis
            .with_flat(query, |query| rules::mismatch(query, archetype))
    }

    /// The components that a query's terms name, and those whose accessors its view is used for.
    pub fn named_components(&self, surveyed: &SurveyedQuery<'_>) -> BTreeMap<usize, TermKind> {
        let calls = &self.program.systems[surveyed.at.system].calls;
        let viewed = surveyed.query.binding.filter(|_| surveyed.query.view);
        let members = viewed.iter().flat_map(|&each| self.program.members(each));
        let called = members.filter(|(_, member)| calls.contains(&member.accessor));
        let mut named = BTreeMap::from_iter(called.map(|(_, it)| (it.component, TermKind::Read)));
        // Of several terms for one component, the one that does most with it stands.
        let weight = |kind: TermKind| (kind.writes(), kind.borrows());
        for term in &surveyed.query.terms {
            let kind = named.entry(term.component).or_insert(term.kind);
            *kind = std::cmp::max_by_key(*kind, term.kind, |&kind| weight(kind));
        }
        named
    }

    /// Completes "`Ship` …" with why it does not match.
    pub fn explain(&self, query: &Query, archetype: usize, mismatch: Mismatch) -> String {
        let archetype = &self.analysis.flat(archetype);
        self.analysis.with_flat(query, |query| {
            Text::string(|text| words::mismatch(text, query, archetype, mismatch))
        })
    }

    /// The components that the query demands outside any `Or`, and the archetype does not declare.
    pub fn lacking(&self, query: &Query, archetype: usize) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        let demands = query.terms.iter().filter(|term| term.kind.demands());
        let ungrouped = demands.filter(|term| term.group == 0);
        let components = ungrouped.map(|term| term.component);
        Vec::from_iter(components.filter(|&it| !self.declares(archetype, it) && seen.insert(it)))
    }
}

impl<'a> World<'a> {
    fn new(
        analysis: &Analysis<'a>,
        coverage: &'a Coverage,
        index: usize,
        mistakes: Vec<Mistake<'a>>,
    ) -> Self {
        let program = analysis.program;
        let manifest = &program.manifests[index];
        let registered = analysis.registered(manifest);
        let archetypes = Vec::from_iter(manifest.archetypes.iter().map(|listed| listed.index));
        let systems = program.scheduled(manifest);
        let params = Vec::from_iter(systems.iter().flat_map(|&system| program.params(system)));
        let queries = params.iter().filter_map(|&(at, param)| {
            let query = param.query()?;
            let verdict =
                analysis.with_flat(query, |it| rules::verdict(it, &registered.registry()));
            let positions = analysis.with_flat(query, |it| registered.matches(it));
            let matches = positions.iter().map(|&each| archetypes[each]).collect();
            Some(SurveyedQuery {
                at,
                query,
                verdict,
                matches,
            })
        });
        let queries = queries.collect();
        let unregistered = unregistered(analysis, &mistakes);
        let unknown = coverage.unknown.iter().find(|each| each.manifest == index);
        Self {
            manifest,
            name: analysis.name(&manifest.item),
            archetypes,
            systems,
            library_systems: program.library_systems(manifest),
            params,
            queries,
            mistakes,
            unregistered,
            reach: coverage.reach.iter().find(|each| each.manifest == index),
            host: coverage.hosts.iter().find(|each| each.manifest == index),
            obstacle: unknown.map(|unknown| unknown.reason),
        }
    }

    /// Whether all the code that works on such a world was seen.
    pub fn is_wholly_seen(&self) -> bool {
        self.reach.is_some() && self.host.is_some()
    }

    /// The schedules that are steps of the tick itself, under a condition or not.
    pub fn ticked_schedules(&self) -> impl Iterator<Item = usize> {
        schedules_among(&self.manifest.systems)
    }
}

/// A relation's target is left out if a system needs an heir of it, since that heir mends both.
fn unregistered(analysis: &Analysis<'_>, mistakes: &[Mistake<'_>]) -> BTreeSet<usize> {
    let (mut needed, mut targets) = (BTreeSet::new(), BTreeSet::new());
    for mistake in mistakes {
        match mistake.violation {
            Violation::Unregistered { archetype, .. } => _ = needed.insert(archetype as usize),
            Violation::UnregisteredTarget { relation, .. } => {
                targets.extend(analysis.program.target_of(relation as usize));
            }
            _ => {}
        }
    }
    targets.retain(|&target| !needed.iter().any(|&it| analysis.flat(it).is(target as u64)));
    &needed | &targets
}
