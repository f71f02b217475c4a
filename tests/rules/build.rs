//! Writes some scenarios as a user would, with the macros.

mod oracle;
mod scenario;
mod step;

use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use oracle::CONFLICT;
use scenario::{COMPILED, Kind, Query, Scenario, Term, elements};
use step::{Field, Param, Step, System, Written, random_groups};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let modules = COMPILED.map(|seed| format!("mod seed{seed} {{ {} }}\n", module(seed)));
    let all = list(COMPILED.map(|seed| format!("seed{seed}::COMPILED")));
    let source = modules.collect::<String>() + &format!("const ALL: &[Compiled] = &[{all}];");
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    fs::write(Path::new(&folder).join("scenarios.rs"), source).expect("`OUT_DIR` is writable");
}

fn list(items: impl Iterator<Item = String>) -> String {
    items.map(|item| item + ", ").collect()
}

fn module(seed: u64) -> String {
    let scenario = Scenario::new(seed);
    let mut source = "use super::*;\n".to_owned() + &archetypes(&scenario);
    let (mut steps, mut systems) = (Vec::new(), Vec::new());
    let singles = (0..scenario.queries.len()).map(|query| vec![query]);
    for indexes in singles.chain(scenario.pairs().map(Vec::from)) {
        let queries = || indexes.iter().map(|&index| &scenario.queries[index]);
        let (name, lints) = (format!("s{}", systems.len()), scenario.lints(&indexes));
        let types: Vec<_> = queries().map(arguments).collect();
        let params = types.iter().enumerate();
        let params = list(params.map(|(at, types)| format!("_q{at}: Query<{types}>")));
        let signature = format!("({params} mut log: ResMut<Log>)");
        let body = "log.0.push(_q0.iter().map(|item| item.0.id()).collect());";
        let mut host = "None".to_owned();
        if !queries().any(|query| scenario.demands_undeclared(query)) {
            source += &format!("#[system] fn {name}{signature} {{ log.0.clear(); }}\n");
            if let [only] = indexes[..]
                && !scenario.borrows_twice(&scenario.queries[only])
            {
                let query = format!("query_filtered_mut::<{}>()", types[0]);
                let visits = format!("world.{query}.iter().map(|item| item.0.id()).collect()");
                host =
                    format!("Some(|| {{ let (mut world, ids) = populated(); (ids, {visits}) }})");
            }
            systems.push(format!(
                "Listing::new::<Game, {name}>(&{indexes:?}, {host})"
            ));
        }
        // The real manifest has to accept each system, with a waiver for just what the oracle finds.
        if !lints.contains(CONFLICT) {
            let name = format!("waived{}", steps.len());
            let waivers = lints
                .iter()
                .map(|lint| format!("#[contract(allow({lint}))]"));
            let waivers: String = waivers.collect();
            source += &format!("#[system] {waivers} fn {name}{signature} {{ {body} }}\n");
            steps.push(name);
        }
    }
    // The real manifest lists each step that the oracle accepts.
    let (mut all_steps, mut sound_steps) = (String::new(), String::new());
    let grouping = &mut Rng::with_seed(seed);
    for (index, step) in scenario.steps.iter().enumerate() {
        source += &schedule(&scenario, grouping, index, step);
        all_steps += &format!("(<Step{index} as AsStep>::__STEP, try_new::<Game, Step{index}>), ");
        if scenario.step_lints(step).is_empty() {
            sound_steps += &format!("Step{index}, ");
        }
    }
    let fields = fields(&scenario);
    let registered = list(scenario.registered.iter().map(|index| format!("A{index}")));
    let (steps, systems) = (steps.join(", "), systems.join(", "));
    let spawns = list(scenario.entities().into_iter().map(|(archetype, has)| {
        let whole = scenario.whole(archetype);
        let plain = list(elements(has & !whole.optional).map(|it| format!("C{it}::default()")));
        let optional = elements(whole.optional);
        let optional =
            list(optional.map(|it| format!("{}.then(C{it}::default)", has >> it & 1 == 1)));
        format!("world.spawner::<dyn A{archetype}>().spawn(({plain}{optional})).id()")
    }));
    source
        + &format!(
            "#[manifest(archetypes({registered}), systems({steps}), schedules({sound_steps}))]
            #[derive(Default)]
            struct Game {{ log: Log, {fields} }}

            fn populated() -> (World<Game>, Vec<u64>) {{
                let mut world = World::new(Game::default());
                let ids = vec![{spawns}];
                (world, ids)
            }}

            pub const COMPILED: Compiled = Compiled {{
                manifest: <Game as Manifest>::__DESC,
                systems: &[{systems}],
                steps: &[{all_steps}],
                tick: || {{
                    let (mut world, ids) = populated();
                    world.tick().unwrap();
                    (ids, world.resources().log.0.clone())
                }},
            }};"
        )
}

fn fields(scenario: &Scenario) -> String {
    let fields = scenario.fields.iter().enumerate();
    list(fields.filter_map(|(value, field)| match field {
        Field::Missing => None,
        Field::Plain => Some(format!("v{value}: V{value}")),
        Field::Optional => Some(format!("v{value}: Option<V{value}>")),
    }))
}

/// The step's systems, and the schedule `Step{index}`, which has just that step.
fn schedule(scenario: &Scenario, grouping: &mut Rng, index: usize, step: &Step) -> String {
    let (mut source, mut names) = (String::new(), Vec::new());
    for (member, phases) in step.iter().enumerate() {
        let name = format!("Step{index}Member{member}");
        source += &system(scenario, grouping, &name, phases);
        names.push(name);
    }
    let entry = match &names[..] {
        [only] => only.clone(),
        _ => format!("parallel({})", names.join(", ")),
    };
    source + &format!("#[schedule({entry})] struct Step{index};\n")
}

fn system(scenario: &Scenario, grouping: &mut Rng, name: &str, phases: &System) -> String {
    let mut source = format!("#[derive(Default)] struct {name};\n#[system] impl {name} {{\n");
    let mut structs = String::new();
    for (index, phase) in phases.iter().enumerate() {
        let written = random_groups(grouping, phase, 2);
        let params = list(written.iter().enumerate().map(|(at, written)| {
            let name = format!("{name}Phase{index}Param{at}");
            let ty = type_of(scenario, grouping, written, &name, &mut structs);
            format!("_p{at}: {}", ty.replace("'w", "'_"))
        }));
        source += &format!("#[phase] fn phase{index}(&mut self, {params}) {{}}\n");
    }
    source + "}\n" + &structs
}

/// A group becomes a tuple, or a struct called `name` that is added to `structs`.
fn type_of(
    scenario: &Scenario,
    grouping: &mut Rng,
    written: &Written,
    name: &str,
    structs: &mut String,
) -> String {
    let fields = match written {
        Written::Plain(plain) => return param(scenario, *plain),
        Written::Group(fields) => fields.iter().enumerate(),
    };
    let fields = list(fields.map(|(at, field)| {
        type_of(
            scenario,
            grouping,
            field,
            &format!("{name}Field{at}"),
            structs,
        )
    }));
    if grouping.bool() {
        return format!("({fields})");
    }
    let lifetime = if fields.contains("'w") { "<'w>" } else { "" };
    *structs += &format!(
        "#[allow(clippy::type_complexity)] #[derive(ecs_runtime::SystemParam)] struct {name}{lifetime}({fields});\n"
    );
    format!("{name}{lifetime}")
}

/// With the lifetime `'w`.
fn param(scenario: &Scenario, param: Param) -> String {
    match param {
        Param::Query(query) => format!("Query<'w, {}>", arguments(&scenario.queries[query])),
        Param::Resource {
            value,
            writes,
            optional,
        } => {
            let plain = format!("{}<'w, V{value}>", if writes { "ResMut" } else { "Res" });
            if optional {
                format!("Option<{plain}>")
            } else {
                plain
            }
        }
        Param::Message { value, writes } => {
            format!(
                "Message{}<'w, V{value}>",
                if writes { "Writer" } else { "Reader" }
            )
        }
        Param::Shared { value } => format!("Shared<'w, V{value}>"),
    }
}

fn archetypes(scenario: &Scenario) -> String {
    let mut source = String::new();
    for (index, archetype) in scenario.archetypes.iter().enumerate() {
        let kind = if archetype.is_abstract {
            "abstract"
        } else {
            ""
        };
        let parents: String = elements(archetype.parents)
            .map(|it| format!("A{it} + "))
            .collect();
        source += &format!("#[archetype({kind})] trait A{index}: {parents} {{\n");
        for (component, group) in archetype.members() {
            source.extend(group.map(|group| format!("#[one_of({group})] ")));
            source += &match archetype.required >> component & 1 == 1 {
                true => format!("fn c{component}(&self) -> &C{component};\n"),
                false => format!("fn c{component}(&self) -> Option<&C{component}>;\n"),
            };
        }
        source += "}\n";
    }
    source
}

/// The binding, the data and the filter.
fn arguments(query: &Query) -> String {
    use Kind::*;
    let spell = |&(kind, component): &Term| match kind {
        Read => format!("&'static C{component}"),
        Write => format!("&'static mut C{component}"),
        OptionalRead => format!("Option<&'static C{component}>"),
        OptionalWrite => format!("Option<Mut<'static, C{component}>>"),
        _ => format!("{kind:?}<C{component}>"),
    };
    let is_filter = |term: &&Term| matches!(term.0, With | Without | Added | Changed);
    let data = list(
        query
            .terms
            .iter()
            .filter(|term| !is_filter(term))
            .map(spell),
    );
    let filter = list(query.terms.iter().filter(is_filter).map(spell));
    let ors = query.ors.iter();
    let ors = list(ors.map(|or| format!("Or<({})>", list(or.iter().map(spell)))));
    let binding = query
        .binding
        .map_or("AnyArchetype".into(), |it| format!("dyn A{it}"));
    let view = if query.view { "View<'static>" } else { "" };
    let exact = if query.exact { "Exact," } else { "" };
    let except = list(elements(query.except).map(|it| format!("Except<dyn A{it}>")));
    format!("{binding}, (Entity, {data}{view}), ({filter}{ors}{except}{exact})")
}
