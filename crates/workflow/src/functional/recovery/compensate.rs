//! Writing the batch that takes other batches back. It is approved and applied like any other.

use sdd_base::text;
use serde_json::{Value, json};

use crate::checkpoint::journal::Entry;
use crate::error::Result;
use crate::functional::batch::Scope;
use crate::functional::diff::undo::calls_to_undo;
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::run::Record;
use crate::functional::work::Work;

/// The batch that undoes the batches in `only`. If that is empty, it undoes all that changed the
/// target. Without an `id`, it is named after the last of them.
pub fn compensating_batch(work: &Work, id: Option<&str>, only: &[String]) -> Result<Value, Halt> {
    let run = work.load_settled_run()?;
    let records: Vec<_> = run
        .ops
        .iter()
        .filter(|record| record.is_on(work.target()) && record.scope != Scope::Discovery)
        .collect();
    let calls = calls_to_undo(work, &chosen_batches(&records, only)?)?;
    let batch_ids = batches_of(&calls);
    let Some(&last) = batch_ids.last() else {
        if records
            .iter()
            .any(|record| record.is_in_effect() && record.target.is_none())
        {
            halt!(
                Status::NotUndoable,
                "These batches were applied by the TypeScript plugin. sdd_checkpoint \
                 operation=restore restore_data=true undoes its journal."
            );
        }
        halt!(
            Status::NothingToCompensate,
            "The journal holds no change of these batches on this target that is not undone."
        )
    };
    require_something_undoable(&calls)?;

    let id = id.map_or_else(|| format!("compensate-{last}"), str::to_owned);
    let planned = work.plan.all();
    if planned
        .iter()
        .any(|batch| batch.id == id && batch.scope != Scope::Compensate)
    {
        halt!(
            Status::Rejected,
            "batch_id names the new compensation, and {id} is taken. Name the batches to take back \
             in undo."
        );
    }
    let last_batch = planned.iter().find(|batch| batch.id == last);
    let backup = last_batch.map_or("", |batch| &batch.backup_reference);
    Ok(undo_batch(&id, &batch_ids, backup))
}

/// The ids of the batches to take back, each of which must have run.
fn chosen_batches(records: &[&Record], only: &[String]) -> Result<Vec<Value>, Halt> {
    if only.is_empty() {
        return Ok(records
            .iter()
            .map(|record| json!(record.batch_id))
            .collect());
    }
    for id in only {
        if !records.iter().any(|record| record.batch_id == *id) {
            halt!(
                Status::NothingToCompensate,
                "Batch {} has not run on this target.",
                text::quote(id, 80)
            );
        }
    }
    Ok(only.iter().map(|id| json!(id)).collect())
}

/// The batches that made the calls, in the order of their first call.
fn batches_of(calls: &[Entry]) -> Vec<&str> {
    let mut ids = Vec::new();
    for origin in calls.iter().filter_map(|call| call.intent.origin.as_ref()) {
        if !ids.contains(&origin.batch.as_str()) {
            ids.push(origin.batch.as_str());
        }
    }
    ids
}

fn require_something_undoable(calls: &[Entry]) -> Result<(), Halt> {
    let can_be_undone =
        |call: &Entry| !call.intent.watched.is_empty() || !call.intent.births.is_empty();
    if !calls.iter().any(can_be_undone) {
        let losses = calls.iter().flat_map(|call| &call.intent.losses);
        halt!(
            Status::NotUndoable,
            "Nothing can be undone by the plugin: {}. Follow each operation's recovery note.",
            text::list(losses, 10)
        );
    }
    Ok(())
}

fn undo_batch(id: &str, batch_ids: &[&str], backup_reference: &str) -> Value {
    let title = format!("Undo {}", text::list(batch_ids, 20));
    let op = json!({
        "intent": title,
        "kind": "undo",
        "model": "batch",
        "method": "undo",
        "args": batch_ids,
        "recovery": { "kind": "manual", "note": "Apply the batches again." },
    });
    json!({
        "id": id,
        "scope": "compensate",
        "title": title,
        "acceptance": [],
        "companies": [],
        "operations": [op],
        "backupReference": backup_reference,
    })
}
