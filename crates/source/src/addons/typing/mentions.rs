//! The fields that code names in strings: in domains, values, orders and paths.

use std::rc::Rc;

use ruff_python_ast::{Expr, ExprCall};
use sdd_base::text::regex;

use super::reading::{Access, Manner, Reading};
use crate::addons::python::{items, last_name, string};
use crate::addons::registry::{Model, PathEnd};
use crate::addons::scope::Scope;

/// One field, or a dotted path of fields, in a string.
pub struct Mention<'a, 'e> {
    pub model: Rc<Model<'a>>,
    pub path: &'e str,
    /// The string.
    pub expr: &'e Expr,
    pub role: Role<'e>,
}

#[derive(Clone, Copy)]
pub enum Role<'e> {
    /// As in `mapped` or `read`.
    Read,
    /// The database sorts or groups by it.
    Column,
    /// With the whole condition. Odoo searches the database with it.
    Search(&'e Expr),
    /// A key of `create` or `write`, with its value.
    Value(&'e Expr),
}

/// What an argument of one of the ORM's methods holds.
#[derive(Clone, Copy)]
enum Holds {
    Domain,
    /// A domain that is tried on records in memory.
    Filter,
    Values,
    Paths,
    Order,
    Groups,
}

/// Each argument by its position and its keyword.
fn arguments_of(method: &str) -> &'static [(usize, &'static str, Holds)] {
    use Holds::{Domain, Filter, Groups, Order, Paths, Values};
    match method {
        "search" | "_search" => &[(0, "domain", Domain), (3, "order", Order)],
        "search_count" => &[(0, "domain", Domain)],
        "search_read" => &[
            (0, "domain", Domain),
            (1, "fields", Paths),
            (4, "order", Order),
        ],
        "search_fetch" => &[
            (0, "domain", Domain),
            (1, "field_names", Paths),
            (4, "order", Order),
        ],
        "read_group" => &[(0, "domain", Domain), (2, "groupby", Groups)],
        "_read_group" | "formatted_read_group" => &[
            (0, "domain", Domain),
            (1, "groupby", Groups),
            (2, "aggregates", Groups),
        ],
        "filtered_domain" => &[(0, "domain", Filter)],
        "create" => &[(0, "vals_list", Values)],
        "write" | "update" | "new" => &[(0, "vals", Values)],
        "copy" => &[(0, "default", Values)],
        "mapped" | "filtered" => &[(0, "func", Paths)],
        "sorted" | "grouped" => &[(0, "key", Paths)],
        "read" => &[(0, "fields", Paths)],
        "fetch"
        | "flush_model"
        | "flush_recordset"
        | "invalidate_model"
        | "invalidate_recordset" => &[(0, "fnames", Paths)],
        _ => &[],
    }
}

/// The fields that one call names.
pub fn mentions_in<'a, 'e>(
    scope: &Scope<'a>,
    reading: &Reading<'a, 'e>,
    access: &Access<'a, 'e>,
) -> Vec<Mention<'a, 'e>> {
    let mut finder = Finder::new(scope, reading);
    let Manner::Call(call) = access.manner else {
        return Vec::new();
    };
    for &(position, keyword, holds) in arguments_of(access.name()) {
        if let Some(argument) = call.arguments.find_argument_value(keyword, position) {
            finder.argument(&access.records.model, argument, holds);
        }
    }
    finder.found
}

/// The fields that a domain on this model names.
pub fn mentions_in_domain<'a, 'e>(
    scope: &Scope<'a>,
    reading: &Reading<'a, 'e>,
    model: &Rc<Model<'a>>,
    domain: &'e Expr,
) -> Vec<Mention<'a, 'e>> {
    let mut finder = Finder::new(scope, reading);
    finder.argument(model, domain, Holds::Domain);
    finder.found
}

/// The fields that the values for `create` or `write` on this model name.
pub fn mentions_in_values<'a, 'e>(
    scope: &Scope<'a>,
    reading: &Reading<'a, 'e>,
    model: &Rc<Model<'a>>,
    values: &'e Expr,
) -> Vec<Mention<'a, 'e>> {
    let mut finder = Finder::new(scope, reading);
    finder.argument(model, values, Holds::Values);
    finder.found
}

struct Finder<'f, 'a, 'e> {
    scope: &'f Scope<'a>,
    reading: &'f Reading<'a, 'e>,
    found: Vec<Mention<'a, 'e>>,
    /// The values of variables that were looked at. One may be built from another many times.
    seen: Vec<&'e Expr>,
}

impl<'f, 'a, 'e> Finder<'f, 'a, 'e> {
    fn new(scope: &'f Scope<'a>, reading: &'f Reading<'a, 'e>) -> Self {
        Self {
            scope,
            reading,
            found: Vec::new(),
            seen: Vec::new(),
        }
    }

    fn add(&mut self, model: &Rc<Model<'a>>, path: &'e str, expr: &'e Expr, role: Role<'e>) {
        self.found.push(Mention {
            model: Rc::clone(model),
            path,
            expr,
            role,
        });
    }

    fn argument(&mut self, model: &Rc<Model<'a>>, expr: &'e Expr, holds: Holds) {
        let expr = if expr.is_name_expr() {
            let written = self.reading.as_written(expr);
            if self.seen.iter().any(|seen| std::ptr::eq(*seen, written)) {
                return;
            }
            self.seen.push(written);
            written
        } else {
            expr
        };
        match holds {
            Holds::Domain | Holds::Filter => self.domain(model, expr, holds),
            Holds::Values => self.values(model, expr),
            Holds::Paths | Holds::Order | Holds::Groups => {
                for item in items(expr).unwrap_or(std::slice::from_ref(expr)) {
                    self.names(model, item, holds);
                }
            }
        }
    }

    /// A string such as `partner_id.name`, `date desc, id` or `amount:sum`.
    fn names(&mut self, model: &Rc<Model<'a>>, expr: &'e Expr, holds: Holds) {
        let Some(text) = string(expr) else {
            return;
        };
        let role = match holds {
            Holds::Paths => Role::Read,
            _ => Role::Column,
        };
        for part in text.split(',') {
            let part = part.trim();
            let path = part.split([' ', ':']).next().unwrap_or_default();
            let is_name = regex!(r"^[a-z][\w.]*$").is_match(path);
            // `total:sum(amount)` gives a name of its own to the result.
            if is_name && !part.contains('(') {
                self.add(model, path, expr, role);
            }
        }
    }

    fn domain(&mut self, model: &Rc<Model<'a>>, expr: &'e Expr, holds: Holds) {
        let parts: Vec<&Expr> = match expr {
            Expr::List(_) | Expr::Tuple(_) => {
                let terms = items(expr).unwrap_or_default();
                if self.condition(model, expr, terms, holds) {
                    return;
                }
                let added = self
                    .reading
                    .additions_to(expr)
                    .map(|addition| addition.value);
                terms.iter().chain(added).collect()
            }
            Expr::BinOp(sum) => vec![&sum.left, &sum.right],
            Expr::If(choice) => vec![&choice.body, &choice.orelse],
            Expr::Lambda(lambda) => vec![&lambda.body],
            Expr::Call(call) if is_domain_builder(call) => {
                if self.condition(model, expr, &call.arguments.args, holds) {
                    return;
                }
                call.arguments.args.iter().collect()
            }
            _ => return,
        };
        for part in parts {
            self.argument(model, part, holds);
        }
    }

    /// False if the parts are not a field, an operator and a value.
    fn condition(
        &mut self,
        model: &Rc<Model<'a>>,
        whole: &'e Expr,
        parts: &'e [Expr],
        holds: Holds,
    ) -> bool {
        let [left, operator, value] = parts else {
            return false;
        };
        let Some(path) = string(left).filter(|path| !matches!(*path, "&" | "|" | "!")) else {
            return false;
        };
        let role = match holds {
            Holds::Filter => Role::Read,
            _ => Role::Search(whole),
        };
        self.add(model, path, left, role);
        if string(operator).is_some_and(|operator| operator.contains("any"))
            && let Some(comodel) = self.comodel(model, path)
        {
            self.argument(&comodel, value, holds);
        }
        true
    }

    fn values(&mut self, model: &Rc<Model<'a>>, expr: &'e Expr) {
        match expr {
            Expr::List(list) => {
                for item in &list.elts {
                    self.argument(model, item, Holds::Values);
                }
            }
            Expr::ListComp(list) => self.values(model, &list.elt),
            Expr::Dict(dict) => {
                let reading = self.reading;
                let written = dict
                    .items
                    .iter()
                    .map(|item| (item.key.as_ref(), &item.value));
                let added = reading.additions_to(expr).map(|one| (one.key, one.value));
                let items: Vec<_> = written
                    .chain(added)
                    .filter_map(|(key, value)| Some((string(key?)?, key?, value)))
                    .collect();
                for (index, &(name, key, value)) in items.iter().enumerate() {
                    // Only the last value of a key is saved.
                    if items[index + 1..].iter().all(|(later, ..)| *later != name) {
                        self.add(model, name, key, Role::Value(value));
                        self.commands(model, name, value);
                    }
                }
            }
            _ => {}
        }
    }

    /// The values of lines, as in `[(0, 0, {…})]` or `[Command.create({…})]`.
    fn commands(&mut self, model: &Rc<Model<'a>>, field: &str, value: &'e Expr) {
        let commands = match value {
            Expr::List(list) => &list.elts,
            Expr::ListComp(list) => std::slice::from_ref(&*list.elt),
            _ => return,
        };
        let Some(comodel) = self.comodel(model, field) else {
            return;
        };
        for command in commands {
            let last = match command {
                Expr::Call(call) if is_command(call) => call.arguments.args.last(),
                other => items(other).and_then(|parts| parts.get(2)),
            };
            if let Some(values) = last.filter(|last| last.is_dict_expr()) {
                self.values(&comodel, values);
            }
        }
    }

    fn comodel(&self, model: &Rc<Model<'a>>, path: &str) -> Option<Rc<Model<'a>>> {
        let PathEnd::Reached(steps) = self.scope.follow(model, path) else {
            return None;
        };
        let last = steps.last()?;
        self.scope.comodel(&last.model, &last.field)
    }
}

fn is_domain_builder(call: &ExprCall) -> bool {
    matches!(last_name(&call.func), "Domain" | "AND" | "OR")
}

fn is_command(call: &ExprCall) -> bool {
    let method = call.func.as_attribute_expr();
    method.is_some_and(|method| last_name(&method.value) == "Command")
}
