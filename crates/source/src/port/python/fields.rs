//! Renames fields wherever Python names them.

use ruff_python_ast::{Expr, ExprCall, ExprDict, Stmt, StmtFunctionDef};
use rustc_hash::FxHashSet;

use super::syntax::{
    assignment, content, entry, expressions, items, method_of, name_of, span, statements, text_of,
};
use super::units::{self, Unit};
use crate::addons::python::{chain, last_name};
use crate::port::edits::{Edits, insertion};
use crate::port::field_paths::{self, Access};
use crate::port::job::Job;

/// So many variables of one function are followed, which bounds the recursion.
const MAX_VARIABLES: usize = 100;

pub fn port(job: &Job, suite: &[Stmt], edits: &mut Edits) {
    for unit in units::of_file(job, suite) {
        let mut fields = Fields::new(job, &unit, edits);
        fields.port_declaration();
        if let Some(function) = unit.function {
            fields.port_method(function);
        }
        fields.port_code();
    }
}

/// The search for fields in one unit.
pub struct Fields<'r, 't, 'j, 'a, 's> {
    job: &'j Job<'a>,
    unit: &'r Unit<'t, 'j, 'a>,
    edits: &'r mut Edits<'s>,
    /// Where the strings start that have been dealt with.
    seen: FxHashSet<usize>,
    /// The variables that have been followed to their assignments.
    followed: FxHashSet<&'t str>,
}

impl<'r, 't, 'j, 'a, 's> Fields<'r, 't, 'j, 'a, 's> {
    pub fn new(job: &'j Job<'a>, unit: &'r Unit<'t, 'j, 'a>, edits: &'r mut Edits<'s>) -> Self {
        Self {
            job,
            unit,
            edits,
            seen: FxHashSet::default(),
            followed: FxHashSet::default(),
        }
    }

    /// Ports attributes and the arguments of the ORM's methods, and lists what stays in doubt.
    pub fn port_code(&mut self) {
        let all = expressions(self.unit.body);
        for call in all.iter().filter_map(|expr| expr.as_call_expr()) {
            self.port_call(call);
        }
        for test in all.iter().filter_map(|expr| expr.as_compare_expr()) {
            if let Expr::Attribute(field) = &*test.left
                && let Some(model) = self.unit.values.model_of(&field.value)
            {
                self.port_choices(&model, &field.attr, &test.comparators[0]);
            }
        }
        for expr in all {
            if let Expr::Attribute(attribute) = expr {
                let model = self.unit.values.model_of(&attribute.value);
                let is_own = matches!(name_of(&attribute.value), Some("self" | "cls"));
                let access = if attribute.ctx.is_load() {
                    Access::Read
                } else {
                    Access::Write
                };
                if model.is_some() || !is_own || self.unit.values.is_records(&attribute.value) {
                    let name = span(&attribute.attr);
                    field_paths::port(self.job, model.as_deref(), name, access, self.edits);
                }
            } else if text_of(expr).is_some_and(|text| !text.contains(' ') && text.contains('_')) {
                self.port_path(expr, None, Access::Read);
            }
        }
    }

    /// A field that a class declares.
    fn port_declaration(&mut self) {
        if let [stmt] = self.unit.body
            && self.unit.function.is_none()
            && let Some((target, Expr::Call(call))) = assignment(stmt)
            && let Some(("fields", _)) = chain(&call.func)
            && let Some(model) = self.unit.model
        {
            let name = span(target);
            let comodel = field_paths::port(self.job, Some(model), name, Access::Write, self.edits);
            let argument = |name| Some(&call.arguments.find_keyword(name)?.value);
            if let Some(related) = argument("related") {
                self.port_path(related, Some(model), Access::Write);
            }
            if let Some(depends) = argument("depends") {
                self.port_paths(depends, Some(model));
            }
            if let Some(domain) = argument("domain") {
                self.port_domain(domain, comodel.as_deref());
            }
        }
    }

    /// The decorators of a model's method, and the values that it is given.
    fn port_method(&mut self, function: &'t StmtFunctionDef) {
        let Some(model) = self.unit.model else {
            return;
        };
        let decorators = function.decorator_list.iter();
        for call in decorators.filter_map(|decorator| decorator.expression.as_call_expr()) {
            let access = match last_name(&call.func) {
                "depends" => Access::Read,
                "onchange" | "constrains" => Access::Write,
                _ => continue,
            };
            for path in &call.arguments.args {
                self.port_path(path, Some(model), access);
            }
        }
        if matches!(function.name.as_str(), "create" | "write")
            && let Some(values) = function.parameters.args.get(1)
        {
            self.port_values_in(values.name().as_str(), model);
        }
    }

    fn port_call(&mut self, call: &'t ExprCall) {
        let Some((receiver, method)) = method_of(call) else {
            return;
        };
        let Some(model) = self.unit.values.model_of(receiver) else {
            return;
        };
        let arguments = &call.arguments;
        let first = arguments.args.first();
        let first = first.or_else(|| Some(&arguments.keywords.first()?.value));
        let Some(first) = first else {
            return;
        };
        match method {
            "create" | "write" | "new" | "update" | "copy" => self.port_values(first, &model),
            "mapped" | "filtered" | "sorted" | "grouped" => {
                self.port_path(first, Some(&model), Access::Read);
            }
            "search" | "search_count" | "_search" | "filtered_domain" | "search_read"
            | "search_fetch" | "read_group" | "_read_group" => {
                self.port_domain(first, Some(&model));
            }
            _ => {}
        }
    }

    /// Ports a string that is a path of fields, and gives the model at its end.
    fn port_path(&mut self, path: &Expr, model: Option<&str>, access: Access) -> Option<String> {
        let inside = content(path, self.edits.source)?;
        if !self.seen.insert(inside.start) {
            return None;
        }
        field_paths::port(self.job, model, inside, access, self.edits)
    }

    fn port_paths(&mut self, list: &Expr, model: Option<&str>) {
        for path in items(list) {
            self.port_path(path, model, Access::Read);
        }
    }

    pub fn port_domain(&mut self, domain: &'t Expr, model: Option<&str>) {
        match (domain, items(domain)) {
            (_, [path, operator, value]) if text_of(operator).is_some() && is_path(path) => {
                let comodel = self.port_path(path, model, Access::Read);
                if matches!(text_of(operator), Some("any" | "not any")) {
                    self.port_domain(value, comodel.as_deref());
                } else if let Some(model) = model {
                    self.port_choices(model, text_of(path).unwrap_or_default(), value);
                }
            }
            (Expr::BinOp(sum), _) => {
                self.port_domain(&sum.left, model);
                self.port_domain(&sum.right, model);
            }
            (Expr::Call(call), _) if matches!(last_name(&call.func), "AND" | "OR") => {
                for part in &call.arguments.args {
                    self.port_domain(part, model);
                }
            }
            (Expr::Name(name), _) => {
                for value in self.follow(&name.id) {
                    self.port_domain(value, model);
                }
            }
            (_, parts) => {
                for part in parts {
                    self.port_domain(part, model);
                }
            }
        }
    }

    /// The one value or the several values that a field is given or compared with.
    pub fn port_choices(&mut self, model: &str, name: &str, value: &Expr) {
        let field = field_paths::dotted(self.job, model, name);
        for choice in items(value).iter().chain([value]) {
            if let Some(inside) = content(choice, self.edits.source) {
                field_paths::port_value(self.job, &field, inside, self.edits);
            }
        }
    }

    /// All that is assigned to a variable. It gives that only once, which also ends a cycle.
    fn follow(&mut self, variable: &'t str) -> Vec<&'t Expr> {
        if self.followed.len() >= MAX_VARIABLES || !self.followed.insert(variable) {
            return Vec::new();
        }
        let assignments = statements(self.unit.body)
            .into_iter()
            .filter_map(assignment);
        assignments
            .filter(|(target, _)| name_of(target) == Some(variable))
            .map(|(_, value)| value)
            .collect()
    }

    /// The values of one record or of several, or the commands for a field that leads to `model`.
    pub fn port_values(&mut self, values: &'t Expr, model: &str) {
        match values {
            Expr::Dict(dict) => self.port_dict(dict, model),
            Expr::Name(name) => self.port_values_in(&name.id, model),
            Expr::ListComp(list) => self.port_values(&list.elt, model),
            Expr::Call(call) => {
                if let Some((receiver, "create" | "update")) = method_of(call)
                    && last_name(receiver) == "Command"
                    && let Some(last) = call.arguments.args.last()
                {
                    self.port_values(last, model);
                }
            }
            Expr::Tuple(_) => {
                if let [_, _, last] = items(values) {
                    self.port_values(last, model);
                }
            }
            _ => {
                for item in items(values) {
                    self.port_values(item, model);
                }
            }
        }
    }

    fn port_dict(&mut self, dict: &'t ExprDict, model: &str) {
        for item in &dict.items {
            let Some(key) = &item.key else {
                continue;
            };
            let name = text_of(key).unwrap_or_default();
            if field_paths::is_dropped_from_cron(self.job, model, name) {
                let whole = span(key).start..span(&item.value).end;
                let value = &self.edits.source[span(&item.value)];
                let removal = self.edits.item_removal(whole);
                field_paths::drop_from_cron(name, value, removal, self.edits);
                continue;
            }
            if let Some(comodel) = self.port_path(key, Some(model), Access::Write) {
                self.port_values(&item.value, &comodel);
            }
            let field = field_paths::dotted(self.job, model, name);
            let choice = text_of(&item.value).unwrap_or_default();
            if field_paths::is_storable_type(self.job, &field, choice)
                && entry(dict, "is_storable").is_none()
                && let Some(inside) = content(&item.value, self.edits.source)
            {
                let end = span(&item.value).end;
                let quote = &self.edits.source[inside.end..end];
                let start = span(key).start;
                let mut gap = " ".to_owned();
                if self.edits.starts_line(start) {
                    gap = format!("\n{}", self.edits.indent(start));
                }
                let flag = insertion(end, format!(",{gap}{quote}is_storable{quote}: True"));
                let parts = vec![(inside, "consu".to_owned()), flag];
                self.edits
                    .rewrite(parts, "product → consu, with is_storable");
            } else {
                self.port_choices(model, name, &item.value);
            }
        }
    }

    /// A variable that holds values for `model`: what it is given, and the keys used on it.
    fn port_values_in(&mut self, variable: &'t str, model: &str) {
        if self.followed.len() >= MAX_VARIABLES || self.followed.contains(variable) {
            return;
        }
        for value in self.follow(variable) {
            self.port_values(value, model);
        }
        let is_it = |expr: &Expr| name_of(expr) == Some(variable);
        for stmt in statements(self.unit.body) {
            if let Stmt::For(each) = stmt
                && is_it(&each.iter)
                && let Some(one) = name_of(&each.target)
            {
                self.port_values_in(one, model);
            }
        }
        for expr in expressions(self.unit.body) {
            let key = match expr {
                Expr::Subscript(subscript) if is_it(&subscript.value) => &*subscript.slice,
                Expr::Compare(test) if test.comparators.iter().all(is_it) => &*test.left,
                Expr::Call(call) => match (method_of(call), call.arguments.args.first()) {
                    (Some((receiver, _)), Some(first)) if is_it(receiver) => first,
                    _ => continue,
                },
                _ => continue,
            };
            match key {
                Expr::Dict(dict) => self.port_dict(dict, model),
                _ => drop(self.port_path(key, Some(model), Access::Write)),
            }
        }
    }
}

/// Whether a domain's item is the field of a condition, and not an operator such as `|`.
fn is_path(expr: &Expr) -> bool {
    text_of(expr).is_some_and(|text| !matches!(text, "|" | "&" | "!"))
}
