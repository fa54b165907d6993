//! What the run keeps of one operation on one target.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use odoo_client::{Object, Target};
use sdd_base::clock;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::data::stand_in::StandIn;
use crate::functional::batch::{Batch, Scope};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Pending,
    /// Its calls are being sent, or the process died while they were.
    InProgress,
    Applied,
    Failed,
    /// It was sent, and nobody knows yet whether it ran.
    Indeterminate,
}

/// What became of one operation on one target.
///
/// It is on disk as [`State::InProgress`] before the operation's first call is sent, so a crash
/// always leaves a trace. It also holds all that the runbook and the security report say of the
/// operation, because the batch may be planned again later.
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
    /// What the agent saw in Odoo, if the person had to decide the outcome.
    #[serde(skip_serializing_if = "is_default")]
    pub resolution: String,
    #[serde(skip_serializing_if = "is_default")]
    pub created_ids: Vec<i64>,
    /// The Odoo records that it reaches, in order, with a stand-in for each that is yet to be made.
    #[serde(skip_serializing_if = "is_default", with = "super::id_ranges")]
    pub ids: Vec<i64>,
    /// The target's fingerprint. The TypeScript plugin's records have none, and count on any
    /// target.
    #[serde(skip_serializing_if = "is_default")]
    pub target: Option<Digest>,
    #[serde(skip_serializing_if = "is_default")]
    pub target_name: String,
    /// The operation's digest, by which the record is found again after the batch was edited.
    #[serde(skip_serializing_if = "is_default")]
    pub digest: Option<Digest>,
    /// When the approval that it last ran under was given.
    #[serde(skip_serializing_if = "is_default")]
    pub approved_at: String,
    /// A digest for each value that Odoo keeps in another form, so that later diffs accept it.
    #[serde(skip_serializing_if = "is_default")]
    pub kept: BTreeSet<Digest>,
    /// The rights of its records, as the spec's batches have left them.
    #[serde(skip_serializing_if = "is_default")]
    pub rights: Rights,
    /// What it changed, in words.
    #[serde(skip_serializing_if = "is_default")]
    pub lines: Vec<String>,
    /// The fields that it sets. Empty if it may change any.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub companies: Vec<i64>,
    /// The language of its texts. Empty for the source language.
    #[serde(skip_serializing_if = "is_default")]
    pub lang: String,
    #[serde(skip_serializing_if = "is_default")]
    pub touches_access: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub import: ImportProgress,
    #[serde(skip_serializing_if = "is_default")]
    pub is_undone: bool,
    /// Its batch was planned again with another operation in its place.
    #[serde(skip_serializing_if = "is_default")]
    pub is_replaced: bool,
    /// Any other keys, such as those that the TypeScript plugin wrote.
    #[serde(flatten)]
    pub rest: Object,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// How far an import has got, counted in records of its file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ImportProgress {
    /// The digest of the file and of how it is read.
    pub rows: Option<Digest>,
    /// The digest of the file, its sheet and the model, whatever the mapping.
    pub source: Option<Digest>,
    /// Whether an earlier run has sent all the records.
    pub was_whole: bool,
    pub done: usize,
    /// Where the chunk that is on its way ends.
    pub sending: usize,
    pub created: usize,
    pub updated: usize,
}

impl ImportProgress {
    pub fn is_chunk_on_its_way(&self) -> bool {
        self.sending > self.done
    }

    /// Notes that Odoo has the chunk that was on its way.
    pub fn finish_chunk(&mut self) {
        self.done = self.sending;
    }

    pub fn count(&mut self, created: usize, updated: usize) {
        self.created += created;
        self.updated += updated;
    }

    /// Notes that no chunk is on its way, so the next run sends everything from `done` on.
    pub fn give_up_chunk(&mut self) {
        self.sending = self.done;
    }
}

/// The members of the fields that give access, by record's id and by field.
pub type Rights = BTreeMap<String, BTreeMap<String, BTreeSet<i64>>>;

/// One batch's records on one target, by the index of their operation.
pub type Records = BTreeMap<usize, Record>;

/// The id that each stand-in has become.
pub type RealIds = HashMap<i64, i64>;

/// A batch on one target, as the journal names both.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct BatchOnTarget {
    pub batch: String,
    pub target: Option<String>,
}

impl Record {
    pub fn new(batch: &Batch, index: usize, target: &Target) -> Self {
        let op = &batch.operations[index];
        let lang = match batch.context.get("lang").and_then(Value::as_str) {
            None | Some("en_US") => "",
            Some(lang) => lang,
        };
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
            lang: lang.to_owned(),
            ..Self::default()
        }
    }

    /// Whether it is under way, or its outcome is unknown.
    pub fn is_unsettled(&self) -> bool {
        matches!(self.state, State::InProgress | State::Indeterminate)
    }

    /// Whether it was applied, and has not been taken back.
    pub fn is_in_effect(&self) -> bool {
        self.state == State::Applied && !self.is_undone
    }

    /// Whether it belongs to the batch as it is planned now, and is not only history.
    pub fn is_current(&self) -> bool {
        !self.is_undone && !self.is_replaced
    }

    pub fn is_on(&self, target: Digest) -> bool {
        self.target.is_none_or(|own| own == target)
    }

    pub fn belongs_to(&self, batch_id: &str, target: Digest) -> bool {
        self.batch_id == batch_id && self.is_on(target)
    }

    pub fn batch_on_target(&self) -> BatchOnTarget {
        BatchOnTarget {
            batch: self.batch_id.clone(),
            target: self.target.map(|target| target.to_string()),
        }
    }

    /// Ends the attempt now, with no error.
    pub fn end(&mut self, state: State) {
        self.end_with_error(state, String::new());
    }

    pub fn end_with_error(&mut self, state: State, error: String) {
        self.state = state;
        self.error = error;
        self.result_at = clock::now();
    }

    /// Whether some or all of its work is known to have reached Odoo.
    pub(super) fn has_left_changes(&self) -> bool {
        self.state == State::Applied || !self.created_ids.is_empty() || self.import.done > 0
    }
}

/// Puts the new records' ids in place of their stand-ins.
pub fn note_created(records: &mut Records, real_ids: &RealIds) {
    for (index, record) in records {
        for id in &mut record.ids {
            let Some(&real_id) = real_ids.get(id) else {
                continue;
            };
            // A later operation may reach the new record too, but only one has created it.
            if StandIn::from_id(*id).is_some_and(|stand_in| stand_in.operation == *index) {
                record.created_ids.push(real_id);
            }
            *id = real_id;
        }
    }
}
