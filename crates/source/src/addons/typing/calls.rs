//! The type of a call.

use ruff_python_ast::{Expr, ExprAttribute, ExprCall};

use super::orm::clock_value;
use super::reader::Reader;
use super::reading::{Manner, Misuse};
use super::value::{Count, Plain, Type};
use super::variables::Variable;
use crate::addons::python::last_name;

impl<'a, 'e> Reader<'_, 'a, 'e> {
    pub(super) fn call(&mut self, call: &'e ExprCall) -> Type<'a, 'e> {
        match (last_name(&call.func), &*call.arguments.args) {
            (name @ ("b64encode" | "b64decode" | "StringIO" | "strptime"), [first, ..]) => {
                return self.conversion(name, first);
            }
            ("StringIO", []) => return Type::StringIo,
            ("_" | "execute", _) if !self.expects_failure => self.reading.other_calls.push(call),
            _ => {}
        }
        match &*call.func {
            Expr::Attribute(method) => self.method_call(call, method),
            _ => self.function_call(call),
        }
    }

    /// A function of Python's that turns one kind of value into another.
    fn conversion(&mut self, function: &str, given: &'e Expr) -> Type<'a, 'e> {
        if let Type::Plain(plain) = self.evaluate(given) {
            match (function, plain) {
                ("b64encode", Plain::Text) => self.misuse(given, Misuse::TextForBytes),
                ("StringIO", Plain::Bytes) => self.misuse(given, Misuse::BytesForText),
                ("strptime", Plain::Date | Plain::Datetime) => {
                    self.misuse(given, Misuse::DateForText);
                }
                _ => {}
            }
        }
        match function {
            "StringIO" => Type::StringIo,
            "strptime" => Type::Plain(Plain::Datetime),
            _ => Type::Plain(Plain::Bytes),
        }
    }

    pub(super) fn misuse(&mut self, expr: &'e Expr, misuse: Misuse) {
        if !self.expects_failure {
            self.reading.misuses.push((expr, misuse));
        }
    }

    fn method_call(&mut self, call: &'e ExprCall, method: &'e ExprAttribute) -> Type<'a, 'e> {
        let name = method.attr.as_str();
        let owner = self.evaluate(&method.value);
        let takes_record = matches!(name, "filtered" | "mapped" | "sorted" | "grouped");
        let for_lambda = if takes_record {
            owner.clone().item()
        } else {
            Type::Unknown
        };
        let from_lambda = self.arguments(call, &for_lambda);
        self.note(&owner, method, Manner::Call(call));
        self.has_asked_rights |= asks_rights(name);
        self.has_asked_what_exists |= asks_modules(name)
            || (name == "get"
                && matches!(last_name(&method.value), "env" | "_fields" | "registry"));
        match (owner, name) {
            (Type::Records(records) | Type::Super(records), _) => {
                if name == "ensure_one" {
                    self.recount(&method.value, |_| Count::One);
                    self.has_counted |= !method.value.is_name_expr();
                }
                self.result_of(records, name, call, from_lambda)
            }
            (Type::Written(_), "append" | "extend") if let [value] = &*call.arguments.args => {
                self.add_to(&method.value, None, value);
                Type::Unknown
            }
            (Type::Environment(_), "ref") => self.referenced(call).unwrap_or_default(),
            (Type::Written(_), "pop" | "remove" | "clear") => {
                self.forget(&method.value);
                Type::Unknown
            }
            (Type::StringIo, "getvalue") => Type::Plain(Plain::Text),
            (_, "dumps") if last_name(&method.value) == "json" => Type::Plain(Plain::Text),
            (Type::Plain(Plain::Datetime), "date") => Type::Plain(Plain::Date),
            _ => clock_value(&call.func).map_or(Type::Unknown, Type::Plain),
        }
    }

    fn function_call(&mut self, call: &'e ExprCall) -> Type<'a, 'e> {
        let name = last_name(&call.func);
        if name == "super" {
            let instance = match call.arguments.args.get(1) {
                Some(instance) => self.evaluate(instance),
                None => self.variables.get(Variable::Local("self")),
            };
            return instance.into_records().map_or(Type::Unknown, Type::Super);
        }
        if matches!(name, "enumerate" | "sorted" | "reversed" | "min" | "max")
            && let [all] = &*call.arguments.args
        {
            return self.over_records(name, all, call);
        }
        self.evaluate(&call.func);
        self.arguments(call, &Type::Unknown);
        self.has_asked_what_exists |=
            name == "hasattr" || (name == "getattr" && call.arguments.len() == 3);
        self.has_counted |= name == "len";
        Type::Unknown
    }

    /// A built-in function that goes over its one positional argument.
    fn over_records(&mut self, function: &str, all: &'e Expr, call: &'e ExprCall) -> Type<'a, 'e> {
        let all = self.evaluate(all);
        for keyword in &call.arguments.keywords {
            match &keyword.value {
                Expr::Lambda(key) => self.lambda(key, all.clone().item()),
                other => self.evaluate(other),
            };
        }
        match (function, all) {
            ("enumerate", Type::Records(records)) => Type::Numbered(records),
            ("min" | "max", all) if call.arguments.find_keyword("default").is_none() => all.item(),
            _ => Type::Unknown,
        }
    }

    /// Gives what a lambda among them returns.
    fn arguments(&mut self, call: &'e ExprCall, for_lambda: &Type<'a, 'e>) -> Type<'a, 'e> {
        let keywords = call.arguments.keywords.iter().map(|keyword| &keyword.value);
        let mut from_lambda = Type::Unknown;
        for argument in call.arguments.args.iter().chain(keywords) {
            if let Expr::Lambda(lambda) = argument {
                from_lambda = self.lambda(lambda, for_lambda.clone());
            } else {
                self.evaluate(argument);
            }
        }
        from_lambda
    }
}

fn asks_rights(method: &str) -> bool {
    let starts = ["has_group", "has_access", "user_has_group", "check_access"];
    let method = method.trim_start_matches('_');
    starts.iter().any(|start| method.starts_with(start))
        || matches!(method, "is_admin" | "is_system" | "is_superuser")
}

/// Helpers that ask whether a module is there are named for it.
fn asks_modules(method: &str) -> bool {
    method == "skipTest" || method.ends_with("installed")
}
