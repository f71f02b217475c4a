//! Something is written while it is also read or written.

use contracts_model::lints::CONFLICTING_ACCESS as LINT;
use contracts_model::program::{Mistake, ParamRef, Step};
use contracts_model::rules::{Contested, ValueKind};
use contracts_model::verify::Violation;

use super::{Cause, Check, Finding, LintInput, Place};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Two accesses conflict when one writes a component, resource or message that the other reads or
writes. That is refused within one query, between two parameters of a system, and between the
members of `parallel(..)`. Two queries conflict only if some entity could match both.

Merge the two queries, bind them to archetypes that share no entity, or split them with `With` and
`Without` of one component. Systems that conflict must run one after the other.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let described = |(world, mistake)| describe(survey, world, mistake);
    survey.mistakes().filter_map(described).collect()
}

fn describe(survey: &Survey<'_>, world: &World<'_>, mistake: &Mistake<'_>) -> Option<Finding> {
    let Violation::Conflict {
        writer,
        other,
        over,
        parallel,
    } = mistake.violation
    else {
        return None;
    };
    let program = survey.program;
    let place = |at| match over {
        Contested::Component { component, .. } => Place::of_term(program, at, component as usize),
        Contested::Value(..) => Place::of_param(program, at),
    };
    if writer == other && !parallel {
        let label = "writes it, and names it again";
        return Some(Finding::of_mistake(mistake, place(writer), label));
    }
    let params = [writer.min(other), writer.max(other)];
    let group = parallel.then(|| group(survey, world, params)).flatten();
    let finding = Finding::of_mistake(mistake, place(other), "used here")
        .label(place(writer), "written here")
        .label(group.clone(), "they run at the same time");
    Some(finding.caused_by(cause(survey, params, over, group)))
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
    use crate::testing::{check, check_silent};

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
}
