//! The state of a walk through one piece of code.

use ruff_python_ast::{Expr, ExprAttribute};

use super::reading::{Access, Manner, Reading};
use super::value::{Count, Records, Rights, Type};
use super::variables::{Variable, Variables};
use crate::addons::scope::Scope;

pub(super) struct Reader<'s, 'a, 'e> {
    pub scope: &'s Scope<'a>,
    pub variables: Variables<'a, 'e>,
    pub reading: Reading<'a, 'e>,
    /// The code has asked whether a field, a model or a module exists. What follows may depend on
    /// the answer.
    pub has_asked_what_exists: bool,
    /// The code has asked who the user is, or what they may do.
    pub has_asked_rights: bool,
    /// The code has counted something, and may go on by how many records there are.
    pub has_counted: bool,
    /// The code stands in a block that expects a failure.
    pub expects_failure: bool,
}

impl<'s, 'a, 'e> Reader<'s, 'a, 'e> {
    pub fn new(scope: &'s Scope<'a>, variables: Variables<'a, 'e>) -> Self {
        Self {
            scope,
            variables,
            reading: Reading::default(),
            has_asked_what_exists: false,
            has_asked_rights: false,
            has_counted: false,
            expects_failure: false,
        }
    }

    /// Notes `owner.name`, if the owner is records.
    pub fn note(&mut self, owner: &Type<'a, 'e>, attribute: &'e ExprAttribute, manner: Manner<'e>) {
        let (Type::Records(records) | Type::Super(records)) = owner else {
            return;
        };
        let mut records = records.clone();
        if self.has_asked_rights {
            records.rights = Rights::Other;
        }
        if self.has_counted && records.count == Count::Several {
            records.count = Count::Unknown;
        }
        self.reading.accesses.push(Access {
            records,
            attribute,
            manner,
            is_super: matches!(owner, Type::Super(_)),
            is_guarded: self.has_asked_what_exists || self.expects_failure,
        });
    }

    pub fn records_of(&self, model: &str, count: Count, rights: Rights) -> Type<'a, 'e> {
        match self.scope.model(model).found() {
            Some(model) => Type::Records(Records {
                rights,
                ..Records::new(model, count)
            }),
            None => Type::Unknown,
        }
    }

    /// The variable that an expression names.
    pub fn variable(&self, expr: &'e Expr) -> Option<Variable<'e>> {
        match expr {
            Expr::Name(name) => Some(Variable::Local(&name.id)),
            Expr::Attribute(attribute) => self.fixture(attribute),
            _ => None,
        }
    }

    /// `self.name` or `cls.name`, in a class that is no model.
    pub fn fixture(&self, attribute: &'e ExprAttribute) -> Option<Variable<'e>> {
        let owner = attribute.value.as_name_expr()?.id.as_str();
        let is_plain_object = matches!(owner, "self" | "cls")
            && matches!(self.variables.get(Variable::Local(owner)), Type::Unknown);
        is_plain_object.then_some(Variable::Fixture(&attribute.attr))
    }

    /// Changes how many records a variable is known to hold.
    pub fn recount(&mut self, expr: &'e Expr, change: impl FnOnce(Count) -> Count) {
        if let Some(variable) = self.variable(expr)
            && let Type::Records(records) = self.variables.get(variable)
        {
            let count = change(records.count);
            let recounted = Type::Records(records.counted(count));
            self.variables.set(variable, recounted);
        }
    }

    pub fn forget(&mut self, expr: &'e Expr) {
        if let Some(variable) = self.variable(expr) {
            self.variables.set(variable, Type::Unknown);
        }
    }
}
