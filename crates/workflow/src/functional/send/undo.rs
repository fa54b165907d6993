//! Applying an undo, which replays the journal of other batches backwards.

use sdd_base::{refuse, text};
use serde_json::json;

use super::report::{OperationResult, Stop};
use super::sender::Sender;
use crate::data::{Undo, Undone};
use crate::functional::diff::undo::calls_to_undo;
use crate::functional::run::{self, State};

/// The rules make an undo the only operation of its batch.
pub(super) fn send(sender: &mut Sender) -> Result<OperationResult, Stop> {
    let work = sender.work;
    let client = work.cx.client()?;
    let calls = calls_to_undo(work, &sender.batch.operations[0].args)?;
    let undone = Undo::of(client, calls).run(work.project())?;
    for origin in run::wholly_undone(work.project(), &undone.origins, work.client.target())? {
        sender.run.mark_undone(&origin.batch, work.target());
    }

    let remarks = remarks(&undone);
    if undone.has_lost_odoo {
        let open = text::list(&undone.failed, 10);
        let why = format!("Odoo stopped answering, so the undo is NOT finished: {open}.{remarks}");
        return Err(Stop::Unknown(why));
    }
    if !undone.failed.is_empty() {
        refuse!(
            "The undo is NOT finished. Still to undo: {}.{remarks}",
            text::list(&undone.failed, 10)
        );
    }
    let calls = text::count(undone.calls, "call");
    Ok(OperationResult {
        index: 0,
        state: State::Applied,
        value: json!({ "calls": undone.calls, "notRestored": undone.not_restored.len() }),
        detail: format!("undid {calls}, and read the records back.{remarks}"),
    })
}

/// What is not as it was before the batches. Each sentence has a space before it.
fn remarks(undone: &Undone) -> String {
    let mut remarks = String::new();
    if !undone.not_restored.is_empty() {
        remarks += &format!(" NOT restored: {}.", text::list(&undone.not_restored, 15));
    }
    if !undone.recreated.is_empty() {
        let records = text::list(&undone.recreated, 15);
        remarks += &format!(" Made again under new ids: {records}.");
    }
    remarks
}
