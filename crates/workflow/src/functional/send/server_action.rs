//! The temporary server action that gives a batch one transaction on stock Odoo.

use std::collections::BTreeSet;

use odoo_client::rights::{self, Right};
use odoo_client::{Call, Client, Fault, Object};
use odoo_facts::Version;
use sdd_base::digest::Digest;
use sdd_base::text::regex;
use sdd_base::{clock, refuse};
use serde_json::{Value, json};

use crate::error::Result;
use crate::functional::batch::Batch;
use crate::functional::run::{ActionCall, Run, TemporaryAction};
use crate::functional::work::Work;

const MODEL: &str = "ir.actions.server";
const CODE: &str = include_str!("../../../../../resources/actions/batch.py");
/// The action runs only while its `sequence` is this.
const ENABLED_SEQUENCE: i64 = 7;

/// What the person must know of a batch in one transaction.
const TRIED_TO_COMMIT: &str = "Odoo tried to commit in the middle of it, as it does to install an \
    app or a country's localization. Split it off into a batch that is not atomic.";

/// For each item of a transaction, the ids that it created.
pub type CreatedIds = Vec<Vec<i64>>;

/// What the action is to do after its last item.
#[derive(Clone, Copy, PartialEq)]
pub enum AtEnd {
    Commit,
    RollBack,
}

pub enum Ending {
    Committed(CreatedIds),
    /// It ran to its end, and was rolled back as asked.
    Rehearsed,
    /// It was rolled back at the item with this number.
    Failed {
        item: usize,
        why: String,
    },
}

pub fn require_possible(client: &Client) -> Result<()> {
    let version = client.version()?;
    if !version.runs_atomic_batches() {
        refuse!(
            "One transaction needs Odoo {} or later, and this is {}. Plan \
             the batch without atomic.",
            Version::FIRST_WITH_ATOMIC_BATCHES,
            version.name
        );
    }
    if !rights::user_has(client, MODEL, Right::Create)? {
        refuse!(
            "An atomic or rehearsed batch runs through a server action, and {} may not create one: \
             that takes Administration / Settings. Nothing was sent. Use an administrator's key, \
             or ask the person whether the batch may run one by one, without atomic.",
            client.target().username
        );
    }
    Ok(())
}

/// Names a new action, and notes it in the run. The run must be saved before the action is created,
/// so that it can be found after a crash. Returns the name.
pub fn note_in_run(work: &Work, batch: &Batch, run: &mut Run, calls: Vec<ActionCall>) -> String {
    let unique = Digest::of(format!("{} {}", clock::now(), std::process::id()));
    let name = format!(
        "dsh-odoo-sdd: temporary, for batch {} ({})",
        batch.id,
        unique.short()
    );
    run.action = Some(TemporaryAction {
        name: name.clone(),
        target: work.target(),
        batch: batch.id.clone(),
        calls,
    });
    name
}

/// Creates the action, and returns its id.
pub fn create(
    client: &Client,
    name: &str,
    business_methods: &BTreeSet<&str>,
) -> Result<i64, Fault> {
    // Odoo's sandbox cannot look a method up by name, so one line before the fixed code names the
    // methods that the rules have allowed.
    let table: Vec<_> = business_methods
        .iter()
        .map(|method| format!("\"{method}\": lambda records: records.{method}"))
        .collect();
    let code = format!("business_methods = {{{}}}\n{CODE}", table.join(", "));

    let find_model = Call::new("ir.model", "search").arg("domain", json!([["model", "=", MODEL]]));
    let model_ids: Vec<i64> = client.fetch(&find_model)?;
    let values = json!({
        "name": name,
        "model_id": model_ids.first(),
        "state": "code",
        "code": code,
        "sequence": ENABLED_SEQUENCE,
    });
    let created = client.call(&Call::new(MODEL, "create").arg("vals_list", values))?;
    // The answer is the id, or a list that holds it.
    let id = created.get(0).unwrap_or(&created);
    Ok(id.as_i64().unwrap_or_default())
}

/// Runs the items, which travel as data in the call's context.
pub fn run(client: &Client, id: i64, items: Vec<Value>, at_end: AtEnd) -> Result<Ending, Fault> {
    let job = json!({
        "action": id,
        "sequence": ENABLED_SEQUENCE,
        "calls": items,
        "rehearsal": at_end == AtEnd::RollBack,
        "flush_all": client.version()?.has_flush_all(),
    });
    let context = Object::from_iter([("sdd_job".to_owned(), job)]);
    let call = Call::new(MODEL, "run")
        .on(&[id])
        .under(&context)
        .within(Call::LONG);
    match client.call(&call) {
        Ok(mut answer) => match serde_json::from_value(answer["infos"].take()) {
            Ok(created) => Ok(Ending::Committed(created)),
            Err(_) => Err(Fault::Unknown(
                "The server action gave no results.".to_owned(),
            )),
        },
        Err(Fault::Raised(exception)) => {
            parse_rollback(&exception.message).ok_or(Fault::Raised(exception))
        }
        Err(fault) => Err(fault),
    }
}

/// The action can roll back only by raising an error, whose message then tells how it ended.
/// `None` for an error that is not the action's own.
fn parse_rollback(message: &str) -> Option<Ending> {
    if message.trim() == "sdd-rehearsed" {
        return Some(Ending::Rehearsed);
    }
    let found = regex!(r"(?s)^sdd-failed (\d{1,9}): (.*)").captures(message)?;
    let (_, [item, why]) = found.extract();
    let why = if why.contains("sdd_no_commit") {
        TRIED_TO_COMMIT
    } else {
        why.trim()
    };
    Some(Ending::Failed {
        item: item.parse().unwrap_or_default(),
        why: why.to_owned(),
    })
}

/// Makes sure that the action can no longer run, and returns what it committed, if it did.
pub fn disable_and_read(client: &Client, name: &str) -> Result<Option<CreatedIds>> {
    let ids = find(client, name)?;
    if ids.is_empty() {
        return Ok(None);
    }
    // This write waits for a run that is under way, and stops one that is yet to start.
    let disable = Call::new(MODEL, "write")
        .on(&ids)
        .arg("vals", json!({ "sequence": ENABLED_SEQUENCE + 1 }))
        .within(Call::LONG);
    client.call(&disable)?;

    // Within its transaction, the action has put its results in place of its own code.
    let rows = client.call(&Call::search_read(
        MODEL,
        json!([["id", "in", ids]]),
        &["code"],
    ))?;
    let code = rows[0]["code"].as_str().unwrap_or_default();
    let results = code.strip_prefix("# sdd-done ");
    Ok(results.and_then(|results| serde_json::from_str(results).ok()))
}

/// Removes the run's action from the server, and then from the run, which it saves. If that fails,
/// the run's file keeps the action's name, and `reconcile` tries again.
pub fn remove(work: &Work, run: &mut Run) -> Result<()> {
    if let Some(action) = &run.action {
        let ids = find(&work.client, &action.name)?;
        if !ids.is_empty() {
            work.client.call(&Call::new(MODEL, "unlink").on(&ids))?;
        }
    }
    run.action = None;
    run.save(work.project())
}

fn find(client: &Client, name: &str) -> Result<Vec<i64>, Fault> {
    client.fetch(&Call::new(MODEL, "search").arg("domain", json!([["name", "=", name]])))
}
