//! Where a field or a method of one model is used.

use std::collections::BTreeSet;
use std::rc::Rc;

use rayon::prelude::*;
use ruff_text_size::Ranged;
use sdd_base::text;

use crate::addons::python::{self, Class, Literal, has_word};
use crate::addons::registry::{Model, PathEnd};
use crate::addons::xml::Element;
use crate::addons::{Module, Scope, typing};

/// Each is a line of the answer.
#[derive(Default)]
pub struct Uses {
    pub certain: Vec<String>,
    pub possible: Vec<String>,
}

struct Search<'s, 'a> {
    scope: &'s Scope<'a>,
    model: &'s Model<'a>,
    name: &'s str,
    uses: Uses,
}

pub fn uses_of<'a>(scope: &Scope<'a>, model: &Model<'a>, name: &str) -> Uses {
    let uses = Uses::default();
    let mut search = Search {
        scope,
        model,
        name,
        uses,
    };
    // The latest modules are the reader's own.
    let modules: Vec<_> = scope.modules().collect();
    for module in modules.into_iter().rev() {
        search.in_python(module);
        search.in_data(module);
    }
    search.uses
}

impl<'a> Search<'_, 'a> {
    /// The member of a mixin is also that of each model that takes it.
    fn is_of(&self, other: &Model) -> bool {
        let is_origin = |class: &&Class| {
            self.model
                .origin
                .is_some_and(|origin| std::ptr::eq(*class, &*origin.class))
        };
        other.name == self.model.name || other.classes.iter().any(is_origin)
    }

    fn is_on_path(&self, start: &Rc<Model<'a>>, path: &str) -> bool {
        if !has_word(path, self.name) {
            return false;
        }
        let PathEnd::Reached(steps) = self.scope.follow(start, path) else {
            return false;
        };
        let mut named = steps.iter().zip(path.split('.'));
        named.any(|(step, name)| name == self.name && self.is_of(&step.model))
    }

    fn in_python(&mut self, module: &'a Module) {
        let name = self.name;
        let scripts = module.scripts.par_iter().enumerate();
        let parsed: Vec<_> = scripts
            .filter(|(_, script)| has_word(script.source(), name))
            .filter_map(|(index, script)| {
                Some((index, script, python::tree(&script.file.text).ok()?))
            })
            .collect();
        for (index, script, tree) in parsed {
            let text = &script.file.text;
            let own: Vec<_> = module
                .definitions
                .iter()
                .filter(|one| one.file == index)
                .collect();
            let mut certain = BTreeSet::new();
            let mut followed = BTreeSet::new();
            typing::units_of(self.scope, text, tree.suite(), &own, &mut |unit| {
                for access in &unit.reading.accesses {
                    let start = access.attribute.attr.start();
                    if access.name() == name {
                        followed.insert(start);
                        certain.extend(self.is_of(&access.records.model).then(|| text.line(start)));
                    }
                    let mentions = typing::mentions_in(self.scope, &unit.reading, access);
                    let named = mentions
                        .iter()
                        .filter(|one| self.is_on_path(&one.model, one.path));
                    certain.extend(named.map(|mention| text.line(mention.expr.start())));
                }
            });
            for definition in own {
                if let Some(model) = self.scope.model(&definition.model).found() {
                    certain.extend(self.in_declarations(&model, &definition.class));
                }
            }
            let mut possible = BTreeSet::new();
            python::each_in_body(tree.suite(), |expr| {
                let attribute = expr.as_attribute_expr().map(|one| &one.attr);
                let unfollowed = attribute
                    .filter(|one| one.as_str() == name && !followed.contains(&one.start()));
                possible.extend(unfollowed.map(|one| text.line(one.start())));
            });
            let show = |line: &u32| {
                format!(
                    "  {}/{}:{line}  {}",
                    module.name,
                    script.path,
                    text::clip(text.on_line(*line).trim(), 120)
                )
            };
            self.uses.certain.extend(certain.iter().map(show));
            self.uses
                .possible
                .extend(possible.difference(&certain).map(show));
        }
    }

    /// The lines of the fields and decorators that name it.
    fn in_declarations(&self, model: &Rc<Model<'a>>, class: &Class) -> Vec<u32> {
        let mut lines = Vec::new();
        for field in class.fields.values() {
            let given = |argument: &str| field.get(argument).and_then(Literal::text);
            let names_method = ["compute", "inverse", "search"]
                .iter()
                .any(|one| given(one) == Some(self.name));
            let is_inverse = given("inverse_name") == Some(self.name)
                && given("comodel_name") == Some(&self.model.name);
            let is_related = given("related").is_some_and(|path| self.is_on_path(model, path));
            if is_related || is_inverse || (names_method && self.is_of(model)) {
                lines.push(field.line);
            }
        }
        for decorator in class.methods.values().flat_map(|method| &method.decorators) {
            let mut paths = decorator.arguments.iter().filter_map(Literal::text);
            if paths.any(|path| self.is_on_path(model, path)) {
                lines.push(decorator.line);
            }
        }
        lines
    }

    fn in_data(&mut self, module: &'a Module) {
        for (_, record) in module.records() {
            let Some(element) = record.element() else {
                continue;
            };
            let path = &record.file.path;
            let id = record.step.id.as_deref().unwrap_or("a record");
            let show = |line| format!("  {}/{path}:{line}  in {id}", module.name);
            let mut lines = BTreeSet::new();
            let shown = record
                .text("model")
                .filter(|_| record.model() == "ir.ui.view");
            if let Some(model) = shown.and_then(|name| self.scope.model(name).found()) {
                let arch = record.value("arch").and_then(|arch| arch.element);
                for root in arch.into_iter().flat_map(Element::children) {
                    self.in_view(root, &model, &mut lines);
                }
            } else if record.model() == self.model.name {
                lines.extend(record.value(self.name).map(|value| value.line));
            } else {
                self.uses.possible.extend(self.after_dot(element).map(show));
            }
            self.uses.certain.extend(lines.into_iter().map(show));
        }
    }

    /// The first line of a template, or of an action's code, that has `.name`.
    fn after_dot(&self, record: Element) -> Option<u32> {
        let dotted = format!(".{}", self.name);
        let has_it = |code: &str| code.contains(&dotted) && has_word(code, self.name);
        let mut nodes = record.subtree();
        let found = nodes.find(|node| {
            let mut attributes = node.attributes();
            attributes.any(|one| one.name.starts_with("t-") && has_it(one.value))
                || (node.get("name") == Some("code") && has_it(node.text()))
        });
        found.map(Element::line)
    }

    fn in_view(&self, node: Element, model: &Rc<Model<'a>>, lines: &mut BTreeSet<u32>) {
        let mut attributes = node.attributes().filter(|one| !is_prose(one.name));
        if self.is_of(model) && attributes.any(|one| has_word(one.value, self.name)) {
            lines.insert(node.line());
        }
        let opens_lines =
            node.tag() == "field" && node.get("position").is_none_or(|at| at == "inside");
        let comodel = node
            .get("name")
            .filter(|_| opens_lines && node.children().next().is_some())
            .and_then(|name| {
                self.scope
                    .comodel(model, &self.scope.optional_field(model, name)?)
            });
        for child in node.children() {
            self.in_view(child, comodel.as_ref().unwrap_or(model), lines);
        }
    }
}

fn is_prose(attribute: &str) -> bool {
    matches!(
        attribute,
        "string" | "help" | "title" | "placeholder" | "class" | "confirm" | "widget"
    )
}
