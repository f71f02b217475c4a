//! The facts that lints and descriptions share: for each manifest, what matches what.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{
    Access, Analysis, Entry, Item, Manifest, ParamRef, Program, Query, Step, TermKind, Violation,
};
use crate::rules::{self, Mismatch, Verdict};
use crate::subject::{Coverage, Host, Obstacle, Reach, Subject};
use crate::wording::list;

pub struct Survey<'a> {
    pub program: &'a Program,
    pub coverage: &'a Coverage,
    pub analysis: Analysis<'a>,
    pub worlds: Vec<World<'a>>,
    /// The items whose short name another of the same world also has, by path.
    ambiguous: BTreeSet<&'a str>,
}

/// One manifest, judged.
pub struct World<'a> {
    pub manifest: &'a Manifest,
    pub name: &'a str,
    pub archetypes: Vec<usize>,
    pub systems: Vec<usize>,
    /// Those of the scheduled systems.
    pub queries: Vec<Judged<'a>>,
    pub violations: Vec<Violation>,
    /// The archetypes that a system needs, and the manifest lacks.
    pub unregistered: BTreeSet<usize>,
    /// `None` where the program is not wholly known.
    pub reach: Option<&'a Reach>,
    /// `None` where no binary was read. It may be incomplete where there is no `reach`.
    pub host: Option<&'a Host>,
    /// Why there is no `reach`, if the build can say.
    pub obstacle: Option<Obstacle>,
}

pub struct Judged<'a> {
    pub at: ParamRef,
    pub query: &'a Query,
    pub verdict: Verdict,
    /// The registered archetypes that it can match, in the manifest's order.
    pub matches: Vec<usize>,
}

impl<'a> Survey<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        let Subject { program, coverage } = subject;
        let analysis = Analysis::new(program);
        let manifests = program.manifests.iter();
        let mut ambiguous = namesakes(manifests.clone().map(|manifest| &manifest.item));
        let mut worlds = Vec::new();
        for (index, manifest) in manifests.enumerate() {
            let name = shown(&ambiguous, &manifest.item);
            let world = World::new(&analysis, coverage, index, name);
            ambiguous.extend(world.namesakes(program));
            worlds.push(world);
        }
        Self {
            program,
            coverage,
            analysis,
            worlds,
            ambiguous,
        }
    }

    /// The short name, unless that would be unclear.
    pub fn name(&self, item: &'a Item) -> &'a str {
        shown(&self.ambiguous, item)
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
        let system = &self.program.systems[at.system];
        let (name, phase) = (self.system(at.system), &system.phases[at.phase].name);
        if *phase == system.item.name {
            name.to_owned()
        } else {
            format!("{name}::{phase}")
        }
    }

    /// "query `ships` of `fire`", or "the query of `advance`" for the rows of an `#[each]`.
    pub fn query(&self, at: ParamRef) -> String {
        match self.program.param(at).name.as_str() {
            "" => format!("the query of `{}`", self.phase(at)),
            name => format!("query `{name}` of `{}`", self.phase(at)),
        }
    }

    /// Whether the archetype is, or extends, the other. Every archetype is under `None`.
    pub fn is_under(&self, archetype: usize, ancestor: Option<usize>) -> bool {
        ancestor.is_none_or(|ancestor| self.analysis.shape(archetype).is(ancestor as u64))
    }

    pub fn declares(&self, archetype: usize, component: usize) -> bool {
        self.analysis.shape(archetype).declares(component as u64)
    }

    pub fn requires(&self, archetype: usize, component: usize) -> bool {
        self.analysis.shape(archetype).requires(component as u64)
    }

    pub fn mismatch(&self, query: &Query, archetype: usize) -> Option<Mismatch> {
        rules::mismatch(
            &self.analysis.lower(query).pattern(),
            &self.analysis.shape(archetype),
        )
    }

    /// The components that a query's terms name, and those whose accessors its view is used for.
    pub fn named_components(&self, judged: &Judged<'_>) -> BTreeMap<usize, TermKind> {
        let calls = &self.program.systems[judged.at.system].calls;
        let viewed = judged
            .query
            .binding
            .filter(|_| judged.query.view)
            .into_iter();
        let members = viewed.flat_map(|binding| self.program.members(binding));
        let called = members.filter(|(_, member)| calls.contains(&member.accessor));
        let mut named: BTreeMap<_, _> = called
            .map(|(_, member)| (member.component, TermKind::Read))
            .collect();
        // Of several terms for one component, the one that does most with it stands.
        let weight = |kind: TermKind| (kind.writes(), kind.borrows());
        for term in &judged.query.terms {
            let kind = named.entry(term.component).or_insert(term.kind);
            *kind = std::cmp::max_by_key(*kind, term.kind, |&kind| weight(kind));
        }
        named
    }

    /// Completes "`Ship` …" with why it does not match.
    pub fn explain(&self, query: &Query, archetype: usize, mismatch: Mismatch) -> String {
        let component = |term: usize| self.component(query.terms[term].component);
        let binding = query
            .binding
            .map_or("AnyArchetype", |binding| self.archetype(binding));
        match mismatch {
            Mismatch::OutsideBinding => format!("does not extend `{binding}`"),
            Mismatch::NotExact => format!("extends `{binding}`, and the query is `Exact`"),
            Mismatch::Lacks { .. } => {
                let lacking = self.lacking(query, archetype).into_iter();
                format!(
                    "lacks {}",
                    list(lacking.map(|each| self.component(each)), "and")
                )
            }
            Mismatch::RequiresExcluded { term } => {
                format!("requires `{}`, which the query excludes", component(term))
            }
            Mismatch::DemandsExcluded { term } => {
                format!(
                    "cannot both have and lack `{}`, as the query asks",
                    component(term)
                )
            }
            Mismatch::NoAlternative { term } => {
                let group = query.terms[term].group;
                let members =
                    (term..query.terms.len()).take_while(|&at| query.terms[at].group == group);
                let members = list(members.map(component), "and");
                format!("meets no member of the `Or`: it lacks, or the query excludes, {members}")
            }
        }
    }

    /// The components that the query demands outside any `Or`, and the archetype does not declare.
    pub fn lacking(&self, query: &Query, archetype: usize) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        let demands = query
            .terms
            .iter()
            .filter(|term| term.kind.demands() && term.group == 0);
        let components = demands.map(|term| term.component);
        components
            .filter(|&each| !self.declares(archetype, each) && seen.insert(each))
            .collect()
    }
}

impl<'a> World<'a> {
    fn new(analysis: &Analysis<'a>, coverage: &'a Coverage, index: usize, name: &'a str) -> Self {
        let program = analysis.program;
        let manifest = &program.manifests[index];
        let registered = analysis.registered(manifest);
        let archetypes: Vec<_> = manifest
            .archetypes
            .iter()
            .map(|listed| listed.index)
            .collect();
        let systems = program.scheduled(manifest);
        let queries = systems
            .iter()
            .flat_map(|&system| queries_of(program, system));
        let queries = queries.map(|(at, query)| {
            let lowered = analysis.lower(query);
            let positions = registered.matches(&lowered).into_iter();
            Judged {
                at,
                query,
                verdict: rules::verdict(&lowered.pattern(), &registered.registry()),
                matches: positions.map(|position| archetypes[position]).collect(),
            }
        });
        let queries = queries.collect();
        let violations = analysis.violations(manifest);
        let unregistered = violations.iter().filter_map(|violation| match violation {
            Violation::Unregistered { archetype, .. } => Some(*archetype),
            _ => None,
        });
        let unregistered = unregistered.collect();
        let unknown = coverage.unknown.iter().find(|each| each.manifest == index);
        Self {
            manifest,
            name,
            archetypes,
            systems,
            queries,
            violations,
            unregistered,
            reach: coverage.reach.iter().find(|each| each.manifest == index),
            host: coverage.hosts.iter().find(|each| each.manifest == index),
            obstacle: unknown.map(|unknown| unknown.reason),
        }
    }

    /// The schedules that are steps of the tick itself.
    pub fn ticked_schedules(&self) -> impl Iterator<Item = usize> {
        schedules_among(&self.manifest.systems)
    }

    fn namesakes(&self, program: &'a Program) -> BTreeSet<&'a str> {
        let bindings = self
            .queries
            .iter()
            .filter_map(|judged| judged.query.binding);
        let named: BTreeSet<_> = self.archetypes.iter().copied().chain(bindings).collect();
        let archetypes: BTreeSet<_> = named
            .into_iter()
            .flat_map(|each| program.lineage(each))
            .collect();
        let archetypes = archetypes.iter().map(|&index| &program.archetypes[index]);
        let members = archetypes.clone().flat_map(|archetype| &archetype.members);
        let terms = self.queries.iter().flat_map(|judged| &judged.query.terms);
        let components = members
            .map(|member| member.component)
            .chain(terms.map(|term| term.component));
        let mut found = namesakes(archetypes.map(|archetype| &archetype.item));
        found.extend(namesakes(
            components.map(|index| &program.components[index].item),
        ));
        found.extend(namesakes(
            self.systems
                .iter()
                .map(|&index| &program.systems[index].item),
        ));
        found
    }
}

pub fn queries_of(program: &Program, system: usize) -> impl Iterator<Item = (ParamRef, &Query)> {
    program
        .params(system)
        .filter_map(|(at, param)| match &param.access {
            Access::Query(query) => Some((at, query)),
            _ => None,
        })
}

pub fn schedules_among(entries: &[Entry]) -> impl Iterator<Item = usize> {
    entries.iter().filter_map(|entry| match entry.step {
        Step::Schedule(schedule) => Some(schedule),
        _ => None,
    })
}

/// These schedules, and all that are nested in them at any depth.
pub fn nested_schedules(
    program: &Program,
    outermost: impl IntoIterator<Item = usize>,
) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    let mut pending: Vec<_> = outermost.into_iter().collect();
    while let Some(schedule) = pending.pop() {
        if found.insert(schedule) {
            pending.extend(schedules_among(&program.schedules[schedule].entries));
        }
    }
    found
}

/// The paths of the items that share a short name with another.
pub fn namesakes<'a>(items: impl Iterator<Item = &'a Item>) -> BTreeSet<&'a str> {
    let mut paths = BTreeMap::<_, BTreeSet<_>>::new();
    for item in items {
        paths
            .entry(&item.name)
            .or_default()
            .insert(item.path.as_str());
    }
    paths
        .into_values()
        .filter(|paths| paths.len() > 1)
        .flatten()
        .collect()
}

pub fn shown<'a>(ambiguous: &BTreeSet<&str>, item: &'a Item) -> &'a str {
    if ambiguous.contains(item.path.as_str()) {
        &item.path
    } else {
        &item.name
    }
}
