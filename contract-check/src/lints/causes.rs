//! Makes one finding of all that have the same cause.
//!
//! A lint reports each use by itself, so that a waiver or a package's level can cover one use and
//! not another. The uses that remain are joined here.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::lints::{Level, Lint};
use petgraph::unionfind::UnionFind;

use super::{Finding, Label, Place};
use crate::wording::list;

/// A mistake that can show in several places, and how to word it when it does.
#[derive(Clone)]
pub struct Cause {
    /// The lint whose findings are about the mistake itself. Those of another lint only follow
    /// from it, and are joined only to one of these.
    lint: &'static Lint,
    /// A message that the list of users completes: "`Ship` is needed by".
    headline: String,
    label: Label,
    /// The systems or manifests in which this finding shows it.
    users: Vec<String>,
    /// What the finding's own place is labelled with, once it is one use among several.
    usage: String,
}

impl Cause {
    /// Two causes are the same if they have the same headline and place.
    pub fn new(lint: &'static Lint, headline: String, place: Place, label: &str) -> Self {
        Self {
            lint,
            headline,
            label: Label::new(place, label),
            users: Vec::new(),
            usage: String::new(),
        }
    }

    /// Adds a user. The last `usage` stands.
    pub fn used_by(mut self, user: impl Into<String>, usage: impl Into<String>) -> Self {
        self.users.push(user.into());
        self.usage = usage.into();
        self
    }

    fn identity(&self) -> (&Place, &str, &str) {
        (&self.label.place, self.lint.name, &self.headline)
    }
}

/// One finding for each cause, at the highest level of its uses, in order of file and position.
pub fn join(mut findings: Vec<(Level, Finding)>) -> Vec<(Level, Finding)> {
    let sort = |findings: &mut Vec<(Level, Finding)>| {
        findings.sort_by(|(_, a), (_, b)| a.identity().cmp(&b.identity()));
    };
    sort(&mut findings);
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (group, finding) in group_numbers(&findings).into_iter().zip(findings) {
        groups.entry(group).or_default().push(finding);
    }
    let mut joined = groups.into_values().filter_map(join_group).collect();
    sort(&mut joined);
    joined
}

/// Findings belong together if they share a cause, or are the same, as those of one system in two
/// worlds are.
fn group_numbers(findings: &[(Level, Finding)]) -> Vec<usize> {
    let numbered = || findings.iter().map(|(_, finding)| finding).enumerate();
    let same = BTreeMap::from_iter(numbered().map(|(at, finding)| (finding.identity(), at)));
    let causes: BTreeMap<_, _> = numbered()
        .filter_map(|(at, finding)| Some((own_cause(finding)?.identity(), at)))
        .collect();
    let mut groups = UnionFind::new(findings.len());
    for (at, finding) in numbered() {
        groups.union(at, same[&finding.identity()]);
        for cause in &finding.causes {
            if let Some(&other) = causes.get(&cause.identity()) {
                groups.union(at, other);
            }
        }
    }
    groups.into_labeling()
}

/// The finding's cause among those of its own lint.
fn own_cause(finding: &Finding) -> Option<&Cause> {
    finding.causes.iter().find(|it| it.lint == finding.lint)
}

/// The finding that stands for a group: at the cause, with a label for each use.
fn join_group(group: Vec<(Level, Finding)>) -> Option<(Level, Finding)> {
    let level = group.iter().map(|(level, _)| *level).max()?;
    let mut uses: Vec<_> = group.into_iter().map(|(_, finding)| finding).collect();
    let is_one_use = uses.iter().all(|it| it.identity() == uses[0].identity());
    // Those that only follow from another lint's mistake come last.
    uses.sort_by_key(|finding| finding.causes.iter().any(|it| it.lint != finding.lint));

    let (mut users, mut labels, mut notes) = (Vec::new(), Vec::new(), Vec::new());
    let cause = own_cause(&uses[0]).filter(|_| !is_one_use).cloned();
    if let Some(cause) = &cause {
        for finding in &uses {
            let shared = finding.causes.iter().find(|it| it.lint == cause.lint);
            let Some(each) = shared.or(own_cause(finding)) else {
                continue;
            };
            users.extend(each.users.iter().cloned());
            let (place, text) = (finding.primary.place.clone(), each.usage.clone());
            if place == cause.label.place {
                notes.push(text);
            } else {
                labels.push(Label { place, text });
            }
        }
    }
    let lint = uses[0].lint.name;
    for finding in uses.iter_mut().filter(|finding| finding.lint.name == lint) {
        labels.append(&mut finding.labels);
        notes.append(&mut finding.notes);
    }

    // The help is that of the first use, and each other system of a library has its own way out.
    let ways_out = uses.iter().map(|finding| &finding.way_out);
    let others = ways_out.filter(|&it| !it.is_empty() && *it != uses[0].way_out);
    notes.extend(others.map(|it| it.trim_start_matches("; ").to_owned()));

    let mut finding = uses.swap_remove(0);
    if let Some(cause) = cause {
        let mut places = BTreeSet::from([cause.label.place.clone()]);
        labels.retain(|label| places.insert(label.place.clone()));
        finding.message = format!("{} {}", cause.headline, list(distinct(users), "and"));
        finding.primary = cause.label;
    }
    (finding.labels, finding.notes) = (distinct(labels), distinct(notes));
    Some((level, finding))
}

fn distinct<T: Clone + Ord>(mut items: Vec<T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    items.retain(|item| seen.insert(item.clone()));
    items
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{findings, messages, read};

    #[test]
    fn the_cause_comes_first_and_each_use_is_a_label() {
        let subject = read(
            "
            #[archetype] trait Ship {}
            #[system] fn fire(ships: Query<dyn Ship, ()>) {}
            #[system] fn hit(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(), systems(fire, hit))] struct Space;
            ",
        );
        let uses = [Level::Warn, Level::Deny]
            .into_iter()
            .zip(findings(&subject));
        let [(level, finding)] = &join(uses.collect())[..] else {
            panic!("not one finding")
        };
        assert_eq!(*level, Level::Deny, "the highest level of its uses");
        assert_eq!(finding.primary.text, "`Space` does not register `Ship`");
        assert_eq!(
            Vec::from_iter(finding.labels.iter().map(|label| &label.text)),
            [
                "query `ships` of `fire` is bound to it",
                "query `ships` of `hit` is bound to it"
            ]
        );
    }

    #[test]
    fn two_worlds_share_a_finding_only_through_a_system() {
        let program = "
            #[archetype] trait Ship {}
            #[system] fn fire(ships: Query<dyn Ship, ()>) {}
            #[system] fn hit(ships: Query<dyn Ship, ()>) {}
            #[system] fn scan(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(), systems(fire, hit))] struct Space;
            #[manifest(archetypes(), systems(scan))] struct Other;
            ";
        assert_eq!(messages(&read(program)).len(), 2);
        let sharing = program.replace("systems(scan)", "systems(scan, fire)");
        assert_eq!(messages(&read(&sharing)).len(), 1);
    }
}
