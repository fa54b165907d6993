//! Which of the module's own functions a call means, and what its parameters then hold.

use std::ptr;

use ruff_python_ast::{Expr, Parameters};

use super::call::Call;
use super::program::{Function, FunctionId, Program};
use super::run::Frame;
use super::syntax::{is_model, is_named, is_self};
use super::value::Value;
use crate::addons::python::{self, last_name};

/// Names that many classes have, so that one in the module says nothing of the receiver.
const COMMON_METHODS: &str = "create write unlink read search search_read search_count browse copy \
    get update execute format join append render post run send open load loads";

/// Types are not known, so this goes by the name. `None` if the call leaves the module.
pub fn called_by(program: &Program, frame: &Frame, call: &Call) -> Option<FunctionId> {
    let namesakes = program.functions_named(&call.name);
    let first_namesake = *namesakes.first()?;
    let find = |fits: &dyn Fn(Function) -> bool| {
        namesakes
            .iter()
            .copied()
            .find(|id| fits(program.functions[*id]))
    };

    let is_imported = call.path.starts_with(frame.unit.package());
    if is_imported {
        let module = call.path.rsplit_once('.').map(|(module, _)| module);
        let exact = find(&|function| {
            function.class.is_none() && module == Some(&program.units[function.unit].dotted)
        });
        return exact.or(Some(first_namesake));
    }
    let Some(holder) = call.holder() else {
        // A bare name is a function or a class of the same file.
        return find(&|function| {
            function.unit == frame.unit_id
                && function
                    .class
                    .is_none_or(|class| class.name.as_str() == call.name)
        });
    };
    if is_foreign_method(frame, holder, &call.name) {
        return None;
    }
    let in_own_class = frame
        .function
        .and_then(|caller| caller.class)
        .and_then(|own| find(&|function| function.class.is_some_and(|class| ptr::eq(class, own))));
    in_own_class.or_else(|| find(&|function| function.class.is_some()))
}

/// Whether `holder.name()` is taken to be outside the module, though the module has that name too.
fn is_foreign_method(frame: &Frame, holder: &Expr, name: &str) -> bool {
    if let Expr::Call(outer) = holder
        && last_name(&outer.func) == "super"
    {
        return true;
    }
    if COMMON_METHODS
        .split_ascii_whitespace()
        .any(|common| common == name)
    {
        let class = frame.function.and_then(|function| function.class);
        let is_own_plain_object =
            last_name(holder) == "self" && class.is_some_and(|class| !is_model(class));
        if !is_own_plain_object {
            return true;
        }
    }
    // `request` is imported too, but it leads to the module's models.
    python::chain(holder)
        .is_some_and(|(root, _)| root != "request" && frame.unit.imports.contains_key(root))
}

/// A value for each parameter of the function.
pub fn bind_arguments<'a>(function: Function, call: &Call<'a>) -> Vec<Value<'a>> {
    let parameters = &function.definition.parameters;
    let takes_self = parameters
        .iter()
        .next()
        .is_some_and(|first| is_self(first.name()));
    let receiver = takes_self.then_some(call.receiver);
    let mut positional = receiver.into_iter().chain(call.arguments.iter().copied());
    let unpacked = unpacked_keywords(call);

    let mut values = Vec::with_capacity(parameters.len());
    for parameter in parameters {
        let name = parameter.name().as_str();
        let value = if let Some(named) = call.keyword(name) {
            named
        } else if is_named(parameters.vararg.as_deref(), name) {
            Value::any(positional.by_ref()).part()
        } else if is_named(parameters.kwarg.as_deref(), name) {
            unpacked.or(extra_keywords(call, parameters))
        } else {
            positional.next().unwrap_or(unpacked.part())
        };
        values.push(value);
    }
    values
}

/// What the call gives as `**values`.
fn unpacked_keywords<'a>(call: &Call<'a>) -> Value<'a> {
    let unpacked = call
        .keywords
        .iter()
        .filter(|keyword| keyword.name.is_none());
    Value::any(unpacked.map(|keyword| keyword.value))
}

/// What the call gives under names that are none of the parameters.
fn extra_keywords<'a>(call: &Call<'a>, parameters: &Parameters) -> Value<'a> {
    let is_extra = |name: &str| !parameters.includes(name);
    let extra = call
        .keywords
        .iter()
        .filter(|keyword| keyword.name.is_some_and(is_extra));
    Value::any(extra.map(|keyword| keyword.value.part()))
}
