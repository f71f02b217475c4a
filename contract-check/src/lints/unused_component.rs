//! Nothing looks at a required component.

use contracts_model::lints::UNUSED_COMPONENT as LINT;

use super::declarations::{Unnamed, unnamed};
use super::{Check, Finding, LintInput};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
This is `dead_optional` for required components, and the same uses count. It is off by default,
because a tag may exist only to describe its archetype, and a value only to be recorded.
A required relation is always in use, since it despawns its entity when its target goes.

Turn it on with `-W unused_component` to look for data that nothing needs. It can be waived on the
member, its archetype or the manifest.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let describe = |unused: Unnamed<'_>| {
        let message = format!("no system uses the component {}", unused.name(survey));
        unused.finding(survey, LINT, message, "no query names it")
    };
    unnamed(survey, true).into_iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use crate::survey::Survey;
    use crate::testing::{assert_marked, read, waived};

    #[test]
    fn only_an_unnamed_component_is_reported() {
        // This lint is off by default, so `check` would not show it.
        let all_findings = |program: &str| crate::lints::run(&Survey::new(&read(program)), None);
        let program = "
            #[archetype(abstract)] trait Placed { fn position(&self) -> &Position; }
            #[archetype] trait Wreck: Placed { fn scrap(&self) -> &Scrap; }
            //                                    ^^^^^ unused_component:
            // | no system uses the component `Scrap` of `Wreck`
            #[system] fn drift(all: Query<dyn Placed, &mut Position>) {}
            #[manifest(archetypes(Wreck), systems(drift))] struct Space;
            fn main() {
                let mut world = World::new(Space);
                let wreck = world.spawner::<dyn Wreck>().spawn((Position, Scrap));
                world.get::<Position>(wreck);
            }
            ";
        assert_marked(program, all_findings(program));
        for mended in [
            program.replace("&mut Position", "(&mut Position, Option<&Scrap>)"),
            program.replace("get::<Position>", "get::<Scrap>"),
            waived(program, "unused_component", "fn scrap"),
        ] {
            assert!(all_findings(&mended).is_empty(), "{mended}");
        }
    }

    #[test]
    fn a_required_relation_acts_by_itself() {
        let program = "
            #[archetype] trait Base {}
            #[component(relation)] struct Home(Entity<dyn Base>);
            #[archetype] trait Ship { fn home(&self) -> &Home; }
            #[manifest(archetypes(Base, Ship))] struct Space;
            ";
        let count = |program: &str| crate::lints::run(&Survey::new(&read(program)), None).len();
        assert_eq!(count(program), 0);
        assert_eq!(count(&program.replace("(relation)", "(indexed)")), 1);
    }
}
