//! Reads from a binary's symbol table what its reachable code can do to a world.
//!
//! In debug builds the runtime calls one of the generic functions of its `evidence` module on
//! every path that makes a world, spawns, attaches or converts. The linker keeps only the
//! instantiations that `main` can reach, and their symbols spell out the types.

use std::collections::BTreeSet;
use std::path::Path;

use object::{Object, ObjectSymbol};

use crate::model::{Item, Program};
use crate::subject::Reach;

const MODULE: &str = "ecs_runtime::evidence::";

/// Indices are those of the merged program.
#[derive(Default)]
pub struct Evidence {
    /// The manifests of which the binary makes a world.
    pub created: BTreeSet<usize>,
    /// Those whose worlds it can also fill from a file.
    pub restored: BTreeSet<usize>,
    pub reach: Reach,
}

/// `None` if the binary does not say all that it does.
pub fn evidence(executable: &Path, program: &Program) -> Option<Evidence> {
    let bytes = std::fs::read(executable).ok()?;
    let file = object::File::parse(&*bytes).ok()?;
    // MSVC keeps symbols in another file.
    file.symbols().next()?;
    let names = file.symbols().filter_map(|symbol| symbol.name().ok());
    let names = names.filter(|name| name.contains("8evidence"));
    from_names(
        names.map(|name| format!("{:#}", rustc_demangle::demangle(name))),
        program,
    )
}

fn from_names(names: impl Iterator<Item = String>, program: &Program) -> Option<Evidence> {
    let manifests = |name| resolve(name_of(name), program.manifests.iter().map(|x| &x.item));
    let mut evidence = Evidence::default();
    let names: Vec<_> = names.collect();
    for call in names.iter().filter_map(|name| name.strip_prefix(MODULE)) {
        if ["viewed", "inspected", "received", "sent", "ran"]
            .iter()
            .any(|name| call.starts_with(name))
        {
            continue;
        }
        // Crates outside the workspace are compiled with symbols that leave out the types.
        let (function, types) = call.split_once("::<")?;
        let reach = &mut evidence.reach;
        match (function, split_types(types).as_slice()) {
            ("created", [manifest]) => evidence.created.extend(manifests(manifest)),
            ("restored", [manifest]) => evidence.restored.extend(manifests(manifest)),
            ("spawned", [archetype]) => reach.spawned.extend(archetypes(archetype, program)),
            ("attached", [archetype, component]) => {
                let components = resolve(component, program.components.iter().map(|x| &x.item));
                reach
                    .attached
                    .extend(pairs(&archetypes(archetype, program), &components));
            }
            ("converted", [from, to]) => {
                reach
                    .converted
                    .extend(pairs(&archetypes(from, program), &archetypes(to, program)));
            }
            _ => return None,
        }
    }
    Some(evidence)
}

fn pairs<A: Copy, B: Copy>(first: &[A], second: &[B]) -> Vec<(A, B)> {
    first
        .iter()
        .flat_map(|&a| second.iter().map(move |&b| (a, b)))
        .collect()
}

/// The types of `A, B<C, D>>`, which is what follows an opening bracket.
fn split_types(list: &str) -> Vec<&str> {
    let mut types = Vec::new();
    let (mut depth, mut start) = (0, 0);
    for (at, character) in list.char_indices() {
        match character {
            '>' if list[..at].ends_with('-') => {}
            ',' | '>' if depth == 0 => {
                types.push(list[start..at].trim());
                start = at + 1;
            }
            '<' | '(' | '[' => depth += 1,
            '>' | ')' | ']' => depth -= 1,
            _ => {}
        }
    }
    types
}

fn name_of(ty: &str) -> &str {
    ty.strip_prefix("dyn ").unwrap_or(ty)
}

fn archetypes(ty: &str, program: &Program) -> Vec<Option<usize>> {
    if ty.starts_with("ecs_runtime::") && ty.ends_with("::AnyArchetype") {
        return vec![None];
    }
    let found = resolve(name_of(ty), program.archetypes.iter().map(|x| &x.item));
    found.into_iter().map(Some).collect()
}

/// The items with this path. Symbols spell a few types differently from `type_name`, so failing
/// that it is all items with the same last name: too many only ever silences a lint.
fn resolve<'a>(path: &str, items: impl Iterator<Item = &'a Item> + Clone) -> Vec<usize> {
    fn last_name(path: &str) -> &str {
        let plain = path.split('<').next().unwrap_or(path);
        plain.rsplit("::").next().unwrap_or(plain)
    }
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        let found = items
            .clone()
            .enumerate()
            .filter(|(_, item)| test(&item.path));
        found.map(|(index, _)| index).collect()
    };
    let exact = matching(&|other| other == path);
    if !exact.is_empty() {
        return exact;
    }
    // A path through an `impl` block starts with a bracket, and so has no last name here.
    let name = last_name(path);
    matching(&|other| name.is_empty() || last_name(other).is_empty() || last_name(other) == name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sketch;

    fn read(calls: &[&str]) -> Option<Evidence> {
        let program = sketch::subject("archetype Ship = Hull Target?\nmanifest M = Ship").program;
        from_names(calls.iter().map(|call| format!("{MODULE}{call}")), &program)
    }

    #[test]
    fn types_are_resolved_even_when_spelled_otherwise() {
        let evidence = read(&[
            "created::<game::M>",
            "spawned::<dyn game::Ship>",
            "attached::<ecs_runtime::contract::AnyArchetype, game::main::{closure#0}::Target>",
        ]);
        let Evidence { created, reach, .. } = evidence.unwrap();
        assert_eq!(created, [0].into());
        assert_eq!(reach.spawned, [Some(0)].into());
        assert_eq!(reach.attached, [(None, 1)].into());
    }

    #[test]
    fn a_symbol_without_types_leaves_the_program_unknown() {
        assert!(read(&["created::<game::M>", "attached"]).is_none());
    }

    #[test]
    fn nested_types_stay_whole() {
        let types = split_types("dyn a::A, a::B<(u8, u8), fn() -> u8>>");
        assert_eq!(types, ["dyn a::A", "a::B<(u8, u8), fn() -> u8>"]);
    }
}
