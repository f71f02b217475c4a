//! The tree on flecs, by `ChildOf`.

use flecs_ecs::prelude::*;
use workloads::Case;
use workloads::tree::{self, BYSTANDERS, Job, NODES};

use crate::components::Number;

pub fn cases(job: Job) -> Vec<Case> {
    match job {
        Job::Build => {
            let singly = |world: &mut World| _ = grow::<false>(world, NODES);
            let bulk = |world: &mut World| _ = grow::<true>(world, NODES);
            vec![
                Case::fresh("child_of", World::new, singly, |world| nodes(world)),
                Case::fresh("entity_bulk", World::new, bulk, |world| nodes(world)),
            ]
        }
        Job::Walk => vec![walk_by_recursion(), walk_by_query()],
        Job::Cascade => vec![Case::fresh(
            "destruct",
            forest,
            |(world, root)| world.entity_from_id(*root).destruct(),
            |(world, _)| nodes(world),
        )],
    }
}

/// Spawns a tree, and gives its root.
fn grow<const BULK: bool>(world: &World, nodes: u32) -> Entity {
    let mut handles = Vec::with_capacity(nodes as usize);
    handles.push(world.entity().set(Number(0)).id());
    let mut numbers = Vec::new();
    for (parent, children) in tree::families(nodes) {
        let (parent, children) = (handles[parent], children.map(Number));
        if BULK {
            numbers.clear();
            numbers.extend(children);
            let mut bulk = world.entity_bulk(numbers.len() as u32);
            let child_of = (flecs::ChildOf::ID, parent);
            handles.extend(bulk.add_id(child_of).set(&numbers).build());
        } else {
            handles.extend(children.map(|child| world.entity().set(child).child_of(parent).id()));
        }
    }
    handles[0]
}

fn forest() -> (World, Entity) {
    let world = World::new();
    grow::<true>(&world, BYSTANDERS);
    let root = grow::<true>(&world, NODES);
    (world, root)
}

fn walk_by_recursion() -> Case {
    fn sum_below(node: EntityView) -> u64 {
        let mut sum = 0;
        node.each_child(|child| {
            sum += u64::from(child.cloned::<&Number>().0) + sum_below(child);
        });
        sum
    }
    let (world, root) = forest();
    let run = move |sum: &mut u64| *sum += sum_below(world.entity_from_id(root));
    Case::steady("recursion through each_child", 0, run, |sum| *sum)
}

/// The query finds the tables below this one root when it is built, which is not timed.
fn walk_by_query() -> Case {
    let (world, root) = forest();
    let below = world
        .query::<&Number>()
        .with((flecs::ChildOf::ID, root))
        .self_()
        .up()
        .set_cached()
        .build();
    // The query must be dropped before its world.
    Case::steady(
        "cached query",
        (0, below, world),
        |(sum, below, _)| {
            let mut total = 0;
            below.each(|number| total += u64::from(number.0));
            *sum += total;
        },
        |(sum, ..)| *sum,
    )
}

fn nodes(world: &World) -> u64 {
    let number_of = |parent: EntityView| parent.get::<&Number>(|number| number.0);
    let mut nodes = Vec::new();
    world.each_entity::<&Number>(|node, number| {
        nodes.push((number.0, node.parent().map(number_of)));
    });
    tree::checksum(nodes)
}
