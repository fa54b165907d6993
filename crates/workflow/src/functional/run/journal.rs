//! What the journal knows of batches, and keeping the run in step with an undo.

use std::collections::BTreeSet;

use odoo_client::Target;

use super::file::Run;
use super::record::BatchOnTarget;
use crate::checkpoint::journal::Origin;
use crate::data;
use crate::error::Result;
use crate::functional::folder::check_id;
use crate::project::Project;

/// The spec's batches that have left something in the journal, on any target.
pub fn journaled_batches(project: &Project, spec: &str) -> Result<BTreeSet<BatchOnTarget>> {
    let entries = data::entries_where(project, |entry| {
        let origin = entry.intent.origin.as_ref();
        origin.is_some_and(|origin| origin.spec == spec)
    })?;
    let batches = entries.into_iter().filter_map(|entry| {
        Some(BatchOnTarget {
            batch: entry.intent.origin?.batch,
            target: entry.intent.target,
        })
    });
    Ok(batches.collect())
}

/// Those of the batches that have no call left in the journal.
pub fn wholly_undone(
    project: &Project,
    origins: &BTreeSet<Origin>,
    target: &Target,
) -> Result<Vec<Origin>> {
    let entries = data::entries_where(project, |entry| entry.is_for(target))?;
    let with_calls: BTreeSet<_> = entries
        .into_iter()
        .filter_map(|entry| entry.intent.origin)
        .collect();
    Ok(origins.difference(&with_calls).cloned().collect())
}

/// Brings the runs up to date after `sdd_checkpoint` has undone calls of these batches.
pub fn note_undone(project: &Project, origins: &BTreeSet<Origin>, target: &Target) -> Result<()> {
    for origin in wholly_undone(project, origins, target)? {
        check_id("The journal's spec", &origin.spec)?;
        let mut run = Run::load(project, &origin.spec)?;
        run.mark_undone(&origin.batch, target.fingerprint());
        run.save(project)?;
    }
    Ok(())
}
