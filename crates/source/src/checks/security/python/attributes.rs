//! The value of an attribute: the request's data, the environment, and the fields of records.

use ruff_python_ast::ExprAttribute;

use super::program::Program;
use super::run::{Frame, Run};
use super::value::{Origin, Value};
use super::{harm, traits};
use crate::addons::python::last_name;

/// The attributes of an upload, a parsed URL, a response or a path that hold a part of it.
const PARTS_OF_OBJECTS: [&str; 12] = [
    "filename",
    "content_type",
    "mimetype",
    "stream",
    "netloc",
    "hostname",
    "path",
    "query",
    "text",
    "content",
    "url",
    "parent",
];

/// The value of an attribute that is known by its name and its holder's, as `request.params` is.
pub fn by_name<'a>(run: &Run<'a>, frame: &Frame<'a>, node: &ExprAttribute) -> Option<Value<'a>> {
    let code = frame.code(node);
    let from_caller = Value::from(Origin::Caller, code);
    Some(match (holder_name(frame, node), node.attr.as_str()) {
        ("request", "params" | "jsonrequest")
        | (
            "httprequest",
            "args" | "form" | "values" | "json" | "files" | "cookies" | "headers" | "data",
        ) => from_caller.with(traits::OPEN_KEYS | traits::CONTAINER),
        ("httprequest", "referrer" | "query_string" | "user_agent") => from_caller,
        // The client sends the context with every call.
        ("env", "context") | ("self", "_context") => from_caller.safe_for(harm::URL | harm::CHOICE),
        ("env" | "request" | "session", "user" | "uid") => {
            Value::of(traits::RECORDS | traits::SCOPED)
        }
        ("request", "session") => Value::of(traits::SCOPED),
        ("request", "website") => Value::of(traits::RECORDS),
        ("self", name) if name != "env" && !frame.is_in_model() => {
            *run.object_attributes.get(code)?
        }
        _ => return None,
    })
}

/// The last name before the dot. For an import, it is the name that was exported.
fn holder_name<'a>(frame: &Frame<'a>, node: &'a ExprAttribute) -> &'a str {
    let written = last_name(&node.value);
    let imported = frame.unit.imports.get(written);
    imported
        .and_then(|path| path.rsplit('.').next())
        .unwrap_or(written)
}

/// The value of any other attribute, from that of its `holder`.
pub fn by_holder<'a>(
    program: &Program,
    frame: &Frame<'a>,
    node: &ExprAttribute,
    holder: Value<'a>,
) -> Value<'a> {
    let name = node.attr.as_str();
    if name == "env" {
        return Value::of(traits::RECORDS | holder.traits_among(traits::SUDO));
    }
    if matches!(name, "id" | "ids") {
        return Value::of(holder.traits_among(traits::SCOPED));
    }
    let stored_text = Value::from(Origin::Stored, frame.code(node)).safe_for(harm::CHOICE);
    if holder.is(traits::RECORDS) {
        if program.is_text_field(name) {
            return stored_text.with(holder.traits_among(traits::SCOPED));
        }
        if name.starts_with('_') {
            return Value::default();
        }
        let inherited = holder.traits_among(traits::SUDO | traits::SCOPED | traits::PICKED);
        return Value::of(traits::RECORDS | inherited);
    }
    // RPC carries no objects, so an argument with fields is a record that Python code passed.
    let may_be_record = !holder.is_harmless();
    if may_be_record && !matches!(name, "filename" | "url") && program.is_text_field(name) {
        return stored_text;
    }
    if PARTS_OF_OBJECTS.contains(&name) {
        return holder.item();
    }
    if may_be_record && !name.starts_with('_') {
        return Value::of(traits::RECORDS);
    }
    Value::default()
}
