//! An interrupted operation of a batch that ran one by one. The journal says which calls were
//! sent, and the records show whether they ran.

use std::slice;

use super::lost_chunk;
use super::trace::{Conclusion, calls_of_last_attempt, is_unanswered, why_too_early};
use crate::checkpoint::journal::{Creation, Entry, Intent};
use crate::data::image::Images;
use crate::data::stand_in::is_stand_in;
use crate::data::{self, JournaledCall};
use crate::error::{Result, answered};
use crate::functional::batch::{Batch, Operation, Verb};
use crate::functional::change::{Change, ConditionKind, Step};
use crate::functional::diff::{self, DiffInput, read_back};
use crate::functional::run::{self, Record, Records, Run};
use crate::functional::work::Work;

/// Finds out what became of the operation. It journals what it learns of each call, and notes the
/// new records in `record`.
pub fn examine(work: &Work, batch: &Batch, run: &Run, record: &mut Record) -> Result<Conclusion> {
    let op = &batch.operations[record.index];
    let mut lost = LostOperation {
        work,
        batch,
        op,
        index: record.index,
        images: Images::new(&work.client, &batch.context),
        known: run.records(batch, work.target()),
    };
    if record.digest != Some(op.digest()) {
        return lost.judge_without_journal();
    }
    let calls = calls_of_last_attempt(work, record)?;
    match op.verb() {
        Verb::Import => return lost_chunk::examine(work, batch, record, calls),
        Verb::Undo | Verb::Read => return Ok(Conclusion::Unfinished),
        _ => {}
    }

    let mut last_doubt = None;
    for call in calls {
        if let Some(doubt) = lost.examine_call(call)? {
            last_doubt = Some(doubt);
        }
    }
    let known = &lost.known[&record.index];
    record.ids.clone_from(&known.ids);
    record.created_ids.clone_from(&known.created_ids);
    match last_doubt {
        Some(conclusion) => Ok(conclusion),
        None => lost.judge_by_records(record),
    }
}

struct LostOperation<'a> {
    work: &'a Work<'a>,
    batch: &'a Batch,
    op: &'a Operation,
    index: usize,
    images: Images<'a>,
    /// The batch's records, with the new ids that have been found so far.
    known: Records,
}

/// What the records show of a call that got no answer.
enum Trace {
    Ran {
        created: Vec<i64>,
    },
    /// Nothing shows that it ran. `doubt` tells of anything that may or may not be its work.
    Missing {
        doubt: Option<String>,
    },
}

impl LostOperation<'_> {
    fn diff_input(&self) -> DiffInput<'_> {
        DiffInput {
            work: self.work,
            images: &self.images,
            batch: self.batch,
            known: &self.known,
        }
    }

    /// What the operation has left to do, if that can be worked out.
    fn live_step(&self) -> Result<Option<Step>> {
        answered(diff::one_step(self.diff_input(), self.index))
    }

    /// For a record that cannot be matched with the journal, such as one of the TypeScript plugin,
    /// which journaled nothing before the call. Only Odoo's records can tell.
    fn judge_without_journal(&self) -> Result<Conclusion> {
        Ok(match answered(diff::all_steps(self.diff_input()))? {
            Some(steps) if steps[self.index].is_already_so() => Conclusion::Applied,
            _ => Conclusion::Undecidable(
                "Odoo does not hold its result, and nothing tells whether the call ran".to_owned(),
            ),
        })
    }

    /// Journals that the call ran, and notes the records that it made. If it is not known to have
    /// run, returns what follows from that for the operation.
    fn examine_call(&mut self, call: Entry) -> Result<Option<Conclusion>> {
        let creates_records = self.own_creation(&call.intent).is_some();
        let mut created = call.outcome.created_ids.clone();
        if is_unanswered(&call) {
            let images = Images::new(&self.work.client, &call.intent.context).knowing(&self.images);
            created = match self.look_for_trace(&images, &call.intent)? {
                Trace::Ran { created } => created,
                Trace::Missing { doubt } => return Ok(Some(self.judge_missing(call, doubt)?)),
            };
            JournaledCall::resume(call).record_late_success(
                self.work.project(),
                &images,
                created.clone(),
            )?;
        }
        if creates_records {
            let ids = self.known[&self.index].ids.iter().copied();
            let real_ids = ids.filter(|id| is_stand_in(*id)).zip(created).collect();
            run::note_created(&mut self.known, &real_ids);
        }
        Ok(None)
    }

    /// The records of the operation's own model that the call was to create, not counting lines.
    fn own_creation<'i>(&self, intent: &'i Intent) -> Option<&'i Creation> {
        let mut creations = intent.births.iter();
        creations.find(|creation| creation.under.is_none() && creation.model == self.op.model)
    }

    fn look_for_trace(&self, images: &Images, intent: &Intent) -> Result<Trace> {
        let outcome = data::look_again(images, intent)?;
        let live = self.live_step()?;
        let mut created = outcome.created_ids;
        let has_run = match self.own_creation(intent) {
            Some(creation) => {
                if created.is_empty()
                    && let Some(live) = &live
                {
                    created = self.created_by_identity(images, creation, live)?;
                }
                !created.is_empty()
            }
            None => {
                let has_effects = outcome.effects.is_some_and(|effects| !effects.is_empty());
                has_effects || live.is_some_and(|live| live.is_already_so())
            }
        };
        if has_run {
            return Ok(Trace::Ran { created });
        }
        let doubt = outcome.losses.into_iter().next();
        Ok(Trace::Missing { doubt })
    }

    /// Odoo may have stored the values in another form, so that the journal does not recognise the
    /// new records, while the operation's identity still finds them. It must find all of them.
    fn created_by_identity(
        &self,
        images: &Images,
        creation: &Creation,
        live: &Step,
    ) -> Result<Vec<i64>> {
        let made_by_us = data::made_by_us(images, &self.op.model, creation.floor)?;
        let mut created = live.ids.clone();
        created.retain(|id| made_by_us.contains(id));
        if created.len() != creation.count {
            return Ok(Vec::new());
        }
        Ok(created)
    }

    fn judge_missing(&self, call: Entry, doubt: Option<String>) -> Result<Conclusion> {
        let would_double = !call.intent.births.is_empty() && call.intent.model == self.op.model;
        let is_repeatable = self.op.verb() != Verb::Method && !would_double;
        if is_repeatable {
            return Ok(Conclusion::Unfinished);
        }
        if let Some(why) = doubt.or_else(|| why_too_early(&call)) {
            return Ok(Conclusion::Undecidable(why));
        }
        JournaledCall::resume(call).record_not_run(self.work.project())?;
        Ok(Conclusion::Unfinished)
    }

    /// Each call that was sent has run. But the process may have died before it sent them all.
    fn judge_by_records(&self, record: &mut Record) -> Result<Conclusion> {
        let Some(step) = self.live_step()? else {
            return Ok(Conclusion::Unfinished);
        };
        let only_this = self.index..self.index + 1;
        let seen =
            read_back::check(self.diff_input(), only_this, slice::from_ref(&step))?.remove(0);

        let has_method_run =
            self.op.verb() == Verb::Method && !calls_of_last_attempt(self.work, record)?.is_empty();
        let only_updates_left = step
            .changes
            .iter()
            .all(|change| matches!(change, Change::Update { .. }));
        let is_created_in_odoos_form =
            !record.created_ids.is_empty() && only_updates_left && seen.mismatch.is_none();
        let is_done = step.is_already_so() || has_method_run || is_created_in_odoos_form;
        if !is_done {
            return Ok(Conclusion::Unfinished);
        }
        let postcondition = ConditionKind::Postcondition;
        if read_back::why_condition_fails(self.work, self.op, &step, postcondition)?.is_some() {
            return Ok(Conclusion::Unfinished);
        }
        record.kept.extend(seen.kept_digests);
        Ok(Conclusion::Applied)
    }
}
