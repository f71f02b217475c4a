//! A schedule: its steps, and what runs it.

use contracts_model::program::{Entry, Schedule, Step, schedules_among};

use crate::explore::{Page, joined};
use crate::survey::{Survey, World, unconditional_steps, whole_item};

pub fn schedule(page: &mut Page, survey: &Survey<'_>, index: usize) {
    let schedules = &survey.program.schedules;
    let this = &schedules[index];
    // What `without(..)` makes of a schedule is on the page of the whole, if the program has that.
    let item = whole_item(this);
    let is_variant = |it: &Schedule| it.item.span == item.span && whole_item(it) == item;
    let mut variants =
        Vec::from_iter((0..schedules.len()).filter(|&it| is_variant(&schedules[it])));
    if !this.left_out.is_empty() {
        if variants.iter().any(|&it| schedules[it].left_out.is_empty()) {
            return;
        }
        variants = vec![index];
    }
    let left_out = |it: usize| joined(schedules[it].left_out.iter().map(|&it| survey.system(it)));

    page.title("schedule", &item);
    let lists_it =
        |outer: &&Schedule| schedules_among(&outer.entries).any(|it| variants.contains(&it));
    let outer = schedules.iter().filter(lists_it);
    page.facts(&[
        ("step of", joined(outer.map(|each| each.item.name.as_str()))),
        ("without", left_out(index)),
    ]);
    let mut steps = Vec::new();
    add_steps(survey, &this.entries, "", &mut steps);
    page.section("steps", &steps);

    let mut rows = Vec::new();
    for world in &survey.worlds {
        for &variant in &variants {
            let less = match left_out(variant) {
                none if none.is_empty() => none,
                some => format!(", without {some}"),
            };
            let occasions = occasions(survey, world, variant).into_iter();
            rows.extend(occasions.map(|text| [world.name.to_owned(), text + &less]));
        }
    }
    page.section("manifests", &rows);
}

/// A row for each step, with those under a condition indented below it.
fn add_steps(survey: &Survey<'_>, entries: &[Entry], indent: &str, rows: &mut Vec<[String; 1]>) {
    for Entry { step, .. } in entries {
        let systems = joined(step.systems().iter().map(|&each| survey.system(each)));
        let text = match *step {
            Step::System(_) => systems,
            Step::Parallel(_) => format!("parallel({systems})"),
            Step::When(_) | Step::Repeat(_) => survey.guard(step).unwrap_or_default(),
            Step::Schedule(each) => {
                format!("{}  (schedule)", survey.program.schedules[each].item.name)
            }
        };
        rows.push([format!("{indent}{text}")]);
        add_steps(survey, step.guarded(), &format!("{indent}  "), rows);
    }
}

/// When the world runs the schedule. It is empty if the world does not have it.
fn occasions<'a>(survey: &Survey<'a>, world: &World<'a>, index: usize) -> Vec<String> {
    let (program, manifest) = (survey.program, world.manifest);
    let leads_to_it = |starts: Vec<usize>| program.nested_schedules(starts).contains(&index);
    let is_it = |step: &Step| *step == Step::Schedule(index);
    let mut occasions = Vec::new();
    if unconditional_steps(program, &manifest.systems)
        .into_iter()
        .any(is_it)
    {
        occasions.push("runs in every tick".to_owned());
    } else if leads_to_it(world.ticked_schedules().collect()) {
        let guards = survey.guards_over(program.entries_under(&manifest.systems), is_it);
        occasions.push(format!("runs in a tick under {}", guards.join(", ")));
    }
    if leads_to_it(schedules_among(&manifest.on_load).collect()) {
        occasions.push("runs after a load".to_owned());
    }
    if leads_to_it(manifest.schedules.iter().map(|it| it.index).collect()) {
        let by_host = match world.host {
            Some(host) if leads_to_it(host.ran.iter().copied().collect()) => "the host runs it",
            _ if !occasions.is_empty() => return occasions,
            Some(_) if world.reach.is_some() => "no code runs it",
            _ => "the host can run it",
        };
        occasions.push(by_host.to_owned());
    }
    occasions
}

#[cfg(test)]
mod tests {
    use crate::explore::show;
    use crate::survey::Survey;
    use crate::testing::{TIMERS, read};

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

    #[test]
    fn conditions_loads_and_what_is_left_out_are_shown() {
        let mut subject = read(TIMERS);
        for (name, expected) in [
            (
                "Play",
                "  when(playing)\n    repeat(is_due)\n      without(Timers, drag)  (schedule)\n",
            ),
            ("Play", "Space  runs in every tick\n"),
            ("Timers", "  step of  Play\n"),
            (
                "Timers",
                "  drag\n\nmanifests\n  Space  runs in a tick under when(playing), repeat(is_due), without drag\n",
            ),
            ("Rebuild", "Space  runs after a load\n"),
        ] {
            let text = show(&Survey::new(&subject), name).unwrap();
            assert!(text.contains(expected), "{text}");
            assert_eq!(text.matches("\nsteps\n").count(), 1, "{text}");
        }
        // Of a dependency's schedule, the program may have only what `without(..)` keeps.
        subject.program.schedules[0].item = Default::default();
        let text = show(&Survey::new(&subject), "game::Timers").unwrap();
        assert!(text.contains("  without  drag\n"), "{text}");
    }
}
