//! Says which lints a run could not judge, and why, so that "no findings" means it.

use std::collections::{BTreeMap, BTreeSet};

use contracts_model::lints;
use contracts_model::program::Item;

use super::waivers::waivers_of;
use super::{Label, Lint, Place};
use crate::lock::Lock;
use crate::subject::{Coverage, Obstacle, crate_of};
use crate::survey::{Survey, World};
use crate::wording::list;

/// All that was skipped for one reason.
pub struct Skipped {
    /// Follows the verb: the lints, what they were skipped on, and why.
    pub text: String,
    /// A manifest, for the formats in which every message has a place.
    pub place: Place,
}

impl Skipped {
    pub const VERB: &str = "Skipped";

    pub fn sentence(&self) -> String {
        format!("{} {}", Self::VERB, self.text)
    }

    pub fn label(&self) -> Label {
        Label::new(self.place.clone(), "not every lint was judged")
    }
}

/// Why a lint was not judged.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    PartlyCheckedCrate,
    OpenCrate,
    Obstacle(Obstacle),
    /// The manifest JSON given to `--from` has no evidence from compiled code, or only version 1's.
    NotInFile,
    NoLock,
    UncheckedCrate,
}

impl Reason {
    /// Why some of the code that works on this world was not seen, if that is so.
    pub fn of_world(survey: &Survey<'_>, world: &World<'_>) -> Option<Self> {
        if world.is_wholly_seen() {
            return None;
        }
        let of_crate = Self::of_item(survey.coverage, &world.manifest.item);
        let of_build = world.obstacle.map_or(Self::NotInFile, Self::Obstacle);
        Some(of_crate.unwrap_or(of_build))
    }

    /// Why some users of the item were not seen, if that is so.
    fn of_item(coverage: &Coverage, item: &Item) -> Option<Self> {
        let name = crate_of(&item.path);
        if coverage.partly_checked_crates.contains(name) {
            Some(Self::PartlyCheckedCrate)
        } else {
            (!coverage.knows_users_of(item)).then_some(Self::OpenCrate)
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Self::PartlyCheckedCrate => {
                "targets that depend on it were not selected; `--workspace` selects them"
            }
            Self::OpenCrate => {
                "a dependency, a test or a library without a world may have users that are not seen"
            }
            Self::Obstacle(Obstacle::NoBinary) => "no selected binary makes such a world",
            Self::Obstacle(Obstacle::NoDebugAssertions) => {
                "debug assertions are off in this profile"
            }
            Self::Obstacle(Obstacle::NoSymbols) => "the executable has no symbol table",
            Self::Obstacle(Obstacle::NativeLibrary) => {
                "the callers of a `cdylib` or `staticlib` are not seen"
            }
            Self::Obstacle(Obstacle::Dylib) => "the build has a `dylib`, whose code is not seen",
            Self::Obstacle(Obstacle::ForeignCode) => {
                "a crate outside the workspace has compiled code that works on a world"
            }
            Self::Obstacle(Obstacle::OldRuntime) => {
                "its ecs-runtime is older than this checker, and does not show all that the host does"
            }
            Self::NotInFile => "the manifest file does not say what the compiled program does",
            Self::NoLock => "there is no contracts.lock; `cargo contract-check lock` writes it",
            Self::UncheckedCrate => "contracts.lock has it, and its target was not selected",
        }
    }

    fn is_about_crates(self) -> bool {
        matches!(self, Self::PartlyCheckedCrate | Self::OpenCrate)
    }
}

/// One lint that was not judged on one thing.
struct Skip<'a> {
    lint: &'static Lint,
    reason: Reason,
    /// The name of the crate or manifest on which it was skipped.
    scope: &'a str,
    /// Where a finding would have been, which decides the lint's level.
    file: &'a str,
    manifest: Option<&'a Item>,
}

/// One note for each reason. `is_on` says whether a lint would be reported in a file.
///
/// A lock is optional, so its absence is worth a note only if `expects_lock`.
pub fn skipped(
    survey: &Survey<'_>,
    lock: Option<&Lock>,
    expects_lock: bool,
    is_on: impl Fn(&Lint, &str) -> bool,
) -> Vec<Skipped> {
    let mut skips = in_crates(survey);
    skips.extend(survey.worlds.iter().flat_map(|it| in_world(survey, it)));
    skips.extend(in_lock(survey, lock, expects_lock));

    let mut levels = BTreeMap::new();
    let mut reasons = BTreeMap::<_, Vec<_>>::new();
    for skip in skips {
        let cached = levels.entry((skip.lint.name, skip.file));
        if *cached.or_insert_with(|| is_on(skip.lint, skip.file)) {
            reasons.entry(skip.reason).or_default().push(skip);
        }
    }
    let reasons = reasons.into_iter();
    Vec::from_iter(reasons.filter_map(|(reason, skips)| note(survey, reason, &skips)))
}

fn note(survey: &Survey<'_>, reason: Reason, skips: &[Skip<'_>]) -> Option<Skipped> {
    let lints = lints::ALL.iter().map(|lint| lint.name);
    let lints = lints.filter(|&name| skips.iter().any(|skip| skip.lint.name == name));
    let lints = list(lints, "and");
    let scopes: BTreeSet<_> = skips.iter().map(|skip| skip.scope).collect();
    let what = if reason.is_about_crates() {
        format!("what is unused in {} ({lints})", list(scopes, "or"))
    } else {
        format!("{lints} for {}", list(scopes, "and"))
    };
    let first = &survey.worlds.first()?.manifest.item;
    let manifest = skips.iter().find_map(|skip| skip.manifest).unwrap_or(first);
    Some(Skipped {
        text: format!("{what}: {}", reason.text()),
        place: Place::of(manifest),
    })
}

/// The lints that call an item unused, on the items whose users were not all seen.
fn in_crates<'a>(survey: &Survey<'a>) -> Vec<Skip<'a>> {
    let program = survey.program;
    let mut judged = Vec::new();
    for archetype in &program.archetypes {
        let lints = archetype.members.iter().map(|each| match each.required {
            true => lints::UNUSED_COMPONENT,
            false => lints::DEAD_OPTIONAL,
        });
        let lints = lints.chain((!archetype.is_abstract).then_some(lints::UNUSED_ARCHETYPE));
        judged.extend(lints.map(|lint| (lint, &archetype.item)));
    }
    let systems = program.systems.iter();
    judged.extend(systems.map(|system| (lints::UNSCHEDULED_SYSTEM, &system.item)));
    judged.extend(waivers_of(program).map(|(owner, _)| (lints::STALE_WAIVER, owner.item(program))));
    let skip = |(lint, item): (_, &'a Item)| {
        let reason = Reason::of_item(survey.coverage, item)?;
        Some(Skip {
            lint,
            reason,
            scope: crate_of(&item.path),
            file: &item.file,
            manifest: None,
        })
    };
    judged.into_iter().filter_map(skip).collect()
}

/// The lints that need the whole program.
fn in_world<'a>(survey: &Survey<'a>, world: &World<'a>) -> Vec<Skip<'a>> {
    let Some(reason) = Reason::of_world(survey, world) else {
        return Vec::new();
    };
    let manifest = &world.manifest.item;
    let mut judged = Vec::new();
    if world.reach.is_none() {
        let archetypes = world.archetypes.iter().copied();
        let with_states = archetypes.filter(|&each| survey.analysis.flat(each).has_states);
        let files = with_states.map(|each| &survey.program.archetypes[each].item.file);
        judged.extend(files.map(|file| (lints::NEVER_ATTACHED, file)));
        let systems = world.queries.iter().map(|query| query.at.system);
        for file in BTreeSet::from_iter(systems.map(|it| &survey.program.systems[it].item.file)) {
            judged.extend([(lints::NEVER_ATTACHED, file), (lints::NEVER_SPAWNED, file)]);
        }
    }
    if !world.manifest.schedules.is_empty() || !world.manifest.on_load.is_empty() {
        judged.push((lints::NEVER_RUN, &manifest.file));
    }
    let scope = if reason.is_about_crates() {
        crate_of(&manifest.path)
    } else {
        world.name
    };
    // A dependency's own source is no place for a message.
    let manifest = Some(manifest).filter(|_| reason != Reason::OpenCrate);
    let skip = |(lint, file): (_, &'a String)| Skip {
        lint,
        reason,
        scope,
        file,
        manifest,
    };
    judged.into_iter().map(skip).collect()
}

/// `contract_drift`, without a lock or on the part of it that was not built.
fn in_lock<'a>(survey: &Survey<'a>, lock: Option<&'a Lock>, expects_lock: bool) -> Vec<Skip<'a>> {
    let skip = |reason, scope, file| Skip {
        lint: lints::CONTRACT_DRIFT,
        reason,
        scope,
        file,
        manifest: None,
    };
    let Some(lock) = lock else {
        let worlds = survey.worlds.iter().filter(|_| expects_lock);
        return worlds
            .map(|world| skip(Reason::NoLock, world.name, &*world.manifest.item.file))
            .collect();
    };
    let current = Lock::of(survey);
    let keys = lock.matches.keys();
    keys.filter(|key| current.missed(key, survey.coverage))
        .map(|key| skip(Reason::UncheckedCrate, key, crate::lock::FILE))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::subject::{Subject, Unknown};
    use crate::testing::{SILENT, SPACE, read};
    use contracts_model::lints::Level;

    fn notes(subject: &Subject, lock: Option<&Lock>, expects_lock: bool) -> Vec<String> {
        let is_on = |lint: &Lint, _: &str| lint.default != Level::Allow;
        let notes = skipped(&Survey::new(subject), lock, expects_lock, is_on);
        notes.into_iter().map(|note| note.text).collect()
    }

    #[test]
    fn nothing_is_skipped_in_a_whole_program() {
        assert_eq!(notes(&read(SPACE), None, false), SILENT);
    }

    #[test]
    fn worlds_with_one_obstacle_share_a_note() {
        let mut subject = read(
            "
            #[archetype] trait Ship {}
            #[system] fn drift(ships: Query<dyn Ship, ()>) {}
            #[manifest(archetypes(Ship), systems(drift))] struct Space;
            #[manifest(archetypes(Ship), systems(drift))] struct Calm;
            #[manifest(archetypes(Ship), systems(drift))] struct Menu;
            fn main() { World::new(Space); }
            ",
        );
        let unknown = |manifest| Unknown {
            manifest,
            reason: Obstacle::NoBinary,
        };
        subject.coverage.unknown = vec![unknown(1), unknown(2)];
        let expected = "`never_attached` and `never_spawned` for `Calm` and `Menu`: no selected binary makes such a world";
        assert_eq!(notes(&subject, None, false), [expected]);
        assert!(skipped(&Survey::new(&subject), None, false, |_, _| false).is_empty());
    }

    #[test]
    fn a_file_of_version_1_cannot_judge_schedules() {
        let mut subject = read(
            "
            #[schedule()] struct Setup;
            #[manifest(schedules(Setup))] struct Space;
            fn main() { World::new(Space); }
            ",
        );
        subject.coverage.hosts.clear();
        let expected = "`never_run` for `Space`: the manifest file does not say what the compiled program does";
        assert_eq!(notes(&subject, None, false), [expected]);
    }

    #[test]
    fn a_crate_with_unseen_users_names_the_lints_that_are_on() {
        let mut subject = read(SPACE);
        subject.coverage.reach.clear();
        subject.coverage.open_crates.insert("game".into());
        let expected = "what is unused in `game` (`dead_optional`, `never_attached`, `never_spawned`, \
                        `unscheduled_system` and `unused_archetype`): a dependency";
        let notes = notes(&subject, None, false);
        assert!(
            matches!(&notes[..], [one] if one.starts_with(expected)),
            "{notes:?}"
        );
    }

    #[test]
    fn a_lock_that_is_missing_or_partly_unchecked_is_named() {
        let whole = read(SPACE);
        assert!(
            notes(&whole, None, true)[0]
                .starts_with("`contract_drift` for `Space`: there is no contracts.lock")
        );
        let lock = Lock::of(&Survey::new(&whole));
        let mut rest = read("#[manifest()] struct Other;");
        rest.coverage.unchecked_crates.insert("game".into());
        let expected = "`contract_drift` for `game::Space`: contracts.lock has it, and its target was not selected";
        assert_eq!(notes(&rest, Some(&lock), false), [expected]);
    }
}
