//! The person's yes to one diff of one batch on one target. It is used once.

use std::path::PathBuf;

use odoo_client::Stage;
use sdd_base::digest::Digest;
use sdd_base::{clock, text};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::functional::batch::Batch;
use crate::functional::diff::Diff;
use crate::functional::folder::spec_file;
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::work::Work;

const LIFETIME_HOURS: i64 = 12;
/// What each digest of a [`Binding`] stands for.
const BOUND_TO: [&str; 4] = ["spec.md", "architecture.md", "the batch", "the environment"];

/// The digests of all that must stay as it was when the person was asked.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Binding([Digest; 4]);

impl Binding {
    pub fn now(work: &Work, batch: &Batch) -> Result<Self> {
        let documents = work.supervisor.documents()?;
        let environment =
            Digest::of_parts([text::word(work.plan.environment), work.target().to_string()]);
        Ok(Self([
            documents.spec,
            documents.architecture,
            batch.digest(),
            environment,
        ]))
    }

    fn changes_since(&self, earlier: &Self) -> Vec<&'static str> {
        let mut changed = Vec::new();
        for (place, what) in BOUND_TO.into_iter().enumerate() {
            if self.0[place] != earlier.0[place] {
                changed.push(what);
            }
        }
        changed
    }
}

/// The authority to send one diff.
///
/// Its file counts only while the trust record shows that the plugin wrote it. It is checked again
/// before each operation, and removed when the batch has ended or failed. After a pause or a lost
/// answer it stays, so that the batch can go on without a new question.
#[derive(Serialize, Deserialize)]
pub struct Approval {
    /// Also tells the run's records under this approval from older ones.
    pub at: String,
    bound: Binding,
    pub diff: Diff,
}

pub(super) enum Stored {
    Valid(Approval),
    /// There is none, or it no longer counts, for this reason.
    Invalid(String),
}

impl Approval {
    pub(super) fn new(bound: Binding, diff: Diff) -> Self {
        Self {
            at: clock::now(),
            bound,
            diff,
        }
    }

    pub(super) fn save(&self, work: &Work, batch: &Batch) -> Result<()> {
        let project = work.project();
        let lock = project.lock()?;
        let path = project.sdd_for_writing(path_in_sdd(work, batch))?;
        project.trust.write_json(&lock, &path, self)
    }

    pub(super) fn load(work: &Work, batch: &Batch) -> Result<Stored> {
        let project = work.project();
        let held = project.trust.read(&project.sdd(path_in_sdd(work, batch)))?;
        let Some(approval) = held.trusted::<Self>() else {
            return Ok(Stored::Invalid(format!(
                "Batch {} has no unused approval for {}.",
                batch.id,
                work.client.target()
            )));
        };
        Ok(match approval.why_void(work, batch)? {
            Some(why) => Stored::Invalid(why),
            None => Stored::Valid(approval),
        })
    }

    /// Why it no longer counts, if it does not.
    pub(super) fn why_void(&self, work: &Work, batch: &Batch) -> Result<Option<String>> {
        let changed = Binding::now(work, batch)?.changes_since(&self.bound);
        if !changed.is_empty() {
            let changed = changed.join(" and ");
            return Ok(Some(format!(
                "The approval is void, because {changed} changed after it."
            )));
        }
        if !clock::is_after(&self.at, -60 * LIFETIME_HOURS) {
            return Ok(Some(format!(
                "The approval is over {LIFETIME_HOURS} hours old."
            )));
        }
        Ok(None)
    }

    pub(super) fn use_up(work: &Work, batch: &Batch) -> Result<()> {
        let project = work.project();
        let path = project.sdd(path_in_sdd(work, batch));
        project.trust.remove(&project.lock()?, &path)?;
        Ok(())
    }
}

fn path_in_sdd(work: &Work, batch: &Batch) -> PathBuf {
    let key = Digest::of_parts([batch.id.clone(), work.target().to_string()]);
    spec_file(
        &work.plan.spec_id,
        &format!("approval-{}.json", key.short()),
    )
}

pub(super) fn require_backup(work: &Work, batch: &Batch) -> Result<(), Halt> {
    let changes_production = work.plan.environment == Stage::Production && !batch.is_read_only();
    if changes_production && batch.backup_reference.trim().is_empty() {
        halt!(
            Status::NeedsBackup,
            "In production a batch needs backupReference. Ask the person which backup would \
             restore this database, and plan the batch again with it."
        );
    }
    Ok(())
}
