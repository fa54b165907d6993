//! What `t-inherit` makes of an Owl template.

use odoo_facts::changes;
use sdd_base::text::regex;

use super::page::{Page, Placed, Templates};
use super::templates::Template;
use crate::addons::views::tree::{Author, Origin, TOP, Tree};
use crate::addons::views::{Failure, Patch, Problem};

/// A longer line of parents is a circle.
const MAX_PARENTS: usize = 32;

/// The elements of an inheriting template that cannot be applied to its parent, as that stands when
/// the template's turn comes. `None` if that cannot be told.
pub fn failures<'a>(page: &Page<'a>, heir: Template<'a>, parent: &str) -> Option<Vec<Failure<'a>>> {
    let templates = page.templates();
    if templates.is_open {
        return None;
    }
    let is_heir = |placed: &&Placed| {
        let element = placed.template.element;
        element.index == heir.element.index
            && std::ptr::eq(element.document(), heir.element.document())
    };
    let mut tree = match heir.name() {
        Some(name) => {
            let turn = templates.named.get(name).filter(is_heir)?.turn;
            build(templates, parent, Turns::of_copy(turn), MAX_PARENTS)?
        }
        None => {
            let turn = templates.extensions.get(parent)?.iter().find(is_heir)?.turn;
            let turns = Turns {
                own: turn,
                parents: None,
            };
            build(templates, parent, turns, MAX_PARENTS)?
        }
    };
    apply(&mut tree, heir)
}

/// Which extensions count: those that come before these turns.
#[derive(Clone, Copy)]
struct Turns {
    own: usize,
    /// For the extensions of the template's parents. `None` stands for the template's own turn.
    parents: Option<usize>,
}

impl Turns {
    /// A primary template copies all its parents as they are at its own turn.
    fn of_copy(turn: usize) -> Self {
        Self {
            own: turn,
            parents: Some(turn),
        }
    }
}

fn build<'a>(all: &Templates<'a>, name: &str, turns: Turns, steps: usize) -> Option<Tree<'a>> {
    let Placed {
        template,
        file,
        turn,
    } = *all.named.get(name)?;
    let mut tree = Tree::empty();
    if let Some(parent) = template.parent() {
        let turns = Turns::of_copy(turns.parents.unwrap_or(turn));
        let parent = all.parent_name(parent, file.addon());
        tree = build(all, parent, turns, steps.checked_sub(1)?)?;
        apply(&mut tree, template)?;
        take_root_from(&mut tree, template);
    } else {
        let root = tree.import(template.element, Author::default());
        tree.insert(root, TOP, None);
    }
    for extension in all.extensions.get(name).into_iter().flatten() {
        if extension.turn < turns.own {
            apply(&mut tree, extension.template)?;
        }
    }
    Some(tree)
}

fn apply<'a>(tree: &mut Tree<'a>, heir: Template<'a>) -> Option<Vec<Failure<'a>>> {
    let mut patch = Patch {
        tree,
        author: Author::default(),
        has_real_numbers: false,
        // The browser takes every attribute for a plain list, as the oldest servers do.
        version: changes::OLDEST,
        has_replaced: false,
    };
    let failures = patch.apply_all(heir.element.children().collect());
    let is_certain = failures.iter().all(|failure| {
        !matches!(failure.problem, Problem::Unsupported) && !reads_otherwise_in_browser(failure)
    });
    is_certain.then_some(failures)
}

/// The browser lets `hasclass` take several classes in one string, and it sees blanks and comments.
fn reads_otherwise_in_browser(failure: &Failure) -> bool {
    let special = regex!(r#"hasclass\([^)]*[\w-] +[\w-]|(text|node|comment)\(\)"#);
    special.is_match(failure.spec.get("expr").unwrap_or_default())
}

/// The copy that a primary template makes gets that template's tag and attributes.
fn take_root_from<'a>(tree: &mut Tree<'a>, template: Template<'a>) {
    let old_root = tree.root();
    if tree.tag(old_root) != template.element.tag() {
        let root = tree.make(template.element.tag(), None, None);
        for child in Vec::from_iter(tree.content(old_root)) {
            tree.detach(child);
            tree.insert(child, root, None);
        }
        tree.detach(old_root);
        tree.insert(root, TOP, None);
    }
    for attribute in template.element.attributes() {
        if !attribute.name.starts_with("t-inherit") {
            let value = Some(attribute.value.into());
            tree.set(tree.root(), attribute.name, value, Origin::default());
        }
    }
}
