//! A system: its parameters, and what each query matches.

use std::collections::BTreeSet;

use contracts_model::program::{Param, Step, entries_among};
use contracts_model::words::is_function;

use super::names_or_none;
use crate::explore::effects::Effect;
use crate::explore::{Page, joined, one_line};
use crate::survey::{Survey, World, is_template, systems_under};

pub fn system(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.systems[index];
    let kind = if this.is_condition {
        "condition"
    } else {
        "system"
    };
    if is_template(this) {
        page.title(&format!("generic {kind}"), &this.item);
        let instances = survey.generics.instances_of(this).iter();
        let rows = instances.map(|&each| [survey.system(each).to_owned()]);
        return page.section("instantiations", &Vec::from_iter(rows));
    }
    let mut worlds = Vec::from_iter(&survey.worlds);
    worlds.retain(|world| world.systems.contains(&index));
    let runs_it = |step: &Step| step.systems().contains(&index);
    let mut schedules = Vec::new();
    for schedule in &program.schedules {
        let lists_it = entries_among(&schedule.entries)
            .iter()
            .any(|it| runs_it(&it.step));
        if lists_it && !schedules.contains(&schedule.whole_name()) {
            schedules.push(schedule.whole_name());
        }
    }
    let entries = worlds
        .iter()
        .flat_map(|world| program.entries(world.manifest));
    let guards = survey.guards_over(entries.map(|(_, entry)| entry), runs_it);
    let manifests = |has_it: &dyn Fn(&World<'_>) -> BTreeSet<usize>| {
        let worlds = survey
            .worlds
            .iter()
            .filter(|it| has_it(it).contains(&index));
        joined(worlds.map(|world| world.name))
    };
    page.title(kind, &this.item);
    page.facts(&[
        ("manifests", names_or_none(&worlds)),
        ("schedules", joined(schedules)),
        ("listed under", guards.join(", ")),
        (
            "on_load of",
            manifests(&|it| systems_under(program, &it.manifest.on_load)),
        ),
        ("left out in", manifests(&|it| survey.left_out(it))),
    ]);
    let name = |param: &Param| match param.name.as_str() {
        "" => "(each)".to_owned(),
        name => name.to_owned(),
    };
    for phase in &this.phases {
        let rows = phase.params.iter().map(|it| [name(it), one_line(&it.text)]);
        let heading = match is_function(&this.item.name, &phase.name) {
            true => "parameters".to_owned(),
            false => format!("parameters of {}", phase.name),
        };
        page.section(&heading, &Vec::from_iter(rows));
    }
    for world in worlds {
        let mut rows = Vec::new();
        for surveyed in world.queries.iter().filter(|it| it.at.system == index) {
            let matches = match joined(surveyed.matches.iter().map(|&it| survey.archetype(it))) {
                none if none.is_empty() => "matches nothing".to_owned(),
                some => format!("matches {some}"),
            };
            rows.push([name(program.param(surveyed.at)), matches]);
            let effect = Effect::of(survey, surveyed, &surveyed.matches);
            if !effect.components.is_empty() || !effect.keys.is_empty() {
                rows.push([String::new(), effect.describe(survey)]);
            }
        }
        page.section(&format!("queries in {}", world.name), &rows);
    }
}

#[cfg(test)]
mod tests {
    use crate::explore::show;
    use crate::survey::Survey;
    use crate::testing::{TIMERS, read};

    fn shown(name: &str) -> String {
        show(&Survey::new(&read(TIMERS)), name).unwrap()
    }

    #[test]
    fn a_generic_system_is_shown_with_each_instantiation() {
        let template = "\
generic system game::cool<A, T>  (src/main.rs:6)

instantiations
  cool<dyn Ship, Shot>
  cool<dyn Ship, Dash>
";
        let instance = "\
system game::cool<dyn game::Ship, game::Shot>  (src/main.rs:6)
  manifests     Space
  schedules     Timers
  listed under  when(playing), repeat(is_due)

parameters
  pair.0  ";
        let one = shown("cool<dyn Ship, Shot>");
        assert!(one.starts_with(instance) && !one.contains("Dash"), "{one}");
        assert_eq!(shown("cool::<dyn Ship,Shot>"), one);
        assert_eq!(
            shown("cool"),
            [template, &one, &shown("cool<dyn Ship, Dash>")].join("\n")
        );
    }

    #[test]
    fn conditions_loads_and_what_is_left_out_are_shown() {
        for (name, expected) in [
            ("is_due", "condition game::is_due"),
            (
                "is_due",
                "schedules     Play\n  listed under  when(playing)\n",
            ),
            ("recount", "on_load of  Space\n"),
            ("drag", "left out in  Space\n"),
        ] {
            assert!(shown(name).contains(expected), "{}", shown(name));
        }
    }
}
