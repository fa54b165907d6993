//! From the tool's parameters to a mutation.

use odoo_client::{Call, Client, Object, methods, reads};
use sdd_base::refuse;
use serde_json::Value;

use super::Params;
use crate::context::Context;
use crate::data::{
    Action, Mutation, Sent, {self},
};
use crate::error::Result;
use crate::tools::checkpoint;

/// Methods that every model has and that change its records, so that they obey the allowlist like `write`.
const WRITERS: [&str; 17] = [
    "create",
    "write",
    "unlink",
    "update",
    "copy",
    "name_create",
    "load",
    "web_save",
    "web_save_multi",
    "web_resequence",
    "action_archive",
    "action_unarchive",
    "toggle_active",
    "update_field_translations",
    "web_override_translations",
    "copy_translations",
    "find_or_create",
];

/// What can be refused without the server.
pub fn check(cx: &Context, params: &Params) -> Result<()> {
    let Params { model, method, .. } = params;
    if !params.confirm_destructive {
        refuse!(
            "{model}.{method} may change data, so it needs confirm_destructive=true. Nothing was sent."
        );
    }
    if WRITERS.contains(&method.as_str()) {
        data::require_allowed(&cx.project.config, model)?;
    }
    let is_filled = |values: &Value| values.as_object().is_some_and(|values| !values.is_empty());
    match (method.as_str(), &params.values) {
        ("create", Some(Value::Object(_))) => {}
        ("create", Some(Value::Array(records)))
            if !records.is_empty() && records.iter().all(Value::is_object) => {}
        ("create", _) => refuse!("create needs values: an object, or a list of objects."),
        ("write", values) if !values.as_ref().is_some_and(is_filled) => {
            refuse!("write needs values: an object with at least one field.")
        }
        _ => {}
    }
    cx.project.require_writable()
}

fn objects(value: &Value) -> Vec<Object> {
    data::image::each(value)
        .iter()
        .filter_map(Value::as_object)
        .cloned()
        .collect()
}

/// `load`'s column `line_ids/name` as the command that it amounts to.
fn as_command(column: &str) -> Option<Object> {
    let (field, rest) = column
        .split_once('/')
        .filter(|(_, rest)| !matches!(*rest, "id" | ".id"))?;
    Some(Object::from_iter([(
        field.to_owned(),
        serde_json::json!([[0, 0, as_command(rest).unwrap_or_default()]]),
    )]))
}

fn action(params: &Params, ids: &[i64]) -> Result<Action> {
    // The first argument, by position or by any of its names.
    let first = |names: &[&str]| {
        params
            .args
            .first()
            .or_else(|| names.iter().find_map(|name| params.kwargs.get(*name)))
            .unwrap_or(&Value::Null)
    };
    let one = |value: &Value| value.as_object().cloned().unwrap_or_default();
    let values = params.values.as_ref().unwrap_or(&Value::Null);
    let active = |value: Value| Action::Write(Object::from_iter([("active".to_owned(), value)]));
    let method = params.method.as_str();
    match (WRITERS.contains(&method), method, ids.is_empty()) {
        (_, "name_create" | "load" | "find_or_create", false) => {
            refuse!("{method} is a model-level method, and takes no ids.")
        }
        (_, "create" | "name_create" | "load" | "find_or_create" | "web_save", _)
        | (false, ..)
        | (.., false) => {}
        _ => refuse!("{method} needs ids or xml_id."),
    }
    Ok(match method {
        "create" => Action::Create(objects(values)),
        "write" => Action::Write(one(values)),
        "unlink" => Action::Unlink,
        "name_create" => Action::Create(vec![Object::new()]),
        "copy" => Action::Create(vec![one(first(&["default"])); ids.len()]),
        "web_save" if ids.is_empty() => Action::Create(vec![one(first(&["vals"]))]),
        "web_save" | "update" => Action::Write(one(first(&["vals", "values"]))),
        "action_archive" => active(false.into()),
        "action_unarchive" => active(true.into()),
        "toggle_active" => active(Value::Null),
        "web_save_multi" => Action::Untraced(objects(first(&["vals_list"]))),
        "load" => Action::Untraced(
            first(&["fields"])
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|column| as_command(column.as_str()?))
                .collect(),
        ),
        _ if WRITERS.contains(&method) => Action::Untraced(Vec::new()),
        _ => Action::Method,
    })
}

pub fn send(cx: &Context, client: &Client, params: &Params, ids: &[i64]) -> Result<Sent> {
    let action = action(params, ids)?;
    let mut call = Call::new(&params.model, &params.method).under(&params.context);
    call.ids = (!ids.is_empty() || params.method == "web_save").then(|| ids.to_vec());
    match (params.method.as_str(), &params.values) {
        ("create", Some(values)) => call = call.arg("vals_list", values.clone()),
        ("write", Some(values)) => call = call.arg("vals", values.clone()),
        _ => {
            (call.args, call.kwargs) = (
                params
                    .args
                    .iter()
                    .map(|value| (None, value.clone()))
                    .collect(),
                params.kwargs.clone(),
            );
            methods::name_arguments(client, &mut call)?;
        }
    }
    let is_method = matches!(action, Action::Method);
    let mut sent = Mutation { call, action }.send(
        cx,
        client,
        &checkpoint::for_journal(cx)?,
        params.precondition.is_some(),
    )?;
    if let Sent::Done { result, notes } = &mut sent {
        // JSON-2 answers with a list even for one record.
        if let (Some(Value::Object(_)), "create", Some(id)) =
            (&params.values, params.method.as_str(), result.get(0))
        {
            *result = id.clone();
        }
        reads::mask_unnamed(&params.model, result);
        let gaps = [
            (
                params.precondition.is_none(),
                "No precondition: nothing checked that the call was needed.",
            ),
            (
                params.postcondition.is_none(),
                "No postcondition: nothing checked what it did.",
            ),
            (
                ids.is_empty(),
                "No ids: it ran on the model, not on records.",
            ),
        ];
        notes.extend(
            gaps.into_iter()
                .filter(|(applies, _)| is_method && *applies)
                .map(|(_, note)| note.to_owned()),
        );
    }
    Ok(sent)
}
