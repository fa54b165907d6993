//! The books of a batch that is being applied: the run, the journal and the report.

use std::collections::BTreeSet;
use std::ops::Range;

use odoo_client::{Fault, Object};
use sdd_base::digest::Digest;
use sdd_base::{clock, refuse, text};
use serde_json::{Value, json};

use super::access::touches_access;
use super::approval::Approval;
use super::languages;
use super::report::{OperationResult, Report, Stop, StopAt};
use crate::checkpoint::Checkpoint;
use crate::checkpoint::journal::Intent;
use crate::data::JournaledCall;
use crate::data::image::{Images, ids_in};
use crate::data::stand_in::is_stand_in;
use crate::error::{Error, Result};
use crate::functional::batch::Batch;
use crate::functional::change::Step;
use crate::functional::change::companies::ALLOWED_COMPANIES;
use crate::functional::diff::DiffInput;
use crate::functional::diff::read_back::{self, ReadBack};
use crate::functional::rights;
use crate::functional::run::{self, ImportProgress, Phase, RealIds, Record, Records, Run, State};
use crate::functional::work::Work;

/// How many sentences of an operation the run keeps for the runbook.
const KEPT_LINES: usize = 20;
/// A run with fewer records is written whole at each step, so that its file shows the progress.
const SAVED_WHOLE_BELOW: usize = 16;

/// One `apply` of one batch, while the lock on batches is held.
///
/// Every way of sending keeps to one order, so that `reconcile` can find out what happened after a
/// crash at any point: `begin` the operation, `save` the run, `record_intent`, send the call, and
/// `record_outcome`. The operation is ended after that, and `finish` ends the batch.
pub(super) struct Sender<'a> {
    pub work: &'a Work<'a>,
    pub batch: &'a Batch,
    pub approval: &'a Approval,
    pub images: Images<'a>,
    pub run: Run,
    /// The batch's records. They go into `run` when it is saved.
    pub records: Records,
    /// The indexes of those that may have changed since. `None` until the run has been saved once.
    pub unsaved: Option<BTreeSet<usize>>,
    /// The batch's digest, which is costly to work out for each operation.
    pub digest: Digest,
    /// `None` if the approved diff changes nothing.
    pub checkpoint: Option<Checkpoint>,
    /// Whether an earlier `apply` has begun the batch under this approval.
    pub is_resumed: bool,
    pub report: Report,
}

impl Sender<'_> {
    /// Returns once all that has changed in the records is on disk.
    pub fn save(&mut self) -> Result<()> {
        let is_small = self.run.ops.len() < SAVED_WHOLE_BELOW;
        match &mut self.unsaved {
            Some(indexes) if !is_small && !self.batch.atomic => {
                let records: Vec<_> = indexes.iter().map(|index| &self.records[index]).collect();
                self.run.save_progress(self.work.project(), &records)?;
                indexes.clear();
                Ok(())
            }
            _ => self.save_whole(),
        }
    }

    fn save_whole(&mut self) -> Result<()> {
        self.run
            .set_records(&self.batch.id, self.work.target(), &self.records);
        self.run.save(self.work.project())?;
        self.unsaved = Some(BTreeSet::new());
        Ok(())
    }

    /// Puts the new records' ids in place of their stand-ins.
    pub fn note_created(&mut self, real_ids: &RealIds) {
        if let Some(unsaved) = &mut self.unsaved {
            for (index, record) in &self.records {
                if record.ids.iter().any(|id| is_stand_in(*id)) {
                    unsaved.insert(*index);
                }
            }
        }
        run::note_created(&mut self.records, real_ids);
    }

    pub fn diff_input(&self) -> DiffInput<'_> {
        DiffInput {
            work: self.work,
            images: &self.images,
            batch: self.batch,
            known: &self.records,
        }
    }

    /// Reports progress, and pauses the batch if it may no longer go on. Since the last call, the
    /// person may have stopped the spec, taken back the grant or edited the documents.
    pub fn require_may_go_on(&self, progress: &str) -> Result<(), Stop> {
        self.work.supervisor.report_progress(progress);
        self.require_authority().map_err(Stop::Paused)
    }

    fn require_authority(&self) -> Result<()> {
        let cx = self.work.cx;
        if cx.cancel().has_fired() {
            refuse!("The call was cancelled.");
        }
        if cx.client()?.target() != self.work.client.target() {
            refuse!("The conversation's target has changed.");
        }
        match self.approval.why_void(self.work, self.digest)? {
            Some(why) => Err(Error::Refused(why)),
            None => Ok(()),
        }
    }

    /// The operation's record, which is made if it has none.
    pub fn record(&mut self, index: usize) -> &mut Record {
        if let Some(unsaved) = &mut self.unsaved {
            unsaved.insert(index);
        }
        self.records
            .entry(index)
            .or_insert_with(|| Record::new(self.batch, index, self.work.client.target()))
    }

    /// Marks the operation as under way. The caller saves.
    pub fn begin(&mut self, index: usize, step: &Step) {
        let approval = self.approval;
        let touches_access = touches_access(&self.images, &self.batch.operations[index], step);
        // The security report needs every line.
        let limit = if touches_access {
            usize::MAX
        } else {
            KEPT_LINES
        };
        let lines = self.lines_to_keep(index, limit);
        self.run.verified = None;
        self.report.has_changed = true;
        let is_import = self.batch.is_import();

        let record = self.record(index);
        if record.is_in_effect() {
            record.import = ImportProgress {
                rows: record.import.rows,
                was_whole: true,
                ..ImportProgress::default()
            };
        }
        record.state = State::InProgress;
        record.attempted_at = clock::now();
        // An import notes its records by itself.
        if !is_import {
            record.ids.clone_from(&step.ids);
        }
        record.approved_at.clone_from(&approval.at);
        record.touches_access |= touches_access;
        record.companies = step
            .context
            .get(ALLOWED_COMPANIES)
            .map(ids_in)
            .unwrap_or_default();
        record.companies.retain(|id| !is_stand_in(*id));
        for line in lines {
            if !record.lines.contains(&line) {
                record.lines.push(line);
            }
        }
    }

    /// The first of the operation's approved sentences, without secrets.
    fn lines_to_keep(&self, index: usize, limit: usize) -> Vec<String> {
        let all = &self.approval.diff.lines[index];
        let mut kept = Vec::new();
        for line in all.iter().take(limit) {
            let clipped = text::clip(line, 2000);
            kept.push(self.work.cx.redactor.known(&clipped).into_owned());
        }
        if all.len() > limit {
            kept.push(format!("And {} more like these.", all.len() - limit));
        }
        kept
    }

    /// Journals a call of this batch that is about to be sent.
    pub fn record_intent(&self, mut intent: Intent) -> Result<JournaledCall> {
        let Some(checkpoint) = &self.checkpoint else {
            refuse!("A batch that was to change nothing now would. Approve it again.")
        };
        intent.origin = Some(self.work.origin(&self.batch.id));
        JournaledCall::record_intent(self.work.project(), checkpoint, intent)
    }

    /// Journals a call's answer, which is the ids of its new records or its fault.
    pub fn record_outcome(
        &self,
        call: &JournaledCall,
        context: &Object,
        answer: Result<Vec<i64>, &Fault>,
    ) {
        // The journal keeps records in every language.
        let images = Images::new(&self.work.client, context).knowing(&self.images);
        call.record_outcome(self.work.project(), &images, answer);
    }

    /// Adds an applied operation to the report, with its records as its value.
    pub fn report_applied(&mut self, index: usize, detail: &str) {
        let value = json!(self.record(index).ids);
        self.report.results.push(OperationResult {
            index,
            state: State::Applied,
            value,
            detail: detail.to_owned(),
        });
    }

    /// Ends each operation in `range` as applied or failed, by what Odoo holds now. `sent` has
    /// their steps, with real ids.
    pub fn read_back(&mut self, range: Range<usize>, sent: &[Step]) -> Result<(), StopAt> {
        for (index, step) in range.clone().zip(sent) {
            languages::load(&self.work.client, &self.batch.operations[index], step)
                .map_err(|stop| stop.at(index))?;
        }
        let all = read_back::check(self.diff_input(), range.clone(), sent).map_err(|error| {
            let why = if self.work.cx.cancel().has_fired() {
                "It was sent, and the call was cancelled before it was read back.".to_owned()
            } else {
                format!("It was sent, and could not be read back. {error}")
            };
            Stop::Unknown(why).at(range.start)
        })?;
        let mut first_failure = None;
        for ((index, seen), step) in range.zip(all).zip(sent) {
            if let Err(error) = self.end_by_read_back(index, step, seen) {
                first_failure.get_or_insert(Stop::Failed(error).at(index));
            }
        }
        first_failure.map_or(Ok(()), Err)
    }

    fn end_by_read_back(&mut self, index: usize, sent: &Step, seen: ReadBack) -> Result<()> {
        let approval = self.approval;
        let record = self.record(index);
        record.ids = seen.ids;
        record.approved_at.clone_from(&approval.at);
        record.kept.extend(seen.kept_digests);

        if sent.is_already_so() {
            if !record.is_in_effect() {
                record.end(State::Applied);
            }
            self.report_applied(index, "already so");
            return Ok(());
        }
        if let Some(why) = seen.mismatch {
            record.end_with_error(State::Failed, why.clone());
            return Err(Error::Refused(why));
        }
        record.end(State::Applied);
        let mut detail = "done, and read back".to_owned();
        if !seen.kept_forms.is_empty() {
            detail += &format!("; Odoo keeps {}", text::list(&seen.kept_forms, 10));
        }
        self.report_applied(index, &detail);
        Ok(())
    }

    /// Saves how the batch ended, and uses the approval up unless the batch can go on under it.
    pub fn finish(
        mut self,
        ended: Result<(), StopAt>,
        rights_before: &rights::Present,
    ) -> Result<Report> {
        let mut can_go_on = false;
        match ended {
            Ok(()) => self.run.state = Phase::Idle,
            Err(StopAt { index, stop }) => {
                self.run.state = Phase::Blocked;
                can_go_on = matches!(stop, Stop::Paused(_) | Stop::Unknown(_));
                self.record_stop(index, StopAccount::of(stop));
            }
        }
        self.save_whole()?;
        if can_go_on {
            return Ok(self.report);
        }
        Approval::use_up(self.work, self.batch)?;
        // The batch has ended, whether or not this can be read. `verify` makes up for it.
        if rights::note_after_batch(self.work, &mut self.run, rights_before).is_ok()
            && self.run.ops.iter().any(|record| !record.rights.is_empty())
        {
            self.run.save(self.work.project())?;
        }
        Ok(self.report)
    }

    fn record_stop(&mut self, index: usize, StopAccount { state, why, advice }: StopAccount) {
        // A pause before the operation has begun leaves its record as it is.
        let has_begun = self.records.get(&index).is_some_and(Record::is_unsettled);
        if state != State::Pending || has_begun {
            let error = self.work.cx.redactor.for_record(&text::clip(&why, 1000));
            self.record(index).end_with_error(state, error);
        }
        // The other operations of an atomic batch were rolled back, or are as unknown as this one.
        let state_of_others = match state {
            State::Indeterminate => State::Indeterminate,
            _ => State::Pending,
        };
        for record in self.records.values_mut() {
            if record.state == State::InProgress {
                record.state = state_of_others;
            }
        }

        let title = self.batch.operation_title(index);
        self.report.stopped = Some(format!("{title}: {why}\n{advice}"));
        self.report.results.push(OperationResult {
            index,
            state,
            value: Value::Null,
            detail: why,
        });
    }
}

/// What a stop means for its operation, and what the model is told.
struct StopAccount {
    state: State,
    why: String,
    advice: &'static str,
}

impl StopAccount {
    fn of(stop: Stop) -> Self {
        match stop {
            Stop::Paused(error) => Self {
                state: State::Pending,
                why: error.to_string(),
                advice: "Nothing has failed: apply goes on from here while the approval holds.",
            },
            Stop::Failed(error) => Self {
                state: State::Failed,
                why: error.to_string(),
                advice: "Correct the cause, then approve and apply again: what is done is not done \
                         twice.",
            },
            Stop::Unknown(why) => Self {
                state: State::Indeterminate,
                why: format!("OUTCOME UNKNOWN: {why}"),
                advice: "Do not send it again. Call operation=reconcile.",
            },
        }
    }
}
