//! `run.json`: how far each operation has got, on each target.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::{Object, Target};
use sdd_base::digest::Digest;
use sdd_base::{clock, refuse};
use serde::{Deserialize, Serialize};

use super::batch::{Batch, Scope};
use super::file;
use crate::checkpoint::journal::Origin;
use crate::error::Result;
use crate::project::Project;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Pending,
    InProgress,
    Applied,
    Failed,
    Indeterminate,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Run {
    pub spec_id: String,
    pub state: Phase,
    pub updated_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch_id: Option<String>,
    pub ops: Vec<Record>,
    /// On disk before the server has it, and until the server has it no more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Temporary>,
    /// The last `verify`, until a batch changes something.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<Verification>,
}

/// A temporary server action.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Temporary {
    pub name: String,
    pub target: Digest,
    pub batch: String,
    /// For each of its calls, the journal entry and the stand-in ids of what it creates.
    pub calls: Vec<(String, Vec<i64>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verification {
    pub at: String,
    pub target: String,
    pub holds: bool,
    pub lines: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Record {
    pub batch_id: String,
    pub scope: Scope,
    pub index: usize,
    pub model: String,
    pub method: String,
    pub intent: String,
    pub state: State,
    #[serde(skip_serializing_if = "is_default")]
    pub attempted_at: String,
    #[serde(skip_serializing_if = "is_default")]
    pub result_at: String,
    #[serde(skip_serializing_if = "is_default")]
    pub error: String,
    #[serde(skip_serializing_if = "is_default")]
    pub resolution: String,
    #[serde(skip_serializing_if = "is_default")]
    pub created_ids: Vec<i64>,
    /// Its records in order, with a stand-in for each that is yet to be made.
    #[serde(skip_serializing_if = "is_default")]
    pub ids: Vec<i64>,
    /// The TypeScript plugin's records have none, and count on any target.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<Digest>,
    #[serde(skip_serializing_if = "is_default")]
    pub target_name: String,
    /// Of the operation.
    #[serde(skip_serializing_if = "is_default")]
    pub digest: Option<Digest>,
    /// When the approval that it last ran under was given.
    #[serde(skip_serializing_if = "is_default")]
    pub approved_at: String,
    /// Each value that Odoo keeps in another form, with that form.
    #[serde(skip_serializing_if = "is_default")]
    pub kept: BTreeSet<Digest>,
    /// What it changed, in words.
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Vec<String>,
    /// The fields that it sets. None where it may change any.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub companies: Vec<i64>,
    #[serde(skip_serializing_if = "is_default")]
    pub lang: String,
    #[serde(skip_serializing_if = "is_default")]
    pub touches_access: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub import: Imported,
    #[serde(skip_serializing_if = "is_default")]
    pub is_undone: bool,
    /// Its batch was planned again with another operation in its place.
    #[serde(skip_serializing_if = "is_default")]
    pub is_replaced: bool,
    /// What the TypeScript plugin kept besides.
    #[serde(flatten)]
    pub rest: Object,
}

/// How far an import has got, in records of its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Imported {
    /// Of the file and how it is read.
    pub rows: Option<Digest>,
    /// Of the file, its sheet and the model, whatever the mapping.
    pub source: Option<Digest>,
    /// Whether an earlier run has sent all of them.
    pub was_whole: bool,
    pub done: usize,
    /// Where the chunk that is on its way ends.
    pub sending: usize,
    pub created: usize,
    pub updated: usize,
}

/// One batch's records on one target, by index.
pub type Records = BTreeMap<usize, Record>;

impl Record {
    pub fn new(batch: &Batch, index: usize, target: &Target) -> Self {
        let op = &batch.operations[index];
        Self {
            batch_id: batch.id.clone(),
            scope: batch.scope,
            index,
            model: op.model.clone(),
            method: op.method.clone(),
            intent: op.intent.clone(),
            target: Some(target.fingerprint()),
            target_name: target.to_string(),
            digest: Some(op.digest()),
            fields: op.field_names().cloned().collect(),
            lang: batch
                .context
                .get("lang")
                .and_then(|lang| lang.as_str())
                .filter(|lang| *lang != "en_US")
                .unwrap_or_default()
                .to_owned(),
            ..Self::default()
        }
    }

    pub fn is_unsettled(&self) -> bool {
        matches!(self.state, State::InProgress | State::Indeterminate)
    }

    /// It was applied, and has not been taken back.
    pub fn stands(&self) -> bool {
        self.state == State::Applied && !self.is_undone
    }

    /// How [`journaled`] names its batch.
    pub fn place(&self) -> (String, Option<String>) {
        (
            self.batch_id.clone(),
            self.target.map(|target| target.to_string()),
        )
    }

    pub fn is_on(&self, target: Digest) -> bool {
        self.target.is_none_or(|own| own == target)
    }

    pub fn end(&mut self, state: State, error: String) {
        (self.state, self.error, self.result_at) = (state, error, clock::now());
    }
}

impl Run {
    /// A file that the plugin did not write keeps its history, and loses all that could excuse a difference.
    pub fn load(project: &Project, spec: &str) -> Result<Self> {
        let held = project.trust.read(&project.sdd(file(spec, FILE)))?;
        let mut run = match held.last::<Self>().filter(|_| held.found.is_some()) {
            Some(own) => own,
            None if held.found.is_none() => Self::default(),
            None => {
                let Some(mut run) = held.unchecked::<Self>() else {
                    refuse!(
                        "{} cannot be read. Ask the person to repair or remove it.",
                        project.show(&held.path)
                    )
                };
                run.ops
                    .iter_mut()
                    .for_each(|record| (record.digest, record.kept) = Default::default());
                Self {
                    verified: None,
                    ..run
                }
            }
        };
        spec.clone_into(&mut run.spec_id);
        Ok(run)
    }

    pub fn save(&mut self, project: &Project) -> Result<()> {
        self.updated_at = clock::now();
        let path = project.sdd_for_writing(file(&self.spec_id, FILE))?;
        project.trust.write_json(&project.lock()?, &path, self)
    }

    /// Whether this plugin has applied anything that changes Odoo.
    pub fn has_batches(&self) -> bool {
        self.ops
            .iter()
            .any(|record| record.target.is_some() && record.scope != Scope::Discovery)
    }

    pub fn unsettled(&self) -> impl Iterator<Item = &Record> {
        self.ops.iter().filter(|record| record.is_unsettled())
    }

    /// The records of the batch's operations as they are planned now. An operation that has moved keeps its record.
    pub fn records(&self, batch: &Batch, target: Digest) -> Records {
        let own = self.ops.iter().filter(|record| {
            record.batch_id == batch.id
                && record.is_on(target)
                && !record.is_undone
                && !record.is_replaced
        });
        let own: BTreeMap<_, _> = own
            .map(|record| ((record.digest, record.index), record))
            .collect();
        let find = |(index, op): (usize, &super::batch::Operation)| {
            let digest = Some(op.digest());
            let moved = || {
                own.range((digest, 0)..=(digest, usize::MAX))
                    .map(|(_, record)| record)
                    .find(|record| record.stands())
            };
            Some((
                index,
                Record {
                    index,
                    ..(*own.get(&(digest, index)).or_else(moved)?).clone()
                },
            ))
        };
        batch
            .operations
            .iter()
            .enumerate()
            .filter_map(find)
            .collect()
    }

    /// Stores a batch's records. What an earlier form of the batch changed stays on file, as replaced.
    pub fn put(&mut self, batch: &str, target: Digest, records: &Records) {
        let digests: BTreeSet<_> = records.values().map(|record| record.digest).collect();
        self.ops.retain_mut(|old| {
            if old.batch_id != batch || !old.is_on(target) || old.is_undone || old.is_replaced {
                return true;
            }
            old.is_replaced = !digests.contains(&old.digest);
            old.is_replaced
                && (old.state == State::Applied
                    || !old.created_ids.is_empty()
                    || old.import.done > 0)
        });
        self.ops.extend(records.values().cloned());
    }

    pub fn note_undone(&mut self, batch: &str, target: Digest) {
        self.verified = None;
        let own = self
            .ops
            .iter_mut()
            .filter(|record| record.batch_id == batch && record.is_on(target));
        own.for_each(|record| record.is_undone = true);
    }
}

/// The spec's batches that have left something in the journal, on any target.
pub fn journaled(project: &Project, spec: &str) -> Result<BTreeSet<(String, Option<String>)>> {
    let entries = crate::data::entries_where(project, |entry| {
        entry
            .intent
            .origin
            .as_ref()
            .is_some_and(|origin| origin.spec == spec)
    })?;
    Ok(entries
        .into_iter()
        .filter_map(|entry| Some((entry.intent.origin?.batch, entry.intent.target)))
        .collect())
}

/// Those of the batches that have no call left in the journal.
pub(super) fn wholly_undone(
    project: &Project,
    origins: &BTreeSet<Origin>,
    target: &Target,
) -> Result<Vec<Origin>> {
    let left = crate::data::entries_where(project, |entry| entry.is_for(target))?;
    Ok(origins
        .iter()
        .filter(|origin| {
            !left
                .iter()
                .any(|entry| entry.intent.origin.as_ref() == Some(origin))
        })
        .cloned()
        .collect())
}

/// After `sdd_checkpoint` has undone calls of batches.
pub fn note_undone(project: &Project, origins: &BTreeSet<Origin>, target: &Target) -> Result<()> {
    wholly_undone(project, origins, target)?
        .iter()
        .try_for_each(|origin| {
            super::check_id("The journal's spec", &origin.spec)?;
            let mut run = Run::load(project, &origin.spec)?;
            run.note_undone(&origin.batch, target.fingerprint());
            run.save(project)
        })
}

/// The specs that have a batch under way or of unknown outcome, which only their files can settle.
pub fn unsettled_specs(project: &Project) -> Vec<String> {
    let is_unsettled = |spec: &String| match Run::load(project, spec) {
        Ok(run) => run.unsettled().next().is_some() || run.action.is_some(),
        Err(_) => true,
    };
    sdd_base::disk::names_in(&project.sdd(super::DIR))
        .unwrap_or_default()
        .into_iter()
        .filter(is_unsettled)
        .collect()
}

/// Puts the new records' ids in place of their stand-ins.
pub fn note_created(records: &mut Records, real: &std::collections::HashMap<i64, i64>) {
    for (index, record) in records {
        for id in &mut record.ids {
            let Some(new) = real.get(id) else { continue };
            record.created_ids.extend(
                crate::data::unborn::place(*id)
                    .filter(|(maker, _)| maker == index)
                    .map(|_| new),
            );
            *id = *new;
        }
    }
}
