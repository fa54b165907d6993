//! Finds the calls that are not undone, in the journals of all checkpoints.

use crate::checkpoint::journal::Entry;
use crate::checkpoint::{self, Checkpoint};
use crate::error::Result;
use crate::project::Project;

/// The calls since a checkpoint, oldest first. Other checkpoints of the same work hold some of
/// them, because a call goes to the journal of whichever checkpoint is active.
pub fn entries_since(project: &Project, since: &Checkpoint) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for checkpoint in checkpoint::list(project)? {
        if !is_same_work(&checkpoint, since) {
            continue;
        }
        for entry in checkpoint.journal().open_entries()? {
            if checkpoint.id == since.id || entry.intent.ts >= since.manifest.created_at {
                entries.push(entry);
            }
        }
    }
    Ok(oldest_first(entries))
}

/// The calls of any checkpoint that are wanted, oldest first.
pub fn entries_where(project: &Project, is_wanted: impl Fn(&Entry) -> bool) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for checkpoint in checkpoint::list(project)? {
        let open = checkpoint.journal().open_entries()?;
        entries.extend(open.into_iter().filter(&is_wanted));
    }
    Ok(oldest_first(entries))
}

/// Whether they are of the same spec, or of the same conversation where there is no spec.
fn is_same_work(a: &Checkpoint, b: &Checkpoint) -> bool {
    match (&a.manifest.spec_id, &b.manifest.spec_id) {
        (None, None) => a.manifest.session_id == b.manifest.session_id,
        (a_spec, b_spec) => a_spec == b_spec,
    }
}

fn oldest_first(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by(|a, b| a.intent.ts.cmp(&b.intent.ts));
    entries
}
