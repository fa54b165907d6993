//! The diff of an undo: the calls that the journal still holds of some batches.

use serde_json::Value;

use crate::checkpoint::journal::Entry;
use crate::data::{self, report};
use crate::error::Result;
use crate::functional::batch::Operation;
use crate::functional::change::Change;
use crate::functional::work::Work;
use crate::phrase::say;

/// How many of one call's effects the diff spells out.
const EFFECTS_SHOWN: usize = 50;

/// The calls of the named batches on this target that are not undone, oldest first.
pub fn calls_to_undo(work: &Work, batch_ids: &[Value]) -> Result<Vec<Entry>> {
    data::entries_where(work.project(), |entry| {
        let Some(origin) = &entry.intent.origin else {
            return false;
        };
        origin.spec == work.plan.spec_id
            && batch_ids.iter().any(|id| *id == origin.batch)
            && entry.is_for(work.client.target())
    })
}

pub(super) fn change_left(work: &Work, op: &Operation) -> Result<Option<Change>> {
    let entries = calls_to_undo(work, &op.args)?;
    if entries.is_empty() {
        return Ok(None);
    }
    let mut lines = vec![say!("undo.terms").to_string()];
    for entry in entries.iter().rev() {
        let call = report::entry_line(entry, EFFECTS_SHOWN);
        lines.push(format!("Undo {call}."));
    }
    let calls = entries.into_iter().map(|entry| entry.intent.id).collect();
    Ok(Some(Change::Undo { calls, lines }))
}
