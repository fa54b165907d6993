//! Applying an import, chunk by chunk. If one fails, those before it stay.

use std::collections::HashSet;

use odoo_client::importer::{Answer, Mode};
use odoo_client::{Call, Fault, Object};
use sdd_base::{clock, refuse, text};
use serde_json::json;

use super::report::{OperationResult, Stop};
use super::sender::Sender;
use crate::checkpoint::journal::{self, Entry};
use crate::data::{self, Action, JournaledCall, Mutation};
use crate::error::refusal;
use crate::functional::change::companies::images_under;
use crate::functional::change::{Step, calls};
use crate::functional::import::importer::{Chunk, ChunkSize, Part, list_complaints};
use crate::functional::import::{ImportJob, dry_run};
use crate::functional::run::{ImportProgress, Record, State};

/// The rules make an import the only operation of its batch.
const INDEX: usize = 0;

pub(super) fn send(sender: &mut Sender, step: &Step) -> Result<OperationResult, Stop> {
    let images = images_under(&sender.images, &step.context);
    let work = sender.work;
    let batch = sender.batch;
    let known = sender.records.get(&INDEX).cloned();
    let open = || ImportJob::open(work, &images, batch, known.as_ref());
    let mut job = open()?;
    require_tried(sender, &job, &step.context)?;
    if job.start == 0 {
        start_afresh(&mut sender.record(INDEX).import, &job);
    }
    let context = job.context(&step.context);
    let older: HashSet<_> = job
        .records
        .iter()
        .filter_map(|record| record.existing)
        .collect();
    let mut last_calls = Vec::new();
    while prepare(sender, &job, &context, &mut last_calls)? {
        job = open()?;
    }
    if let Some(record) = job.records.iter().find(|record| record.awaits_variant()) {
        refuse!(
            "Odoo has made no variant for row {}. Check that its attributes create variants \
             instantly, and that the product does not exclude this combination.",
            job.row_number(record)
        );
    }
    send_chunks(sender, &job, &context, &older)?;

    let ImportProgress {
        created, updated, ..
    } = sender.record(INDEX).import;
    Ok(OperationResult {
        index: INDEX,
        state: State::Applied,
        value: json!({ "created": created, "updated": updated, "partial": false, "messages": [] }),
        detail: format!("created {created}, updated {updated}"),
    })
}

/// Makes up for a dry run that had to wait for another import.
fn require_tried(sender: &Sender, job: &ImportJob, context: &Object) -> Result<(), Stop> {
    let awaited = job.awaited_batches();
    if !awaited.is_empty() {
        let awaited = text::list(awaited, 10);
        let why = refusal!("It names records that batch {awaited} makes. Apply that first.");
        return Err(Stop::Paused(why));
    }
    if sender.approval.needs_dry_run {
        dry_run::try_all(sender.work, job, context)?;
    }
    Ok(())
}

/// Sends those of the job's preparations that can be sent now, and says whether there were any.
fn prepare(
    sender: &Sender,
    job: &ImportJob,
    context: &Object,
    last_calls: &mut Vec<String>,
) -> Result<bool, Stop> {
    let steps = job.preparations(context);
    let Some(first) = steps.first() else {
        return Ok(false);
    };
    let mutations: Vec<_> = steps.iter().flat_map(|step| &step.calls).collect();
    let describe =
        |Mutation { call, .. }: &Mutation| json!([call.model, call.ids, call.args]).to_string();
    let calls: Vec<_> = mutations.iter().copied().map(describe).collect();
    if calls.is_empty() || calls.iter().any(|call| last_calls.contains(call)) {
        refuse!(
            "This was sent, and Odoo does not show it afterwards: {} compensate takes it back.",
            text::clip(&first.sentence, 300)
        );
    }
    for mutation in mutations {
        sender.require_may_go_on("Creating what the rows need")?;
        sender.send_journaled(mutation)?;
    }
    *last_calls = calls;
    Ok(true)
}

/// `older` are the ids of the records that were there before the preparations.
fn send_chunks(
    sender: &mut Sender,
    job: &ImportJob,
    context: &Object,
    older: &HashSet<i64>,
) -> Result<(), Stop> {
    let mut start = job.start;
    let mut size = ChunkSize::USUAL;
    note_updates(sender.record(INDEX), job);
    while start < job.records.len() {
        let all = text::count(job.records.len(), "record");
        sender.require_may_go_on(&format!("Imported {start} of {all}"))?;
        let chunk = Chunk::starting_at(job, start, Mode::Import, size);
        let executions = match (chunk.upload(context), chunk.halved()) {
            (Err(Fault::TooLarge), Some(half)) => {
                size = half;
                continue;
            }
            (upload, _) => upload?,
        };
        let record = sender.record(INDEX);
        record.import.done = start;
        record.import.sending = chunk.end;
        record.attempted_at = clock::now();
        if !executions.is_empty() {
            sender.save()?;
        }
        for (part, execution) in chunk.parts.iter().zip(&executions) {
            if let Err(stop) = send_part(sender, job, part, execution, context) {
                // After a lost answer, `reconcile` must know which chunk to look for.
                if !matches!(stop, Stop::Unknown(_)) {
                    sender.record(INDEX).import.give_up_chunk();
                }
                return Err(stop);
            }
            let updated = part
                .existing_ids()
                .iter()
                .filter(|id| older.contains(id))
                .count();
            sender
                .record(INDEX)
                .import
                .count(part.records.len() - updated, updated);
        }
        sender.record(INDEX).import.finish_chunk();
        start = chunk.end;
    }
    Ok(())
}

/// Lets `verify` tell that this import has replaced a value of an earlier batch.
fn note_updates(record: &mut Record, job: &ImportJob) {
    for row in job.records.iter().filter(|row| row.must_be_sent()) {
        record.ids.extend(row.existing);
        for change in &row.difference.changes {
            let field = job.table.columns[change.column].own_field();
            record.fields.insert(field.to_owned());
        }
    }
    record.ids.sort_unstable();
    record.ids.dedup();
}

/// The person may have taken a chunk for failed that did run. Its rows are not sent again, since
/// Odoo has them. So the journal must learn of them here, or no undo would remove them.
pub(super) fn claim_rows_of_lost_chunk(sender: &Sender) -> Result<(), Stop> {
    let record = sender.records.get(&INDEX);
    let Some(record) = record.filter(|record| record.import.is_chunk_on_its_way()) else {
        return Ok(());
    };
    let work = sender.work;
    let origin = Some(work.origin(&sender.batch.id));
    let is_of_batch =
        |call: &Entry| call.intent.origin == origin && call.is_for(work.client.target());
    let last_call = data::entries_where(work.project(), is_of_batch)?.pop();
    let Some(call) = last_call.filter(|call| call.outcome.state == journal::State::Unknown) else {
        return Ok(());
    };
    let mut creations = call.intent.births.iter();
    let Some(creation) = creations.find(|creation| creation.under.is_none()) else {
        return Ok(());
    };
    let images = images_under(&sender.images, &call.intent.context);
    let job = ImportJob::open(work, &images, sender.batch, Some(record))?;
    if record.import.rows != Some(job.digest) {
        return Ok(());
    }
    let chunk = &job.records[record.import.done..record.import.sending];
    let existing = chunk.iter().filter_map(|record| record.existing);
    let created: Vec<_> = existing.filter(|id| *id > creation.floor).collect();
    if !created.is_empty() {
        JournaledCall::resume(call).record_late_success(work.project(), &images, created)?;
    }
    Ok(())
}

fn start_afresh(progress: &mut ImportProgress, job: &ImportJob) {
    let is_same_file = progress.rows == Some(job.digest);
    *progress = ImportProgress {
        rows: Some(job.digest),
        source: Some(job.source_digest()),
        was_whole: progress.was_whole && is_same_file,
        ..ImportProgress::default()
    };
}

fn send_part(
    sender: &Sender,
    job: &ImportJob,
    part: &Part,
    execution: &Call,
    context: &Object,
) -> Result<(), Stop> {
    let existing = part.existing_ids();
    // The journal holds the chunk as a call on the imported model, and not on the importer.
    let for_journal = Mutation {
        call: Call::new(job.model, "import").on(&existing).under(context),
        action: Action::Import {
            shape: part.shape(),
            new: part.records.len() - existing.len(),
        },
    };
    let journaled = sender.record_intent(calls::read_intent(&sender.images, &for_journal)?)?;

    let answer = match sender.work.client.fetch::<Answer>(execution) {
        Ok(answer) => answer,
        Err(fault) => {
            sender.record_outcome(&journaled, context, Err(&fault));
            return Err(match fault {
                Fault::Unknown(why) => Stop::Unknown(why),
                other => other.into(),
            });
        }
    };
    let ids = answer.ids();
    let first_row = job.row_number(part.records[0]);
    if ids.is_empty() {
        journaled.record_not_run(sender.work.project())?;
        refuse!(
            "Odoo refused the rows from row {first_row} on, and kept nothing of that call. The \
             rows before it are imported.{}",
            list_complaints(part.complaints(&answer.messages))
        );
    }
    let created = ids.iter().copied().filter(|id| !existing.contains(id));
    sender.record_outcome(&journaled, context, Ok(created.collect()));
    if !answer.messages.is_empty() || ids.len() != part.records.len() {
        refuse!(
            "Odoo imported {} of the {} from row {first_row} on, or had remarks. Look at them; \
             compensate takes them back.{}",
            ids.len(),
            text::count(part.records.len(), "record"),
            list_complaints(part.complaints(&answer.messages))
        );
    }
    Ok(())
}
