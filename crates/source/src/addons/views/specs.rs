//! What an inheriting view does to its parent.
//!
//! Odoo calls each outermost element of such a view a spec. A spec locates one node, and its
//! `position` says what happens there.

use std::collections::VecDeque;

use sdd_base::text::quote;

use super::attribute_spec;
use super::failure::Failure;
use super::tree::{Author, Id, Origin, TOP, Tree};
use super::xpath;
use crate::addons::xml::{Attribute, Element};

type Outcome<'a, T = ()> = Result<T, Failure<'a>>;

/// Applies the specs of one view.
pub struct Patch<'t, 'a> {
    pub tree: &'t mut Tree<'a>,
    pub author: Author<'a>,
    /// Some of the tree is from an instance, which has records' real numbers.
    pub has_real_numbers: bool,
    pub version: u32,
    /// It took a node away, after which Odoo validates the whole view.
    pub has_replaced: bool,
}

/// Where new nodes go.
#[derive(Clone, Copy)]
struct Gap {
    parent: Id,
    /// `None` stands for the end of the parent.
    before: Option<Id>,
}

impl Gap {
    fn at_end_of(parent: Id) -> Self {
        Self {
            parent,
            before: None,
        }
    }
}

impl<'a> Patch<'_, 'a> {
    /// Goes on after a failure, where Odoo stops, so that one run finds them all.
    pub fn apply_all(&mut self, specs: Vec<Element<'a>>) -> Vec<Failure<'a>> {
        let mut queue = VecDeque::from(specs);
        let mut failures = Vec::new();
        while let Some(spec) = queue.pop_front() {
            if spec.tag() == "data" {
                queue.extend(spec.children());
            } else if let Err(failure) = self.apply(spec) {
                failures.push(failure);
            }
        }
        failures
    }

    fn apply(&mut self, spec: Element<'a>) -> Outcome<'a> {
        let target = self.locate(spec)?;
        let parent = self.tree.parent(target).unwrap_or(TOP);
        let beside = |before| Gap { parent, before };
        match spec.get("position").unwrap_or("inside") {
            "attributes" => self.set_attributes(spec, target),
            "inside" => self.add(spec, Gap::at_end_of(target)),
            "before" | "after" if parent == TOP => {
                let why = "nothing can stand beside the view's root";
                Err(Failure::invalid(spec, why))
            }
            "before" => self.add(spec, beside(Some(target))),
            "after" => self.add(spec, beside(self.tree.next(target))),
            "replace" => match spec.get("mode").unwrap_or("outer") {
                "outer" => self.replace_node(spec, target, parent),
                "inner" => self.replace_content(spec, target),
                mode => {
                    let why = format!("mode {} is neither outer nor inner", quote(mode, 40));
                    Err(Failure::invalid(spec, why))
                }
            },
            position => {
                let why = format!(
                    "position {} is none of inside, before, after, replace and attributes",
                    quote(position, 40)
                );
                Err(Failure::invalid(spec, why))
            }
        }
    }

    fn locate(&self, spec: Element<'a>) -> Outcome<'a, Id> {
        let found = if spec.tag() == "xpath" {
            self.find_by_xpath(spec)?
        } else {
            self.find_alike(spec)
        };
        if let Some(node) = found {
            return Ok(node);
        }
        // The real number for which `%(xml_id)d` stands is not known here.
        let has_number = spec.attributes().any(|one| one.value.contains("%("));
        if has_number && self.has_real_numbers {
            Err(Failure::unsupported(spec))
        } else {
            Err(Failure::not_located(spec))
        }
    }

    fn find_by_xpath(&self, spec: Element<'a>) -> Outcome<'a, Option<Id>> {
        let Some(expr) = spec.get("expr") else {
            return Err(Failure::invalid(spec, "it has no `expr`"));
        };
        match xpath::first(self.tree, &self.author.numbered(expr)) {
            Ok(found) => Ok(found.filter(|node| self.tree.text(*node).is_none())),
            Err(xpath::Error::Invalid(why)) => {
                let why = format!("{} is no valid XPath: {why}", quote(expr, 120));
                Err(Failure::invalid(spec, why))
            }
            Err(xpath::Error::Unsupported) => Err(Failure::unsupported(spec)),
        }
    }

    /// The first node with the spec's tag and attributes. Of a field, only the name must match.
    fn find_alike(&self, spec: Element<'a>) -> Option<Id> {
        let tree = &*self.tree;
        let tag = spec.tag();
        let mut same_tag = tree.subtree(TOP).filter(|node| tree.tag(*node) == tag);
        if tag == "field" {
            let name = spec.get("name");
            return same_tag.find(|node| tree.get(*node, "name") == name);
        }
        same_tag.find(|node| spec.attributes().all(|one| self.matches(*node, one)))
    }

    fn matches(&self, node: Id, wanted: Attribute) -> bool {
        if matches!(wanted.name, "position" | "version") {
            return true;
        }
        let own = self.tree.get(node, wanted.name);
        own.is_some_and(|own| own == wanted.value || own == self.author.numbered(wanted.value))
    }

    fn add(&mut self, spec: Element<'a>, mut gap: Gap) -> Outcome<'a> {
        let nodes = self.nodes_for(spec, &mut gap)?;
        self.fill(gap, nodes);
        Ok(())
    }

    fn fill(&mut self, gap: Gap, nodes: Vec<Id>) {
        for node in nodes {
            self.tree.insert(node, gap.parent, gap.before);
        }
    }

    /// The spec's content, as nodes that are not yet placed. Each move is located before any new
    /// node is in the tree.
    fn nodes_for(&mut self, spec: Element<'a>, gap: &mut Gap) -> Outcome<'a, Vec<Id>> {
        let mut nodes = Vec::new();
        for child in spec.content() {
            if child.get("position") != Some("move") {
                nodes.push(self.tree.import(child, self.author));
                continue;
            }
            if child.children().next().is_some() {
                let why = "an element with position=\"move\" must be empty";
                return Err(Failure::invalid(child, why));
            }
            let moved = self.locate(child)?;
            let is_moved_into_itself =
                moved == gap.parent || self.tree.ancestors(gap.parent).any(|one| one == moved);
            if is_moved_into_itself {
                return Err(Failure::unsupported(spec));
            }
            if gap.before == Some(moved) {
                gap.before = self.tree.next(moved);
            }
            self.tree.detach(moved);
            nodes.push(moved);
        }
        Ok(nodes)
    }

    fn replace_content(&mut self, spec: Element<'a>, target: Id) -> Outcome<'a> {
        self.has_replaced = true;
        let mut gap = Gap::at_end_of(target);
        let nodes = self.nodes_for(spec, &mut gap)?;
        let old_content: Vec<_> = self.tree.content(target).collect();
        for old in old_content {
            self.tree.detach(old);
        }
        self.fill(gap, nodes);
        Ok(())
    }

    fn replace_node(&mut self, spec: Element<'a>, target: Id, parent: Id) -> Outcome<'a> {
        self.has_replaced = true;
        let first_new = self.tree.size() as Id;
        if parent == TOP {
            self.add_new_root(spec, target)?;
        } else {
            let before = Some(target);
            self.add(spec, Gap { parent, before })?;
        }
        self.tree.detach(target);

        // `$0` inside a new element stands for the node that is replaced.
        let mut new_nodes = first_new..self.tree.size() as Id;
        if let Some(marker) = new_nodes.find(|node| self.tree.text(*node) == Some("$0"))
            && let Some(holder) = self.tree.parent(marker)
            && holder >= first_new
        {
            self.tree.detach(marker);
            self.tree.insert(target, holder, None);
        }
        Ok(())
    }

    /// The spec's first element becomes the root, and keeps the name of the old one.
    fn add_new_root(&mut self, spec: Element<'a>, old_root: Id) -> Outcome<'a> {
        let Some(element) = spec.children().next() else {
            return Err(Failure::unsupported(spec));
        };
        let root = self.tree.import(element, self.author);
        self.tree.insert(root, TOP, None);
        if let Some(name) = self.tree.get(old_root, "t-name") {
            let name = name.to_owned().into();
            self.tree.set(root, "t-name", Some(name), Origin::default());
        }
        Ok(())
    }

    fn set_attributes(&mut self, spec: Element<'a>, target: Id) -> Outcome<'a> {
        for attribute in spec.subtree().filter(|inner| inner.tag() == "attribute") {
            let Some(name) = attribute.given("name") else {
                return Err(Failure::invalid(attribute, "it has no `name`"));
            };
            let old = self.tree.get(target, name).unwrap_or_default();
            let value = attribute_spec::new_value(attribute, name, old, self.author, self.version)
                .map_err(|why| Failure::invalid(attribute, why))?;
            let origin = Origin {
                step: self.author.step,
                line: attribute.line(),
            };
            // An empty value removes the attribute.
            let value = if value.is_empty() { None } else { Some(value) };
            self.tree.set(target, name, value, origin);
        }
        Ok(())
    }
}
