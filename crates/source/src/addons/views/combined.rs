//! The tree of a view, with the views that inherit from it applied.

use super::failure::{Failure, Problem};
use super::specs::Patch;
use super::tree::{Id, Origin, TOP, Tree};
use super::view::{Arch, View};
use crate::addons::xml::Element;

/// What Odoo validates for one view: the arch of its oldest ancestor, as changed by every view that
/// is applied together with it.
///
/// An element that fails is noted and passed over, so the tree holds the effect of all the others.
pub struct Combined<'a> {
    pub tree: Tree<'a>,
    /// That of the view without a parent.
    pub kind: &'a str,
    pub failures: Vec<ViewFailure<'a>>,
    /// The view itself was applied: neither it nor a parent is inactive.
    pub is_applied: bool,
    /// The view itself replaces something.
    pub has_replaced: bool,
    /// The id of the view itself.
    wanted: &'a str,
    is_root_from_instance: bool,
    version: u32,
}

/// An element that was not applied, with the view in which it is.
pub struct ViewFailure<'a> {
    pub view: View<'a>,
    pub failure: Failure<'a>,
}

impl<'a> Combined<'a> {
    /// The start for the view `wanted`: its oldest ancestor, whose arch has these `elements`.
    pub(crate) fn of_root(
        root: &View<'a>,
        elements: Vec<Element<'a>>,
        wanted: &'a str,
        version: u32,
    ) -> Self {
        let tree = tree_of(root, elements);
        Self {
            kind: root.kind.unwrap_or(tree.tag(tree.root())),
            tree,
            failures: Vec::new(),
            is_applied: root.id == wanted,
            has_replaced: false,
            wanted,
            is_root_from_instance: root.is_from_instance(),
            version,
        }
    }

    /// Applies an inheriting view. The error is the first of its `specs` whose effect cannot be
    /// told, after which the tree is of no use.
    pub(crate) fn apply(
        &mut self,
        heir: &View<'a>,
        specs: Vec<Element<'a>>,
    ) -> Result<(), Failure<'a>> {
        let mut patch = Patch {
            tree: &mut self.tree,
            author: heir.author,
            has_real_numbers: self.is_root_from_instance,
            version: self.version,
            has_replaced: false,
        };
        let failures = patch.apply_all(specs);
        if heir.id == self.wanted {
            self.is_applied = true;
            self.has_replaced = patch.has_replaced;
        }
        for failure in failures {
            if matches!(failure.problem, Problem::Unsupported) {
                return Err(failure);
            }
            self.failures.push(ViewFailure {
                view: *heir,
                failure,
            });
        }
        if heir.is_primary && matches!(heir.arch, Arch::Template(_)) {
            let root = self.tree.root();
            name_after(&mut self.tree, root, heir);
        }
        Ok(())
    }
}

/// Odoo wraps a template in `<t>`, and an arch that has not exactly one root in `<data>`.
fn tree_of<'a>(view: &View<'a>, elements: Vec<Element<'a>>) -> Tree<'a> {
    let mut tree = Tree::empty();
    let (holder, content) = match view.arch {
        Arch::Template(template) => (wrap(&mut tree, "t", view), template.content().collect()),
        _ if elements.len() == 1 => (TOP, elements),
        _ => (wrap(&mut tree, "data", view), elements),
    };
    for element in content {
        let node = tree.import(element, view.author);
        tree.insert(node, holder, None);
    }
    tree
}

/// Gives an empty tree a root that stands in no file.
fn wrap<'a>(tree: &mut Tree<'a>, tag: &'a str, view: &View<'a>) -> Id {
    let root = tree.make(tag, None, view.author.step);
    tree.insert(root, TOP, None);
    name_after(tree, root, view);
    root
}

fn name_after<'a>(tree: &mut Tree<'a>, root: Id, view: &View<'a>) {
    tree.set(root, "t-name", Some(view.id.into()), Origin::default());
}
