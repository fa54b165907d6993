//! The methods that the stand-in answers, in the forms of JSON-2.

use odoo_client::Call;
use serde_json::{Value, json};

use super::database::{Database, Invalid, each};
use super::schema::{self, Type};

/// The arguments that the stand-in heeds, or that cannot change its answer.
const KNOWN_ARGUMENTS: [&str; 9] = [
    "domain",
    "fields",
    "order",
    "limit",
    "vals",
    "vals_list",
    "attributes",
    "operation",
    "specification",
];

/// Runs the call. It panics at anything that it does not know, and never guesses.
pub fn answer(database: &mut Database, call: &Call) -> Result<Value, Invalid> {
    let arguments = arguments_of(call);
    let model = call.model.as_str();
    let ids = call.ids.as_deref().unwrap_or_default();
    match call.method.as_str() {
        "fields_get" => Ok(schema::describe(model)),
        "has_access" => Ok(json!(true)),
        "search" => Ok(json!(search(database, model, &arguments))),
        "search_count" => Ok(json!(search(database, model, &arguments).len())),
        "search_read" => {
            let found = search(database, model, &arguments);
            Ok(read(database, model, &found, &arguments["fields"]))
        }
        "read" => Ok(read(database, model, ids, &arguments["fields"])),
        "create" => {
            let mut created = Vec::new();
            for values in each(&arguments["vals_list"]) {
                created.push(database.create(model, values)?);
            }
            Ok(json!(created))
        }
        "write" => {
            for &id in ids {
                database.write(model, id, &arguments["vals"])?;
            }
            Ok(json!(true))
        }
        "web_save_multi" => {
            for (&id, values) in ids.iter().zip(each(&arguments["vals_list"])) {
                database.write(model, id, values)?;
            }
            Ok(read(database, model, ids, &json!([])))
        }
        "unlink" => {
            for &id in ids {
                database.unlink(model, id);
            }
            Ok(json!(true))
        }
        _ => panic!("the stand-in does not know the method of {call:?}"),
    }
}

/// All arguments by name.
fn arguments_of(call: &Call) -> Value {
    let mut arguments = call.kwargs.clone();
    for (name, value) in &call.args {
        let name = name.clone().expect("JSON-2 takes arguments by name");
        arguments.insert(name, value.clone());
    }
    for name in arguments.keys() {
        let is_known = KNOWN_ARGUMENTS.contains(&name.as_str());
        assert!(
            is_known,
            "the stand-in does not know the argument {name} of {call:?}"
        );
    }
    arguments.into()
}

fn search(database: &Database, model: &str, arguments: &Value) -> Vec<i64> {
    let mut ids = database.search(model, &arguments["domain"]);
    match arguments["order"].as_str() {
        None | Some("id") => {}
        Some("id desc") => ids.reverse(),
        Some(order) => ids.sort_by_cached_key(|id| sort_key(database, model, *id, order)),
    }
    if let Some(limit) = arguments["limit"].as_u64() {
        ids.truncate(limit as usize);
    }
    ids
}

/// For an order by text fields, all rising.
fn sort_key(database: &Database, model: &str, id: i64, order: &str) -> Vec<String> {
    let values = order
        .split(", ")
        .map(|name| database.value(model, id, name));
    values.map(|value| value.to_string()).collect()
}

/// As in Odoo, a record that does not exist is left out without a word.
fn read(database: &Database, model: &str, ids: &[i64], names: &Value) -> Value {
    let mut rows = Vec::new();
    for &id in ids.iter().filter(|id| database.exists(model, **id)) {
        let mut row = json!({ "id": id });
        for name in each(names) {
            let name = name.as_str().expect("a read names its fields");
            row[name] = read_field(database, model, id, name);
        }
        rows.push(row);
    }
    rows.into()
}

/// A many2one is read as `[id, name]`.
fn read_field(database: &Database, model: &str, id: i64, name: &str) -> Value {
    let value = database.value(model, id, name);
    match (schema::type_of(model, name), value.as_i64()) {
        (Type::Link(other) | Type::Owner(other), Some(linked)) => {
            json!([linked, database.value(other, linked, "display_name")])
        }
        _ => value,
    }
}
