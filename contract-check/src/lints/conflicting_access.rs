//! Something is written while it is also read or written.

use contracts_model::lints::CONFLICTING_ACCESS as LINT;
use contracts_model::program::{Mistake, ParamRef, Step};
use contracts_model::rules::{Contested, ValueKind};

use super::{Cause, Check, Finding, Place, mistakes};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Two accesses conflict when one writes a component, resource or message that the other reads or
writes. That is refused within one query, between two parameters of a system, and between the
members of `parallel(..)`. Two queries conflict only if some entity could match both.

Merge the two queries, bind them to archetypes that share no entity, or split them: by two states of
one group, by `Except`, or by `With` and `Without` of one component. Systems that conflict must run
one after the other.

Writing an indexed component or a relation in place would leave its lookups stale, so that is refused
too. Read it, and `insert` its new value.",
    find: mistakes::nothing_more,
};

/// A query writes an indexed component in place.
pub(super) fn with_index(
    survey: &Survey<'_>,
    mistake: &Mistake<'_>,
    at: ParamRef,
    component: usize,
) -> Finding {
    let (program, name) = (survey.program, survey.component(component));
    let definition = Place::of(&program.components[component].item);
    let headline = format!("the indexed component `{name}` is written in place by");
    let cause = Cause::new(LINT, headline, definition.clone(), "indexed")
        .used_by(survey.phase(at), "written here");
    Finding::of_mistake(
        mistake,
        Place::of_term(program, at, component),
        "written here",
    )
    .label(definition, "indexed")
    .caused_by(cause)
}

/// Two parameters conflict, or one does with itself.
pub(super) fn between(
    survey: &Survey<'_>,
    world: &World<'_>,
    mistake: &Mistake<'_>,
    [writer, other]: [ParamRef; 2],
    over: Contested,
    parallel: bool,
) -> Finding {
    let program = survey.program;
    let place = |at| match over {
        Contested::Component { component, .. } => Place::of_term(program, at, component as usize),
        Contested::Value(..) => Place::of_param(program, at),
    };
    if writer == other && !parallel {
        let label = "writes it, and names it again";
        return Finding::of_mistake(mistake, place(writer), label);
    }
    let params = [writer.min(other), writer.max(other)];
    let group = parallel.then(|| group(survey, world, params)).flatten();
    let finding = Finding::of_mistake(mistake, place(other), "used here")
        .label(place(writer), "written here")
        .label(group.clone(), "they run at the same time");
    finding.caused_by(cause(survey, params, over, group))
}

fn name(survey: &Survey<'_>, over: Contested) -> String {
    let program = survey.program;
    match over {
        Contested::Component { component, .. } => {
            format!("`{}`", survey.component(component as usize))
        }
        Contested::Value(ValueKind::Resource, key) => {
            format!("the resource `{}`", program.resources[key as usize].name)
        }
        Contested::Value(ValueKind::Message, key) => {
            format!("the message `{}`", program.messages[key as usize].item.name)
        }
        Contested::Value(ValueKind::Shared, _) => "one `Shared` value".to_owned(),
    }
}

/// All the pairs that conflict over one thing, in one parallel group or one system, are one mistake.
fn cause(
    survey: &Survey<'_>,
    params: [ParamRef; 2],
    over: Contested,
    group: Option<Place>,
) -> Cause {
    let thing = name(survey, over);
    let cause = if let Some(group) = group {
        let headline = format!("systems that run in parallel conflict over {thing}:");
        Cause::new(LINT, headline, group, "they run at the same time")
    } else {
        let headline = format!("parameters conflict over {thing} in");
        let system = Place::of(&survey.program.systems[params[1].system].item);
        Cause::new(LINT, headline, system, "writes it while it also uses it")
    };
    let add_user = |cause: Cause, at| cause.used_by(survey.phase(at), "used again here");
    params.into_iter().fold(cause, add_user)
}

/// The `parallel(..)` that lists the systems of both parameters.
fn group(survey: &Survey<'_>, world: &World<'_>, params: [ParamRef; 2]) -> Option<Place> {
    let (program, manifest) = (survey.program, world.manifest);
    let mut entries = program.entries(manifest).into_iter();
    let (schedule, entry) = entries.find(|(_, entry)| match &entry.step {
        Step::Parallel(group) => params.iter().all(|at| group.contains(&at.system)),
        _ => false,
    })?;
    let item = schedule.map_or(&manifest.item, |index| &program.schedules[index].item);
    Some(Place::within(item, entry.span))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_silent, messages, read};

    #[test]
    fn a_query_can_conflict_with_itself() {
        check(
            "
            #[archetype] trait Ship { fn hull(&self) -> &Hull; }
            #[system] fn hit(ships: Query<dyn Ship, (&mut Hull, &Hull)>) {}
            //                      ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ conflicting_access:
            // | query `ships` of `hit` borrows `Hull` of `Ship` twice, once to write it
            #[manifest(archetypes(Ship), systems(hit))] struct Space;
            ",
        );
    }

    #[test]
    fn two_queries_conflict_only_if_they_can_share_an_entity() {
        let program = "
            #[archetype(abstract)] trait Placed { fn position(&self) -> &Position; }
            #[archetype] trait Ship: Placed {}
            #[archetype] trait Wreck: Placed {}
            #[system] fn drift(
                moved: Query<dyn Placed, &mut Position>,
                wrecks: Query<dyn Wreck, &Position>,
                //      ^^^^^^^^^^^^^^^^^^^^^^^^^^^ conflicting_access:
                // | system `drift` writes `Position` of `Wreck` through one parameter and uses it
                // | through another
            ) {}
            #[manifest(archetypes(Ship, Wreck), systems(drift))] struct Space;
            ";
        check(program);
        let apart = program.replace("dyn Placed", "dyn Ship");
        check_silent(&apart.replace("Wreck, &Position", "Wreck, &mut Position"));
    }

    #[test]
    fn with_and_without_keep_two_queries_apart() {
        check(
            "
            #[archetype] trait Ship {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
            }
            #[system] fn hit(
                busy: Query<dyn Ship, &mut Hull, With<Target>>,
                idle: Query<dyn Ship, &mut Hull, Without<Target>>,
            ) {}
            #[manifest(archetypes(Ship), systems(hit))] struct Space;
            ",
        );
    }

    #[test]
    fn resources_and_messages_conflict_too() {
        check(
            "
            #[system] fn drift(before: Res<Time>, after: ResMut<Time>) {}
            //                         ^^^^^^^^^ conflicting_access:
            // | system `drift` writes `Time` through one parameter and uses it through another
            #[manifest(systems(drift))] struct Space { time: Time }
            ",
        );
        check(
            "
            #[system] fn fire(shots: MessageWriter<Shot>) {}
            #[system] fn hit(shots: MessageReader<Shot>) {}
            //                      ^^^^^^^^^^^^^^^^^^^ conflicting_access:
            // | system `fire` writes `Shot`, which system `hit` uses in the same `parallel` group
            #[manifest(systems(parallel(fire, hit)))] struct Space;
            ",
        );
    }

    #[test]
    fn all_the_pairs_over_one_thing_are_one_finding() {
        check(
            "
            #[system] fn drift(a: Res<Time>, b: ResMut<Time>, c: ResMut<Time>) {}
            //           ^^^^^ conflicting_access:
            // | parameters conflict over the resource `Time` in `drift`
            #[manifest(systems(drift))] struct Space { time: Time }
            ",
        );
        check(
            "
            #[system] fn drift(time: Res<Time>) {}
            #[system] fn wind(time: ResMut<Time>) {}
            #[system] fn show(time: Res<Time>) {}
            #[manifest(systems(parallel(drift, wind, show)))] struct Space { time: Time }
            //                 ^^^^^^^^^^^^^^^^^^^^^^^^^^^ conflicting_access:
            // | systems that run in parallel conflict over the resource `Time`: `drift`, `wind` and
            // | `show`
            ",
        );
    }

    #[test]
    fn states_and_except_keep_queries_apart_and_a_lookup_conflicts_with_nothing() {
        let program = "
            #[component(indexed)] struct Cell;
            #[archetype(abstract)] trait Placed {
                fn cell(&self) -> &Cell;
                fn heat(&self) -> &Heat;
            }
            #[archetype] trait Wreck: Placed {}
            #[archetype] trait Ship: Placed {
                #[one_of(mode)] fn idle(&self) -> Option<&Idle>;
                #[one_of(mode)] fn busy(&self) -> Option<&Busy>;
            }
            #[system] fn cool(
                idle: Query<dyn Ship, &mut Heat, With<Idle>>,
                busy: Query<dyn Ship, &mut Heat, With<Busy>>,
                rest: Query<dyn Placed, &mut Heat, Except<dyn Ship>>,
                near: Lookup<dyn Placed, Cell>,
                new: Entered<dyn Ship>,
            ) {}
            #[manifest(archetypes(Ship, Wreck), systems(cool))] struct Space;
            ";
        check(program);
        let overlapping = messages(&read(
            &program.replace("Except<dyn Ship>", "Except<dyn Wreck>"),
        ));
        assert!(matches!(&overlapping[..], [one] if one.contains("writes `Heat` of `Ship`")));
    }

    #[test]
    fn an_indexed_component_is_not_written_in_place() {
        check(
            "
            #[component(indexed)] struct Cell;
            #[archetype] trait Ship { fn cell(&self) -> &Cell; }
            #[system] fn drift(ships: Query<dyn Ship, &mut Cell>) {}
            //                        ^^^^^^^^^^^^^^^^^^^^^^^^^^ conflicting_access:
            // | query `ships` of `drift` writes the indexed component `Cell` in place, which would
            // | leave its lookups stale
            #[manifest(archetypes(Ship), systems(drift))] struct Space;
            ",
        );
        check(
            "
            #[component(indexed)] struct Cell;
            //                           ^^^^ conflicting_access:
            // | the indexed component `Cell` is written in place by `drift` and `jump`
            #[archetype] trait Ship { fn cell(&self) -> &Cell; }
            #[system] fn drift(ships: Query<dyn Ship, &mut Cell>) {}
            #[system] fn jump(ships: Query<dyn Ship, Option<&mut Cell>>) {}
            #[manifest(archetypes(Ship), systems(drift, jump))] struct Space;
            ",
        );
    }
}
