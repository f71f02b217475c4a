//! A generic system runs for one instantiation of a component, and not for another.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::lints::{UNSCHEDULED_INSTANCE as LINT, UNSCHEDULED_SYSTEM};
use contracts_model::program::{Query, Registered};
use contracts_model::rules::{self, Verdict};

use super::instantiation::{Instantiation, Paths};
use super::unscheduled_system::unscheduled;
use super::{Cause, Check, Finding, LintInput, Place};
use crate::survey::{Generic, Survey, World, as_listed};
use crate::type_names::{replacements, split_generic};

pub const CHECK: Check = Check {
    lint: LINT,
    explanation: "\
Each instantiation of a generic system is listed by itself. A manifest runs `cool::<Shot>`, whose
query names `Cooldown<Shot>`. One of its archetypes also declares `Cooldown<Dash>`, and no
instantiation of `cool` in that manifest names it there. So dashes never cool down.

It is raised only if the component follows the system's own arguments, and the missing
instantiation's queries would be valid and would match that archetype. A condition is not judged, and
an instantiation that `without(..)` leaves out counts as listed. The system's trait bounds are not
seen, and may rule the new argument out.

Add the entry that the help gives. It can be waived on the member, its archetype, the system or the
manifest.",
    find,
};

fn find(&LintInput { survey, .. }: &LintInput<'_>) -> Vec<Finding> {
    let (systems, paths) = (&survey.program.systems, Paths::new(survey));
    let reported = unscheduled(survey).into_iter().map(|it| &systems[it]);
    let reported = reported.filter(|system| {
        system
            .waivers
            .iter()
            .all(|it| it.lint != UNSCHEDULED_SYSTEM.name)
    });
    let reported = BTreeSet::from_iter(reported.map(|system| &*system.item.path));
    let mut findings = Vec::new();
    for world in &survey.worlds {
        let generic_name = |system: usize| split_generic(&systems[system].item.path).0;
        let mut listed = BTreeMap::new();
        for &system in world
            .systems
            .iter()
            .filter(|&&it| !systems[it].is_condition)
        {
            if let Some(generic) = survey.generics.of(&systems[system]) {
                let entry = listed.entry(generic_name(system));
                entry
                    .or_insert((generic, Vec::new(), Vec::new()))
                    .1
                    .push(system);
            }
        }
        if listed.is_empty() {
            continue;
        }
        for system in survey.left_out(world) {
            listed
                .entry(generic_name(system))
                .and_modify(|it| it.2.push(system));
        }
        let search = Search::new(survey, world, &paths, &reported);
        for (generic, running, left_out) in listed.into_values() {
            findings.extend(search.findings(generic, &running, &left_out));
        }
    }
    findings
}

/// The search for missing instantiations in one world.
struct Search<'a> {
    survey: &'a Survey<'a>,
    world: &'a World<'a>,
    paths: &'a Paths<'a>,
    /// The paths of the systems that `unscheduled_system` reports, which need no second finding.
    reported: &'a BTreeSet<&'a str>,
    registered: Registered<'a>,
    /// For each generic type, its instantiations and the registered archetypes that declare each.
    holders: BTreeMap<&'a str, BTreeMap<usize, BTreeSet<usize>>>,
    /// Where each system is first listed.
    listings: BTreeMap<usize, Place>,
}

/// An archetype and a component of it.
type Declaration = (usize, usize);

impl<'a> Search<'a> {
    fn new(
        survey: &'a Survey<'a>,
        world: &'a World<'a>,
        paths: &'a Paths<'a>,
        reported: &'a BTreeSet<&'a str>,
    ) -> Self {
        let (program, manifest) = (survey.program, world.manifest);
        let mut holders = BTreeMap::<_, BTreeMap<_, BTreeSet<_>>>::new();
        for &archetype in &world.archetypes {
            for member in survey.analysis.flat(archetype).members {
                let component = member.component as usize;
                let (name, arguments) = split_generic(&program.components[component].item.path);
                if !arguments.is_empty() {
                    let of_type = holders.entry(name).or_default();
                    of_type.entry(component).or_default().insert(archetype);
                }
            }
        }
        let mut listings = BTreeMap::new();
        for (schedule, entry) in program.entries(manifest) {
            let item = schedule.map_or(&manifest.item, |it| &program.schedules[it].item);
            for &system in entry.step.systems() {
                listings
                    .entry(system)
                    .or_insert_with(|| Place::within(item, entry.span));
            }
        }
        let registered = survey.analysis.registered(manifest);
        Self {
            survey,
            world,
            paths,
            reported,
            registered,
            holders,
            listings,
        }
    }

    /// The components that a query names, in each registered archetype that it matches.
    fn named_by(&self, query: &Query) -> Vec<Declaration> {
        let positions = self
            .survey
            .analysis
            .with_flat(query, |it| self.registered.matches(it));
        let archetypes = positions.into_iter().map(|it| self.world.archetypes[it]);
        let pairs =
            archetypes.flat_map(|it| query.terms.iter().map(move |term| (it, term.component)));
        pairs
            .filter(|&(archetype, it)| self.survey.declares(archetype, it))
            .collect()
    }

    fn is_sound(&self, query: &Query) -> bool {
        let registry = self.registered.registry();
        self.survey
            .analysis
            .with_flat(query, |it| rules::verdict(it, &registry))
            == Verdict::Sound
    }

    /// For one generic system, given those of its instantiations that the world has.
    fn findings(&self, generic: &Generic, running: &[usize], left_out: &[usize]) -> Vec<Finding> {
        let program = self.survey.program;
        let queries = running
            .iter()
            .chain(left_out)
            .flat_map(|&it| program.queries(it));
        let mut served = BTreeSet::from_iter(queries.flat_map(|(_, query)| self.named_by(query)));
        let mut findings = Vec::new();
        for &system in running {
            let known = Instantiation::new(self.survey, generic, system);
            let terms = known
                .queries
                .iter()
                .flat_map(|(query, it)| query.terms.iter().zip(it));
            for (term, follows) in terms.filter(|(_, follows)| !follows.is_empty()) {
                let path = &program.components[term.component].item.path;
                let variables = Vec::from_iter(follows.iter().map(|&it| known.argument(it)));
                let others = self
                    .holders
                    .get(split_generic(path).0)
                    .into_iter()
                    .flatten();
                for (&other, holders) in others {
                    if holders.iter().all(|&it| served.contains(&(it, other))) {
                        continue;
                    }
                    let other_path = &program.components[other].item.path;
                    let Some(replacements) = replacements(path, other_path, &variables) else {
                        continue;
                    };
                    let changes = known.changes(follows, &replacements);
                    let queries = known.queries_with(&changes, self.paths);
                    let Some(queries) =
                        queries.filter(|all| all.iter().all(|it| self.is_sound(it)))
                    else {
                        continue;
                    };
                    let mut gained =
                        Vec::from_iter(queries.iter().flat_map(|it| self.named_by(it)));
                    gained.retain(|&it| !served.contains(&it));
                    let skipped = BTreeSet::from_iter(gained.iter().filter(|it| it.1 == other));
                    if skipped.is_empty() {
                        continue;
                    }
                    let is_reported = self.reported.contains(&*known.path_with(&changes));
                    let entry = known.entry_with(&changes);
                    let found = skipped
                        .iter()
                        .filter_map(|it| self.describe(system, &entry, **it));
                    findings.extend(found.map(|finding| finding.refuted_if(is_reported)));
                    // That one entry mends all of these.
                    served.extend(gained);
                }
            }
        }
        findings
    }

    /// `listed` is an instantiation that runs, and `entry` the one that is missing.
    fn describe(
        &self,
        listed: usize,
        entry: &str,
        (holder, component): Declaration,
    ) -> Option<Finding> {
        let (survey, world, program) = (self.survey, self.world, self.survey.program);
        let mut members = program.members(holder);
        members.retain(|(_, member)| member.component == component);
        let (owner, name) = (
            survey.archetype(members.last()?.0),
            survey.component(component),
        );
        let sibling = &program.systems[listed].item.name;
        let (generic, sibling) = (split_generic(sibling).0, as_listed(sibling));

        let message = format!("nothing lists `{generic}` for `{name}` of `{owner}`");
        let label = format!("`{generic}` never sees it");
        let headline = format!("nothing lists `{entry}`, so `{generic}` skips `{name}` of");
        let lack = format!("`{}` does not run `{entry}`", world.name);
        let cause = Cause::new(LINT, headline, Place::of(&world.manifest.item), &lack);
        let help = match world.library_systems.get(&listed) {
            Some(schedule) => format!("add `{entry}` beside `{schedule}`, which has `{sibling}`"),
            None => format!("add `{entry}` beside `{sibling}`"),
        };
        let place = Place::of_member(program, holder, component)?;
        let mut finding = Finding::new(LINT, message, place, &label)
            .label(
                self.listings.get(&listed).cloned(),
                "listed for other arguments",
            )
            .note(format!("in the manifest `{}`", world.name))
            .help(help)
            .caused_by(cause.used_by(owner, label))
            .waivable_on_system(program, listed)
            .waivable_on_archetype(program, holder)
            .waivable_on_manifest(world);
        for (owner, member) in members {
            finding = finding
                .waivable_on(&program.archetypes[owner].item, &member.waivers)
                .waivable_on_archetype(program, owner);
        }
        Some(finding)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::subject::Subject;
    use crate::testing::{
        SILENT, check, check_silent, check_waivable, findings, messages, read, waived,
    };

    /// The entry that each finding of this lint asks for.
    fn entries(subject: &Subject) -> Vec<String> {
        let found = findings(subject).into_iter().filter(|it| it.lint == LINT);
        found
            .map(|it| it.help.split('`').nth(1).unwrap().to_owned())
            .collect()
    }

    /// As [`entries`], with this system and these steps in a world of ships and towers.
    fn missing(system: &str, steps: &str) -> Vec<String> {
        entries(&read(&format!(
            "#[archetype] trait Ship {{
                fn shot(&self) -> &Cooldown<Shot>;
                fn dash(&self) -> &Cooldown<Dash>;
                fn ammo(&self) -> &Charge<Shot>;
                fn fuel(&self) -> &Charge<Dash>;
                fn hull(&self) -> &Hull;
            }}
            #[archetype] trait Tower {{ fn beam(&self) -> &Cooldown<Beam>; }}
            #[system] {system} {{}}
            #[manifest(archetypes(Ship, Tower), systems({steps}))] struct Space;"
        )))
    }

    const FORGETFUL: &str = "
        #[archetype] trait Ship {
            fn shot(&self) -> &Cooldown<Shot>;
            fn dash(&self) -> &Cooldown<Dash>;
            // ^^^^ unscheduled_instance: nothing lists `cool` for `Cooldown<Dash>` of `Ship`
        }
        #[system] fn cool<T>(all: Query<AnyArchetype, &mut Cooldown<T>>) {}
        #[manifest(archetypes(Ship), systems(cool::<Shot>))] struct Space;
        ";

    #[test]
    fn the_help_has_the_entry_that_mends_it() {
        let items = ["fn dash", "trait Ship", "fn cool", "struct Space"];
        check_waivable(FORGETFUL, "unscheduled_instance", &items);
        assert_eq!(
            findings(&read(FORGETFUL))[0].help,
            "add `cool::<Dash>` beside `cool::<Shot>`"
        );
        check_silent(&FORGETFUL.replace("systems(", "systems(cool::<Dash>, "));
    }

    #[test]
    fn each_manifest_is_judged_by_itself() {
        let with = |steps| {
            format!("{FORGETFUL} #[manifest(archetypes(Ship), systems({steps}))] struct Other;")
        };
        for steps in ["", "cool::<Shot>", "cool::<Shot>, cool::<Dash>"] {
            check(&with(steps));
        }
    }

    #[test]
    fn the_component_must_follow_the_systems_arguments() {
        for data in ["&Cooldown<Shot>", "&Hull"] {
            let system =
                format!("fn cool<T>(all: Query<dyn Ship, {data}>, log: Option<Res<Log<T>>>)");
            assert_eq!(missing(&system, "cool::<Shot>"), SILENT);
            assert_eq!(missing(&system, "cool::<Shot>, cool::<Beam>"), SILENT);
        }
        let whole = "fn reset<C>(all: Query<dyn Ship, &mut C>)";
        assert_eq!(missing(whole, "reset::<Hull>"), SILENT);
        assert_eq!(
            missing(whole, "reset::<Charge<Shot>>"),
            ["reset::<Charge<Dash>>"]
        );
        let mixed = "fn cool<T>(all: Query<AnyArchetype, (&Cooldown<T>, &Charge<Shot>)>)";
        assert_eq!(missing(mixed, "cool::<Shot>"), ["cool::<Dash>"]);
    }

    #[test]
    fn the_missing_query_must_be_valid_and_reach_the_archetype() {
        for (query, expected) in [
            (
                "AnyArchetype, &Cooldown<T>",
                &["cool::<Dash>", "cool::<Beam>"][..],
            ),
            ("dyn Ship, &Cooldown<T>", &["cool::<Dash>"]),
            ("AnyArchetype, &Cooldown<T>, With<Hull>", &["cool::<Dash>"]),
            (
                "AnyArchetype, &Cooldown<T>, Except<dyn Tower>",
                &["cool::<Dash>"],
            ),
            (
                "AnyArchetype, (&Cooldown<T>, &Charge<T>)",
                &["cool::<Dash>"],
            ),
        ] {
            let system = format!("fn cool<T>(all: Query<{query}>)");
            assert_eq!(missing(&system, "cool::<Shot>"), expected, "{query}");
        }
        // `Query<dyn Ship, &Cooldown<Dash>>` would not compile.
        check(
            "#[archetype] trait Ship { fn shot(&self) -> &Cooldown<Shot>; }
            #[archetype] trait Racer: Ship { fn dash(&self) -> &Cooldown<Dash>; }
            #[system] fn cool<T>(all: Query<dyn Ship, &mut Cooldown<T>>) {}
            #[manifest(archetypes(Ship, Racer), systems(cool::<Shot>))] struct Space;",
        );
    }

    #[test]
    fn other_arguments_are_kept_and_need_not_agree() {
        let cool = "fn cool<A, T, const BY: u32>(all: Query<A, &mut Cooldown<T>>)";
        let listed = "cool::<dyn Tower, Beam, 1>, cool::<dyn Ship, Shot, 2>";
        assert_eq!(missing(cool, listed), ["cool::<dyn Ship, Dash, 2>"]);
        assert_eq!(
            missing(cool, &format!("{listed}, cool::<dyn Ship, Dash, 3>")),
            SILENT
        );
        let trade = "fn trade<A, B>(all: Query<dyn Ship, (&Charge<A>, &mut Cooldown<B>)>)";
        let expected = ["trade::<Dash, Shot>", "trade::<Shot, Dash>"];
        assert_eq!(missing(trade, "trade::<Shot, Shot>"), expected);
        assert_eq!(
            missing(trade, "trade::<Shot, Dash>, trade::<Dash, Shot>"),
            SILENT
        );
    }

    #[test]
    fn a_condition_is_not_judged() {
        let ready = "fn ready<T>(all: Query<dyn Ship, &Cooldown<T>>) -> bool";
        assert_eq!(missing(ready, "when(ready::<Shot>)"), SILENT);
    }

    #[test]
    fn one_missing_entry_is_one_finding() {
        check(
            "
            #[archetype] trait Gun { fn shot(&self) -> &Cooldown<Shot>; }
            #[archetype] trait Ship { fn dash(&self) -> &Cooldown<Dash>; }
            #[archetype] trait Bird { fn dash(&self) -> &Cooldown<Dash>; }
            #[system] fn cool<T>(all: Query<AnyArchetype, &mut Cooldown<T>>) {}
            #[manifest(archetypes(Gun, Ship, Bird), systems(cool::<Shot>))] struct Space;
            //                                                                     ^^^^^
            // | unscheduled_instance:
            // | nothing lists `cool::<Dash>`, so `cool` skips `Cooldown<Dash>` of `Ship` and `Bird`
            ",
        );
    }

    #[test]
    fn what_is_left_out_or_in_an_unlisted_schedule_gets_no_finding_of_this_lint() {
        let schedule = "#[schedule(cool::<Dash>)] struct Timers; #[manifest";
        let program = FORGETFUL.replace("#[manifest", schedule);
        let expected = ["unscheduled_system: the system `cool<Dash>` is in no manifest"];
        assert_eq!(messages(&read(&program)), expected);
        let with_waiver = waived(&program, "unscheduled_instance", "fn dash");
        assert_eq!(messages(&read(&with_waiver)), expected, "it is not stale");
        check_silent(&program.replace("systems(", "systems(without(Timers, cool), "));
    }

    #[test]
    fn a_dependencys_system_has_no_template_and_an_alias_takes_two_instantiations() {
        let without_template = |program: &str| {
            let mut subject = read(program);
            subject.program.systems[0].item = Default::default();
            entries(&subject)
        };
        assert_eq!(without_template(FORGETFUL), ["cool::<Dash>"]);
        assert_eq!(
            without_template(&FORGETFUL.replace("Cooldown<T>", "Cooldown<Shot>")),
            SILENT
        );

        let aliased = |program: &str| {
            let mut subject = read(program);
            for phase in subject
                .program
                .systems
                .iter_mut()
                .flat_map(|it| &mut it.phases)
            {
                phase.params[0].text = "Timers<T>".into();
            }
            entries(&subject)
        };
        assert_eq!(aliased(FORGETFUL), SILENT);
        let two = FORGETFUL
            .replace("fn shot", "fn beam(&self) -> &Cooldown<Beam>; fn shot")
            .replace("systems(", "systems(cool::<Beam>, ");
        assert_eq!(aliased(&two), ["cool::<Dash>"]);
    }
}
