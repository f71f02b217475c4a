//! A schedule: its steps, and what runs it.

use contracts_model::program::{Schedule, Step};

use crate::explore::{Page, joined};
use crate::survey::{Survey, World};

pub fn schedule(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let program = survey.program;
    let this = &program.schedules[index];
    page.title("schedule", &this.item);
    let as_step = Step::Schedule(index);
    let lists_it = |outer: &&Schedule| outer.entries.iter().any(|entry| entry.step == as_step);
    let outer = program.schedules.iter().filter(lists_it);
    page.facts(&[("step of", joined(outer.map(|each| each.item.name.as_str())))]);

    let steps = this.entries.iter().map(|entry| {
        let systems = joined(entry.step.systems().iter().map(|&each| survey.system(each)));
        [match entry.step {
            Step::System(_) => systems,
            Step::Parallel(_) => format!("parallel({systems})"),
            Step::When(_) => format!("when({systems}, ..)"),
            Step::Repeat(_) => format!("repeat({systems}, ..)"),
            Step::Schedule(each) => format!("{}  (schedule)", program.schedules[each].item.name),
        }]
    });
    page.section("steps", &steps.collect::<Vec<_>>());

    let row = |world: &World<'_>| Some([world.name, when(survey, world, index)?].map(String::from));
    let rows = survey.worlds.iter().filter_map(row);
    page.section("manifests", &rows.collect::<Vec<_>>());
}

/// When the world runs the schedule, or `None` if it does not have it.
fn when(survey: &Survey<'_>, world: &World<'_>, index: usize) -> Option<&'static str> {
    let leads_to_it = |starts: Vec<usize>| survey.program.nested_schedules(starts).contains(&index);
    if leads_to_it(world.ticked_schedules().collect()) {
        return Some("runs in every tick");
    }
    if !leads_to_it(world.manifest.schedules.iter().map(|it| it.index).collect()) {
        return None;
    }
    Some(match world.host {
        Some(host) if leads_to_it(host.ran.iter().copied().collect()) => "the host runs it",
        Some(_) if world.reach.is_some() => "no code runs it",
        _ => "the host can run it",
    })
}

#[cfg(test)]
mod tests {
    use crate::explore::show;
    use crate::survey::Survey;
    use crate::testing::read;

    #[test]
    fn it_has_its_steps_and_what_runs_it() {
        let subject = read(
            "
            #[system] fn a() {}
            #[system] fn b() {}
            #[schedule(a)] struct Inner;
            #[schedule(Inner, parallel(a, b))] struct Middle;
            #[schedule(Middle)] struct Outer;
            #[manifest(systems(Outer))] struct Ticks;
            #[manifest(schedules(Outer))] struct Runs;
            #[manifest(schedules(Middle))] struct Forgets;
            #[manifest(schedules(Middle))] struct Unseen;
            #[manifest(systems(Inner))] struct Lacks;
            fn main() {
                World::new(Runs).run::<Outer>();
                World::new(Forgets);
            }
            ",
        );
        let expected = "\
schedule game::Middle  (src/main.rs:5)
  step of  Outer

steps
  Inner  (schedule)
  parallel(a, b)

manifests
  Ticks    runs in every tick
  Runs     the host runs it
  Forgets  no code runs it
  Unseen   the host can run it
";
        assert_eq!(show(&Survey::new(&subject), "Middle").unwrap(), expected);
    }
}
