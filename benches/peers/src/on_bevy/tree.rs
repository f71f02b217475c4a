//! The tree on bevy_ecs, by `ChildOf`.

use bevy_ecs::prelude::*;
use workloads::Case;
use workloads::tree::{self, BYSTANDERS, Job, NODES};

use crate::components::Number;

type Links<'w, 's> = Query<'w, 's, &'static Children>;
type Numbers<'w, 's> = Query<'w, 's, &'static Number>;

pub fn cases(job: Job) -> Vec<Case> {
    match job {
        Job::Build => {
            let singly = |world: &mut World| _ = grow::<false>(world, NODES);
            let batches = |world: &mut World| _ = grow::<true>(world, NODES);
            vec![
                Case::fresh("spawn", World::new, singly, nodes),
                Case::fresh("spawn_batch", World::new, batches, nodes),
            ]
        }
        Job::Walk => vec![
            walk("iter_descendants", |links, numbers, root| {
                add_up(numbers, links.iter_descendants(root))
            }),
            walk("iter_descendants_depth_first", |links, numbers, root| {
                add_up(numbers, links.iter_descendants_depth_first(root))
            }),
            walk_by_recursion(),
        ],
        Job::Cascade => vec![Case::fresh(
            "despawn",
            forest,
            |(world, root)| assert!(world.despawn(*root)),
            |(world, _)| nodes(world),
        )],
    }
}

/// Spawns a tree, and gives its root.
fn grow<const BATCHES: bool>(world: &mut World, nodes: u32) -> Entity {
    let mut handles = Vec::with_capacity(nodes as usize);
    handles.push(world.spawn(Number(0)).id());
    for (parent, children) in tree::families(nodes) {
        let parent = handles[parent];
        let children = children.map(|child| (Number(child), ChildOf(parent)));
        if BATCHES {
            handles.extend(world.spawn_batch(children));
        } else {
            handles.extend(children.map(|child| world.spawn(child).id()));
        }
    }
    handles[0]
}

fn forest() -> (World, Entity) {
    let mut world = World::new();
    grow::<false>(&mut world, BYSTANDERS);
    let root = grow::<false>(&mut world, NODES);
    (world, root)
}

fn add_up(numbers: &Numbers, nodes: impl Iterator<Item = Entity>) -> u64 {
    let found = nodes.map(|node| numbers.get(node).unwrap());
    found.map(|number| u64::from(number.0)).sum()
}

fn walk(api: &'static str, sum_below: impl Fn(&Links, &Numbers, Entity) -> u64 + 'static) -> Case {
    let (mut world, root) = forest();
    let (mut links, mut numbers) = (world.query::<&Children>(), world.query::<&Number>());
    let run = move |sum: &mut u64| {
        *sum += sum_below(&links.query(&world), &numbers.query(&world), root);
    };
    Case::steady(api, 0, run, |sum| *sum)
}

/// One lookup gives a node's number and its children.
fn walk_by_recursion() -> Case {
    fn sum_from(nodes: &Query<(&Number, Option<&Children>)>, node: Entity) -> u64 {
        let (number, children) = nodes.get(node).unwrap();
        let mut sum = u64::from(number.0);
        if let Some(children) = children {
            sum += children
                .iter()
                .map(|child| sum_from(nodes, child))
                .sum::<u64>();
        }
        sum
    }
    let (mut world, root) = forest();
    let mut nodes = world.query::<(&Number, Option<&Children>)>();
    // The root's number is 0, so it may be counted.
    let run = move |sum: &mut u64| *sum += sum_from(&nodes.query(&world), root);
    Case::steady("recursion through Children", 0, run, |sum| *sum)
}

fn nodes(world: &mut World) -> u64 {
    let mut nodes = world.query::<(&Number, Option<&ChildOf>)>();
    let number_of = |parent: &ChildOf| world.get::<Number>(parent.parent()).unwrap().0;
    let nodes = nodes.iter(world);
    tree::checksum(nodes.map(|(number, parent)| (number.0, parent.map(number_of))))
}
