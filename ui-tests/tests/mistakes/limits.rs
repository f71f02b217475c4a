//! Up to each limit a program passes `cargo check`, and past it there is one clear error.

use ecs_runtime::__private::limits::{
    ARCHETYPES, GUARD_DEPTH, LINEAGE, MEMBERS, PARAMETERS, TERMS,
};

use crate::scratch::Scratch;

fn repeat(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Tuples of 16, in tuples of 16.
fn nested(count: usize, element: impl Fn(usize) -> String) -> String {
    let mut elements: Vec<_> = (0..count).map(element).collect();
    while elements.len() > 1 {
        let tuples = elements
            .chunks(16)
            .map(|chunk| format!("({},)", chunk.join(", ")));
        elements = tuples.collect();
    }
    elements.concat()
}

/// Spawns an `Item` from all the components, and runs the system `run`.
fn program(components: usize, items: &str) -> String {
    let definitions = repeat(components, |n| {
        format!("#[derive(Component)] struct C{n};\n")
    });
    let bundle = nested(components, |n| format!("C{n}"));
    format!(
        "use ecs_runtime::prelude::*;\n{definitions}{items}
        #[manifest(archetypes(Item), systems(run))] struct Game;
        fn main() {{ World::new(Game).spawner::<dyn Item>().spawn({bundle}); }}"
    )
}

fn archetype(header: &str, components: std::ops::Range<usize>) -> String {
    let members: String = components
        .map(|n| format!("fn c{n}(&self) -> &C{n};"))
        .collect();
    format!("#[archetype] trait {header} {{ {members} }}\n")
}

const VIEWS: &str =
    "#[system] fn run(items: Query<dyn Item>) { for item in &items { item.c0(); } }";

fn lineage(count: usize) -> String {
    let heirs = repeat(count - 2, |n| {
        archetype(&format!("A{}: A{n}", n + 1), n + 1..n + 2)
    });
    let last = archetype(&format!("Item: A{}", count - 2), count - 1..count);
    program(count, &(archetype("A0", 0..1) + &heirs + &last + VIEWS))
}

fn own_members(count: usize) -> String {
    program(count, &(archetype("Item", 0..count) + VIEWS))
}

fn inherited_members(count: usize) -> String {
    let parents = count.div_ceil(32);
    let definitions = repeat(parents, |n| {
        archetype(&format!("A{n}"), 32 * n..count.min(32 * n + 32))
    });
    let header = "Item: ".to_owned() + &repeat(parents, |n| format!("A{n} + "));
    program(count, &(definitions + &archetype(&header, 0..0) + VIEWS))
}

fn terms(count: usize) -> String {
    let data = nested(count, |n| format!("&mut C{n}"));
    let system = format!("#[system] fn run(_items: Query<dyn Item, {data}>) {{}}");
    program(count, &(archetype("Item", 0..count) + &system))
}

fn parameters(count: usize) -> String {
    let parameters = repeat(count, |n| format!("_c{n}: &mut C{n}, "));
    let system = format!("#[each(dyn Item, partitioned)] fn run({parameters}) {{}}");
    program(count, &(archetype("Item", 0..count) + &system))
}

/// rustc's recursion limit bounds this and `conditions`, with an error of its own.
fn nested_schedules(depth: usize) -> String {
    let outer = repeat(depth - 1, |n| {
        format!("#[schedule(S{})] struct S{n};\n", n + 1)
    });
    let inner = format!("#[schedule(run)] struct S{};", depth - 1);
    let items = archetype("Item", 0..1) + &outer + &inner + VIEWS;
    program(1, &items).replace("systems(run)", "systems(S0)")
}

fn conditions(count: usize) -> String {
    let members = repeat(count, |n| {
        format!("#[cfg(not(feature = \"f{n}\"))] fn c{n}(&self) -> &C{n};")
    });
    let items = format!("#[archetype] trait Item {{ {members} }} {VIEWS}");
    "#![allow(unexpected_cfgs)]".to_owned() + &program(count, &items)
}

fn archetypes(count: usize) -> String {
    let definitions = repeat(count, |n| archetype(&format!("A{n}"), 0..0));
    let names = repeat(count, |n| format!("A{n}, "));
    format!(
        "use ecs_runtime::prelude::*;\n{definitions}
        #[manifest(archetypes({names}))] struct Game;
        fn main() {{ World::new(Game).spawner::<dyn A0>().spawn(()); }}"
    )
}

fn nested_conditions(depth: usize) -> String {
    let (open, close) = ("when(holds, ".repeat(depth), ")".repeat(depth));
    format!(
        "use ecs_runtime::prelude::*;
        #[system] fn holds() -> bool {{ true }}
        #[system] fn run() {{}}
        #[manifest(systems({open} run {close}))] struct Game;
        fn main() {{ World::new(Game); }}"
    )
}

#[test]
fn programs_at_the_limits_pass() {
    let programs = [
        ("lineage", lineage(LINEAGE)),
        ("members", inherited_members(MEMBERS)),
        ("terms", terms(TERMS)),
        ("schedules", nested_schedules(32)),
        ("conditions", conditions(100)),
        ("parameters", parameters(PARAMETERS)),
        ("guards", nested_conditions(GUARD_DEPTH)),
    ];
    Scratch::of_programs("at-limits", programs).assert_silent("check", &[]);
}

#[test]
#[ignore = "slow to compile"]
fn a_manifest_at_the_limit_passes() {
    let programs = [("archetypes", archetypes(ARCHETYPES))];
    Scratch::of_programs("most-archetypes", programs).assert_silent("check", &[]);
}

#[test]
fn programs_past_them_get_one_error() {
    // The list is refused before its names are looked up, which spares this test their definitions.
    let names = repeat(ARCHETYPES + 1, |n| format!("A{n}, "));
    let list = format!("#[ecs_runtime::manifest(archetypes({names}))] struct Game; fn main() {{}}");
    #[rustfmt::skip]
    let cases = [
        ("lineage", lineage(LINEAGE + 1), format!("`Item` is past the limit of {LINEAGE} archetypes in its ancestry")),
        ("own_members", own_members(MEMBERS + 1), format!("`Item` is past the limit of {MEMBERS} components")),
        ("members", inherited_members(MEMBERS + 1), format!("`Item` is past the limit of {MEMBERS} components")),
        ("terms", terms(TERMS + 1), format!("`run` is past the limit of {TERMS} terms")),
        ("parameters", parameters(PARAMETERS + 1), format!("`run` is past the limit of {PARAMETERS} parameters")),
        ("guards", nested_conditions(GUARD_DEPTH + 1), format!("past the limit of {GUARD_DEPTH} nested conditions")),
        ("archetypes", list, format!("past the limit of {ARCHETYPES} archetypes in one manifest")),
    ];
    let programs = cases
        .iter()
        .map(|(name, program, _)| (*name, program.clone()));
    let scratch = Scratch::of_programs("past-limits", programs);
    let (_, output) = scratch.cargo("check --keep-going --message-format=short", &[]);
    for (name, _, words) in &cases {
        let file = format!("{}{name}.rs:", std::path::MAIN_SEPARATOR);
        let errors: Vec<_> = output
            .lines()
            .filter(|line| line.contains(&file) && line.contains(": error"))
            .collect();
        assert!(
            errors.len() == 1 && errors[0].contains(words),
            "{name}:\n{output}"
        );
    }
}
