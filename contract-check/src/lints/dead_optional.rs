//! Nothing looks at an optional component.

use contracts_model::lints::DEAD_OPTIONAL as LINT;

use super::declarations::{Unnamed, unnamed};
use super::{Check, Finding, LintInput};
use crate::wording::list;

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
An optional is alive if a scheduled, satisfiable query that can match its archetype names it in any
term, `Has` and `Without` included. It is also alive if reachable code calls its accessor on a view,
or if the host names it in a query, `get`, `get_mut`, `has`, `remove` or a history's `life`.
Attaching or saving it does not count: nothing would act on it.

A state is judged like any other optional, and entering it does not count. A `Lookup`, in a system
or on the host, names its key. A `relation(cascade)` acts by itself, and is always alive.

The host and helper functions are seen in a debug build of a binary. Without one, an accessor counts
only in a system's own body or in a provided method that it calls, and the finding says so.

It is reported once, at its declaration, and only if it is dead in every manifest that has it.
Write the code that was meant to use it, or remove it. It can be waived on the member, its archetype
or the manifest.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let describe = |dead: Unnamed<'_>| {
        let kind = if dead.member.one_of.is_some() {
            "state"
        } else {
            "optional"
        };
        let message = format!("no system uses the {kind} {}", dead.name(survey));
        let worlds = list(dead.worlds.iter().map(|world| world.name), "or");
        let label = format!("no query of {worlds} names it");
        dead.finding(survey, LINT, message, &label)
    };
    unnamed(survey, false).into_iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::{SILENT, check, check_silent, check_waivable, messages, read, waived};

    #[test]
    fn any_term_or_a_called_accessor_keeps_it_alive() {
        let program = "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
                // ^^^^^^ dead_optional: no system uses the optional `Target` of `Ship`
            }
            #[system] SYSTEM
            #[manifest(archetypes(Ship), systems(fire))] struct Space;
            ";
        for system in [
            "fn fire(ships: Query<dyn Ship, ()>) {}",
            "fn fire(ships: Query<dyn Ship, View<dyn Ship>>) { for it in ships { it.hull(); } }",
        ] {
            check(&program.replace("SYSTEM", system));
        }
        for system in [
            "fn fire(ships: Query<dyn Ship, (), Without<Target>>) {}",
            "fn fire(all: Query<dyn Placed, Option<&Target>>) {}",
            "fn fire(all: Query<AnyArchetype, (), With<Target>>) {}",
            "fn fire(ships: Query<dyn Ship, View<dyn Ship>>) { for it in ships { it.target(); } }",
        ] {
            check_silent(&program.replace("SYSTEM", system));
        }
    }

    #[test]
    fn a_query_that_cannot_match_its_archetype_does_not() {
        check(
            "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            //                           ^^^^^^ dead_optional:
            // | no system uses the optional `Target` of `Ship`
            #[archetype] trait Wreck { fn target(&self) -> Option<&Target>; }
            #[system] fn fire(wrecks: Query<dyn Wreck, Option<&Target>>) {}
            #[manifest(archetypes(Ship, Wreck), systems(fire))] struct Space;
            ",
        );
        check(
            "
            #[archetype] trait Ship {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
                // ^^^^^^ dead_optional: no system uses the optional `Target` of `Ship`
            }
            #[contract(allow(unsatisfiable_query))]
            #[system] fn fire(ships: Query<dyn Ship, &Target, Without<Hull>>) {}
            #[manifest(archetypes(Ship), systems(fire))] struct Space;
            ",
        );
    }

    #[test]
    fn a_query_that_must_be_mended_gets_the_only_finding() {
        check(
            "
            #[archetype] trait Ship {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
            }
            #[system] fn fire(ships: Query<dyn Ship, &Target, Without<Hull>>) {}
            //                       ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
            // | unsatisfiable_query: query `ships` of `fire` can never match
            #[manifest(archetypes(Ship), systems(fire))] struct Space;
            ",
        );
    }

    #[test]
    fn an_inherited_optional_is_reported_once() {
        check(
            "
            #[archetype(abstract)] trait Placed { fn tag(&self) -> Option<&Tag>; }
            //                                       ^^^ dead_optional:
            // | no system uses the optional `Tag` of `Placed`
            #[archetype] trait Ship: Placed {}
            #[archetype] trait Wreck: Placed {}
            #[manifest(archetypes(Ship, Wreck))] struct Space;
            ",
        );
    }

    #[test]
    fn one_manifest_that_uses_it_is_enough() {
        check(
            "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            #[system] fn fire(ships: Query<dyn Ship, &Target>) {}
            #[manifest(archetypes(Ship))] struct Calm;
            #[manifest(archetypes(Ship), systems(fire))] struct Space;
            ",
        );
    }

    #[test]
    fn it_is_silent_when_waived_or_when_some_users_were_not_checked() {
        let program = "
            #[archetype] trait Ship { fn target(&self) -> Option<&Target>; }
            //                           ^^^^^^ dead_optional:
            // | no system uses the optional `Target` of `Ship`
            #[manifest(archetypes(Ship))] struct Space;
            ";
        check_waivable(
            program,
            "dead_optional",
            &["fn target", "trait Ship", "struct Space"],
        );

        let mut subject = read(program);
        subject.coverage.partly_checked_crates.insert("game".into());
        assert_eq!(messages(&subject), SILENT);
    }

    #[test]
    fn the_host_or_an_accessor_anywhere_keeps_it_alive() {
        let program = "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
                // ^^^^^^ dead_optional: no system uses the optional `Target` of `Ship`
            }
            #[archetype] trait Wreck: Placed {}
            #[manifest(archetypes(Ship, Wreck))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn((Hull, Target)); }
            ";
        for function in [
            "",
            "fn look(ship: Entity<dyn Ship>) { world.get::<Hull>(ship); }",
            "fn look(wreck: Entity<dyn Wreck>) { world.get::<Target>(wreck); }",
        ] {
            check(&format!("{program}{function}"));
        }
        for function in [
            "fn look(ship: Entity<dyn Ship>) { world.get::<Target>(ship); }",
            "fn look(placed: Entity<dyn Placed>) { world.get::<Target>(placed); }",
            "fn look(any: Entity<AnyArchetype>) { world.get::<Target>(any); }",
            "fn look(ship: View<dyn Ship>) { ship.target(); }",
        ] {
            let mended = format!("{program}{function}");
            check_silent(&mended);
            // A run that cannot see this function needs the waiver, so it is not stale.
            check_silent(&waived(&mended, "dead_optional", "fn target"));
        }
    }

    #[test]
    fn a_state_must_be_named_though_it_is_entered() {
        check(
            "
            #[archetype] trait Ship {
                #[one_of(mode)] fn idle(&self) -> Option<&Idle>;
                #[one_of(mode)] fn busy(&self) -> Option<&Busy>;
                //                 ^^^^ dead_optional: no system uses the state `Busy` of `Ship`
            }
            #[system] fn wake(ships: Query<dyn Ship, &Idle>, new: Entered<dyn Ship>) {}
            #[manifest(archetypes(Ship), systems(wake))] struct Space;
            fn main() {
                let ship = World::new(Space).spawner::<dyn Ship>().spawn(Idle);
                world.insert(ship, Busy);
            }
            ",
        );
    }

    #[test]
    fn a_lookup_or_a_cascade_keeps_a_relation_alive() {
        let program = "
            #[component(relation)] struct Leader(Entity<dyn Ship>);
            #[archetype] trait Ship { fn leader(&self) -> Option<&Leader>; }
            //                           ^^^^^^ dead_optional:
            // | no system uses the optional `Leader` of `Ship`
            #[system] fn count(ships: Left<dyn Ship>) {}
            #[manifest(archetypes(Ship), systems(count))] struct Space;
            fn main() { World::new(Space).spawner::<dyn Ship>().spawn(Leader); }
            ";
        check(program);
        check(&program.replace("(relation)", "(relation(acyclic))"));
        check_silent(&program.replace("(relation)", "(relation(cascade))"));
        check_silent(&program.replace("Left<dyn Ship>", "Lookup<dyn Ship, Leader>"));
        check_silent(&format!(
            "{program} fn look() {{ world.lookup::<dyn Ship, Leader>(); }}"
        ));
    }
}
