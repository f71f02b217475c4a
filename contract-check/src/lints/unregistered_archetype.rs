//! A system or a relation needs an archetype that the manifest lacks.

use contracts_model::lints::UNREGISTERED_ARCHETYPE as LINT;
use contracts_model::program::{Access, Mistake, ParamRef};

use super::{Cause, Check, Finding, Place, mistakes};
use crate::survey::{Survey, World};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
A world has a table only for the archetypes in its manifest's `archetypes(..)`. A query bound to
another would match nothing, and a `Spawner` for another would have nowhere to put its entities.
A relation needs some registered archetype that is, or extends, its target.

Add the archetype to the manifest, or take the system out of it. It can be waived on the system, the
archetype or the manifest. For a relation, waive it on the member, the archetype that has the
relation, or the manifest.",
    find: mistakes::nothing_more,
};

/// A system's parameter needs the archetype.
pub(super) fn of_param(
    survey: &Survey<'_>,
    world: &World<'_>,
    mistake: &Mistake<'_>,
    at: ParamRef,
    archetype: usize,
) -> Finding {
    let (name, user) = (survey.archetype(archetype), survey.phase(at));
    let usage = match survey.program.param(at).access {
        Access::Spawner { .. } => format!("`{user}` spawns it"),
        _ => format!("{} is bound to it", survey.query(at)),
    };
    let lack = format!("`{}` does not register `{name}`", world.name);
    let place = Place::of_param(survey.program, at);
    let finding = Finding::of_mistake(mistake, place, format!("needs `{name}`"))
        .label(Place::of_registry(world), lack);
    finding.caused_by(cause(survey, world, archetype).used_by(user, usage))
}

/// A relation of `holder` has no registered archetype to lead to.
pub(super) fn of_relation(
    survey: &Survey<'_>,
    world: &World<'_>,
    mistake: &Mistake<'_>,
    holder: usize,
    relation: usize,
) -> Finding {
    let program = survey.program;
    let target = program.target_of(relation).expect("the rules found it");
    let place = Place::of_member(program, holder, relation).expect("it declares the relation");
    let (name, user) = (survey.archetype(target), survey.component(relation));
    let lack = format!("`{}` does not register `{name}`", world.name);
    // An heir that a system needs would mend this too.
    let mut missing = world.unregistered.iter().copied();
    let needed = missing.find(|&each| survey.is_under(each, Some(target)));
    let cause = cause(survey, world, needed.unwrap_or(target))
        .used_by(user, format!("the relation `{user}` leads to it"));
    Finding::of_mistake(mistake, place, format!("needs `{name}`"))
        .label(Place::of_registry(world), lack)
        .caused_by(cause)
}

fn cause(survey: &Survey<'_>, world: &World<'_>, archetype: usize) -> Cause {
    let name = survey.archetype(archetype);
    let headline = format!("`{name}` is not in the manifest, and is needed by");
    let lack = format!("`{}` does not register `{name}`", world.name);
    Cause::new(LINT, headline, Place::of_registry(world), &lack)
}

/// For another lint's finding on a query: the missing archetype that is its real cause, if the
/// world lacks one that `would_mend` it.
pub(super) fn as_cause(
    survey: &Survey<'_>,
    world: &World<'_>,
    at: ParamRef,
    would_mend: impl Fn(usize) -> bool,
) -> Option<Cause> {
    let &archetype = world.unregistered.iter().find(|&&each| would_mend(each))?;
    let usage = format!("{} needs it too", survey.query(at));
    Some(cause(survey, world, archetype).used_by(survey.phase(at), usage))
}

#[cfg(test)]
mod tests {
    use crate::testing::{check, check_waivable};

    #[test]
    fn one_archetype_is_one_finding_and_nothing_cascades() {
        check(
            "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            #[archetype] trait Wreck {}
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[system] fn hit(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Wreck), systems(fire, hit))] struct Space;
            //                    ^^^^^ unregistered_archetype:
            // | `Ship` is not in the manifest, and is needed by `fire` and `hit`
            fn main() { World::new(Space); }
            ",
        );
    }

    #[test]
    fn a_waiver_on_one_system_leaves_the_others() {
        check(
            "
            #[archetype] trait Ship {}
            #[contract(allow(unregistered_archetype))]
            #[system] fn fire(ships: Query<dyn Ship, ()>) {}
            #[system] fn hit(ships: Query<dyn Ship, ()>) {}
            //                      ^^^^^^^^^^^^^^^^^^^ unregistered_archetype:
            // | system `hit` needs `Ship`, which the manifest does not list
            #[manifest(archetypes(), systems(fire, hit))] struct Space;
            ",
        );
    }

    #[test]
    fn a_query_that_only_it_would_fit_is_one_more_use() {
        let program = "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
            }
            #[archetype] trait Wreck: Placed { fn scrap(&self) -> &Scrap; }
            #[system] fn scan(found: QUERY) {}
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[manifest(archetypes(Wreck), systems(scan, fire))] struct Space;
            //                    ^^^^^ unregistered_archetype:
            // | `Ship` is not in the manifest, and is needed by `fire` and `scan`
            ";
        for query in [
            "Query<AnyArchetype, &Hull>",
            "Query<dyn Placed, Option<&Target>>",
            "Query<dyn Placed, (), Without<Scrap>>",
        ] {
            check(&program.replace("QUERY", query));
        }
    }

    #[test]
    fn a_waiver_on_the_archetype_leaves_such_a_query_its_own_finding() {
        check(
            "
            #[contract(allow(unregistered_archetype))]
            #[archetype] trait Ship { fn hull(&self) -> &Hull; }
            #[archetype] trait Wreck {}
            #[system] fn scan(found: Query<AnyArchetype, &Hull>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^^^ unsatisfiable_query:
            // | query `found` of `scan` can never match
            #[system] fn fire(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Wreck), systems(scan, fire))] struct Space;
            ",
        );
    }

    #[test]
    fn a_spawner_needs_its_archetype() {
        let program = "
            #[archetype] trait Wreck {}
            #[system] fn hit(wrecks: Spawner<dyn Wreck>) {}
            //                       ^^^^^^^^^^^^^^^^^^ unregistered_archetype:
            // | system `hit` needs `Wreck`, which the manifest does not list
            #[manifest(archetypes(), systems(hit))] struct Space;
            ";
        check_waivable(program, "unregistered_archetype", &["trait Wreck"]);
    }

    #[test]
    fn a_relation_needs_its_target() {
        let program = "
            #[archetype] trait Base {}
            #[component(relation)] struct Home(Entity<dyn Base>);
            #[archetype] trait Ship { fn home(&self) -> &Home; }
            //                           ^^^^ unregistered_archetype:
            // | the relation `Home` of `Ship` needs `Base`, which the manifest does not list
            #[manifest(archetypes(Ship))] struct Space;
            ";
        let items = ["fn home", "trait Ship", "struct Space"];
        check_waivable(program, "unregistered_archetype", &items);
    }

    #[test]
    fn a_missing_target_joins_the_other_uses_of_that_archetype() {
        let program = "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Base: Placed {}
            #[component(relation)] struct Home(Entity<dyn TARGET>);
            #[archetype] trait Ship { fn home(&self) -> &Home; }
            #[system] fn scan(all: Query<dyn Placed, ()>) {}
            #[system] fn mourn(lost: Left<dyn Base>) {}
            #[manifest(archetypes(Ship), systems(scan, mourn))] struct Space;
            //                    ^^^^ unregistered_archetype:
            // | `Base` is not in the manifest, and is needed by `Home`, `mourn` and `scan`
            ";
        for target in ["Base", "Placed"] {
            check(&program.replace("TARGET", target));
        }
    }
}
