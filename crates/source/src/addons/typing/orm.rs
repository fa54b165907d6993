//! What the ORM's attributes and methods give.

use odoo_facts::{FieldKind, changes};
use ruff_python_ast::{Expr, ExprCall};

use super::reader::Reader;
use super::value::{Count, Plain, Records, Rights, Type};
use crate::addons::python::{self, Literal};
use crate::addons::registry::Field;

impl<'a, 'e> Reader<'_, 'a, 'e> {
    pub(super) fn attribute_of(&self, owner: Type<'a, 'e>, name: &str) -> Type<'a, 'e> {
        match (owner, name) {
            (Type::Records(records), "env") => Type::Environment(records.rights),
            (Type::Records(records), "_origin") => Type::Records(records),
            (Type::Records(records), _) => self.field_of(&records, name),
            // Whatever has an `env` has Odoo's: a request, a test, a component.
            (Type::Unknown, "env") => Type::Environment(Rights::Other),
            (Type::Environment(_), "user") => {
                self.records_of("res.users", Count::One, Rights::Other)
            }
            (Type::Environment(_), "company") => {
                self.records_of("res.company", Count::One, Rights::Other)
            }
            (Type::Environment(_), "companies") => {
                self.records_of("res.company", Count::Several, Rights::Other)
            }
            _ => Type::Unknown,
        }
    }

    pub(super) fn field_of(&self, records: &Records<'a>, name: &str) -> Type<'a, 'e> {
        let Some(field) = self.scope.optional_field(&records.model, name) else {
            return Type::Unknown;
        };
        let count = match field.kind() {
            Some(kind) if kind.is_x2many() && self.holds_one(name, &field) => Count::Unknown,
            Some(kind) if kind.is_x2many() => Count::Several,
            Some(FieldKind::Many2one) if records.count == Count::One => Count::One,
            // Many lines often lead to one and the same record.
            Some(FieldKind::Many2one) => Count::Unknown,
            other => return other.and_then(Plain::of).map_or(Type::Unknown, Type::Plain),
        };
        match self.scope.comodel_name(&records.model, &field) {
            Some(comodel) => self.records_of(comodel, count, records.rights),
            None => Type::Unknown,
        }
    }

    /// Odoo has no one-to-one field. A list stands in, with a singular name or a unique inverse.
    fn holds_one(&self, name: &str, field: &Field<'a>) -> bool {
        if name.ends_with("_id") {
            return true;
        }
        let comodel = field
            .text("comodel_name")
            .and_then(|name| self.scope.model(name).found());
        let Some((comodel, inverse)) = comodel.zip(field.text("inverse_name")) else {
            return false;
        };
        let column = format!("({inverse})");
        let is_on_it = |rule: &str| rule.contains(&column);
        comodel.classes.iter().any(|class| {
            let listed = class.attribute("_sql_constraints").and_then(Literal::items);
            let objects = class.constraints.iter().map(|one| &one.definition);
            let mut rules = listed
                .into_iter()
                .flatten()
                .chain(objects)
                .flat_map(Literal::texts);
            rules.any(is_on_it)
        })
    }

    /// `from_lambda` is what a lambda among the arguments gives.
    pub(super) fn result_of(
        &self,
        records: Records<'a>,
        method: &str,
        call: &ExprCall,
        from_lambda: Type<'a, 'e>,
    ) -> Type<'a, 'e> {
        let others = |count| Records {
            count,
            is_self: false,
            ..records.clone()
        };
        let first = call.arguments.args.first();
        Type::Records(match method {
            "with_context" | "with_company" | "with_prefetch" | "exists" | "sorted" => records,
            "sudo" | "with_user" | "with_env" => Records {
                rights: Rights::Other,
                ..records
            },
            "ensure_one" => records.counted(Count::One),
            "filtered" | "filtered_domain" => records.counted(Count::Unknown),
            "search" if call.arguments.find_keyword("count").is_some() => return Type::Unknown,
            "search" if call.arguments.len() == 1 && first.is_some_and(is_empty_list) => {
                others(Count::Several)
            }
            "search" | "search_fetch" | "browse" | "create" | "copy" | "new" | "union"
            | "concat" => others(Count::Unknown),
            "_read_group" if changes::GROUPS_ARE_TUPLES.has(self.scope.version) => {
                return Type::Rows;
            }
            "read" | "search_read" | "copy_data" => return Type::Dictionaries,
            "mapped" => return self.mapped(records, first, from_lambda),
            _ => return Type::Unknown,
        })
    }

    fn mapped(
        &self,
        records: Records<'a>,
        argument: Option<&Expr>,
        from_lambda: Type<'a, 'e>,
    ) -> Type<'a, 'e> {
        let result = match argument.and_then(Expr::as_string_literal_expr) {
            Some(path) => {
                let names = path.value.to_str().split('.');
                names.fold(Type::Records(records), |owner, name| {
                    self.attribute_of(owner, name)
                })
            }
            None => from_lambda,
        };
        match result {
            Type::Records(records) => Type::Records(records.counted(Count::Unknown)),
            _ => Type::Unknown,
        }
    }

    /// `env.ref("xml.id")`
    pub(super) fn referenced(&self, call: &ExprCall) -> Option<Type<'a, 'e>> {
        let id = call.arguments.args.first()?.as_string_literal_expr()?;
        let model = self.scope.model_in_data(id.value.to_str())?;
        Some(self.records_of(model, Count::One, Rights::Other))
    }
}

/// What `fields.Date.today()` and its like give.
pub(super) fn clock_value(function: &Expr) -> Option<Plain> {
    let method = function.as_attribute_expr()?;
    match (python::last_name(&method.value), method.attr.as_str()) {
        ("Date", "today" | "context_today") | ("date", "today") => Some(Plain::Date),
        ("Datetime" | "datetime", "now" | "today" | "utcnow") => Some(Plain::Datetime),
        _ => None,
    }
}

fn is_empty_list(expr: &Expr) -> bool {
    expr.as_list_expr().is_some_and(|list| list.is_empty())
}
