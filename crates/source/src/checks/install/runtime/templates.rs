//! Follows records through a server-side template, and into the templates that it calls.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;
use sdd_base::text::regex;

use super::readings::check_reading;
use super::site::Site;
use crate::addons::file::Text;
use crate::addons::python;
use crate::addons::typing::{self, Records, Type};
use crate::addons::views::tree::{Id, Origin, Tree};
use crate::checks::install::check::{At, Check};
use crate::checks::install::views::qweb::QWEB;

/// So many `t-call` are followed inside each other, which also ends a cycle.
const MAX_CALL_DEPTH: usize = 4;

/// The variables that are known to hold records.
pub type Known<'a> = Vec<(String, Records<'a>)>;

pub struct Template<'t, 'a> {
    check: &'t Check<'a>,
    /// The modules whose templates are followed into.
    followed: &'t [&'a str],
    /// Each template that was walked, with the names and the models of its variables.
    walked: RefCell<FxHashSet<String>>,
    /// A condition has counted something, and what follows may go by that number.
    has_counted: Cell<bool>,
}

impl<'t, 'a> Template<'t, 'a> {
    pub fn new(check: &'t Check<'a>, followed: &'t [&'a str]) -> Self {
        Self {
            check,
            followed,
            walked: RefCell::default(),
            has_counted: Cell::default(),
        }
    }

    /// Walks the template of this id, with all its extensions.
    pub fn call(&self, id: &str, known: &Known<'a>, depth: usize) {
        let module = id.split('.').next().unwrap_or_default();
        if known.is_empty() || depth > MAX_CALL_DEPTH || !self.followed.contains(&module) {
            return;
        }
        let variables = known
            .iter()
            .map(|(name, records)| format!(" {name}={}", records.model.name));
        let is_new = self
            .walked
            .borrow_mut()
            .insert(id.to_owned() + &variables.collect::<String>());
        if is_new && let Some(whole) = self.check.installed_view(id) {
            self.visit(&whole.tree, whole.tree.root(), &mut known.clone(), depth);
        }
    }

    pub fn visit(&self, tree: &Tree, node: Id, known: &mut Known<'a>, depth: usize) {
        let value_of = |name, known: &Known<'a>| {
            let attribute = tree.attributes(node).find(|one| one.name == name)?;
            self.evaluate(attribute.value, attribute.origin, known)
        };
        // What follows such a question may depend on the answer.
        if tree
            .get(node, "t-if")
            .or(tree.get(node, "t-elif"))
            .is_some_and(asks_what_exists)
        {
            return;
        }
        if tree.get(node, "t-value").is_some_and(asks_what_exists) {
            return known.clear();
        }
        let has_own_variables = ["t-foreach", "t-call"]
            .iter()
            .any(|name| tree.get(node, name).is_some());
        let mut inner = None;
        let known = if has_own_variables {
            inner.insert(known.clone())
        } else {
            known
        };
        if let Some(variable) = tree.get(node, "t-as") {
            let item = value_of("t-foreach", known).map(|all| Type::Records(all).item());
            set(known, variable, item.and_then(Type::into_records));
        }
        self.check_attributes(tree, node, known);
        for child in tree.children(node) {
            self.visit(tree, child, known, depth);
        }
        if let Some(variable) = tree.get(node, "t-set") {
            let value = value_of("t-value", known);
            set(known, variable, value);
        }
        if let Some(id) = tree.get(node, "t-call") {
            // From Odoo 19 on, the other attributes of a call set variables.
            known.retain(|(name, _)| tree.get(node, name).is_none());
            self.call(id, known, depth + 1);
        }
    }

    fn check_attributes(&self, tree: &Tree, node: Id, known: &Known<'a>) {
        for attribute in tree
            .attributes(node)
            .filter(|one| one.origin.step.is_some())
        {
            let name = attribute.name;
            let is_expression = name.starts_with("t-att-")
                || name.starts_with("t-options")
                || matches!(
                    name,
                    "t-if" | "t-elif" | "t-esc" | "t-out" | "t-raw" | "t-field" | "t-att"
                );
            if is_expression {
                self.evaluate(attribute.value, attribute.origin, known);
            } else if name.starts_with("t-attf-") {
                self.check_placeholders(attribute.value, attribute.origin, known);
            }
        }
    }

    /// A text with `{{ … }}` or `#{…}` in it.
    pub fn check_placeholders(&self, text: &str, origin: Origin, known: &Known<'a>) {
        for found in regex!(r"(?s)\{\{(.+?)\}\}|#\{(.+?)\}").captures_iter(text) {
            let (_, [code]) = found.extract();
            self.evaluate(code, origin, known);
        }
    }

    /// Reports the faults of an expression only if the module wrote it.
    fn evaluate(&self, code: &str, origin: Origin, known: &Known<'a>) -> Option<Records<'a>> {
        if code.contains("len(") {
            self.has_counted.set(true);
        }
        let may_hold_records =
            code.contains("env") || known.iter().any(|(name, _)| code.contains(name));
        if !may_hold_records {
            return None;
        }
        // In brackets the code may have several lines.
        let text = Text::new(format!("({}\n)", code.trim()));
        let expr = python::expression(&text.content).ok()?;
        let given: Vec<_> = known
            .iter()
            .map(|(name, records)| (name.as_str(), records.clone()))
            .collect();
        let (value, reading) = typing::read_expression(self.check, &expr, &given);
        if let Some(step) = origin.step {
            let at = At::of(self.check.module.record(step)).line(origin.line);
            let mut site = Site::embedded(self.check, &text, at);
            site.knows_counts = self.has_counted.get();
            check_reading(&site, &reading);
            if let Some(filter) =
                regex!(r"\|\s*(upper|lower|safe|title|capitalize|trim|join|default|length)\b")
                    .captures(code)
                && expr.is_bin_op_expr()
            {
                let message = format!(
                    "`| {}` is a filter of Jinja, and this template is Python.",
                    &filter[1]
                );
                self.check.report(
                    QWEB,
                    at,
                    message,
                    "Call a method, as in object.name.upper().",
                );
            }
        }
        value.into_records()
    }
}

fn set<'a>(known: &mut Known<'a>, variable: &str, value: Option<Records<'a>>) {
    known.retain(|(name, _)| name != variable);
    if let Some(records) = value {
        known.push((variable.to_owned(), records));
    }
}

/// `'sale_id' in doc`, `doc._name == '…'`, and their like.
fn asks_what_exists(condition: &str) -> bool {
    regex!(r#"\b(_fields|_name|hasattr)\b|['"] (not )?in \w+(\.\w+_id|\.env)?\b($|[^.(\[])"#)
        .is_match(condition)
}
