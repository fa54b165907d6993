//! A view's architecture while inheritance changes it.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use sdd_base::text::regex;

use crate::addons::data::qualified;
use crate::addons::xml::Element;

/// A node of one [`Tree`]. A node that is made later has a higher id.
pub type Id = u32;

/// The document, which holds the root element. As a link it means "none".
pub const TOP: Id = 0;

/// No record's number has this bit set.
const ABOVE_REAL_NUMBERS: u32 = 1 << 31;

/// Where a node or an attribute was written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Origin {
    /// The record in the module under check. `None` in any other module.
    pub step: Option<usize>,
    pub line: u32,
}

/// The record that gave a view its arch.
#[derive(Clone, Copy, Default)]
pub struct Author<'a> {
    pub module: &'a str,
    /// `None` outside the module under check.
    pub step: Option<usize>,
}

impl Author<'_> {
    /// Odoo's loader puts a record's number in the place of each `%(xml_id)d`. Here it is a number
    /// that is made from the id, so that the same id gives the same text in every view.
    pub fn numbered(self, text: &str) -> Cow<'_, str> {
        if !text.contains("%(") {
            return text.into();
        }
        regex!(r"%\(([\w.]+)\)[ds]").replace_all(text, |found: &regex::Captures| {
            let id = qualified(self.module, &found[1]);
            let hash = FxBuildHasher.hash_one(&*id) as u32;
            (hash | ABOVE_REAL_NUMBERS).to_string()
        })
    }
}

/// An attribute as it stands after inheritance.
#[derive(Clone, Copy)]
pub struct Attribute<'a, 't> {
    pub name: &'a str,
    pub value: &'t str,
    pub origin: Origin,
}

/// A change to an attribute. It hides the value that the node's element has.
struct Edit<'a> {
    name: &'a str,
    /// `None` removes the attribute.
    value: Option<Cow<'a, str>>,
    origin: Origin,
}

#[derive(Default)]
struct Node<'a> {
    tag: &'a str,
    /// Gives the attributes or the text.
    element: Option<Element<'a>>,
    step: Option<usize>,
    edits: Vec<Edit<'a>>,
    parent: Id,
    first_child: Id,
    last_child: Id,
    previous: Id,
    next: Id,
}

/// XML that can be changed, in which each node and attribute remembers where it was written.
///
/// Nodes borrow their text from the parsed files. None is ever freed, so an id stays valid after
/// its node has been detached.
pub struct Tree<'a> {
    nodes: Vec<Node<'a>>,
}

fn linked(id: Id) -> Option<Id> {
    if id == TOP { None } else { Some(id) }
}

impl<'a> Tree<'a> {
    pub fn empty() -> Self {
        Self {
            nodes: vec![Node::default()],
        }
    }

    fn node(&self, id: Id) -> &Node<'a> {
        &self.nodes[id as usize]
    }

    fn node_mut(&mut self, id: Id) -> &mut Node<'a> {
        &mut self.nodes[id as usize]
    }

    /// A node that is not yet placed, without children.
    pub fn make(&mut self, tag: &'a str, element: Option<Element<'a>>, step: Option<usize>) -> Id {
        self.nodes.push(Node {
            tag,
            element,
            step,
            ..Node::default()
        });
        self.nodes.len() as Id - 1
    }

    /// A copy of an element with all that is in it, not yet placed.
    pub fn import(&mut self, element: Element<'a>, author: Author) -> Id {
        let id = self.make(element.tag(), Some(element), author.step);
        if matches!(element.tag(), "button" | "a")
            && let Some(name) = element.get("name")
            && let Cow::Owned(name) = author.numbered(name)
        {
            self.set(id, "name", Some(name.into()), self.origin(id));
        }
        for child in element.content() {
            let child = self.import(child, author);
            self.insert(child, id, None);
        }
        id
    }

    /// Places a detached node in `parent`, before a child or last.
    pub fn insert(&mut self, id: Id, parent: Id, before: Option<Id>) {
        let next = before.unwrap_or(TOP);
        let previous = match before {
            Some(before) => self.node(before).previous,
            None => self.node(parent).last_child,
        };
        self.node_mut(id).parent = parent;
        self.link(parent, previous, id);
        self.link(parent, id, next);
    }

    /// Takes a node out of its parent. It keeps all that is inside it.
    pub fn detach(&mut self, id: Id) {
        let Node {
            parent,
            previous,
            next,
            ..
        } = *self.node(id);
        let is_placed = previous != TOP || self.node(parent).first_child == id;
        if is_placed {
            self.link(parent, previous, next);
        }
        let node = self.node_mut(id);
        node.parent = TOP;
        node.previous = TOP;
        node.next = TOP;
    }

    /// Makes two children of `parent` neighbours. [`TOP`] stands for the start or the end.
    fn link(&mut self, parent: Id, left: Id, right: Id) {
        match left {
            TOP => self.node_mut(parent).first_child = right,
            _ => self.node_mut(left).next = right,
        }
        match right {
            TOP => self.node_mut(parent).last_child = left,
            _ => self.node_mut(right).previous = left,
        }
    }

    pub fn root(&self) -> Id {
        self.node(TOP).first_child
    }

    /// How many nodes were ever made.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    /// Empty for text and for the document.
    pub fn tag(&self, id: Id) -> &'a str {
        self.node(id).tag
    }

    /// The element from which the node was made.
    pub fn element(&self, id: Id) -> Option<Element<'a>> {
        self.node(id).element
    }

    /// The text of a text node.
    pub fn text(&self, id: Id) -> Option<&'a str> {
        self.node(id)
            .element
            .filter(|element| element.is_text())
            .map(Element::text)
    }

    pub fn parent(&self, id: Id) -> Option<Id> {
        linked(id).map(|id| self.node(id).parent)
    }

    pub fn next(&self, id: Id) -> Option<Id> {
        linked(self.node(id).next)
    }

    pub fn previous(&self, id: Id) -> Option<Id> {
        linked(self.node(id).previous)
    }

    /// Child elements and text.
    pub fn content(&self, id: Id) -> impl Iterator<Item = Id> {
        let first = linked(self.node(id).first_child);
        std::iter::successors(first, |child| self.next(*child))
    }

    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        self.content(id)
            .filter(|child| !self.tag(*child).is_empty())
    }

    /// Nearest first, up to the document.
    pub fn ancestors(&self, id: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(self.parent(id), |above| self.parent(*above))
    }

    /// The node and all inside it, in document order.
    pub fn subtree(&self, start: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(start), move |id| self.next_in_subtree(*id, start))
    }

    fn next_in_subtree(&self, mut id: Id, start: Id) -> Option<Id> {
        if let Some(first) = linked(self.node(id).first_child) {
            return Some(first);
        }
        while id != start {
            if let Some(next) = self.next(id) {
                return Some(next);
            }
            id = self.node(id).parent;
        }
        None
    }

    /// The value of an attribute.
    pub fn get(&self, id: Id, name: &str) -> Option<&str> {
        let node = self.node(id);
        match node.edits.iter().find(|edit| edit.name == name) {
            Some(edit) => edit.value.as_deref(),
            None => node.element?.get(name),
        }
    }

    /// The attribute, unless it is empty.
    pub fn given(&self, id: Id, name: &str) -> Option<&str> {
        self.get(id, name).filter(|value| !value.is_empty())
    }

    /// Those that are as they were written come first, and then those that were changed.
    pub fn attributes(&self, id: Id) -> impl Iterator<Item = Attribute<'a, '_>> {
        let node = self.node(id);
        let written = node.element.into_iter().flat_map(Element::attributes);
        let unchanged = written
            .filter(|written| node.edits.iter().all(|edit| edit.name != written.name))
            .map(|written| Attribute {
                name: written.name,
                value: written.value,
                origin: Origin {
                    step: node.step,
                    line: written.line,
                },
            });
        let changed = node.edits.iter().filter_map(|edit| {
            Some(Attribute {
                name: edit.name,
                value: edit.value.as_deref()?,
                origin: edit.origin,
            })
        });
        unchanged.chain(changed)
    }

    /// Sets an attribute. `None` removes it.
    pub fn set(&mut self, id: Id, name: &'a str, value: Option<Cow<'a, str>>, origin: Origin) {
        let edits = &mut self.node_mut(id).edits;
        edits.retain(|edit| edit.name != name);
        edits.push(Edit {
            name,
            value,
            origin,
        });
    }

    pub fn origin(&self, id: Id) -> Origin {
        Origin {
            step: self.node(id).step,
            line: self.node(id).element.map_or(1, Element::line),
        }
    }

    /// Where a record made the node or changed its attributes, if it did.
    pub fn touched_by(&self, id: Id, step: usize) -> Option<Origin> {
        let edits = self.node(id).edits.iter().map(|edit| edit.origin);
        std::iter::once(self.origin(id))
            .chain(edits)
            .find(|origin| origin.step == Some(step))
    }
}
