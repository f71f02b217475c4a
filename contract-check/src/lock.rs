//! `contracts.lock`: the archetypes that each query matches, and the states and relations of each
//! archetype, as TOML that reviews well.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use anyhow::{Context, Result, bail};
use contracts_model::words::is_function;
use serde::Deserialize;

use crate::input::MIB;
use crate::subject::{Coverage, crate_of};
use crate::survey::{Survey, SurveyedQuery, World, namesakes};
use crate::wording::list;

pub const FILE: &str = "contracts.lock";
pub const SIZE_LIMIT: u64 = 16 * MIB;
const VERSION: i64 = 1;
const HEADER: &str = "\
# The archetypes that each query matches, under [matches.MANIFEST.SYSTEM].
# `cargo contract-check lock` writes this file, and `cargo contract-check` fails when it is stale.
";

/// For each query's name, the archetypes that it matches.
pub type Queries = BTreeMap<String, BTreeSet<String>>;
/// By the system's name, or by the [`Contract::key`] of an archetype.
pub type Systems = BTreeMap<String, Queries>;

#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    version: i64,
    /// By the manifest's path.
    #[serde(default)]
    pub matches: BTreeMap<String, Systems>,
}

/// One query, in the words of the file.
pub struct Line<'a> {
    pub surveyed: &'a SurveyedQuery<'a>,
    pub system: &'a str,
    pub query: String,
    pub archetypes: BTreeSet<String>,
}

/// The states and relations of one archetype, in the words of the file. Its table has the form of a
/// system's, so the format is the same with or without it.
pub struct Contract {
    pub archetype: usize,
    /// Its name after [`CONTRACT_PREFIX`].
    pub key: String,
    /// For each group its states, and for each relation the archetypes that it can lead to.
    pub entries: Queries,
}

/// No system's name starts with this.
pub const CONTRACT_PREFIX: &str = "dyn ";

/// A file that is sound, but not ours to read or replace.
#[derive(Debug)]
pub struct OtherVersion(i64);

impl fmt::Display for OtherVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "it has version {}, and this checker reads version {VERSION}\n\
             help: run `cargo install --locked cargo-contract-check` for the newest checker",
            self.0
        )
    }
}

impl std::error::Error for OtherVersion {}

impl Lock {
    pub fn of(survey: &Survey<'_>) -> Self {
        let mut matches = BTreeMap::<_, Systems>::new();
        for world in &survey.worlds {
            let systems = matches.entry(manifest_key(survey, world)).or_default();
            systems.extend(
                contracts(survey, world)
                    .into_iter()
                    .map(|it| (it.key, it.entries)),
            );
            for line in lines(survey, world) {
                let queries = systems.entry(line.system.to_owned()).or_default();
                queries.insert(line.query, line.archetypes);
            }
        }
        matches.retain(|_, systems| !systems.is_empty());
        Self {
            version: VERSION,
            matches,
        }
    }

    pub fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: i64,
        }
        let malformed = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start));
            let line = before.unwrap_or("").matches('\n').count() + 1;
            let cause = match text.lines().position(|line| line.starts_with("<<<<<<<")) {
                Some(line) => format!("line {}: a merge conflict", line + 1),
                None => format!("line {line}: {}", error.message()),
            };
            anyhow::anyhow!("{cause}\nhelp: run `cargo contract-check lock` to write it again")
        };
        let lock = toml::from_str::<Self>(text);
        let version = match &lock {
            Ok(lock) => lock.version,
            Err(_) => toml::from_str::<Versioned>(text).map_or(VERSION, |file| file.version),
        };
        if version != VERSION {
            bail!(OtherVersion(version));
        }
        lock.map_err(malformed).context("it is malformed")
    }

    /// Whether this run, which gave this lock, could not have seen the manifest. A test can have
    /// the name of its library, so the crate's name alone does not settle it.
    pub fn missed(&self, manifest: &str, coverage: &Coverage) -> bool {
        coverage.unchecked_crates.contains(crate_of(manifest))
            && !self.matches.contains_key(manifest)
    }

    /// Keeps what an older file says of manifests that this run could not have seen.
    pub fn keep_unchecked(&mut self, mut old: Self, coverage: &Coverage) {
        old.matches
            .retain(|manifest, _| self.missed(manifest, coverage));
        self.matches.append(&mut old.matches);
    }

    /// As `keep_unchecked`, from a damaged file. It fails if the damage leaves that part unclear.
    pub fn salvage(&mut self, text: &str, coverage: &Coverage) -> Result<()> {
        // A manifest's path is always in quotes, on whatever is left of its line.
        let quoted = text.split('"').filter(|part| part.contains("::"));
        let missed: BTreeSet<_> = quoted.filter(|part| self.missed(part, coverage)).collect();
        if missed.is_empty() {
            return Ok(());
        }
        if let [Ok(ours), Ok(theirs)] = sides_of_conflicts(text).map(|side| Self::parse(&side))
            && missed
                .iter()
                .all(|&each| ours.matches.get(each) == theirs.matches.get(each))
        {
            self.keep_unchecked(ours, coverage);
            return Ok(());
        }
        bail!(
            "it is unclear what it says of {}, which no selected target has\n\
             help: select more, as with `cargo contract-check lock --workspace --all-targets`, \
             or mend or delete the file",
            list(missed, "and")
        )
    }

    /// Written by hand, for its layout: each archetype of a list has a line of its own in a diff.
    pub fn to_text(&self) -> String {
        let mut text = format!("{HEADER}version = {VERSION}\n");
        for (manifest, systems) in &self.matches {
            for (system, queries) in systems {
                let _ = writeln!(text, "\n[matches.{}.{}]", key(manifest), key(system));
                for (query, archetypes) in queries {
                    let names = archetypes.iter().map(|name| quoted(name));
                    let listed: String = if archetypes.len() > 1 {
                        names.fold("\n".into(), |list, name| format!("{list}    {name},\n"))
                    } else {
                        names.collect()
                    };
                    let _ = writeln!(text, "{} = [{listed}]", key(query));
                }
            }
        }
        text
    }
}

/// The text with every merge conflict resolved for our side, and for theirs.
fn sides_of_conflicts(text: &str) -> [String; 2] {
    let mut sides = [String::new(), String::new()];
    let mut belongs = [true, true];
    for line in text.split_inclusive('\n') {
        match line.get(..7) {
            Some("<<<<<<<") => belongs = [true, false],
            // The common ancestor, which git's `diff3` style shows.
            Some("|||||||") => belongs = [false, false],
            Some("=======") => belongs = [false, true],
            Some(">>>>>>>") => belongs = [true, true],
            _ => {
                for (side, _) in sides.iter_mut().zip(belongs).filter(|each| each.1) {
                    side.push_str(line);
                }
            }
        }
    }
    sides
}

/// The manifest's path, and its file if two targets have the same path.
pub fn manifest_key(survey: &Survey<'_>, world: &World<'_>) -> String {
    let item = &world.manifest.item;
    let manifests = survey.program.manifests.iter();
    let alike = manifests.filter(|other| other.item.path == item.path);
    match alike.count() {
        1 => item.path.clone(),
        _ => format!("{} in {}", item.path, item.file.replace('\\', "/")),
    }
}

/// What the file should say of each query of a world. Names are short wherever the manifest allows,
/// so that moving an item changes nothing.
pub fn lines<'a>(survey: &'a Survey<'a>, world: &'a World<'a>) -> Vec<Line<'a>> {
    let program = survey.program;
    let archetype = |&index: &usize| &program.archetypes[index].item;
    let like_archetypes = namesakes(world.archetypes.iter().map(archetype));
    let like_systems = namesakes(world.systems.iter().map(|&it| &program.systems[it].item));
    let mut repeats = BTreeMap::new();
    let line = |surveyed: &'a SurveyedQuery<'a>| {
        let of_system = &program.systems[surveyed.at.system];
        let system = of_system.item.shown(&like_systems);
        let phase = &of_system.phases[surveyed.at.phase].name;
        let name = Some(program.param(surveyed.at).name.as_str()).filter(|name| !name.is_empty());
        let mut query = name.unwrap_or("each").to_owned();
        if !is_function(&of_system.item.name, phase) {
            query = format!("{phase}::{query}");
        }
        let repeat = repeats.entry((system, query.clone())).or_insert(0);
        *repeat += 1;
        if *repeat > 1 {
            query = format!("{query} #{repeat}");
        }
        let matches = surveyed.matches.iter();
        let names = matches.map(|index| archetype(index).shown(&like_archetypes));
        Line {
            surveyed,
            system,
            query,
            archetypes: names.map(str::to_owned).collect(),
        }
    };
    world.queries.iter().map(line).collect()
}

/// What the file should say of each archetype of a world that has states or relations.
pub fn contracts(survey: &Survey<'_>, world: &World<'_>) -> Vec<Contract> {
    let program = survey.program;
    let item = |archetype: usize| &program.archetypes[archetype].item;
    let like_archetypes = namesakes(world.archetypes.iter().map(|&each| item(each)));
    let name = |archetype| item(archetype).shown(&like_archetypes).to_owned();
    let contract = |&archetype: &usize| {
        let members = program.members(archetype);
        let component = |index: usize| &program.components[index].item;
        let like_components = namesakes(members.iter().map(|(_, it)| component(it.component)));
        let mut entries = Queries::new();
        for (_, member) in members {
            if let Some(group) = &member.one_of {
                let states = entries.entry(format!("one_of({group})")).or_default();
                states.insert(
                    component(member.component)
                        .shown(&like_components)
                        .to_owned(),
                );
            }
        }
        for link in survey.links(archetype) {
            let policy = if link.despawns {
                "goes_with"
            } else {
                "refers_to"
            };
            let relation = component(link.relation).shown(&like_components);
            let targets = survey.registered_under(world, link.target).into_iter();
            entries.insert(format!("{policy}({relation})"), targets.map(name).collect());
        }
        let key = format!("{CONTRACT_PREFIX}{}", name(archetype));
        (!entries.is_empty()).then_some(Contract {
            archetype,
            key,
            entries,
        })
    };
    world.archetypes.iter().filter_map(contract).collect()
}

/// A TOML key, in quotes only if it needs them.
fn key(name: &str) -> String {
    let is_bare = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    if !name.is_empty() && name.bytes().all(is_bare) {
        name.to_owned()
    } else {
        quoted(name)
    }
}

/// A JSON string is a TOML string, but for one control character.
fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace('\x7f', "\\u007F")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SIEGE, SPACE, TIMERS, read};

    fn lock(program: &str) -> Lock {
        Lock::of(&Survey::new(&read(program)))
    }

    #[test]
    fn any_name_reads_back() {
        let mut subject = read(SPACE);
        subject.program.archetypes[1].item.name = "Café\"\x7f".into();
        subject.program.systems[0].item.name = "s.t".into();
        let lock = Lock::of(&Survey::new(&subject));
        assert!(lock.to_text().contains("Café") && lock.to_text().contains("s.t"));
        assert_eq!(Lock::parse(&lock.to_text()).unwrap(), lock);
    }

    #[test]
    fn order_and_line_numbers_do_not_matter() {
        let moved = format!("\n\n{}", SPACE.replace("(Ship, Wreck)", "(Wreck, Ship)"));
        assert_eq!(lock(&moved).to_text(), lock(SPACE).to_text());
    }

    #[test]
    fn faults_are_named() {
        let error = |text| format!("{:#}", Lock::parse(text).unwrap_err());
        assert!(error("version = 2\nshape = 1").contains("has version 2"));
        assert!(error("version = 1\n<<<<<<< HEAD").contains("line 2: a merge conflict"));
        assert!(error("version = 1\n[matches.a.b]\nc = 3").contains("line 3"));
        assert!(error("").contains("missing field `version`"));
    }

    #[test]
    fn only_unchecked_manifests_outlive_a_rewrite() {
        let renamed = || lock(&SPACE.replace("Space", "Other"));
        let mut coverage = Coverage::default();
        let mut new = renamed();
        new.keep_unchecked(lock(SPACE), &coverage);
        assert_eq!(new, renamed());
        coverage.unchecked_crates.insert("game".into());
        new.keep_unchecked(lock(SPACE), &coverage);
        assert_eq!(new.matches.len(), 2);
    }

    #[test]
    fn damage_to_what_this_run_writes_again_is_no_loss() {
        let mut coverage = Coverage::default();
        coverage.unchecked_crates.insert("game".into());
        let damaged = lock(SPACE).to_text() + "[broken";
        assert!(lock(SPACE).salvage(&damaged, &coverage).is_ok());
        assert!(
            lock(&SPACE.replace("Space", "Other"))
                .salvage(&damaged, &coverage)
                .is_err()
        );
    }

    #[test]
    fn states_and_relations_are_locked_in_the_same_format() {
        let expected = r#"
[matches."game::Siege"."dyn Turret"]
"goes_with(MountedOn)" = ["Base"]
"one_of(mode)" = [
    "Aiming",
    "Idle",
]
"refers_to(Target)" = [
    "Base",
    "Crew",
]
"#;
        let text = lock(SIEGE).to_text();
        assert!(text.contains(expected), "{text}");
        assert_eq!(Lock::parse(&text).unwrap(), lock(SIEGE));
    }

    #[test]
    fn each_instantiation_and_condition_that_runs_has_a_table() {
        let expected = r#"version = 1

[matches."game::Space"."cool<dyn Ship, Dash>"]
"pair.0" = ["Ship"]

[matches."game::Space"."cool<dyn Ship, Shot>"]
"pair.0" = ["Ship"]

[matches."game::Space".playing]
ships = ["Ship"]
"#;
        let text = lock(TIMERS).to_text();
        assert!(text.ends_with(expected), "{text}");
        assert_eq!(Lock::parse(&text).unwrap(), lock(TIMERS));
    }
}
