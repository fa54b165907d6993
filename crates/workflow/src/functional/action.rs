//! The temporary server action that gives a batch one transaction on stock Odoo.

use std::collections::BTreeSet;

use odoo_client::{Call, Client, Fault, Object};
use sdd_base::refuse;
use sdd_base::text::regex;
use serde_json::{Value, json};

use crate::error::Result;

const MODEL: &str = "ir.actions.server";
const CODE: &str = include_str!("../../../../resources/actions/batch.py");
/// The action runs only while its `sequence` is this.
const ARMED: i64 = 7;

const COMMITS: &str = "Odoo tried to commit in the middle of it, as it does to install an app or a country's localization. Split it off \
    into a batch that is not atomic.";

/// The ids that each call created.
pub type Results = Vec<Vec<i64>>;

pub enum Ending {
    Committed(Results),
    Rehearsed,
    /// Rolled back at the call of this number.
    Failed(usize, String),
}

pub fn require_possible(client: &Client) -> Result<()> {
    let version = client.version()?;
    if !version.runs_atomic_batches() {
        refuse!(
            "One transaction needs Odoo 14 or later, and this is {}. Plan the batch without atomic.",
            version.name
        );
    }
    if !odoo_client::methods::may(client, MODEL, "create")? {
        refuse!(
            "An atomic or rehearsed batch runs through a server action, and {} may not create one: that takes Administration / Settings. \
             Nothing was sent. Use an administrator's key, or ask the person whether the batch may run one by one, without atomic.",
            client.target().username
        );
    }
    Ok(())
}

/// Odoo's sandbox cannot look a method up by name, so one line before the fixed code names those that the rules allowed.
pub fn create(client: &Client, name: &str, methods: &BTreeSet<&str>) -> Result<i64, Fault> {
    let table: Vec<_> = methods
        .iter()
        .map(|name| format!("\"{name}\": lambda records: records.{name}"))
        .collect();
    let code = format!("business_methods = {{{}}}\n{CODE}", table.join(", "));
    let model: Vec<i64> = client
        .fetch(&Call::new("ir.model", "search").arg("domain", json!([["model", "=", MODEL]])))?;
    let values = json!({ "name": name, "model_id": model.first(), "state": "code", "code": code, "sequence": ARMED });
    let id = client.call(&Call::new(MODEL, "create").arg("vals_list", values))?;
    Ok(id.get(0).unwrap_or(&id).as_i64().unwrap_or_default())
}

pub fn run(
    client: &Client,
    id: i64,
    calls: Vec<Value>,
    is_rehearsal: bool,
) -> Result<Ending, Fault> {
    let flush_all = client.version()?.has_flush_all();
    let job = json!({ "action": id, "sequence": ARMED, "calls": calls, "rehearsal": is_rehearsal, "flush_all": flush_all });
    let context = Object::from_iter([("sdd_job".to_owned(), job)]);
    match client.call(
        &Call::new(MODEL, "run")
            .on(&[id])
            .under(&context)
            .within(Call::LONG),
    ) {
        Ok(mut answer) => serde_json::from_value(answer["infos"].take())
            .map(Ending::Committed)
            .map_err(|_| Fault::Unknown("The server action gave no results.".to_owned())),
        Err(Fault::Raised(exception)) if exception.message.trim() == "sdd-rehearsed" => {
            Ok(Ending::Rehearsed)
        }
        Err(Fault::Raised(exception)) => {
            match regex!(r"(?s)^sdd-failed (\d{1,9}): (.*)").captures(&exception.message) {
                Some(found) => {
                    let why = if found[2].contains("sdd_no_commit") {
                        COMMITS
                    } else {
                        found[2].trim()
                    };
                    Ok(Ending::Failed(
                        found[1].parse().unwrap_or_default(),
                        why.to_owned(),
                    ))
                }
                None => Err(Fault::Raised(exception)),
            }
        }
        Err(fault) => Err(fault),
    }
}

fn find(client: &Client, name: &str) -> Result<Vec<i64>, Fault> {
    client.fetch(&Call::new(MODEL, "search").arg("domain", json!([["name", "=", name]])))
}

/// What the action committed, if anything. The write waits for a run that is under way, and stops one that is yet to start.
pub fn settle(client: &Client, name: &str) -> Result<Option<Results>> {
    let ids = find(client, name)?;
    if ids.is_empty() {
        return Ok(None);
    }
    client.call(
        &Call::new(MODEL, "write")
            .on(&ids)
            .arg("vals", json!({ "sequence": ARMED + 1 }))
            .within(Call::LONG),
    )?;
    let rows = client.call(&Call::search_read(
        MODEL,
        json!([["id", "in", ids]]),
        &["code"],
    ))?;
    let results = rows[0]["code"]
        .as_str()
        .and_then(|code| code.strip_prefix("# sdd-done "));
    Ok(results.and_then(|results| serde_json::from_str(results).ok()))
}

pub fn remove(client: &Client, name: &str) -> Result<(), Fault> {
    match find(client, name)?.as_slice() {
        [] => Ok(()),
        ids => client.call(&Call::new(MODEL, "unlink").on(ids)).map(drop),
    }
}
