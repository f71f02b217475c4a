//! Finds the states that no reachable code enters, for `never_attached`.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::lints::NEVER_ATTACHED as LINT;
use contracts_model::program::Member;

use super::declarations::how_to_remove;
use super::population::{judged_in, population};
use super::{Finding, Place};
use crate::survey::{Survey, World};

pub const UNENTERED: &str = "a state that is never entered";

/// A finding at each such state, but for those that a query's finding has `shown` already.
pub fn findings(survey: &Survey<'_>, shown: &BTreeSet<Place>) -> Vec<Finding> {
    let states = states(survey).into_iter();
    let unentered = states.filter(|(place, state)| !state.may_be_entered && !shown.contains(place));
    Vec::from_iter(unentered.filter_map(|(place, state)| state.finding(survey, place)))
}

/// A state's declaration, and what all the worlds that have it do with it.
struct State<'a> {
    owner: usize,
    member: &'a Member,
    /// Those that can have an entity with its group.
    worlds: Vec<&'a World<'a>>,
    may_be_entered: bool,
}

/// By place, since a module that two targets share is compiled to two sets of types.
fn states<'a>(survey: &'a Survey<'a>) -> BTreeMap<Place, State<'a>> {
    let (program, mut states) = (survey.program, BTreeMap::new());
    for world in &survey.worlds {
        let mut holders = world.archetypes.clone();
        holders.retain(|&each| survey.analysis.flat(each).has_states);
        let reach = world.reach.filter(|_| !holders.is_empty());
        let population = reach.map(|reach| population(survey, world, reach));
        for holder in holders {
            let possible = population.as_ref().and_then(|all| all.get(&holder));
            let members = program.members(holder).into_iter();
            for (owner, member) in members.filter(|(_, member)| member.one_of.is_some()) {
                let item = &program.archetypes[owner].item;
                let state = states
                    .entry(Place::within(item, member.span))
                    .or_insert(State {
                        owner,
                        member,
                        worlds: Vec::new(),
                        may_be_entered: !survey.coverage.knows_users_of(item),
                    });
                state.may_be_entered |= population.is_none()
                    || possible.is_some_and(|possible| possible.contains(&member.component));
                let is_new = !state
                    .worlds
                    .last()
                    .is_some_and(|&last| std::ptr::eq(last, world));
                state
                    .worlds
                    .extend(possible.filter(|_| is_new).map(|_| world));
            }
        }
    }
    states
}

impl State<'_> {
    /// `None` if nothing with its group is spawned at all, which is for `never_spawned` to say.
    fn finding(&self, survey: &Survey<'_>, place: Place) -> Option<Finding> {
        self.worlds.first()?;
        let (program, name) = (survey.program, survey.component(self.member.component));
        let message = format!(
            "no code enters the state `{name}` of `{}`",
            survey.archetype(self.owner)
        );
        let otherwise = how_to_remove(survey, self.owner, self.member);
        let finding = Finding::new(LINT, message, place, UNENTERED)
            .help(format!(
                "give an entity `{name}` in a `spawn`, `insert` or `convert`, or {otherwise}"
            ))
            .waivable_on(&program.archetypes[self.owner].item, &self.member.waivers)
            .waivable_on_archetype(program, self.owner);
        Some(self.worlds.iter().copied().fold(finding, judged_in))
    }
}
