//! Lets a unit test state a program in Rust, with each expected finding marked under its place:
//!
//! ```text
//! #[system] fn idle() {}
//! //           ^^^^ unscheduled_system: the system `idle`
//! // | is in no manifest
//! ```
//!
//! A line that starts with `// |` continues the message. A single `^` marks only where the place
//! starts, for a test that puts texts of several lengths there.
//!
//! The program is parsed and never compiled. It may leave out its imports, a waiver's reason, and
//! the declarations of plain components, resources and messages. Other items must come before their
//! uses, but for the target of a relation.

mod functions;
mod items;
mod steps;
mod tree;

use contracts_model::lints::Level;

pub use self::items::read;
use crate::lints::{self, Finding};
use crate::subject::Subject;
use crate::survey::Survey;

/// A program without findings, for the tests that need some program and do not care which.
pub const SPACE: &str = "
    #[archetype(abstract)] trait Placed { fn position(&self) -> &Position; }
    #[archetype] trait Ship: Placed {
        fn hull(&self) -> &Hull;
        fn target(&self) -> Option<&Target>;
    }
    #[archetype] trait Wreck: Placed { fn scrap(&self) -> &Scrap; }
    #[derive(Message)] struct Shot;

    #[system] fn drift(all: Query<dyn Placed, &mut Position>, time: Res<Time>) {}
    #[system] fn fire(ships: Query<dyn Ship, &Target>, shots: MessageWriter<Shot>) {}
    #[system] fn hit(
        ships: Query<dyn Ship, &mut Hull>,
        shots: MessageReader<Shot>,
        wrecks: Spawner<dyn Wreck>,
    ) {}

    #[manifest(archetypes(Ship, Wreck), systems(drift, fire, hit))]
    struct Space { time: Time }

    fn main() {
        let mut world = World::new(Space { time: Time });
        let ship = world.spawner::<dyn Ship>().spawn((Position, Hull, Target));
        world.spawner::<dyn Wreck>().convert(ship, Scrap);
    }";

/// Like [`SPACE`], with states, lookups, relations and changes of kind.
pub const SIEGE: &str = "
    #[component(indexed)] struct Cell;
    #[component(relation)] struct MountedOn(Entity<dyn Base>);
    #[component(relation)] struct Target(Entity<dyn Placed>);
    #[component(relation(cascade, acyclic))] struct Serves(Entity<dyn Turret>);
    #[component(relation)] struct Fears(Entity);

    #[archetype(abstract)] trait Placed { fn cell(&self) -> &Cell; }
    #[archetype] trait Base: Placed {}
    #[archetype] trait Crew: Placed {
        fn serves(&self) -> Option<&Serves>;
        fn fears(&self) -> Option<&Fears>;
    }
    #[archetype] trait Turret {
        fn base(&self) -> &MountedOn;
        fn target(&self) -> Option<&Target>;
        #[one_of(mode)] fn idle(&self) -> Option<&Idle>;
        #[one_of(mode)] fn aiming(&self) -> Option<&Aiming>;
    }

    #[system] fn aim(idle: Query<dyn Turret, (), With<Idle>>, near: Lookup<dyn Placed, Cell>) {}
    #[system] fn fire(turrets: Query<dyn Turret, (&Target, &Aiming)>) {}
    #[system] fn flee(all: Query<dyn Placed, Option<&Fears>, Except<dyn Base>>) {}
    #[system] fn count(new: Entered<dyn Crew>, lost: Left<dyn Crew>) {}

    #[manifest(archetypes(Base, Crew, Turret), systems(aim, fire, flee, count))]
    struct Siege;";

/// Like [`SPACE`], with a generic system, conditions, `without` and `on_load`.
pub const TIMERS: &str = "
    #[archetype] trait Ship {
        fn shot(&self) -> &Cooldown<Shot>;
        fn dash(&self) -> &Cooldown<Dash>;
    }
    #[system] fn cool<A, T>(pair: (Query<A, &mut Cooldown<T>>, Res<Time>)) {}
    #[system] fn playing(ships: Query<dyn Ship, ()>) -> bool {}
    #[system] fn is_due() -> bool {}
    #[system] fn drag(ships: Query<dyn Ship, ()>) {}
    #[system] fn recount() {}
    #[schedule(cool::<dyn Ship, Shot>, cool::<dyn Ship, Dash>, drag)] struct Timers;
    #[schedule(when(playing, repeat(is_due, without(Timers, drag))))] struct Play;
    #[schedule(recount)] struct Rebuild;
    #[manifest(archetypes(Ship), systems(Play), on_load(Rebuild))] struct Space { time: Time }";

/// Asserts that the lints that are on by default find what the program marks, and nothing else.
#[track_caller]
pub fn check(program: &str) {
    assert_marked(program, findings(&read(program)));
}

/// Asserts that they find nothing, whatever the program marks. It is for a mended copy of one.
#[track_caller]
pub fn check_silent(program: &str) {
    assert_eq!(messages(&read(program)), SILENT, "in:\n{program}");
}

/// As [`check`], and a waiver of the lint on any one of these items leaves no finding.
#[track_caller]
pub fn check_waivable(program: &str, lint: &str, items: &[&str]) {
    check(program);
    for item in items {
        check_silent(&waived(program, lint, item));
    }
}

/// The program with a waiver on the item that starts with this text, such as `fn fire`.
#[track_caller]
pub fn waived(program: &str, lint: &str, item: &str) -> String {
    assert!(program.contains(item), "no `{item}` in:\n{program}");
    program.replacen(item, &format!("#[contract(allow({lint}))] {item}"), 1)
}

/// What the lints that are on by default find.
pub fn findings(subject: &Subject) -> Vec<Finding> {
    let mut found = lints::run(&Survey::new(subject), None);
    found.retain(|finding| finding.lint.default != Level::Allow);
    found
}

/// "lint: message" for each of the [`findings`], once those with one cause are joined.
pub fn messages(subject: &Subject) -> Vec<String> {
    joined(findings(subject)).map(|each| text(&each)).collect()
}

pub const SILENT: [&str; 0] = [];

/// Asserts that these findings, once those with one cause are joined, are the ones marked.
#[track_caller]
pub fn assert_marked(program: &str, findings: Vec<Finding>) {
    let marks = marks(program);
    let as_mark = |finding: Finding| {
        let span = finding.primary.place.span;
        let (line, column) = (span.line, span.column);
        let is_start_only = |mark: &Mark| (mark.line, mark.column, mark.width) == (line, column, 1);
        let width = if marks.iter().any(is_start_only) {
            1
        } else {
            span.end_column - column
        };
        Mark {
            line,
            column,
            width,
            text: text(&finding),
        }
    };
    let found: Vec<_> = joined(findings).map(as_mark).collect();
    assert_eq!(
        found, marks,
        "found (left) is not as marked (right) in:\n{program}"
    );
}

#[derive(Debug, PartialEq)]
struct Mark {
    line: u32,
    column: u32,
    width: u32,
    text: String,
}

fn marks(program: &str) -> Vec<Mark> {
    let mut marks = Vec::<Mark>::new();
    let mut last_code = 0;
    for (number, line) in (1..).zip(program.lines()) {
        let Some(comment) = line.trim().strip_prefix("//").map(str::trim) else {
            last_code = number;
            continue;
        };
        if let Some(more) = comment.strip_prefix('|') {
            let text = &mut marks.last_mut().expect("a mark to continue").text;
            *text = format!("{text}{more}").trim().to_owned();
        } else if comment.starts_with('^') {
            let text = comment.trim_start_matches('^');
            marks.push(Mark {
                line: last_code,
                column: line.find('^').unwrap() as u32 + 1,
                width: (comment.len() - text.len()) as u32,
                text: text.trim().to_owned(),
            });
        }
    }
    marks
}

fn joined(findings: Vec<Finding>) -> impl Iterator<Item = Finding> {
    let levelled = findings.into_iter().map(|each| (each.lint.default, each));
    let joined = lints::join(levelled.collect());
    joined.into_iter().map(|(_, finding)| finding)
}

fn text(finding: &Finding) -> String {
    format!("{}: {}", finding.lint.name, finding.message)
}

#[test]
fn the_shared_programs_are_clean() {
    check(SPACE);
    check(SIEGE);
    check(TIMERS);
}

#[test]
fn a_mark_must_have_the_right_place_and_words() {
    let passes = |mark: &str| {
        let program = format!("#[system] fn idle() {{}}\n{mark}");
        std::panic::catch_unwind(|| check(&program)).is_ok()
    };
    let right = "//           ^^^^ unscheduled_system: the system `idle` is in no manifest";
    assert!(passes(right));
    assert!(!passes(""));
    for (old, new) in [(" ^", "^"), ("^ ", " "), ("idle", "busy")] {
        assert!(!passes(&right.replace(old, new)));
    }
}
