//! A tree of entities, each of which has a number and a relation to its parent.

use crate::data::{self, MANY_ROWS};

pub const NODES: u32 = MANY_ROWS;
/// The nodes of a second tree in the same world, which a walk and a cascade must leave alone.
pub const BYSTANDERS: u32 = data::SURVIVORS;
/// The children that a node has, unless it is a leaf.
const FAN_OUT: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    /// Spawn the tree into a new world.
    Build,
    /// Visit the root's descendants in any order, and add up their numbers.
    Walk,
    /// Despawn the root, and with it the tree.
    Cascade,
}

/// Each parent's number with its children's, for a tree of this many nodes. The root is 0, and the
/// children come in the order of their numbers.
pub fn families(nodes: u32) -> impl Iterator<Item = (usize, std::ops::Range<u32>)> {
    let firsts = (1..nodes).step_by(FAN_OUT as usize);
    firsts
        .map(move |first| first..nodes.min(first + FAN_OUT))
        .enumerate()
}

/// A digest of each node's number with its parent's.
pub fn checksum(nodes: impl IntoIterator<Item = (u32, Option<u32>)>) -> u64 {
    let nodes = nodes.into_iter();
    data::checksum(nodes.map(|(node, parent)| (node, parent.unwrap_or(u32::MAX))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_but_the_root_is_a_child_once_and_follows_its_parent() {
        let children = families(NODES).flat_map(|(_, children)| children);
        assert!(children.eq(1..NODES));
        assert!(families(NODES).all(|(parent, children)| parent < children.start as usize));
    }
}
