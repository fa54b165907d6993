//! Taking batches back: a batch of its own, which replays the journal.

use sdd_base::{refuse, text};
use serde_json::{Value, json};

use super::apply::{Applying, Done, Stop};
use super::batch::{Operation, Scope};
use super::change::Change;
use super::run::{
    Run, State, {self},
};
use super::{Halt, Work, halt, reconcile};
use crate::checkpoint::journal::Entry;
use crate::data::{
    Undo, report, {self},
};
use crate::error::Result;

/// How many of one call's effects the diff spells out.
const EFFECTS_SHOWN: usize = 50;

/// The calls of the named batches that are not undone, oldest first.
fn entries(work: &Work, batches: &[Value]) -> Result<Vec<Entry>> {
    data::entries_where(work.project(), |entry| {
        let origin = entry
            .intent
            .origin
            .as_ref()
            .filter(|origin| origin.spec == work.plan.spec_id);
        origin.is_some_and(|origin| batches.iter().any(|id| *id == origin.batch))
            && entry.is_for(work.client.target())
    })
}

/// The batch that undoes the batches in `only`, or else all that changed the target.
pub fn batch(work: &Work, id: Option<&str>, only: &[String]) -> Result<Value, Halt> {
    let run = Run::load(work.project(), &work.plan.spec_id)?;
    reconcile::require_settled(work, &run)?;
    let own = || {
        run.ops
            .iter()
            .filter(|record| record.is_on(work.target()) && record.scope != Scope::Discovery)
    };
    if let Some(unknown) = only
        .iter()
        .find(|id| !own().any(|record| record.batch_id == **id))
    {
        halt!(
            "nothing-to-compensate",
            "Batch {} has not run on this target.",
            text::quote(unknown, 80)
        );
    }
    let wanted: Vec<_> = own()
        .map(|record| &record.batch_id)
        .filter(|id| only.is_empty() || only.contains(id))
        .map(|id| json!(id))
        .collect();
    let entries = entries(work, &wanted)?;
    let mut batches = Vec::new();
    for origin in entries
        .iter()
        .filter_map(|entry| entry.intent.origin.as_ref())
    {
        batches.extend((!batches.contains(&&origin.batch)).then_some(&origin.batch));
    }
    let Some(last) = batches.last() else {
        if own().any(|record| record.stands() && record.target.is_none()) {
            halt!(
                "not-undoable",
                "These batches were applied by the TypeScript plugin. sdd_checkpoint operation=restore restore_data=true undoes its journal."
            );
        }
        halt!(
            "nothing-to-compensate",
            "The journal holds no change of these batches on this target that is not undone."
        )
    };
    if entries
        .iter()
        .all(|entry| entry.intent.watched.is_empty() && entry.intent.births.is_empty())
    {
        let losses = entries.iter().flat_map(|entry| &entry.intent.losses);
        halt!(
            "not-undoable",
            "Nothing can be undone by the plugin: {}. Follow each operation's recovery note.",
            text::list(losses, 10)
        );
    }
    let id = id.map_or_else(|| format!("compensate-{last}"), str::to_owned);
    let planned = work.plan.all();
    if planned
        .iter()
        .any(|batch| batch.id == id && batch.scope != Scope::Compensate)
    {
        halt!(
            "rejected",
            "batch_id names the new compensation, and {id} is taken. Name the batches to take back in undo."
        );
    }
    let backup = planned
        .iter()
        .find(|batch| batch.id == **last)
        .map(|batch| &batch.backup_reference);
    let title = format!("Undo {}", text::list(&batches, 20));
    let recovery = json!({ "kind": "manual", "note": "Apply the batches again." });
    let op = json!({ "intent": title, "kind": "undo", "model": "batch", "method": "undo", "args": batches, "recovery": recovery });
    Ok(
        json!({ "id": id, "scope": "compensate", "title": title, "acceptance": [], "companies": [], "operations": [op], "backupReference": backup.cloned().unwrap_or_default() }),
    )
}

pub(super) fn change(work: &Work, op: &Operation) -> Result<Option<Change>> {
    let entries = entries(work, &op.args)?;
    let terms = "Created records are removed, old values written back, and deleted records made again under new ids. What someone has changed since is left.";
    let lines = entries
        .iter()
        .rev()
        .map(|entry| format!("Undo {}.", report::entry_line(entry, EFFECTS_SHOWN)));
    let (calls, lines) = (
        entries
            .iter()
            .map(|entry| entry.intent.id.clone())
            .collect(),
        [terms.to_owned()].into_iter().chain(lines).collect(),
    );
    Ok((!entries.is_empty()).then_some(Change::Undo { calls, lines }))
}

pub(super) fn apply(applying: &mut Applying) -> Result<Done, Stop> {
    let (work, op) = (applying.work, &applying.batch.operations[0]);
    let undone = Undo::of(work.cx.client()?, entries(work, &op.args)?).run(work.project())?;
    for origin in run::wholly_undone(work.project(), &undone.origins, work.client.target())? {
        applying.run.note_undone(&origin.batch, work.target());
    }
    let remarks = [
        (!undone.not_restored.is_empty())
            .then(|| format!(" NOT restored: {}.", text::list(&undone.not_restored, 15))),
        (!undone.recreated.is_empty()).then(|| {
            format!(
                " Made again under new ids: {}.",
                text::list(&undone.recreated, 15)
            )
        }),
    ];
    let remarks: String = remarks.into_iter().flatten().collect();
    if !undone.failed.is_empty() {
        refuse!(
            "The undo is NOT finished. Still to undo: {}.{remarks}",
            text::list(&undone.failed, 10)
        );
    }
    let detail = format!(
        "undid {}, and read the records back.{remarks}",
        text::count(undone.calls, "call")
    );
    Ok(Done {
        index: 0,
        state: State::Applied,
        value: json!({ "calls": undone.calls, "notRestored": undone.not_restored.len() }),
        detail,
    })
}
