//! The part of the runbook that says how a person takes one batch back by hand.

use crate::functional::batch::{Batch, Operation, Verb, Way};

struct Step {
    /// Its number in the batch's procedure.
    number: usize,
    how_to_undo: String,
}

/// The last operation comes first. Neighbours that are taken back alike share a line.
pub fn lines(batch: &Batch) -> Vec<String> {
    let mut steps = Vec::new();
    for (op, number) in batch.operations.iter().zip(1..) {
        if op.verb() != Verb::Read {
            steps.push(Step {
                number,
                how_to_undo: how_to_undo(op),
            });
        }
    }
    let mut lines = Vec::new();
    for alike in steps
        .chunk_by(|one, next| one.how_to_undo == next.how_to_undo)
        .rev()
    {
        let first = &alike[0];
        let numbers = match alike {
            [_, .., last] => format!("steps {} to {}", last.number, first.number),
            _ => format!("step {}", first.number),
        };
        lines.push(format!("{}, {numbers} {}", batch.id, first.how_to_undo));
    }
    if !batch.backup_reference.is_empty() {
        lines.push(format!(
            "{}: the backup from before it is {}.",
            batch.id, batch.backup_reference
        ));
    }
    lines
}

fn how_to_undo(op: &Operation) -> String {
    let declared = op.recovery.as_ref();
    let has_no_way_back = declared.is_some_and(|recovery| matches!(recovery.kind, Way::None));
    let note = declared.map_or("", |recovery| recovery.note.trim());
    let how = match op.verb() {
        Verb::Install | Verb::Method if has_no_way_back => "it cannot be taken back",
        Verb::Install => {
            "the plugin leaves the app installed; uninstalling it in Apps deletes its data"
        }
        Verb::Method if note.is_empty() => {
            "NOT DECLARED: plan the batch again with a recovery note, and apply it"
        }
        Verb::Method => "the plugin cannot undo it",
        Verb::Create | Verb::Import => {
            "delete or archive the new records, and put back the old values of any that existed"
        }
        Verb::Unlink => "create the records again",
        _ => "put back the old values that the procedure gives",
    };
    format!("({}): {how}. {note}", op.model)
}
