//! `why SYSTEM ARCHETYPE`.

use std::collections::BTreeSet;

use anyhow::Result;
use contracts_model::program::{Query, Role, TermKind};

use super::{Page, find, one_line};
use crate::survey::{Survey, is_template};
use crate::wording::list;

pub fn why(survey: &Survey<'_>, system: &str, archetype: &str) -> Result<String> {
    let program = survey.program;
    let systems = program.systems.iter().map(|each| &each.item);
    let systems = find(systems, "system", system)?;
    let archetypes = program.archetypes.iter().map(|each| &each.item);
    let archetypes = find(archetypes, "archetype", archetype)?;
    let mut page = Page::default();
    for &system in &systems {
        let this = &program.systems[system];
        if is_template(this) {
            // Only an instantiation has queries.
            let instances = survey.generics.instances_of(this);
            if !instances.iter().any(|each| systems.contains(each)) {
                let name = &this.item.name;
                page.heading(
                    &match list(instances.iter().map(|&it| survey.system(it)), "or") {
                        none if none.is_empty() => {
                            format!("`{name}` is generic, and nothing lists it")
                        }
                        some => format!("`{name}` is generic: ask about {some}"),
                    },
                );
            }
            continue;
        }
        for &archetype in &archetypes {
            explain(&mut page, survey, system, archetype);
        }
    }
    Ok(page.0)
}

fn explain(page: &mut Page, survey: &Survey<'_>, system: usize, archetype: usize) {
    let program = survey.program;
    let (this, name) = (&program.archetypes[archetype], survey.archetype(archetype));
    let (system_name, system_path) = (survey.system(system), &program.systems[system].item.path);
    page.heading(&format!("{system_path} and {}", this.item.path));
    // No entity is just an abstract archetype: its heirs answer for it.
    let mut concrete = vec![archetype];
    if this.is_abstract {
        let heirs =
            (0..program.archetypes.len()).filter(|&it| survey.is_under(it, Some(archetype)));
        concrete = Vec::from_iter(heirs.filter(|&it| !program.archetypes[it].is_abstract));
    }
    if concrete.is_empty() {
        page.line(&format!(
            "  `{name}` is abstract, and nothing concrete extends it"
        ));
    }
    let mut queries = program.queries(system).peekable();
    if queries.peek().is_none() {
        page.line(&format!("  `{system_name}` has no query"));
    }
    for (at, query) in queries {
        let text = one_line(&program.param(at).text);
        page.heading(&format!("{}: {text}", survey.query(at)));
        for &each in &concrete {
            let name = survey.archetype(each);
            let mismatch = survey.mismatch(query, each);
            match mismatch.map(|mismatch| survey.explain(query, each, mismatch)) {
                Some(why_not) => page.line(&format!("  does not match: `{name}` {why_not}")),
                None => page.line(&format!("  matches: {}", reason(survey, query, each))),
            }
        }
    }

    let mut worlds = Vec::from_iter(&survey.worlds);
    worlds.retain(|world| world.systems.contains(&system));
    if worlds.is_empty() {
        page.heading(&format!("note: no manifest schedules `{system_name}`"));
    }
    for world in survey
        .worlds
        .iter()
        .filter(|it| survey.left_out(it).contains(&system))
    {
        page.heading(&format!(
            "note: a `without(..)` of `{}` leaves it out",
            world.name
        ));
    }
    for world in worlds {
        let entries = program.entries(world.manifest).into_iter().map(|it| it.1);
        let guards = survey.guards_over(entries, |step| step.systems().contains(&system));
        if !guards.is_empty() {
            let guards = list(guards, "and");
            page.heading(&format!("note: `{}` lists it under {guards}", world.name));
        }
        if survey.only_on_load(world).contains(&system) {
            page.heading(&format!("note: `{}` runs it only after a load", world.name));
        }
        let mut absent = concrete.clone();
        absent.retain(|each| !world.archetypes.contains(each));
        if !absent.is_empty() {
            let (manifest, absent) = (world.name, survey.archetypes(&absent, "or"));
            page.heading(&format!("note: `{manifest}` does not register {absent}"));
        }
    }
}

/// Why a matching archetype matches, and which of its entities do.
fn reason(survey: &Survey<'_>, query: &Query, archetype: usize) -> String {
    let name = survey.archetype(archetype);
    let mut text = match query.binding {
        None => format!("the query takes any archetype, such as `{name}`"),
        Some(binding) if binding == archetype => format!("`{name}` is the binding"),
        Some(binding) => format!("`{name}` extends `{}`", survey.archetype(binding)),
    };
    if !query.except.is_empty() {
        text += &format!(", and is no {}", survey.archetypes(&query.except, "or"));
    }
    let (mut required, mut conditions) = (BTreeSet::new(), Vec::new());
    let terms = &query.terms;
    // Each run is the terms of one `Or`, or one term that is in none.
    for run in terms.chunk_by(|a, b| a.group != 0 && a.group == b.group) {
        let declared = run
            .iter()
            .filter(|term| survey.declares(archetype, term.component));
        let mut options = Vec::new();
        let mut is_met = false;
        for term in declared {
            let component = survey.component(term.component);
            let always = survey.requires(archetype, term.component);
            let is_state = survey.is_state(archetype, term.component);
            match term.kind {
                TermKind::Without if is_state => {
                    options.push(format!("is not in the state `{component}`"))
                }
                TermKind::Without => options.push(format!("lacks `{component}`")),
                TermKind::Added => options.push(format!("has a new `{component}`")),
                TermKind::Changed => options.push(format!("has a changed `{component}`")),
                kind if kind.demands() && always => {
                    required.insert(component);
                    is_met = true;
                }
                kind if kind.demands() && is_state => {
                    options.push(format!("is in the state `{component}`"))
                }
                kind if kind.demands() => options.push(format!("has `{component}`")),
                _ => {}
            }
        }
        let condition = options.join(" or ");
        if !is_met && !options.is_empty() && !conditions.contains(&condition) {
            conditions.push(condition);
        }
    }
    if !required.is_empty() {
        text += &format!(", and requires {}", list(required, "and"));
    }
    let kind = query
        .binding
        .map_or("AnyArchetype", |it| survey.archetype(it));
    let outcome = match query.role {
        Role::Rows => "is visited".to_owned(),
        Role::Lookup => "can be looked up".to_owned(),
        Role::Entered => format!("is reported when it enters `{kind}`"),
        Role::Left => format!("is reported when it leaves `{kind}`"),
    };
    if conditions.is_empty() {
        format!("{text}; every entity {outcome}")
    } else {
        format!(
            "{text}; an entity {outcome} if it {}",
            conditions.join(", and ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SIEGE, TIMERS, read};

    #[test]
    fn an_abstract_archetype_is_answered_by_its_heirs() {
        let subject = read(
            "
            #[archetype(abstract)] trait Placed {}
            #[archetype] trait Ship: Placed {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
            }
            #[archetype] trait Wreck: Placed {}
            #[system] fn hit(ships: Query<dyn Ship, &mut Hull, Without<Target>>) {}
            #[manifest(archetypes(Ship, Wreck), systems(hit))] struct Space;
            ",
        );
        let text = why(&Survey::new(&subject), "hit", "Placed").unwrap();
        assert!(
            text.contains("and requires `Hull`; an entity is visited if it lacks `Target`"),
            "{text}"
        );
        assert!(
            text.contains("does not match: `Wreck` does not extend `Ship`"),
            "{text}"
        );
    }

    #[test]
    fn states_lookups_and_changes_of_kind_have_their_own_words() {
        let subject = read(SIEGE);
        for (system, archetype, expected) in [
            ("aim", "Turret", "is visited if it is in the state `Idle`"),
            (
                "aim",
                "Base",
                "requires `Cell`; every entity can be looked up",
            ),
            ("flee", "Crew", "`Crew` extends `Placed`, and is no `Base`;"),
            ("flee", "Base", "`Base` is left out by `Except<dyn Base>`"),
            ("count", "Crew", "is reported when it enters `Crew`"),
            ("count", "Crew", "is reported when it leaves `Crew`"),
        ] {
            let text = why(&Survey::new(&subject), system, archetype).unwrap();
            assert!(text.contains(expected), "{text}");
        }
    }

    #[test]
    fn instantiations_answer_for_a_generic_system_and_notes_say_when_one_runs() {
        let subject = read(&format!("{TIMERS} #[system] fn idle<T>() {{}}"));
        for (system, expected, times) in [
            ("cool", "every entity is visited", 2),
            ("cool", "`cool<A, T>`", 0),
            (
                "cool::<dyn Ship, Dash>",
                "under `when(playing)` and `repeat(is_due)`",
                1,
            ),
            ("cool<A, T>", "ask about `cool<dyn Ship, Shot>` or", 1),
            ("idle", "`idle<T>` is generic, and nothing lists it", 1),
            ("drag", "a `without(..)` of `Space` leaves it out", 1),
            ("recount", "`Space` runs it only after a load", 1),
        ] {
            let text = why(&Survey::new(&subject), system, "Ship").unwrap();
            assert_eq!(text.matches(expected).count(), times, "{text}");
        }
    }
}
