//! A spec's run, and its file.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::digest::Digest;
use sdd_base::{clock, disk, refuse};
use serde::{Deserialize, Serialize};

use super::progress;
use super::record::{RealIds, Record, Records};
use crate::error::Result;
use crate::functional::batch::{Batch, Scope};
use crate::functional::folder::{DIR, spec_file};
use crate::project::{Project, copies};

const FILE: &str = "run.json";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    #[default]
    Idle,
    Running,
    Blocked,
    Done,
}

/// All that a spec's batches have done, on every target.
///
/// A run can excuse a difference between a batch and Odoo, and it says whether the batches are
/// verified. So its file is in the trust record, and an edit by anyone else gains nothing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Run {
    pub spec_id: String,
    pub state: Phase,
    pub updated_at: String,
    /// The batch that ran last.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_id: Option<String>,
    pub ops: Vec<Record>,
    /// It is on disk before the server has the action, and until the server has it no more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<TemporaryAction>,
    /// The last `verify`, until a batch changes something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<Verification>,
    /// The last check of each instance that the batches were promoted to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub promotions: Vec<Verification>,
    /// The last time that each batch was read back from each target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub readings: Vec<Reading>,
}

/// How one target differed from one batch, when `verify`, `promote` or `compare` looked. It is only
/// shown to the person.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub batch_id: String,
    pub target: Digest,
    pub target_name: String,
    pub at: String,
    /// The first of them.
    pub differences: Vec<String>,
    pub difference_count: usize,
}

/// The server action of an atomic batch or a rehearsal: all that `reconcile` needs to find it,
/// and to match its results with the journal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TemporaryAction {
    pub name: String,
    pub target: Digest,
    pub batch: String,
    /// One for each item of the transaction, in order. None for a rehearsal.
    pub calls: Vec<ActionCall>,
}

/// One item of a transaction. Both fields are empty for the check of a condition.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "StoredActionCall", into = "StoredActionCall")]
pub struct ActionCall {
    pub journal_entry: String,
    /// The stand-in ids of the records that it creates.
    pub stand_ins: Vec<i64>,
}

/// The file holds an [`ActionCall`] as a pair.
type StoredActionCall = (String, Vec<i64>);

impl From<StoredActionCall> for ActionCall {
    fn from((journal_entry, stand_ins): StoredActionCall) -> Self {
        Self {
            journal_entry,
            stand_ins,
        }
    }
}

impl From<ActionCall> for StoredActionCall {
    fn from(call: ActionCall) -> Self {
        (call.journal_entry, call.stand_ins)
    }
}

impl ActionCall {
    /// Pairs the stand-ins with the ids that each item of the transaction created.
    pub fn real_ids(calls: &[Self], created: &[Vec<i64>]) -> RealIds {
        let mut real_ids = RealIds::new();
        for (call, ids) in calls.iter().zip(created) {
            real_ids.extend(call.stand_ins.iter().zip(ids));
        }
        real_ids
    }
}

/// The outcome of a `verify`, for the runbook.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verification {
    pub at: String,
    pub target: String,
    pub holds: bool,
    pub lines: Vec<String>,
    /// What is often forgotten before a go-live, and is so here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Verification {
    /// Its lines, and then its warnings.
    pub fn all_lines(&self) -> Vec<String> {
        let warnings = self
            .warnings
            .iter()
            .map(|warning| format!("Before go-live: {warning}"));
        self.lines.iter().cloned().chain(warnings).collect()
    }
}

impl Run {
    /// What the plugin last wrote counts. Without that, the file on disk keeps its history, and
    /// loses all that could excuse a difference.
    pub fn load(project: &Project, spec: &str) -> Result<Self> {
        let held = project.trust.read(&project.sdd(spec_file(spec, FILE)))?;
        let mut run = if held.found.is_none() {
            Self::default()
        } else if let Some(mut own) = held.last::<Self>() {
            own.add_progress(progress::read(project, spec, &own.updated_at)?);
            own
        } else if let Some(foreign) = held.unchecked::<Self>() {
            foreign.history_only()
        } else {
            refuse!(
                "{} cannot be read. Ask the person to repair or remove it.",
                project.show(&held.path)
            )
        };
        spec.clone_into(&mut run.spec_id);
        Ok(run)
    }

    fn history_only(mut self) -> Self {
        for record in &mut self.ops {
            record.digest = None;
            record.kept.clear();
        }
        self.verified = None;
        self.promotions.clear();
        self.readings.clear();
        self
    }

    pub fn save(&mut self, project: &Project) -> Result<()> {
        self.updated_at = clock::now();
        let path = project.sdd_for_writing(spec_file(&self.spec_id, FILE))?;
        project.trust.write_json(&project.lock()?, &path, self)?;
        copies::keep(project, &path)?;
        progress::clear(project, &self.spec_id)
    }

    /// Stores only these records, of a run that has been saved since its batch began.
    pub fn save_progress(&self, project: &Project, records: &[&Record]) -> Result<()> {
        progress::append(project, &self.spec_id, &self.updated_at, records)
    }

    fn add_progress(&mut self, changed: Vec<Record>) {
        for record in changed {
            let is_same = |old: &&mut Record| {
                old.is_current()
                    && old.index == record.index
                    && old.batch_id == record.batch_id
                    && old.target == record.target
            };
            match self.ops.iter_mut().rfind(is_same) {
                Some(old) => *old = record,
                None => self.ops.push(record),
            }
        }
    }

    /// Whether this plugin has applied anything that changes Odoo.
    pub fn has_batches(&self) -> bool {
        self.ops
            .iter()
            .any(|record| record.target.is_some() && record.scope != Scope::Discovery)
    }

    /// The operations that are under way or of unknown outcome, on any target.
    pub fn unsettled(&self) -> impl Iterator<Item = &Record> {
        self.ops.iter().filter(|record| record.is_unsettled())
    }

    pub fn unsettled_on(&self, target: Digest) -> impl Iterator<Item = &Record> {
        self.unsettled().filter(move |record| record.is_on(target))
    }

    /// Whether `reconcile` has anything to look at, on any target.
    pub fn needs_reconcile(&self) -> bool {
        self.unsettled().next().is_some() || self.action.is_some()
    }

    /// The records of the batch's operations as they are planned now. An applied operation that
    /// has moved to another index keeps its record.
    pub fn records(&self, batch: &Batch, target: Digest) -> Records {
        let by_digest_and_index: BTreeMap<_, _> = self
            .ops
            .iter()
            .filter(|record| record.belongs_to(&batch.id, target) && record.is_current())
            .map(|record| ((record.digest, record.index), record))
            .collect();

        let mut records = Records::new();
        for (index, op) in batch.operations.iter().enumerate() {
            let digest = Some(op.digest());
            let found = by_digest_and_index.get(&(digest, index)).or_else(|| {
                by_digest_and_index
                    .range((digest, 0)..=(digest, usize::MAX))
                    .map(|(_, record)| record)
                    .find(|record| record.is_in_effect())
            });
            if let Some(&found) = found {
                let mut record = found.clone();
                record.index = index;
                records.insert(index, record);
            }
        }
        records
    }

    /// Sets a batch's records. What an earlier form of the batch changed stays, as replaced.
    pub fn set_records(&mut self, batch_id: &str, target: Digest, records: &Records) {
        let digests: BTreeSet<_> = records.values().map(|record| record.digest).collect();
        self.ops.retain_mut(|old| {
            if !old.belongs_to(batch_id, target) || !old.is_current() {
                return true;
            }
            old.is_replaced = !digests.contains(&old.digest);
            old.is_replaced && old.has_left_changes()
        });
        self.ops.extend(records.values().cloned());
    }

    /// Puts the reading in the place of an earlier one of its batch and target.
    pub fn note_reading(&mut self, reading: Reading) {
        self.readings
            .retain(|old| old.batch_id != reading.batch_id || old.target != reading.target);
        self.readings.push(reading);
    }

    pub fn mark_undone(&mut self, batch_id: &str, target: Digest) {
        self.verified = None;
        for record in &mut self.ops {
            if record.belongs_to(batch_id, target) {
                record.is_undone = true;
            }
        }
    }
}

/// The specs that have a batch under way or of unknown outcome, or whose run cannot be read.
/// Their files must stay, because nothing else can tell what became of such a batch.
pub fn unsettled_specs(project: &Project) -> Vec<String> {
    let mut specs = disk::names_in(&project.sdd(DIR)).unwrap_or_default();
    specs.retain(|spec| match Run::load(project, spec) {
        Ok(run) => run.needs_reconcile(),
        Err(_) => true,
    });
    specs
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_call_of_an_action_is_stored_as_a_pair() {
        let stored = json!(["entry", [1]]);
        let call = ActionCall::deserialize(&stored).unwrap();
        assert_eq!(call.journal_entry, "entry");
        assert_eq!(json!(call), stored);
    }
}
