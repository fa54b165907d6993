//! From the tool's parameters to a mutation.

use odoo_client::{Call, Client, Command, Object, methods, reads};
use sdd_base::refuse;
use serde_json::{Value, json};

use super::params::Params;
use crate::context::Context;
use crate::data::image::each;
use crate::data::{self, Action, Basis, MAX_RECORDS, Mutation, Precondition, Sent};
use crate::error::Result;
use crate::functional;
use crate::pipeline::{Position, Spec};
use crate::project::Project;
use crate::tools::checkpoint;

/// Methods that every model has and that change its records, so that they obey the allowlist like
/// `write`.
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

/// Those of them that take no ids, besides `create`.
const MODEL_LEVEL: [&str; 3] = ["name_create", "load", "find_or_create"];

/// Refuses what can be refused of a change without the server.
pub fn check(cx: &Context, params: &Params) -> Result<()> {
    let method = &params.method;
    if params.reason().is_none() {
        require_permission(cx, params)?;
    }
    let values = params.values.as_ref().unwrap_or(&Value::Null);
    if method == "create" && !is_one_or_more_objects(values) {
        refuse!("create needs values: an object, or a list of objects.");
    }
    if method == "write" && values.as_object().is_none_or(Object::is_empty) {
        refuse!("write needs values: an object with at least one field.");
    }
    cx.project.require_writable()
}

pub fn needs_allowlist(method: &str) -> bool {
    WRITERS.contains(&method)
}

/// Names all that is missing at once.
fn require_permission(cx: &Context, params: &Params) -> Result<()> {
    let Params { model, method, .. } = params;
    let mut missing = Vec::new();
    if !params.confirm_destructive {
        missing.push(format!(
            "{model}.{method} may change data, so it needs confirm_destructive=true. Nothing was \
             sent."
        ));
    }
    if needs_allowlist(method)
        && let Err(refusal) = data::require_allowed(&cx.project.config, model)
    {
        missing.push(refusal.to_string());
    }
    if !missing.is_empty() {
        refuse!(
            "{} Or give ask=\"the reason\", and the person decides on this one change.",
            missing.join(" ")
        );
    }
    Ok(())
}

/// The records that a `write` or an `unlink` names by its domain.
pub fn ids_in_domain(client: &Client, params: &Params) -> Result<Vec<i64>> {
    let search = Call::search(&params.model, json!(params.domain)).kwarg("limit", MAX_RECORDS + 1);
    let ids: Vec<i64> = client.fetch(&search.under(&params.context))?;
    if ids.is_empty() {
        refuse!(
            "No record of {} fits the domain, so nothing was sent. Archived records need active_test: false in the context.",
            params.model
        );
    }
    if ids.len() > MAX_RECORDS {
        refuse!("Over {MAX_RECORDS} records fit the domain. Narrow it; nothing was sent.");
    }
    Ok(ids)
}

fn is_one_or_more_objects(value: &Value) -> bool {
    let items = each(value);
    !items.is_empty() && items.iter().all(Value::is_object)
}

/// Sends the change to the records `ids`, and journals it.
pub fn send(cx: &Context, client: &Client, params: &Params, ids: &[i64]) -> Result<Sent> {
    check_ids(&params.method, ids)?;
    let mutation = Mutation {
        action: action(params, ids),
        call: call(client, params, ids)?,
    };
    let checkpoint = checkpoint::for_journal(cx)?;
    // If there is one, the call would not have got this far without it.
    let precondition = match params.precondition {
        Some(_) => Precondition::Holds,
        None => Precondition::NotGiven,
    };
    let needs_spec = cx.project.config.require_spec_for_changes;
    let position = Position::of(&cx.project);
    if let Some(id) = position.writing_spec() {
        outdate_batches(&cx.project, id)?;
    }
    let basis = if let Some(reason) = params.reason() {
        Basis::Asked(reason)
    } else if needs_spec && position.is_waived() {
        Basis::Waiver
    } else {
        Basis::Spec
    };
    let mut sent = mutation.send(cx, client, &checkpoint, precondition, basis)?;
    if let Sent::Done { result, notes } = &mut sent {
        unwrap_single_id(params, result);
        reads::mask_unnamed(&params.model, result);
        if mutation.action.is_business_method() {
            notes.extend(unchecked_notes(params, ids));
        } else if params.reason().is_some() {
            notes.push(format!(
                "To undo all changes since its checkpoint: sdd_checkpoint operation=restore \
                 checkpoint_id={} restore_data=true restore_files=false confirm_destructive=true.",
                checkpoint.id
            ));
        }
    }
    Ok(sent)
}

/// It comes before the change, whose answer may never arrive.
fn outdate_batches(project: &Project, spec_id: &str) -> Result<()> {
    let has_batches = project.sdd(functional::DIR).join(spec_id).exists();
    if has_batches && Spec::load(project, spec_id)?.has_verified_batches() {
        Spec::update(project, spec_id, |spec| {
            spec.note_change_of_odoo();
            Ok(())
        })?;
    }
    Ok(())
}

fn check_ids(method: &str, ids: &[i64]) -> Result<()> {
    match method {
        _ if MODEL_LEVEL.contains(&method) => {
            if !ids.is_empty() {
                refuse!("{method} is a model-level method, and takes no ids.");
            }
        }
        "create" | "web_save" => {}
        _ => {
            if ids.is_empty() && WRITERS.contains(&method) {
                refuse!("{method} needs ids or xml_id.");
            }
        }
    }
    Ok(())
}

/// What the method is known to do.
fn action(params: &Params, ids: &[i64]) -> Action {
    let values = params.values.as_ref().unwrap_or(&Value::Null);
    let first = |names| first_argument(params, names);
    match params.method.as_str() {
        "create" => Action::Create(objects(values)),
        "write" => Action::Write(object(values)),
        "unlink" => Action::Unlink,
        "name_create" => Action::Create(vec![Object::new()]),
        "copy" => Action::Create(vec![object(first(&["default"])); ids.len()]),
        "web_save" if ids.is_empty() => Action::Create(vec![object(first(&["vals"]))]),
        "web_save" | "update" => Action::Write(object(first(&["vals", "values"]))),
        "action_archive" => write_active(false.into()),
        "action_unarchive" => write_active(true.into()),
        "toggle_active" => write_active(Value::Null),
        "web_save_multi" => Action::Untraced(objects(first(&["vals_list"]))),
        "load" => Action::Untraced(lines_of_columns(first(&["fields"]))),
        method if WRITERS.contains(&method) => Action::Untraced(Vec::new()),
        _ => Action::Method,
    }
}

/// The first argument, by position or by any of its names. Null if it is not given.
fn first_argument<'p>(params: &'p Params, names: &[&str]) -> &'p Value {
    let by_name = || names.iter().find_map(|name| params.kwargs.get(*name));
    params.args.first().or_else(by_name).unwrap_or(&Value::Null)
}

fn object(value: &Value) -> Object {
    value.as_object().cloned().unwrap_or_default()
}

fn objects(value: &Value) -> Vec<Object> {
    let objects = each(value).iter().filter_map(Value::as_object);
    objects.cloned().collect()
}

fn write_active(value: Value) -> Action {
    Action::Write(Object::from_iter([("active".to_owned(), value)]))
}

/// The lines that the columns of `load` create, so that the allowlist sees their models.
fn lines_of_columns(columns: &Value) -> Vec<Object> {
    let names = columns.as_array().into_iter().flatten();
    let names = names.filter_map(Value::as_str);
    names.filter_map(line_of_column).collect()
}

/// A column such as `line_ids/name`, as the values that it amounts to. `None` if it creates no
/// line.
fn line_of_column(column: &str) -> Option<Object> {
    let (field, rest) = column.split_once('/')?;
    if matches!(rest, "id" | ".id") {
        return None;
    }
    let values = Value::from(line_of_column(rest).unwrap_or_default());
    let commands = vec![Command::Create { values: &values }.to_json()];
    Some(Object::from_iter([(field.to_owned(), commands.into())]))
}

fn call(client: &Client, params: &Params, ids: &[i64]) -> Result<Call> {
    let mut call = Call::new(&params.model, &params.method).under(&params.context);
    // An empty list is an argument too: `onchange` takes one for a new record, and so does
    // `web_save`. Without it, Odoo would take the first of `args` for the ids.
    let is_model_level = params.method == "create" || MODEL_LEVEL.contains(&params.method.as_str());
    let has_empty_list = (params.ids.is_some() && !is_model_level) || params.method == "web_save";
    if !ids.is_empty() || has_empty_list {
        call.ids = Some(ids.to_vec());
    }
    match (params.method.as_str(), &params.values) {
        ("create", Some(values)) => Ok(call.arg("vals_list", values.clone())),
        ("write", Some(values)) => Ok(call.arg("vals", values.clone())),
        _ => {
            let unnamed = params.args.iter().map(|value| (None, value.clone()));
            call.args = unnamed.collect();
            call.kwargs = params.kwargs.clone();
            methods::name_arguments(client, &mut call)?;
            Ok(call)
        }
    }
}

/// JSON-2 answers `create` with a list even for one record.
fn unwrap_single_id(params: &Params, result: &mut Value) {
    let creates_one = params.method == "create" && matches!(params.values, Some(Value::Object(_)));
    if creates_one && let Some(id) = result.get(0) {
        *result = id.clone();
    }
}

/// What nobody has checked about a business method.
fn unchecked_notes(params: &Params, ids: &[i64]) -> Vec<String> {
    let mut notes = Vec::new();
    if params.precondition.is_none() {
        notes.push("No precondition: nothing checked that the call was needed.".to_owned());
    }
    if params.postcondition.is_none() {
        notes.push("No postcondition: nothing checked what it did.".to_owned());
    }
    if ids.is_empty() {
        notes.push("No ids: it ran on the model, not on records.".to_owned());
    }
    notes
}
