//! The person's yes to one diff of one batch on one target. It is used once.

use std::path::PathBuf;

use odoo_client::Stage;
use sdd_base::digest::Digest;
use sdd_base::{clock, disk, text};
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::functional::batch::Batch;
use crate::functional::diff::Diff;
use crate::functional::folder::{DIR, spec_file};
use crate::functional::halt::{Halt, Status, halt};
use crate::functional::work::Work;
use crate::project::Project;

const FILE_PREFIX: &str = "approval-";
const LIFETIME_HOURS: i64 = 12;
/// What each digest of a [`Binding`] stands for.
const BOUND_TO: [&str; 4] = ["spec.md", "architecture.md", "the batch", "the environment"];

/// The digests of all that must stay as it was when the person was asked.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Binding([Digest; 4]);

impl Binding {
    pub fn now(work: &Work, batch: Digest) -> Result<Self> {
        let documents = work.supervisor.documents()?;
        Ok(Self([
            documents.spec,
            documents.architecture,
            batch,
            environment_digest(work),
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
/// before each operation, and removed when the batch has ended or failed, or when the person
/// rejects it. After a pause or a lost answer it stays, so that the batch can go on without a new
/// question.
#[derive(Serialize, Deserialize)]
pub struct Approval {
    /// Also tells the run's records under this approval from older ones.
    pub at: String,
    bound: Binding,
    pub diff: Diff,
    /// For an import whose dry run had to wait for another import.
    #[serde(default)]
    pub(super) needs_dry_run: bool,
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
            needs_dry_run: false,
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
        Ok(match approval.why_void(work, batch.digest())? {
            Some(why) => Stored::Invalid(why),
            None => Stored::Valid(approval),
        })
    }

    /// Why it no longer counts, if it does not.
    pub(super) fn why_void(&self, work: &Work, batch: Digest) -> Result<Option<String>> {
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

    /// Removes the batch's approval, and that of any batch of any spec which would do the same on
    /// this target. Says whether there was one.
    pub(super) fn withdraw(work: &Work, batch: &Batch, rejected: &Diff) -> Result<bool> {
        let project = work.project();
        let lock = project.lock()?;
        let own = project.sdd(path_in_sdd(work, batch));
        let mut has_withdrawn = project.trust.remove(&lock, &own)?;
        for path in all_files(project)? {
            let approval = project.trust.read(&path)?.last::<Self>();
            if approval.is_some_and(|approval| approval.is_of_the_same(work, rejected)) {
                has_withdrawn |= project.trust.remove(&lock, &path)?;
            }
        }
        Ok(has_withdrawn)
    }

    fn is_of_the_same(&self, work: &Work, diff: &Diff) -> bool {
        let [.., environment] = self.bound.0;
        environment == environment_digest(work) && self.diff.lines == diff.lines
    }
}

fn environment_digest(work: &Work) -> Digest {
    Digest::of_parts([text::word(work.plan.environment), work.target().to_string()])
}

fn all_files(project: &Project) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for spec in disk::names_in(&project.sdd(DIR))? {
        let dir = project.sdd(DIR).join(spec);
        for name in disk::names_in(&dir)? {
            if name.starts_with(FILE_PREFIX) {
                paths.push(dir.join(name));
            }
        }
    }
    Ok(paths)
}

fn path_in_sdd(work: &Work, batch: &Batch) -> PathBuf {
    let key = Digest::of_parts([batch.id.clone(), work.target().to_string()]);
    spec_file(
        &work.plan.spec_id,
        &format!("{FILE_PREFIX}{}.json", key.short()),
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
