//! A tree held together by a relation.

use ecs_runtime::prelude::*;
use workloads::Case;
use workloads::tree::{self, BYSTANDERS, Job, NODES};

#[derive(Component)]
pub struct Number(u32);

#[derive(Component)]
#[component(relation(cascade, acyclic))]
pub struct ChildOf(Entity<dyn Node>);

#[archetype]
pub trait Node {
    fn number(&self) -> &Number;
    fn parent(&self) -> Option<&ChildOf>;
}

#[manifest(archetypes(Node), systems())]
struct Forest {}

pub fn case(job: Job) -> Case {
    match job {
        Job::Build => {
            let run = |world: &mut World<Forest>| _ = grow(world, NODES);
            Case::fresh("spawn", || World::new(Forest {}), run, |world| nodes(world))
        }
        Job::Walk => {
            let (world, root) = forest();
            let run = move |sum: &mut u64| {
                let numbers = world.query::<dyn Node, &Number>();
                let descendants = world.lookup::<dyn Node, ChildOf>().descendants(&root);
                let found = descendants.map(|node| numbers.get(node).unwrap());
                *sum += found.map(|number| u64::from(number.0)).sum::<u64>();
            };
            Case::steady("descendants", 0, run, |sum| *sum)
        }
        Job::Cascade => Case::fresh(
            "despawn",
            forest,
            |(world, root)| world.despawn(*root).unwrap(),
            |(world, _)| nodes(world),
        ),
    }
}

/// Spawns a tree, and gives its root.
fn grow(world: &mut World<Forest>, nodes: u32) -> Entity<dyn Node> {
    let mut spawner = world.spawner::<dyn Node>();
    let mut handles = Vec::with_capacity(nodes as usize);
    handles.push(spawner.spawn(Number(0)));
    for (parent, children) in tree::families(nodes) {
        let parent = handles[parent];
        for child in children {
            handles.push(spawner.spawn((Number(child), ChildOf(parent))));
        }
    }
    handles[0]
}

fn forest() -> (World<Forest>, Entity<dyn Node>) {
    let mut world = World::new(Forest {});
    grow(&mut world, BYSTANDERS);
    let root = grow(&mut world, NODES);
    (world, root)
}

fn nodes(world: &World<Forest>) -> u64 {
    let number_of = |parent: &ChildOf| world.get::<Number>(parent.0).unwrap().0;
    let nodes = world.query::<dyn Node, (&Number, Option<&ChildOf>)>();
    let nodes = nodes.iter();
    tree::checksum(nodes.map(|(number, parent)| (number.0, parent.map(number_of))))
}
