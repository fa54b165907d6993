//! What an inheriting view does to its parent.

use std::borrow::Cow;
use std::collections::VecDeque;

use odoo_facts::changes;
use sdd_base::text::quote;

use super::tree::{Author, Id, Origin, TOP, Tree};
use super::xpath;
use crate::addons::xml::Element;

pub enum Problem {
    NotLocated,
    /// Why Odoo refuses the element.
    Invalid(String),
    /// Its effect cannot be told, so neither can that of any later one.
    Unsupported,
}

pub struct Failure<'a> {
    pub spec: Element<'a>,
    pub problem: Problem,
}

/// Applies the elements of one view.
pub struct Patch<'t, 'a> {
    pub tree: &'t mut Tree<'a>,
    pub author: Author<'a>,
    /// Some of the tree is from an instance, which has records' real numbers.
    pub has_real_numbers: bool,
    pub version: u32,
    /// It took a node away, after which Odoo validates the whole view.
    pub has_replaced: bool,
}

fn invalid<T>(spec: Element, why: impl Into<String>) -> Result<T, Failure> {
    Err(Failure {
        spec,
        problem: Problem::Invalid(why.into()),
    })
}

impl<'a> Patch<'_, 'a> {
    /// Goes on after a failure, where Odoo stops, so that one run finds them all.
    pub fn apply_all(&mut self, specs: impl Iterator<Item = Element<'a>>) -> Vec<Failure<'a>> {
        let (mut specs, mut failures): (VecDeque<_>, _) = (specs.collect(), Vec::new());
        while let Some(spec) = specs.pop_front() {
            match spec.tag() {
                "data" => specs.extend(spec.children()),
                _ => failures.extend(self.apply(spec).err()),
            }
        }
        failures
    }

    fn locate(&self, spec: Element<'a>) -> Result<Id, Failure<'a>> {
        let tree = &*self.tree;
        let mut same_tag = tree
            .subtree(TOP)
            .filter(|node| tree.tag(*node) == spec.tag());
        let found = match (spec.tag(), spec.get("expr")) {
            ("xpath", None) => return invalid(spec, "it has no `expr`"),
            ("xpath", Some(expr)) => match xpath::first(tree, &self.author.numbered(expr)) {
                Ok(found) => found.filter(|node| tree.text(*node).is_none()),
                Err(xpath::Failure::Invalid(why)) => {
                    return invalid(
                        spec,
                        format!("{} is no valid XPath: {why}", quote(expr, 120)),
                    );
                }
                Err(xpath::Failure::Unsupported) => {
                    return Err(Failure {
                        spec,
                        problem: Problem::Unsupported,
                    });
                }
            },
            ("field", _) => same_tag.find(|node| tree.get(*node, "name") == spec.get("name")),
            _ => same_tag.find(|node| {
                let mut wanted = spec
                    .attributes()
                    .filter(|(name, ..)| !matches!(*name, "position" | "version"));
                wanted.all(|(name, value, _)| {
                    tree.get(*node, name)
                        .is_some_and(|own| own == value || own == self.author.numbered(value))
                })
            }),
        };
        match found {
            Some(node) => Ok(node),
            None if spec.attributes().any(|(_, value, _)| value.contains("%("))
                && self.has_real_numbers =>
            {
                Err(Failure {
                    spec,
                    problem: Problem::Unsupported,
                })
            }
            None => Err(Failure {
                spec,
                problem: Problem::NotLocated,
            }),
        }
    }

    fn apply(&mut self, spec: Element<'a>) -> Result<(), Failure<'a>> {
        let target = self.locate(spec)?;
        let parent = self.tree.parent(target).unwrap_or(TOP);
        match (
            spec.get("position").unwrap_or("inside"),
            spec.get("mode").unwrap_or("outer"),
        ) {
            ("attributes", _) => {
                let mut attributes = spec.subtree().filter(|inner| inner.tag() == "attribute");
                attributes.try_for_each(|attribute| self.set_attribute(target, attribute))
            }
            ("inside", _) => self.add(spec, target, None),
            ("before" | "after", _) if parent == TOP => {
                invalid(spec, "nothing can stand beside the view's root")
            }
            ("before", _) => self.add(spec, parent, Some(target)),
            ("after", _) => self.add(spec, parent, self.tree.next(target)),
            ("replace", "outer") => self.replace(spec, target, parent),
            ("replace", "inner") => {
                self.has_replaced = true;
                let fresh = self.content_of(spec, target, &mut None)?;
                self.tree
                    .content(target)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|old| self.tree.detach(old));
                fresh
                    .into_iter()
                    .for_each(|node| self.tree.insert(node, target, None));
                Ok(())
            }
            ("replace", mode) => invalid(
                spec,
                format!("mode {} is neither outer nor inner", quote(mode, 40)),
            ),
            (position, _) => invalid(
                spec,
                format!(
                    "position {} is none of inside, before, after, replace and attributes",
                    quote(position, 40)
                ),
            ),
        }
    }

    fn replace(&mut self, spec: Element<'a>, target: Id, parent: Id) -> Result<(), Failure<'a>> {
        self.has_replaced = true;
        let (first_new, name) = (
            self.tree.size() as Id,
            self.tree.get(target, "t-name").map(str::to_owned),
        );
        match spec.children().next() {
            None if parent == TOP => {
                return Err(Failure {
                    spec,
                    problem: Problem::Unsupported,
                });
            }
            Some(root) if parent == TOP => {
                let root = self.tree.import(root, self.author);
                self.tree.insert(root, TOP, None);
                name.into_iter().for_each(|name| {
                    self.tree
                        .set(root, "t-name", Some(name.into()), Origin::default())
                });
            }
            _ => self.add(spec, parent, Some(target))?,
        }
        self.tree.detach(target);
        // `$0` stands for the node that is replaced.
        let marker =
            (first_new..self.tree.size() as Id).find(|node| self.tree.text(*node) == Some("$0"));
        if let Some((marker, holder)) = marker.and_then(|marker| {
            Some((
                marker,
                self.tree
                    .parent(marker)
                    .filter(|holder| *holder >= first_new)?,
            ))
        }) {
            self.tree.detach(marker);
            self.tree.insert(target, holder, None);
        }
        Ok(())
    }

    fn add(
        &mut self,
        spec: Element<'a>,
        parent: Id,
        mut before: Option<Id>,
    ) -> Result<(), Failure<'a>> {
        let nodes = self.content_of(spec, parent, &mut before)?;
        nodes
            .into_iter()
            .for_each(|node| self.tree.insert(node, parent, before));
        Ok(())
    }

    /// The nodes to place in `parent`. Each move is located before any new node is in the tree.
    fn content_of(
        &mut self,
        spec: Element<'a>,
        parent: Id,
        before: &mut Option<Id>,
    ) -> Result<Vec<Id>, Failure<'a>> {
        let mut nodes = Vec::new();
        for child in spec.content() {
            if child.get("position") != Some("move") {
                nodes.push(self.tree.import(child, self.author));
                continue;
            }
            if child.children().next().is_some() {
                return invalid(child, "an element with position=\"move\" must be empty");
            }
            let moved = self.locate(child)?;
            if moved == parent || self.tree.ancestors(parent).any(|above| above == moved) {
                return Err(Failure {
                    spec,
                    problem: Problem::Unsupported,
                });
            }
            if *before == Some(moved) {
                *before = self.tree.next(moved);
            }
            self.tree.detach(moved);
            nodes.push(moved);
        }
        Ok(nodes)
    }

    fn set_attribute(&mut self, target: Id, attribute: Element<'a>) -> Result<(), Failure<'a>> {
        let Some(name) = attribute.given("name") else {
            return invalid(attribute, "it has no `name`");
        };
        let is_known = |key: &str| {
            matches!(key, "name" | "add" | "remove" | "separator") || key.starts_with("data-oe-")
        };
        let is_modern = !changes::ATTRS.has(self.version);
        if let Some((key, ..)) = attribute
            .attributes()
            .find(|(key, ..)| is_modern && !is_known(key))
        {
            return invalid(
                attribute,
                format!("<attribute> takes name, add, remove and separator, not `{key}`"),
            );
        }
        let (add, remove) = (attribute.given("add"), attribute.given("remove"));
        let value: Cow<str> = if add.is_none() && remove.is_none() {
            if name == "name" {
                self.author.numbered(attribute.text())
            } else {
                attribute.text().into()
            }
        } else if !attribute.text().is_empty() {
            return invalid(
                attribute,
                "<attribute> with `add` or `remove` can have no text",
            );
        } else if is_modern && is_python(name) {
            let Some(operator @ ("and" | "or")) = attribute.get("separator").map(str::trim) else {
                return invalid(
                    attribute,
                    format!(
                        "`{name}` is an expression, so its separator must be \"and\" or \"or\""
                    ),
                );
            };
            join_conditions(
                self.tree.get(target, name).unwrap_or_default(),
                operator,
                add,
                remove,
            )
            .into()
        } else {
            let separator = attribute.given("separator").unwrap_or(",");
            let parts = |list: Option<&str>| -> Vec<String> {
                let list = list.unwrap_or_default();
                let parts: Vec<_> = if separator == " " {
                    list.split_whitespace().collect()
                } else {
                    list.split(separator).collect()
                };
                parts
                    .into_iter()
                    .map(|part| part.trim().to_owned())
                    .filter(|part| !part.is_empty())
                    .collect()
            };
            let (mut values, removed) = (parts(self.tree.get(target, name)), parts(remove));
            values.retain(|value| !removed.contains(value));
            [values, parts(add)].concat().join(separator).into()
        };
        let origin = Origin {
            step: self.author.step,
            line: attribute.line(),
        };
        self.tree.set(
            target,
            name,
            Some(value).filter(|value| !value.is_empty()),
            origin,
        );
        Ok(())
    }
}

fn is_python(attribute: &str) -> bool {
    matches!(
        attribute,
        "readonly" | "required" | "invisible" | "column_invisible" | "t-if" | "t-elif"
    ) || attribute.starts_with("decoration-")
}

fn join_conditions(old: &str, operator: &str, add: Option<&str>, remove: Option<&str>) -> String {
    let mut value = old.to_owned();
    if let Some(remove) = remove {
        let forms = [
            format!("({remove}) {operator} "),
            format!(" {operator} ({remove})"),
            format!("{remove} {operator} "),
            format!(" {operator} {remove}"),
        ];
        value = match forms.iter().find(|form| old.contains(*form)) {
            _ if old.trim_matches(['(', ')']) == remove.trim_matches(['(', ')']) => String::new(),
            Some(form) => old.replacen(form, "", 1),
            None => value,
        };
    }
    match add {
        Some(add) if value.is_empty() => add.to_owned(),
        Some(add) => format!("({value}) {operator} ({add})"),
        None => value,
    }
}
