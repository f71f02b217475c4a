//! Reads from a binary's symbol table what its reachable code can do to a world.
//!
//! In debug builds the runtime mentions one of the generic functions of its `evidence` module on
//! every path that makes a world, changes its entities, looks at them or runs a schedule. The
//! linker keeps only the instantiations that `main` can reach, and their symbols spell out the types.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::Path;

use contracts_model::program::{Item, Program};
use object::{Object, ObjectSymbol, ReadCache};

use crate::subject::{Host, Reach};
use crate::type_names::split_types;

/// How the path of everything in the runtime starts.
const RUNTIME: &str = "ecs_runtime::";

/// Indices are those of the merged program.
#[derive(Default)]
pub struct Evidence {
    /// The manifests of which the binary makes a world.
    pub created: BTreeSet<usize>,
    /// What it does to any of them.
    pub reach: Reach,
    /// The accessors that it calls, on views of any of them.
    pub viewed: BTreeSet<(Option<usize>, usize)>,
    /// What the host does, by manifest.
    pub hosts: BTreeMap<usize, Host>,
    /// Whether it does more than this, in code whose symbols do not say what.
    pub is_incomplete: bool,
}

/// `None` if the binary has no symbols to read.
pub fn evidence(executable: &Path, program: &Program) -> Option<Evidence> {
    // Most of a debug binary is debug info, so only the parts that are asked for are read.
    let parts = ReadCache::new(File::open(executable).ok()?);
    let file = object::File::parse(&parts).ok()?;
    // MSVC keeps symbols in another file.
    file.symbols().next()?;
    let names = file.symbols().filter_map(|symbol| symbol.name().ok());
    let names = names.filter(|name| name.contains("8evidence"));
    let names = names.map(|name| format!("{:#}", rustc_demangle::demangle(name)));
    Some(from_names(names, program))
}

fn from_names(names: impl Iterator<Item = String>, program: &Program) -> Evidence {
    let mut evidence = Evidence::default();
    for name in names {
        let (path, types) = name.split_once("::<").unwrap_or((&name, ""));
        if let Some((module, function)) = path.rsplit_once("::")
            && module.starts_with(RUNTIME)
            && module.ends_with("::evidence")
        {
            evidence.add(function, &split_types(types), program);
        }
    }
    evidence
}

impl Evidence {
    /// Takes in one symbol: a function of the runtime's `evidence` module, with its type arguments.
    fn add(&mut self, function: &str, types: &[&str], program: &Program) {
        let archetypes = |ty| archetypes(ty, program);
        let components = |ty| resolve(ty, program.components.iter().map(|x| &x.item));
        let messages = |ty| resolve(ty, program.messages.iter().map(|x| &x.item));
        let schedules = |ty| resolve(ty, program.schedules.iter().map(|x| &x.item));
        let manifests = |ty| resolve(ty, program.manifests.iter().map(|x| &x.item));
        let mut host = |manifest, change: &dyn Fn(&mut Host)| {
            for manifest in manifests(manifest) {
                change(self.hosts.entry(manifest).or_default());
            }
        };
        let reach = &mut self.reach;
        match (function, types) {
            ("created", [manifest]) => self.created.extend(manifests(manifest)),
            ("spawned", [archetype]) => reach.spawned.extend(archetypes(archetype)),
            ("attached", [archetype, component]) => {
                let attached = pairs(&archetypes(archetype), &components(component));
                reach.attached.extend(attached);
            }
            ("converted", [from, to]) => reach
                .converted
                .extend(pairs(&archetypes(from), &archetypes(to))),
            ("viewed", [view, component]) => {
                for archetype in user_types(view) {
                    self.viewed
                        .extend(pairs(&archetypes(archetype), &components(component)));
                }
            }
            ("inspected", [manifest, archetype, terms]) => {
                // The archetypes among the terms are those of handles, views and `Except`.
                let named = user_types(terms).into_iter();
                let named = named.filter(|ty| !ty.starts_with("dyn "));
                let named: Vec<_> = named.flat_map(components).collect();
                let inspected = pairs(&archetypes(archetype), &named);
                host(manifest, &|host| host.inspected.extend(&inspected));
            }
            ("restored", [manifest]) => host(manifest, &|host| host.loads = true),
            ("received", [manifest, message]) => {
                host(manifest, &|host| host.received.extend(messages(message)))
            }
            ("sent", [manifest, message]) => {
                host(manifest, &|host| host.sent.extend(messages(message)))
            }
            ("ran", [manifest, schedule]) => {
                host(manifest, &|host| host.ran.extend(schedules(schedule)))
            }
            // Crates outside the workspace are compiled with symbols that leave out the types.
            // The accessors that they call are those of their own archetypes, which no lint judges.
            ("viewed", []) => {}
            _ => self.is_incomplete = true,
        }
    }
}

/// The user's types in a query's data or filter: all that is left once references, tuples,
/// `Option` and the runtime's own types, such as `With` and `View`, are taken apart.
fn user_types(ty: &str) -> Vec<&str> {
    let ty = ty.trim_start_matches("&mut ").trim_start_matches('&');
    let parts = if let Some(elements) = ty.strip_prefix('(') {
        elements
    } else if ty.starts_with(RUNTIME) || ty.starts_with("core::option::Option<") {
        ty.split_once('<').map_or("", |(_, arguments)| arguments)
    } else if ty.is_empty() || ty.starts_with('\'') {
        ""
    } else {
        return vec![ty];
    };
    Vec::from_iter(split_types(parts).into_iter().flat_map(user_types))
}

fn pairs<A: Copy, B: Copy>(first: &[A], second: &[B]) -> Vec<(A, B)> {
    let with_each = |&a: &A| second.iter().map(move |&b| (a, b));
    first.iter().flat_map(with_each).collect()
}

fn archetypes(ty: &str, program: &Program) -> Vec<Option<usize>> {
    if ty.starts_with(RUNTIME) && ty.ends_with("::AnyArchetype") {
        return vec![None];
    }
    let path = ty.strip_prefix("dyn ").unwrap_or(ty);
    let found = resolve(path, program.archetypes.iter().map(|x| &x.item));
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
        let found = items.clone().enumerate().filter(|(_, it)| test(&it.path));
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
    use crate::testing;

    fn read(calls: &[&str]) -> Evidence {
        let program = testing::read(
            "
            #[archetype] trait Ship {
                fn hull(&self) -> &Hull;
                fn target(&self) -> Option<&Target>;
                fn cargo(&self) -> Option<&Cargo>;
            }
            #[manifest(archetypes(Ship))] struct M;
            ",
        )
        .program;
        from_names(
            calls
                .iter()
                .map(|call| format!("{RUNTIME}evidence::{call}")),
            &program,
        )
    }

    #[test]
    fn types_are_resolved_even_when_spelled_otherwise() {
        let evidence = read(&[
            "created::<game::M>",
            "spawned::<dyn game::Ship>",
            "attached::<ecs_runtime::contract::AnyArchetype, game::main::{closure#0}::Target>",
        ]);
        let Evidence { created, reach, .. } = evidence;
        assert_eq!(created, [0].into());
        assert_eq!(reach.spawned, [Some(0)].into());
        assert_eq!(reach.attached, [(None, 1)].into());
    }

    #[test]
    fn a_symbol_without_types_leaves_the_program_unknown() {
        assert!(read(&["created::<game::M>", "attached"]).is_incomplete);
        assert!(!read(&["created::<game::M>", "viewed"]).is_incomplete);
    }

    #[test]
    fn a_host_query_names_the_components_in_its_terms() {
        let inspected = |terms: &str| {
            let terms = terms.replace('@', "ecs_runtime::query::");
            let evidence = read(&[&format!("inspected::<game::M, dyn game::Ship, {terms}>")]);
            Vec::from_iter(evidence.hosts[&0].inspected.iter().map(|pair| pair.1))
        };
        assert_eq!(inspected("game::Target"), [1]);
        assert_eq!(
            inspected("((&mut game::Hull, core::option::Option<@Mut<'_, game::Cargo>>), ())"),
            [0, 2]
        );
        assert_eq!(
            inspected("(@View<dyn game::Hull>, (@Exact, @Or<(@With<game::Target>,)>))"),
            [1]
        );
        assert_eq!(
            inspected("(&game::Cargo, (@Except<dyn game::Hull>, @With<game::Target>))"),
            [1, 2]
        );
        assert_eq!(inspected("(&game::Wrapper<game::Target>, ())"), [0; 0]);
    }
}
