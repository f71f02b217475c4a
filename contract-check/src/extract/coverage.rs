//! Works out how much of the workspace a build has seen, so that no lint guesses at the rest.

use std::collections::{BTreeMap, BTreeSet};

use cargo_metadata::{CrateType, DependencyKind, Package, Target};
use contracts_model::program::Program;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};

use super::build::{Build, Built};
use super::{RUNTIME_CRATE, symbols};
use crate::subject::{Coverage, Host, Merger, Obstacle, Reach, Unknown, crate_of, items};

/// Which crates may have users that the build did not see.
pub fn of_crates(
    program: &Program,
    merger: &Merger,
    build: &Build,
    packages: &[Package],
) -> Coverage {
    let present: BTreeSet<_> = items(program).map(|item| crate_of(&item.path)).collect();
    let checked = BTreeSet::from_iter(build.targets.iter().map(|built| crate_name(&built.target)));
    let unchecked = packages.iter().flat_map(|package| {
        let targets = package.targets.iter().filter(|it| !it.is_custom_build());
        targets.filter(|target| build.artifact(&package.id, target).is_none())
    });
    let foreign = present.iter().filter(|&&name| !checked.contains(name));
    let mut coverage = Coverage {
        open_crates: foreign.map(|&name| name.to_owned()).collect(),
        unchecked_crates: unchecked.map(crate_name).collect(),
        ..Coverage::default()
    };

    // A test's worlds may be inside its `#[test]` functions, which are not seen.
    let is_test = |built: &&Built| built.target.is_test() || built.target.is_bench();
    let (tests, others): (Vec<_>, Vec<_>) = build.targets.iter().partition(is_test);
    let tests = tests.iter().map(|built| crate_name(&built.target));
    let is_own_name = |name: &String| others.iter().all(|it| crate_name(&it.target) != *name);
    coverage.open_crates.extend(tests.filter(is_own_name));

    let has_world = |package: &Package| {
        let mut targets = build.targets.iter().enumerate();
        targets.any(|(part, built)| {
            built.package == package.id && !merger.manifests_of(part).is_empty()
        })
    };
    // As in `cargo build`, examples and targets behind a feature count only when asked for.
    let is_skipped = |package: &Package| {
        let targets = package.targets.iter();
        let targets = targets.filter(|target| target.required_features.is_empty());
        let mut usual = targets.filter(|target| target.is_bin() || is_library(target));
        usual.any(|target| build.artifact(&package.id, target).is_none())
    };
    let kinds = [DependencyKind::Normal, DependencyKind::Development];
    let normal = dependents(packages, &kinds[..1]);
    let any = dependents(packages, &kinds);
    for (index, package) in packages.iter().enumerate() {
        let users = |graph| {
            Dfs::new(graph, NodeIndex::new(index))
                .iter(graph)
                .map(|user: NodeIndex| &packages[user.index()])
        };
        let library = package.targets.iter().find(|target| is_library(target));
        let Some(name) = library.map(crate_name).filter(|it| present.contains(&**it)) else {
            continue;
        };
        if users(&normal).any(is_skipped) {
            coverage.partly_checked_crates.insert(name);
        } else if !users(&any).any(has_world) {
            coverage.open_crates.insert(name);
        }
    }
    coverage
}

fn crate_name(target: &Target) -> String {
    target.name.replace('-', "_")
}

fn is_library(target: &Target) -> bool {
    target.is_lib()
        || target.is_rlib()
        || target.is_dylib()
        || target.is_cdylib()
        || target.is_staticlib()
}

/// An edge leads from each package to each that depends on it.
fn dependents(packages: &[Package], kinds: &[DependencyKind]) -> DiGraph<(), ()> {
    let mut graph = DiGraph::new();
    let names = packages.iter().map(|package| package.name.as_str());
    let nodes = BTreeMap::from_iter(names.map(|name| (name, graph.add_node(()))));
    for package in packages {
        let dependencies = package.dependencies.iter();
        let dependencies = dependencies.filter(|each| kinds.contains(&each.kind));
        let used = dependencies.filter_map(|each| nodes.get(each.name.as_str()));
        graph.extend_with_edges(used.map(|&used| (used, nodes[package.name.as_str()])));
    }
    graph
}

/// Adds what the binaries can do to the worlds of each manifest, or why that is not wholly known.
/// `old_runtimes` says for each target whether it has the runtime of manifest version 1.
pub fn add_evidence(
    coverage: &mut Coverage,
    program: &Program,
    merger: &Merger,
    build: &Build,
    old_runtimes: &[bool],
) {
    let mut reaches = BTreeMap::<usize, Reach>::new();
    let mut hosts = BTreeMap::<usize, Host>::new();
    let mut obstacles = BTreeMap::new();
    let mut on_old_runtime = BTreeSet::<usize>::new();
    for (part, built) in build.targets.iter().enumerate() {
        let (manifests, target) = (merger.manifests_of(part), &built.target);
        let mut kinds = target.crate_types.iter();
        let is_plain_library = kinds.all(|kind| matches!(kind, CrateType::Lib | CrateType::RLib));
        if manifests.is_empty() || is_plain_library || target.is_test() || target.is_bench() {
            continue;
        }
        let mut hinder =
            |obstacle| obstacles.extend(manifests.iter().map(|&each| (each, obstacle)));
        let artifact = build.artifact(&built.package, target);
        let Some(executable) = artifact.and_then(|built| built.executable.as_ref()) else {
            hinder(Obstacle::NativeLibrary);
            continue;
        };
        let Some(evidence) = symbols::evidence(executable.as_ref(), program) else {
            hinder(Obstacle::NoSymbols);
            continue;
        };
        if evidence.is_incomplete {
            hinder(Obstacle::ForeignCode);
        }
        if old_runtimes[part] {
            on_old_runtime.extend(manifests);
        }
        for &manifest in manifests {
            let host = hosts.entry(manifest).or_default();
            host.viewed.extend(&evidence.viewed);
            if let Some(seen) = evidence.hosts.get(&manifest) {
                host.add(seen);
            }
            if evidence.created.contains(&manifest) {
                reaches.entry(manifest).or_default().add(&evidence.reach);
            }
        }
    }

    let mut artifacts = build.artifacts.iter();
    let has_dylib = artifacts.clone().any(|each| each.target.is_dylib());
    let lacks_assertions = artifacts
        .any(|each| crate_name(&each.target) == RUNTIME_CRATE && !each.profile.debug_assertions);
    for (manifest, item) in program.manifests.iter().map(|each| &each.item).enumerate() {
        let host = hosts.remove(&manifest);
        let (is_in_binary, is_old) = (host.is_some(), on_old_runtime.contains(&manifest));
        let loads = host.as_ref().is_some_and(|host| host.loads);
        if let Some(host) = host.filter(|_| !is_old) {
            coverage.hosts.push(Host { manifest, ..host });
        }
        if !coverage.knows_users_of(item) {
            continue;
        }
        let reason = match (obstacles.remove(&manifest), reaches.remove(&manifest)) {
            _ if has_dylib => Obstacle::Dylib,
            (Some(obstacle), _) => obstacle,
            // Version 1's rule: a loaded save may hold anything.
            (None, Some(_)) if is_old && loads => Obstacle::OldRuntime,
            (None, Some(reach)) => {
                coverage.reach.push(Reach { manifest, ..reach });
                if !is_old {
                    continue;
                }
                Obstacle::OldRuntime
            }
            (None, None) if is_in_binary && lacks_assertions => Obstacle::NoDebugAssertions,
            (None, None) => Obstacle::NoBinary,
        };
        coverage.unknown.push(Unknown { manifest, reason });
    }
}
