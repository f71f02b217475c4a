//! A system: its parameters, and what each query matches.

use super::facts;
use crate::explore::effects::Effect;
use crate::explore::{Page, joined, one_line};
use crate::survey::Survey;
use contracts_model::program::Param;

pub fn system(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.systems[index];
    let worlds: Vec<_> = survey
        .worlds
        .iter()
        .filter(|world| world.systems.contains(&index))
        .collect();
    let schedules = program.schedules.iter();
    let schedules = schedules.filter(|each| {
        each.entries
            .iter()
            .any(|entry| entry.step.systems().contains(&index))
    });
    page.title("system", &this.item);
    let manifests = joined(worlds.iter().map(|world| world.name));
    facts(
        page,
        [
            (
                "manifests",
                if worlds.is_empty() {
                    "none".into()
                } else {
                    manifests
                },
            ),
            (
                "schedules",
                joined(schedules.map(|schedule| schedule.item.name.as_str())),
            ),
        ],
    );
    let name = |param: &Param| {
        if param.name.is_empty() {
            "(each)".to_owned()
        } else {
            param.name.clone()
        }
    };
    for phase in &this.phases {
        let rows: Vec<_> = phase
            .params
            .iter()
            .map(|param| [name(param), one_line(&param.text)])
            .collect();
        let of_phase = if phase.name == this.item.name {
            String::new()
        } else {
            format!(" of {}", phase.name)
        };
        page.section(&format!("parameters{of_phase}"), &rows);
    }
    for world in worlds {
        let mut rows = Vec::new();
        for surveyed in world
            .queries
            .iter()
            .filter(|surveyed| surveyed.at.system == index)
        {
            let matches = joined(surveyed.matches.iter().map(|&each| survey.archetype(each)));
            let matches = if matches.is_empty() {
                "nothing"
            } else {
                &matches
            };
            rows.push([
                name(program.param(surveyed.at)),
                format!("matches {matches}"),
            ]);
            let effect = Effect::of(survey, surveyed, &surveyed.matches);
            if !effect.components.is_empty() {
                rows.push([String::new(), effect.describe(survey)]);
            }
        }
        page.section(&format!("queries in {}", world.name), &rows);
    }
}
