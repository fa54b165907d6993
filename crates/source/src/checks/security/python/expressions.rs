//! What an expression may evaluate to.

use ruff_python_ast::{
    CmpOp, Comprehension, Expr, ExprAttribute, ExprCompare, InterpolatedStringElement, Operator,
};
use sdd_base::text::regex;

use super::statements::Frame;
use super::value::{
    Origin, Value, {self},
};
use super::{Run, literals};

/// Fields of Odoo's own models that hold what someone typed.
const TYPED_FIELDS: &str = "name display_name email phone mobile street street2 city zip vat ref login subject comment website \
    function company_name contact_name partner_name email_from client_order_ref filename url";

/// The index or key under which a query stands beside its parameters.
fn is_query_key(code: &str) -> bool {
    matches!(code.trim_matches(['"', '\'']), "0" | "sql" | "query")
}

impl<'p, 'a> Run<'p, 'a> {
    pub(super) fn all(
        &mut self,
        frame: &mut Frame<'p, 'a>,
        exprs: impl IntoIterator<Item = &'a Expr>,
    ) -> Value<'a> {
        exprs.into_iter().fold(Value::default(), |all, expr| {
            all.or(self.value(frame, expr))
        })
    }

    pub(super) fn value(&mut self, frame: &mut Frame<'p, 'a>, expr: &'a Expr) -> Value<'a> {
        if matches!(
            expr,
            Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_) | Expr::Call(_)
        ) && let Some(known) = frame.variables.get(frame.unit.code(expr))
        {
            return *known;
        }
        match expr {
            Expr::Name(name) => match name.id.as_str() {
                "record" | "records" | "model" | "env" if frame.function.is_none() => {
                    Value::of(value::RECORDS)
                }
                name => self
                    .globals
                    .get(frame.index)
                    .and_then(|globals| globals.get(name))
                    .copied()
                    .unwrap_or_default(),
            },
            Expr::StringLiteral(text) => Value::text(text.value.to_str()),
            Expr::FString(text) => {
                let mut parts = Vec::new();
                for part in text.value.iter() {
                    match part {
                        ruff_python_ast::FStringPart::Literal(text) => {
                            parts.push(Value::text(text))
                        }
                        ruff_python_ast::FStringPart::FString(text) => {
                            parts.extend(text.elements.iter().map(|element| {
                                match element {
                                    InterpolatedStringElement::Literal(text) => Value::text(text),
                                    InterpolatedStringElement::Interpolation(slot) => self
                                        .value(frame, &slot.expression)
                                        .without(value::MARKUP | value::CONTAINER | value::RECORDS),
                                }
                            }))
                        }
                    }
                }
                // A fixed base from a variable, then a slash, is as good as a literal host.
                let is_based = parts
                    .first()
                    .is_some_and(|first| !first.is_callers(value::URL))
                    && regex!(r#"^\w*['"]+\{[^}]*\}/"#).is_match(frame.unit.code(expr));
                parts
                    .into_iter()
                    .reduce(|all, part| {
                        all.with(if is_based { value::ANCHORED } else { 0 })
                            .joined(part)
                    })
                    .unwrap_or_default()
                    .with(value::BUILT)
            }
            Expr::BinOp(operation) => {
                let (left, right) = (
                    self.value(frame, &operation.left),
                    self.value(frame, &operation.right),
                );
                let only_numbers = || {
                    operation.left.as_string_literal_expr().is_some_and(|text| {
                        !regex!(r"%(\(\w+\))?[-\d.]*[sra]").is_match(text.value.to_str())
                    })
                };
                match operation.op {
                    Operator::Mod if only_numbers() => left,
                    Operator::Mod => left.joined(right.without(value::MARKUP | value::RECORDS)),
                    Operator::Add if right.is(value::ANCHORED) && !left.is_callers(value::URL) => {
                        left.joined(right).with(value::ANCHORED)
                    }
                    // The clock and a number of seconds give a time, not a token.
                    Operator::Add
                        if frame.unit.code(&*operation.left).contains("time()")
                            && !frame.unit.code(expr).contains("str(") =>
                    {
                        Value::default()
                    }
                    Operator::Add => left.joined(right),
                    Operator::Div if left.is(value::FILE_PATH) => {
                        left.or(right.part()).without(value::RESOLVED)
                    }
                    Operator::BitOr | Operator::BitAnd => left.or(right),
                    Operator::Mult if left.origin(value::ALL).is_none() => left,
                    _ => left.or(right).safe_for(value::ALL & !value::CHOICE),
                }
            }
            Expr::BoolOp(choice) => {
                self.optional_check(frame, choice);
                self.all(frame, &choice.values)
            }
            Expr::If(choice) => {
                self.value(frame, &choice.test);
                let (before, mut result) = (frame.variables.clone(), Value::default());
                for (side, holds) in [(&choice.body, true), (&choice.orelse, false)] {
                    self.assume(frame, &choice.test, holds);
                    result = result.or(self.value(frame, side));
                    frame.variables.clone_from(&before);
                }
                result
            }
            Expr::Named(named) => {
                let value = self.value(frame, &named.value);
                self.assign(frame, &named.target, value);
                value
            }
            Expr::Attribute(attribute) => self.attribute(frame, attribute),
            Expr::Subscript(item) => {
                let (whole, key) = (
                    self.value(frame, &item.value),
                    self.value(frame, &item.slice),
                );
                match whole.is(value::RECORDS) {
                    true if crate::addons::python::last_name(&item.value) == "env"
                        && key.is_callers(value::SQL) =>
                    {
                        whole.or(key.part()).with(value::OPEN_KEYS)
                    }
                    true => whole,
                    false
                        if is_query_key(frame.unit.code(&*item.slice))
                            && !whole.is(value::OPEN_KEYS) =>
                    {
                        whole.leader().without(value::CONTAINER)
                    }
                    false => whole.without(
                        value::CONTAINER
                            | if self.route.is_some() {
                                value::OPEN_KEYS
                            } else {
                                0
                            },
                    ),
                }
            }
            Expr::List(list) => Self::sequence(self.all(frame, &list.elts), &list.elts),
            Expr::Tuple(tuple) => {
                let first = self.all(frame, tuple.elts.first());
                let all = first.or(self.all(frame, tuple.elts.iter().skip(1)));
                Value {
                    guessable: 0,
                    ..Self::sequence(all, &tuple.elts).led_by(first)
                }
            }
            Expr::Set(set) => Self::sequence(self.all(frame, &set.elts), &set.elts),
            Expr::Dict(dict) => {
                let (mut whole, mut query) = (Value::of(value::CONTAINER), None);
                for item in &dict.items {
                    let value = self.value(frame, &item.value);
                    whole = whole.or(match &item.key {
                        None => value,
                        Some(key) => {
                            self.guessable(frame, value, literals::name_of(key));
                            query = query.or(is_query_key(frame.unit.code(key)).then_some(value));
                            let keys = if self.value(frame, key).is_free_key() {
                                value::OPEN_KEYS
                            } else {
                                0
                            };
                            Value {
                                guessable: 0,
                                ..value.part().with(keys | (value.traits & value::SUDO))
                            }
                        }
                    });
                }
                query.map_or(whole, |query| whole.led_by(query))
            }
            Expr::ListComp(each) => self.comprehension(frame, &each.generators, None, &each.elt),
            Expr::SetComp(each) => self.comprehension(frame, &each.generators, None, &each.elt),
            Expr::Generator(each) => self.comprehension(frame, &each.generators, None, &each.elt),
            Expr::DictComp(each) => {
                self.comprehension(frame, &each.generators, each.key.as_deref(), &each.value)
            }
            Expr::Call(call) => self.call(frame, call),
            Expr::Compare(comparison) => self.comparison(frame, comparison),
            Expr::Lambda(lambda) => Value {
                guessable: self.value(frame, &lambda.body).guessable,
                ..Value::default()
            },
            Expr::Starred(inner) => self.value(frame, &inner.value),
            Expr::Await(inner) => self.value(frame, &inner.value),
            Expr::UnaryOp(operation) => self
                .value(frame, &operation.operand)
                .safe_for(value::ALL)
                .without(!0),
            Expr::Yield(result) => self.all(frame, result.value.as_deref()),
            _ => Value::default(),
        }
    }

    /// `all` is what any of its items may be.
    fn sequence(all: Value<'a>, items: &'a [Expr]) -> Value<'a> {
        // A condition of a domain that keeps it to what the caller may see.
        let narrows = matches!(items, [Expr::StringLiteral(field), Expr::StringLiteral(operator), _]
            if matches!(operator.value.to_str(), "=" | "in") && regex!(r"token|uuid|secret|published|public|hash|key$").is_match(field.value.to_str()));
        // `create` also takes a list of dictionaries.
        let keys = if items.len() == 1 && all.is(value::CONTAINER) {
            0
        } else {
            value::OPEN_KEYS
        };
        all.without(keys | value::RECORDS | value::ANCHORED)
            .with(value::CONTAINER | if narrows { value::SCOPED } else { 0 })
    }

    fn comprehension(
        &mut self,
        frame: &mut Frame<'p, 'a>,
        generators: &'a [Comprehension],
        key: Option<&'a Expr>,
        item: &'a Expr,
    ) -> Value<'a> {
        let before = frame.variables.clone();
        for generator in generators {
            let each = self
                .value(frame, &generator.iter)
                .without(value::CONTAINER | value::OPEN_KEYS);
            self.assign(frame, &generator.target, each);
            for test in &generator.ifs {
                self.value(frame, test);
                // Being a field of the model does not make a key harmless.
                if !frame.unit.code(test).contains("_fields") || key.is_none() {
                    self.assume(frame, test, true);
                }
            }
        }
        let keys = if key.is_some_and(|key| self.value(frame, key).is_free_key()) {
            value::OPEN_KEYS
        } else {
            0
        };
        let result = self
            .value(frame, item)
            .without(value::OPEN_KEYS | value::RECORDS)
            .with(value::CONTAINER | keys);
        frame.variables = before;
        result
    }

    fn attribute(&mut self, frame: &mut Frame<'p, 'a>, attribute: &'a ExprAttribute) -> Value<'a> {
        let (name, code) = (attribute.attr.as_str(), frame.unit.code(attribute));
        let holder = crate::addons::python::last_name(&attribute.value);
        let holder = frame
            .unit
            .imports
            .get(holder)
            .and_then(|path| path.rsplit('.').next())
            .unwrap_or(holder);
        match (holder, name) {
            ("request", "params" | "jsonrequest")
            | (
                "httprequest",
                "args" | "form" | "values" | "json" | "files" | "cookies" | "headers" | "data",
            ) => {
                return Value::from(Origin::Caller, code).with(value::OPEN_KEYS | value::CONTAINER);
            }
            ("httprequest", "referrer" | "query_string" | "user_agent") => {
                return Value::from(Origin::Caller, code);
            }
            // The client sends the context with every call.
            ("env", "context") | ("self", "_context") => {
                return Value::from(Origin::Caller, code).safe_for(value::URL | value::CHOICE);
            }
            ("env" | "request" | "session", "user" | "uid") => {
                return Value::of(value::RECORDS | value::SCOPED);
            }
            ("request", "session") => return Value::of(value::SCOPED),
            (_, "env") => {
                return Value::of(
                    value::RECORDS | (self.value(frame, &attribute.value).traits & value::SUDO),
                );
            }
            ("self", _)
                if let Some(kept) = self.kept.get(code).filter(|_| !frame.is_in_model()) =>
            {
                return *kept;
            }
            ("request", "website") => return Value::of(value::RECORDS),
            _ => {}
        }
        let whole = self.value(frame, &attribute.value);
        let kept = whole.traits & (value::SUDO | value::SCOPED | value::PICKED);
        match self.program.fields.get(name).copied().unwrap_or_else(|| {
            TYPED_FIELDS
                .split_ascii_whitespace()
                .any(|field| field == name)
        }) {
            _ if matches!(name, "id" | "ids") => Value::of(whole.traits & value::SCOPED),
            true if whole.is(value::RECORDS) => Value::from(Origin::Stored, code)
                .safe_for(value::CHOICE)
                .with(whole.traits & value::SCOPED),
            _ if whole.is(value::RECORDS) && name.starts_with('_') => Value::default(),
            _ if whole.is(value::RECORDS) => Value::of(value::RECORDS | kept),
            // RPC carries no objects, so an argument with fields is a record that Python code passed.
            true if whole.origin(value::ALL).is_some() && name != "filename" && name != "url" => {
                Value::from(Origin::Stored, code).safe_for(value::CHOICE)
            }
            _ if matches!(
                name,
                "filename"
                    | "content_type"
                    | "mimetype"
                    | "stream"
                    | "netloc"
                    | "hostname"
                    | "path"
                    | "query"
                    | "text"
                    | "content"
                    | "url"
                    | "parent"
            ) =>
            {
                whole.without(value::CONTAINER | value::OPEN_KEYS)
            }
            _ if name.starts_with('_') || whole.origin(value::ALL).is_none() => Value::default(),
            _ => Value::of(value::RECORDS),
        }
    }

    fn comparison(&mut self, frame: &mut Frame<'p, 'a>, comparison: &'a ExprCompare) -> Value<'a> {
        let sides = [&*comparison.left, &comparison.comparators[0]];
        let values = sides.map(|side| self.value(frame, side));
        self.has_checked |= values.iter().any(|value| value.is(value::SCOPED));
        if matches!(comparison.ops[0], CmpOp::Eq | CmpOp::NotEq) {
            self.token_comparison(frame, sides, values);
        }
        Value::default()
    }
}
