//! The nodes that one step of a path reaches from a node.

use std::iter::{once, successors};

use super::syntax::{Axis, Test};
use crate::addons::views::tree::{Id, TOP, Tree};

/// The nodes along an axis that pass the test, nearest first.
pub fn along(tree: &Tree, node: Id, axis: Axis, test: Test) -> Vec<Id> {
    let passes = |node: &Id| match test {
        Test::Name(name) => tree.tag(*node) == name,
        Test::Element => !tree.tag(*node).is_empty(),
        Test::Text => tree.text(*node).is_some(),
        Test::Node => true,
    };
    match axis {
        Axis::Child => tree.content(node).filter(passes).collect(),
        Axis::Descendant => tree.subtree(node).skip(1).filter(passes).collect(),
        Axis::DescendantOrSelf => tree.subtree(node).filter(passes).collect(),
        Axis::Parent => tree.parent(node).into_iter().filter(passes).collect(),
        Axis::Ancestor => tree.ancestors(node).filter(passes).collect(),
        Axis::AncestorOrSelf => self_and_ancestors(tree, node).filter(passes).collect(),
        Axis::FollowingSibling => later_siblings(tree, node).filter(passes).collect(),
        Axis::PrecedingSibling => earlier_siblings(tree, node).filter(passes).collect(),
        Axis::Following => self_and_ancestors(tree, node)
            .flat_map(|above| later_siblings(tree, above))
            .flat_map(|sibling| tree.subtree(sibling))
            .filter(passes)
            .collect(),
        Axis::Preceding => self_and_ancestors(tree, node)
            .flat_map(|above| earlier_siblings(tree, above))
            .flat_map(|sibling| Vec::from_iter(tree.subtree(sibling)).into_iter().rev())
            .filter(passes)
            .collect(),
        Axis::Itself | Axis::Attribute => once(node).filter(passes).collect(),
    }
}

/// Whether it is safe to take what [`along`] gives for one node as being in document order.
pub fn keeps_document_order(axis: Axis) -> bool {
    matches!(
        axis,
        Axis::Child | Axis::Descendant | Axis::DescendantOrSelf | Axis::FollowingSibling
    )
}

/// The nodes, each once.
pub fn in_document_order(tree: &Tree, nodes: Vec<Id>) -> Vec<Id> {
    if nodes.len() < 2 {
        return nodes;
    }
    let mut is_chosen = vec![false; tree.size()];
    for node in nodes {
        is_chosen[node as usize] = true;
    }
    let all = tree.subtree(TOP);
    all.filter(|node| is_chosen[*node as usize]).collect()
}

fn self_and_ancestors(tree: &Tree, node: Id) -> impl Iterator<Item = Id> {
    once(node).chain(tree.ancestors(node))
}

fn later_siblings(tree: &Tree, node: Id) -> impl Iterator<Item = Id> {
    successors(tree.next(node), |sibling| tree.next(*sibling))
}

fn earlier_siblings(tree: &Tree, node: Id) -> impl Iterator<Item = Id> {
    successors(tree.previous(node), |sibling| tree.previous(*sibling))
}
