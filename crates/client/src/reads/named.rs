//! The read methods whose arguments are the parts of a [`Query`].

use sdd_base::{refuse, text};
use serde_json::Value;

use super::groups;
use super::masking::{PARAMETERS, mask};
use super::query::{Query, Reading};
use crate::call::{Call, Object};
use crate::client::Client;
use crate::error::Result;
use crate::fault::{Failure, Fault};
use crate::fields::Fields;
use crate::rights::{self, Right};
use crate::secret::is_secret_name;
use crate::{answers, xml_ids};

/// The rows that `search_read` gives when no limit is named.
const DEFAULT_LIMIT: u64 = 10;

/// What `fields_get` says of each field when neither fields nor attributes are named.
const COMPACT_ATTRIBUTES: [&str; 6] = [
    "type",
    "string",
    "required",
    "readonly",
    "relation",
    "selection",
];

pub fn named(client: &Client, method: &str, query: &Query) -> Result<Reading> {
    match method {
        "search_count" => Ok(Value::from(count(client, query)?).into()),
        "search" => Ok(page(
            client,
            query,
            Call::new(query.model, method),
            query.limit,
        )?),
        "read_group" => grouped(client, query),
        "fields_get" => describe_fields(client, query),
        "get_combined_arch" => {
            let arch = xml_ids::combined_arch(client, query.ids[0], query.context)?;
            Ok(Value::from(arch).into())
        }
        _ => records(client, method, query),
    }
}

fn count(client: &Client, query: &Query) -> Result<u64, Fault> {
    client.fetch(&Call::search_count(query.model, query.domain.into()).under(query.context))
}

/// One page of a search, and how many rows all pages have.
fn page(client: &Client, query: &Query, call: Call, limit: Option<u64>) -> Result<Reading, Fault> {
    let limit = limit.filter(|limit| *limit > 0);
    let call = call
        .arg("domain", query.domain)
        .kwarg("offset", query.offset)
        .kwarg("limit", limit)
        .kwarg("order", query.order)
        .under(query.context);
    let rows: Vec<Value> = client.fetch(&call)?;
    let returned = rows.len() as u64;
    let is_full = Some(returned) == limit;
    let is_past_the_end = returned == 0 && query.offset > 0;
    // Any other page is the last one, and tells the total by itself.
    let total = if is_full || is_past_the_end {
        count(client, query)?
    } else {
        query.offset + returned
    };
    Ok(Reading {
        value: rows.into(),
        total: Some(total),
        notes: Vec::new(),
    })
}

/// `read` and `search_read`.
fn records(client: &Client, method: &str, query: &Query) -> Result<Reading> {
    let call = Call::new(query.model, method).kwarg("fields", fields_to_read(client, query)?);
    let answer = if method == "read" {
        let call = call.on(query.ids).under(query.context);
        client.call(&call).map(Reading::from)
    } else {
        page(client, query, call, query.limit.or(Some(DEFAULT_LIMIT)))
    };
    let mut reading = answer.map_err(|fault| explain(client, query, fault))?;
    if let Some(rows) = reading.value.as_array_mut() {
        for row in rows.iter_mut().filter_map(Value::as_object_mut) {
            mask(query.model, row);
        }
    }
    if query.fields.is_empty() {
        let note = "Without fields, only stored values are read: no binary, HTML, x2many or log \
                    fields.";
        reading.notes.push(note.to_owned());
    }
    let gone = missing_ids(query.ids, answers::items(&reading.value));
    if !gone.is_empty() {
        reading
            .notes
            .push(format!("No record has id {}.", text::list(gone, 20)));
    }
    Ok(reading)
}

fn fields_to_read(client: &Client, query: &Query) -> Result<Vec<String>, Fault> {
    let mut fields = match query.fields {
        [] => Fields::fetch(client, query.model, query.context)?.useful(),
        named => named.to_vec(),
    };
    // The key says whether the value must be masked.
    if query.model == PARAMETERS && !fields.iter().any(|field| field == "key") {
        fields.push("key".to_owned());
    }
    Ok(fields)
}

fn missing_ids(ids: &[i64], rows: &[Value]) -> Vec<i64> {
    let is_missing = |id: &i64| !rows.iter().any(|row| row["id"] == *id);
    ids.iter().copied().filter(is_missing).collect()
}

/// Odoo names an unknown field but not the one that was meant, and it refuses without naming the
/// missing right.
fn explain(client: &Client, query: &Query, fault: Fault) -> Failure {
    let failure = Failure::from(fault);
    if failure.fault.is_access_error() {
        let right = rights::explain_refusal(client, query.model, Right::Read);
        return failure.with_advice(&right);
    }
    let said = failure.to_string();
    let is_blamed = |name: &&String| said.contains(&format!("'{name}'"));
    let blamed: Vec<_> = query.fields.iter().filter(is_blamed).collect();
    if !blamed.is_empty()
        && let Ok(fields) = Fields::fetch(client, query.model, query.context)
        && let Some(hint) = blamed.iter().find_map(|name| fields.get(name).err())
    {
        return failure.with_advice(&format!("\n{hint}"));
    }
    failure
}

fn grouped(client: &Client, query: &Query) -> Result<Reading> {
    refuse_secret_columns(query)?;
    let limit = query.limit.filter(|limit| *limit > 0);
    // One group more than was asked for tells whether there are more.
    let mut rows = groups::read(client, query, limit.map(|limit| limit.saturating_add(1)))?;
    let mut notes = Vec::new();
    if let Some(limit) = limit
        && rows.len() as u64 > limit
    {
        rows.pop();
        let next = query.offset.saturating_add(limit);
        notes.push(format!(
            "More groups follow: call again with offset={next}."
        ));
    }
    Ok(Reading {
        value: rows.into(),
        total: None,
        notes,
    })
}

/// A group's key or aggregate would show a secret under a name that the masking does not know.
fn refuse_secret_columns(query: &Query) -> Result<()> {
    let is_secret =
        |part: &str| is_secret_name(part) || (query.model == PARAMETERS && part == "value");
    for column in query.fields.iter().chain(query.groupby) {
        if column.split([':', '(', ')']).any(is_secret) {
            refuse!(
                "{} may hold secrets, so it is not grouped or aggregated. \
                 Use search_read, which masks them.",
                text::quote(column, 80)
            );
        }
    }
    Ok(())
}

fn describe_fields(client: &Client, query: &Query) -> Result<Reading> {
    let mut call = Call::new(query.model, "fields_get")
        .kwarg("allfields", query.fields)
        .under(query.context);
    if !query.attributes.is_empty() {
        call = call.kwarg("attributes", query.attributes);
    } else if query.fields.is_empty() {
        call = call.kwarg("attributes", COMPACT_ATTRIBUTES.as_slice());
    }
    let described: Object = client.fetch(&call)?;
    let is_unknown = |name: &&String| !described.contains_key(*name);
    let unknown: Vec<_> = query.fields.iter().filter(is_unknown).collect();
    let mut notes = Vec::new();
    if !unknown.is_empty() {
        let fields = Fields::fetch(client, query.model, query.context)?;
        for name in unknown {
            if let Err(hint) = fields.get(name) {
                notes.push(hint.to_string());
            }
        }
    }
    Ok(Reading {
        value: described.into(),
        total: None,
        notes,
    })
}
