//! The type of an expression.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{
    CmpOp, Comprehension, Expr, ExprAttribute, ExprBinOp, ExprCompare, ExprDict, ExprLambda,
    ExprSubscript, Operator,
};

use super::reader::Reader;
use super::reading::{Addition, Arithmetic, Manner, Misuse};
use super::value::{Count, Plain, Rights, Type};
use super::variables::Variable;
use crate::addons::python::{Literal, items, last_name, string};

impl<'a, 'e> Reader<'_, 'a, 'e> {
    pub(super) fn evaluate(&mut self, expr: &'e Expr) -> Type<'a, 'e> {
        match expr {
            Expr::Name(name) => self.name(expr, &name.id),
            Expr::Attribute(attribute) => self.attribute(attribute),
            Expr::Call(call) => self.call(call),
            Expr::Subscript(item) => self.subscript(item),
            Expr::BinOp(operation) => self.operation(operation),
            Expr::Compare(comparison) => self.comparison(comparison),
            Expr::BoolOp(choice) => self.any_of(&choice.values),
            Expr::If(choice) => {
                self.evaluate(&choice.test);
                self.any_of([&*choice.body, &*choice.orelse])
            }
            Expr::Named(named) => {
                let value = self.evaluate(&named.value);
                self.bind(&named.target, value.clone(), None);
                value
            }
            Expr::Lambda(lambda) => {
                self.lambda(lambda, Type::Unknown);
                Type::Unknown
            }
            Expr::ListComp(list) => self.comprehension(&list.generators, None, &list.elt),
            Expr::SetComp(set) => self.comprehension(&set.generators, None, &set.elt),
            Expr::Generator(each) => self.comprehension(&each.generators, None, &each.elt),
            Expr::DictComp(dict) => {
                self.comprehension(&dict.generators, dict.key.as_deref(), &dict.value)
            }
            Expr::Dict(_) | Expr::List(_) => self.collection(expr),
            Expr::StringLiteral(_) => Type::Plain(Plain::Text),
            Expr::NumberLiteral(_) => Type::Plain(Plain::Number),
            Expr::NoneLiteral(_) => Type::Nothing,
            Expr::BooleanLiteral(flag) if !flag.value => Type::Nothing,
            _ => {
                visitor::walk_expr(&mut Parts(self), expr);
                Type::Unknown
            }
        }
    }

    /// Gives a value to the target of an assignment or a loop. `written` is the value's code.
    pub(super) fn bind(
        &mut self,
        target: &'e Expr,
        value: Type<'a, 'e>,
        written: Option<&'e Expr>,
    ) {
        if let Some(variable) = self.variable(target) {
            return self.variables.set(variable, value);
        }
        match target {
            Expr::Attribute(attribute) => {
                let owner = self.evaluate(&attribute.value);
                self.note(&owner, attribute, Manner::Assign(written));
            }
            Expr::Tuple(_) | Expr::List(_) => {
                for part in items(target).unwrap_or_default() {
                    self.bind(part, Type::Unknown, None);
                }
            }
            Expr::Subscript(item) if let Some(value) = written => {
                self.evaluate(target);
                self.add_to(&item.value, Some(&item.slice), value);
            }
            Expr::Starred(rest) => self.bind(&rest.value, Type::Unknown, None),
            other => {
                self.evaluate(other);
            }
        }
    }

    /// Notes a change of the list or the dictionary that a variable holds.
    pub(super) fn add_to(&mut self, holder: &'e Expr, key: Option<&'e Expr>, value: &'e Expr) {
        if let Some(variable) = self.variable(holder)
            && let Type::Written(to) = self.variables.get(variable)
            && !self.has_asked_what_exists
        {
            self.reading.additions.push(Addition { to, key, value });
        }
    }

    /// Binds the target of a loop to what the loop goes over.
    pub(super) fn bind_item(&mut self, target: &'e Expr, all: Type<'a, 'e>) {
        match (all, items(target)) {
            (Type::Numbered(records), Some([number, item])) => {
                self.bind(number, Type::Unknown, None);
                self.bind(item, Type::Records(records).item(), None);
            }
            (all, _) => self.bind(target, all.item(), None),
        }
    }

    fn name(&mut self, expr: &'e Expr, name: &str) -> Type<'a, 'e> {
        match self.variables.get(Variable::Local(name)) {
            Type::Unknown if name == "env" => Type::Environment(Rights::Other),
            Type::Written(written) => {
                self.reading.written.push((expr, written));
                Type::Written(written)
            }
            other => other,
        }
    }

    fn attribute(&mut self, attribute: &'e ExprAttribute) -> Type<'a, 'e> {
        let name = attribute.attr.as_str();
        if let Some(fixture) = self.fixture(attribute)
            && name != "env"
        {
            return self.variables.get(fixture);
        }
        let owner = self.evaluate(&attribute.value);
        self.has_asked_rights |= matches!(name, "su" | "all_group_ids" | "group_ids" | "groups_id");
        self.note(&owner, attribute, Manner::Read);
        self.attribute_of(owner, name)
    }

    pub(super) fn lambda(&mut self, lambda: &'e ExprLambda, first: Type<'a, 'e>) -> Type<'a, 'e> {
        let outer = self.variables.clone();
        let mut value = first;
        for parameter in lambda.parameters.as_deref().into_iter().flatten() {
            let variable = Variable::Local(parameter.name());
            self.variables.set(variable, std::mem::take(&mut value));
        }
        let result = self.evaluate(&lambda.body);
        self.variables = outer;
        result
    }

    fn comprehension(
        &mut self,
        generators: &'e [Comprehension],
        key: Option<&'e Expr>,
        value: &'e Expr,
    ) -> Type<'a, 'e> {
        let outer = self.variables.clone();
        for generator in generators {
            let all = self.evaluate(&generator.iter);
            self.bind_item(&generator.target, all);
            for condition in &generator.ifs {
                self.evaluate(condition);
            }
        }
        for part in key.into_iter().chain([value]) {
            self.evaluate(part);
        }
        self.variables = outer;
        Type::Unknown
    }

    fn collection(&mut self, expr: &'e Expr) -> Type<'a, 'e> {
        let Expr::Dict(dict) = expr else {
            visitor::walk_expr(&mut Parts(self), expr);
            return Type::Written(expr);
        };
        for item in &dict.items {
            if let Some(key) = &item.key {
                self.evaluate(key);
            }
            if let Type::Records(records) = self.evaluate(&item.value) {
                self.reading
                    .records_in_dictionaries
                    .push((&item.value, records));
            }
        }
        if !self.has_asked_what_exists && has_key(dict, "res_model") {
            self.reading.actions.push(dict);
        }
        Type::Written(expr)
    }

    fn subscript(&mut self, item: &'e ExprSubscript) -> Type<'a, 'e> {
        let owner = self.evaluate(&item.value);
        let key = self.evaluate(&item.slice);
        match (owner, &*item.slice) {
            (Type::Environment(rights), Expr::StringLiteral(name)) => {
                let name = name.value.to_str();
                self.has_asked_what_exists |= name == "ir.module.module";
                if self.has_asked_what_exists || self.expects_failure {
                    return Type::Unknown;
                }
                self.records_of(name, Count::One, rights)
            }
            (Type::Records(records), Expr::StringLiteral(name)) => {
                let value = self.field_of(&records, name.value.to_str());
                if !self.has_asked_what_exists && !self.expects_failure {
                    self.reading.items.push((records, &item.slice));
                }
                value
            }
            (Type::Dictionaries, Expr::StringLiteral(_)) => {
                self.misuse(&item.slice, Misuse::ListByName);
                Type::Unknown
            }
            (Type::Rows, Expr::NumberLiteral(_)) => Type::Row,
            (Type::Row, Expr::StringLiteral(_)) => {
                self.misuse(&item.slice, Misuse::RowByName);
                Type::Unknown
            }
            (Type::Records(records), Expr::Slice(_)) => {
                Type::Records(records.counted(Count::Unknown))
            }
            (Type::Records(records), _) if matches!(key, Type::Plain(Plain::Number)) => {
                Type::Records(records.counted(Count::One))
            }
            _ => Type::Unknown,
        }
    }

    fn any_of(&mut self, choices: impl IntoIterator<Item = &'e Expr>) -> Type<'a, 'e> {
        let mut result = Type::Nothing;
        for choice in choices {
            result = result.or(self.evaluate(choice));
        }
        result
    }

    fn operation(&mut self, operation: &'e ExprBinOp) -> Type<'a, 'e> {
        let left = self.evaluate(&operation.left);
        let right = self.evaluate(&operation.right);
        self.note_arithmetic(
            Some(operation.op),
            (&operation.left, &left),
            (&operation.right, &right),
        );
        let is_shift =
            matches!(operation.op, Operator::Add | Operator::Sub) && is_duration(&operation.right);
        match left {
            Type::Records(records) if !matches!(operation.op, Operator::Mult | Operator::Mod) => {
                Type::Records(records.counted(Count::Unknown))
            }
            Type::Plain(Plain::Date | Plain::Datetime) if is_shift => left,
            Type::Plain(Plain::Text) if matches!(right, Type::Plain(Plain::Text)) => left,
            _ => Type::Unknown,
        }
    }

    fn comparison(&mut self, comparison: &'e ExprCompare) -> Type<'a, 'e> {
        let mut left = &*comparison.left;
        let mut left_type = self.evaluate(left);
        for (operator, right) in comparison.ops.iter().zip(&comparison.comparators) {
            let right_type = self.evaluate(right);
            match operator {
                CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE => {
                    self.note_arithmetic(None, (left, &left_type), (right, &right_type));
                }
                // `"sale_id" in record`, `"sale.order" in self.env`
                CmpOp::In | CmpOp::NotIn if last_name(right) == "_fields" => {
                    self.has_asked_what_exists = true;
                }
                CmpOp::In | CmpOp::NotIn if left.is_string_literal_expr() => {
                    self.has_asked_what_exists |=
                        matches!(right_type, Type::Records(_) | Type::Environment(_))
                            || matches!(last_name(right), "registry" | "pool" | "_init_modules");
                }
                _ => {}
            }
            self.has_asked_what_exists |= last_name(left) == "_name";
            self.has_counted |=
                right.is_number_literal_expr() && Literal::plain(right) == Literal::Int(1);
            left = right;
            left_type = right_type;
        }
        Type::Unknown
    }

    fn note_arithmetic(
        &mut self,
        operator: Option<Operator>,
        left: (&'e Expr, &Type),
        right: (&'e Expr, &Type),
    ) {
        let with_plain = |(expr, value): (&'e Expr, &Type)| match value {
            Type::Plain(plain) => (expr, Some(*plain)),
            _ => (expr, None),
        };
        let left = with_plain(left);
        let right = with_plain(right);
        if !self.expects_failure && (left.1.is_some() || right.1.is_some()) {
            self.reading.arithmetic.push(Arithmetic {
                operator,
                left,
                right,
            });
        }
    }
}

/// Evaluates the parts of an expression or a statement that has no type of its own.
pub(super) struct Parts<'r, 's, 'a, 'e>(pub &'r mut Reader<'s, 'a, 'e>);

impl<'e> Visitor<'e> for Parts<'_, '_, '_, 'e> {
    fn visit_expr(&mut self, expr: &'e Expr) {
        self.0.evaluate(expr);
    }
}

fn has_key(dict: &ExprDict, wanted: &str) -> bool {
    let mut keys = dict.iter_keys().flatten();
    keys.any(|key| string(key) == Some(wanted))
}

fn is_duration(expr: &Expr) -> bool {
    matches!(expr, Expr::Call(call) if last_name(&call.func) == "timedelta")
}
