//! Following a [`Program`]'s indexes: up through inheritance, and down through schedules.

use std::collections::{BTreeMap, BTreeSet};

use super::lists::list;
use super::{Access, Entry, Manifest, Member, Param, Program, Query, Schedule, Step};
use crate::lints::Lint;
use crate::verify::{ParamRef, is_one_crate};
use crate::words::{self, Text};

impl Program {
    pub fn param(&self, at: ParamRef) -> &Param {
        &self.systems[at.system].phases[at.phase].params[at.param]
    }

    /// Every parameter of every phase of a system.
    pub fn params(&self, system: usize) -> impl Iterator<Item = (ParamRef, &Param)> + Clone {
        let phases = self.systems[system].phases.iter().enumerate();
        phases.flat_map(move |(phase, of_phase)| {
            let at = move |param| ParamRef {
                system,
                phase,
                param,
            };
            let params = of_phase.params.iter().enumerate();
            params.map(move |(index, param)| (at(index), param))
        })
    }

    /// Those of a system's parameters that are queries.
    pub fn queries(&self, system: usize) -> impl Iterator<Item = (ParamRef, &Query)> {
        self.params(system)
            .filter_map(|(at, param)| Some((at, param.query()?)))
    }

    /// The archetype's ancestors, each once and before its heirs, and then itself.
    pub fn lineage(&self, archetype: usize) -> Vec<usize> {
        let mut lineage = Vec::new();
        let mut seen = BTreeSet::new();
        seen.insert(archetype);
        let mut path = vec![(archetype, self.archetypes[archetype].parents.iter())];
        while let Some((current, parents)) = path.last_mut() {
            if let Some(&parent) = parents.find(|&&parent| seen.insert(parent)) {
                path.push((parent, self.archetypes[parent].parents.iter()));
            } else {
                lineage.push(*current);
                path.pop();
            }
        }
        lineage
    }

    /// Every declaration in the archetype's lineage, with the archetype that makes it.
    pub fn members(&self, archetype: usize) -> Vec<(usize, &Member)> {
        let declared_by = |owner: usize| {
            let members = self.archetypes[owner].members.iter();
            members.map(move |member| (owner, member))
        };
        let lineage = self.lineage(archetype).into_iter();
        list(lineage.flat_map(declared_by))
    }

    /// The archetype that the component leads to, if it is a relation whose handle is not erased.
    pub fn target_of(&self, component: usize) -> Option<usize> {
        self.components[component].relation?.target
    }

    /// Whether the member is a relation whose entity is despawned when its target goes.
    pub fn goes_with_target(&self, member: &Member) -> bool {
        let relation = self.components[member.component].relation;
        relation.is_some_and(|relation| relation.cascade || member.required)
    }

    /// The states of each group that the archetype's own trait declares, by the group's name.
    pub fn groups(&self, archetype: usize) -> BTreeMap<&str, Vec<&Member>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for member in &self.archetypes[archetype].members {
            if let Some(group) = &member.one_of {
                groups.entry(group.as_str()).or_default().push(member);
            }
        }
        groups
    }

    /// Whether the archetype's rows are sorted by this one of [`Self::members`], or by its group.
    pub fn is_packed(&self, archetype: usize, owner: usize, member: &Member) -> bool {
        self.members(archetype).into_iter().any(|(by, other)| {
            let is_in_group =
                by == owner && other.one_of.is_some() && other.one_of == member.one_of;
            other.packed && (other.component == member.component || is_in_group)
        })
    }

    /// Two of [`Self::members`] that declare the component in ways that cannot both hold.
    pub fn contradiction(
        &self,
        archetype: usize,
        component: usize,
    ) -> Option<[(usize, &Member); 2]> {
        let members = self.members(archetype).into_iter();
        let mut members = members.filter(|(_, member)| member.component == component);
        let first = members.next()?;
        let is_state = |member: &Member| member.one_of.is_some();
        let second = members.find(|(_, other)| {
            other.required != first.1.required || is_state(first.1) || is_state(other)
        })?;
        Some([first, second])
    }

    /// The entries that a manifest can run and that name systems, each with the schedule that lists
    /// it, or `None` for the manifest. A schedule that is listed again is not repeated.
    pub fn entries<'a>(&'a self, manifest: &'a Manifest) -> Vec<(Option<usize>, &'a Entry)> {
        let mut found = Vec::new();
        let mut seen = BTreeSet::new();
        let mut others = manifest.schedules.iter().map(|listed| listed.index);
        let open = |index: usize| (Some(index), self.schedules[index].entries.iter());
        let mut path = vec![
            (None, manifest.on_load.iter()),
            (None, manifest.systems.iter()),
        ];
        while let Some((owner, entries)) = path.last_mut() {
            match entries.next() {
                Some(entry) => match entry.step {
                    Step::Schedule(index) if seen.insert(index) => path.push(open(index)),
                    Step::Schedule(_) => {}
                    _ => {
                        let owner = *owner;
                        found.push((owner, entry));
                        path.push((owner, entry.step.guarded().iter()));
                    }
                },
                None => {
                    path.pop();
                    if path.is_empty()
                        && let Some(index) = others.find(|&index| seen.insert(index))
                    {
                        path.push(open(index));
                    }
                }
            }
        }
        found
    }

    /// These entries, and all that are under them or in their schedules at any depth.
    pub fn entries_under<'a>(&'a self, entries: &'a [Entry]) -> Vec<&'a Entry> {
        let mut all = entries_among(entries);
        for nested in self.nested_schedules(schedules_among(entries)) {
            all.append(&mut entries_among(&self.schedules[nested].entries));
        }
        all
    }

    /// These schedules, and all that are nested in them at any depth.
    pub fn nested_schedules(&self, outermost: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let mut found = BTreeSet::new();
        let mut pending: Vec<_> = outermost.into_iter().collect();
        while let Some(schedule) = pending.pop() {
            if found.insert(schedule) {
                pending.extend(schedules_among(&self.schedules[schedule].entries));
            }
        }
        found
    }

    /// Each system that a manifest runs through a schedule of another crate, with the name of the
    /// outermost such schedule.
    pub fn library_systems(&self, manifest: &Manifest) -> BTreeMap<usize, &str> {
        let lists = schedules_among(&manifest.systems).chain(schedules_among(&manifest.on_load));
        let listed = manifest.schedules.iter().map(|listed| listed.index);
        let mut pending = list(listed.chain(lists).map(|index| (index, None)));
        let (mut found, mut seen) = (BTreeMap::new(), BTreeSet::new());
        while let Some((index, mut library)) = pending.pop() {
            if !seen.insert(index) {
                continue;
            }
            let schedule = &self.schedules[index];
            if library.is_none() && !is_one_crate(&schedule.item.path, &manifest.item.path) {
                library = Some(schedule.whole_name());
            }
            for entry in entries_among(&schedule.entries) {
                if let Step::Schedule(nested) = entry.step {
                    pending.push((nested, library));
                } else if let Some(name) = library {
                    for &system in entry.step.systems() {
                        found.insert(system, name);
                    }
                }
            }
        }
        found
    }

    /// What to add to the help of a finding about one of the [`Self::library_systems`].
    pub fn way_out(&self, schedule: &str, system: usize, lint: &Lint) -> String {
        let system = &self.systems[system].item.name;
        Text::string(|text| words::way_out(text, schedule, system, lint))
    }

    /// The systems that a manifest can run, each once, in order of first mention.
    pub fn scheduled(&self, manifest: &Manifest) -> Vec<usize> {
        let mut seen = BTreeSet::new();
        let entries = self.entries(manifest).into_iter();
        let systems = entries.flat_map(|(_, entry)| entry.step.systems()).copied();
        list(systems.filter(|&system| seen.insert(system)))
    }
}

/// These entries, each followed by those under it if it is a `when` or a `repeat`.
pub fn entries_among(entries: &[Entry]) -> Vec<&Entry> {
    let mut all = Vec::new();
    for entry in entries {
        all.push(entry);
        all.append(&mut entries_among(entry.step.guarded()));
    }
    all
}

/// The schedules that these entries name themselves, under a condition or not.
pub fn schedules_among(entries: &[Entry]) -> impl Iterator<Item = usize> {
    let entries = entries_among(entries).into_iter();
    entries.filter_map(|entry| match entry.step {
        Step::Schedule(schedule) => Some(schedule),
        Step::System(_) | Step::Parallel(_) | Step::When(_) | Step::Repeat(_) => None,
    })
}

impl Schedule {
    /// `Physics`, both for that schedule and for `without(Physics, drag)`.
    pub fn whole_name(&self) -> &str {
        let name = &self.item.name;
        let arguments = name.strip_prefix("without(");
        let whole = arguments.and_then(|arguments| arguments.split_once(','));
        whole.map_or(name, |(whole, _)| whole)
    }
}

impl Param {
    pub fn query(&self) -> Option<&Query> {
        match &self.access {
            Access::Query(query) => Some(query),
            _ => None,
        }
    }
}

impl Step {
    /// The systems that the step names itself. That of a `when` or a `repeat` is its condition.
    pub fn systems(&self) -> &[usize] {
        match self {
            Self::System(system) => std::slice::from_ref(system),
            Self::Parallel(systems) => systems,
            Self::Schedule(_) => &[],
            Self::When(guard) | Self::Repeat(guard) => std::slice::from_ref(&guard.condition),
        }
    }

    /// The entries under a `when` or a `repeat`.
    pub fn guarded(&self) -> &[Entry] {
        match self {
            Self::When(guard) | Self::Repeat(guard) => &guard.entries,
            Self::System(_) | Self::Parallel(_) | Self::Schedule(_) => &[],
        }
    }
}
