//! A system: its parameters, and what each query matches.

use contracts_model::program::{Entry, Param};

use super::names_or_none;
use crate::explore::effects::Effect;
use crate::explore::{Page, joined, one_line};
use crate::survey::Survey;

pub fn system(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.systems[index];
    let mut worlds = Vec::from_iter(&survey.worlds);
    worlds.retain(|world| world.systems.contains(&index));
    let runs_it = |entry: &Entry| entry.step.systems().contains(&index);
    let schedules = program.schedules.iter();
    let schedules = schedules.filter(|each| each.entries.iter().any(runs_it));
    page.title("system", &this.item);
    let schedules = joined(schedules.map(|schedule| schedule.item.name.as_str()));
    page.facts(&[
        ("manifests", names_or_none(&worlds)),
        ("schedules", schedules),
    ]);
    let name = |param: &Param| match param.name.as_str() {
        "" => "(each)".to_owned(),
        name => name.to_owned(),
    };
    for phase in &this.phases {
        let rows = phase.params.iter().map(|it| [name(it), one_line(&it.text)]);
        let heading = match phase.name == this.item.name {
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
