//! Looking things up by XML id, alike on every version.

use std::collections::{BTreeMap, HashMap};

use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::call::{Call, Object};
use crate::client::Client;
use crate::error::Result;
use crate::exception::ExceptionKind;
use crate::fault::Fault;
use crate::rights::{self, Right};
use crate::{answers, modules, pieces};

const MODEL: &str = "ir.model.data";

/// The record that an XML id names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub model: String,
    pub id: i64,
}

#[derive(Deserialize)]
struct Row {
    name: String,
    model: String,
    /// False where the XML id names no record.
    res_id: Value,
}

/// What Odoo says of one XML id.
enum Lookup {
    Found(Record),
    /// The XML id exists, but its record is gone or hidden from this user.
    Unreadable {
        model: String,
    },
    Missing,
}

/// Asks for one XML id in the way that is open to every user. Archived records count.
fn look_up(client: &Client, module: &str, name: &str, context: &Object) -> Result<Lookup, Fault> {
    let mut call = Call::new(MODEL, "check_object_reference")
        .arg("module", module)
        .arg("xml_id", name)
        .under(context);
    call.context.insert("active_test".to_owned(), false.into());
    match client.fetch::<(String, Value)>(&call) {
        Ok((model, Value::Number(id))) => {
            let id = id.as_i64().unwrap_or_default();
            Ok(Lookup::Found(Record { model, id }))
        }
        Ok((model, _)) => Ok(Lookup::Unreadable { model }),
        Err(fault) if fault.is_raised(ExceptionKind::ValueError) => Ok(Lookup::Missing),
        Err(fault) => Err(fault),
    }
}

/// The record of an XML id. It refuses one that does not exist.
pub fn record_of(client: &Client, xml_id: &str, context: &Object) -> Result<Record> {
    let shown = text::quote(xml_id, 120);
    let Some((module, name)) = xml_id.trim().split_once('.') else {
        refuse!("{shown} is not an XML id. Give it with its module, such as base.user_admin.")
    };
    match look_up(client, module, name, context)? {
        Lookup::Found(record) => Ok(record),
        Lookup::Unreadable { model } => {
            refuse!("{shown} names a record of {model} that is gone, or that this user cannot see.")
        }
        Lookup::Missing => {
            let hint = similar_name(client, module, name);
            refuse!(
                "The XML id {shown} does not exist on this server.{hint} \
                 Its module must be installed."
            )
        }
    }
}

fn similar_name(client: &Client, module: &str, name: &str) -> String {
    let call = Call::search_read(MODEL, json!([["module", "=", module]]), &["name"]);
    let rows: Vec<Value> = client.fetch(&call).unwrap_or_default();
    text::did_you_mean(name, answers::texts(&rows, "name"))
}

/// The record of each of these XML ids that exists.
pub fn existing(client: &Client, xml_ids: &[String]) -> Result<HashMap<String, Record>, Fault> {
    let mut by_module: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (module, name) in xml_ids.iter().filter_map(|xml_id| xml_id.split_once('.')) {
        by_module.entry(module).or_default().push(name);
    }
    let mut found = HashMap::new();
    for (module, names) in by_module {
        let records = match pieces::ask(&names, |names| read_in_bulk(client, module, names)) {
            // Only an administrator may read them in bulk.
            Err(fault) if fault.is_access_error() => read_one_by_one(client, module, &names)?,
            answer => answer?,
        };
        found.extend(records);
    }
    Ok(found)
}

fn read_in_bulk(
    client: &Client,
    module: &str,
    names: &[&str],
) -> Result<Vec<(String, Record)>, Fault> {
    let domain = json!([["module", "=", module], ["name", "in", names]]);
    let call = Call::search_read(MODEL, domain, &["name", "model", "res_id"]);
    let rows: Vec<Row> = client.fetch(&call)?;
    let entries = rows.into_iter().map(|row| {
        let record = Record {
            model: row.model,
            id: row.res_id.as_i64().unwrap_or(0),
        };
        (format!("{module}.{}", row.name), record)
    });
    Ok(entries.collect())
}

/// A record that cannot be read gets the id 0, because its XML id is taken all the same.
fn read_one_by_one(
    client: &Client,
    module: &str,
    names: &[&str],
) -> Result<Vec<(String, Record)>, Fault> {
    let mut found = Vec::new();
    for name in names {
        let record = match look_up(client, module, name, &Object::new())? {
            Lookup::Found(record) => record,
            Lookup::Unreadable { model } => Record { model, id: 0 },
            Lookup::Missing => continue,
        };
        found.push((format!("{module}.{name}"), record));
    }
    Ok(found)
}

/// The view with all its inheritance applied.
pub fn combined_arch(client: &Client, id: i64, context: &Object) -> Result<String, Fault> {
    let on_view = |method| Call::new("ir.ui.view", method).on(&[id]).under(context);
    if client.version()?.has_get_combined_arch() {
        return client.fetch(&on_view("get_combined_arch"));
    }
    let view = client.call(&on_view("read_combined").arg("fields", ["arch"].as_slice()))?;
    let arch = view["arch"].as_str().map(str::to_owned);
    arch.ok_or_else(|| Fault::unknown_shape("the view"))
}

/// Refuses prefixes under which this user cannot give records XML ids, or should not.
pub fn require_free_prefix(client: &Client, prefix: &str) -> Result<()> {
    if !rights::user_has(client, MODEL, Right::Create)? {
        refuse!(
            "giving a new record an XML id takes the right Administration / Access Rights. \
             Name it by identity instead."
        );
    }
    if !modules::read(client, &[prefix.to_owned()])?.is_empty() {
        refuse!(
            "its XML id does not exist, and {prefix} is a module, which would own the record. \
             Check the spelling, or use a prefix such as setup."
        );
    }
    Ok(())
}
