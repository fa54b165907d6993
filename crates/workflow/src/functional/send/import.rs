//! Applying an import, chunk by chunk. If one fails, those before it stay.

use odoo_client::importer::{Answer, Mode};
use odoo_client::{Call, Fault, Object};
use sdd_base::{clock, refuse, text};
use serde_json::json;

use super::report::{OperationResult, Stop};
use super::sender::Sender;
use crate::checkpoint::journal::{self, Entry};
use crate::data::{self, Action, JournaledCall, Mutation};
use crate::functional::change::companies::images_under;
use crate::functional::change::{Step, calls};
use crate::functional::import::ImportJob;
use crate::functional::import::importer::{Chunk, ChunkSize, list_complaints};
use crate::functional::run::{ImportProgress, State};

/// The rules make an import the only operation of its batch.
const INDEX: usize = 0;

pub(super) fn send(sender: &mut Sender, step: &Step) -> Result<OperationResult, Stop> {
    let images = images_under(&sender.images, &step.context);
    let job = ImportJob::open(
        sender.work,
        &images,
        sender.batch,
        sender.records.get(&INDEX),
    )?;
    if job.start == 0 {
        start_afresh(&mut sender.record(INDEX).import, &job);
    }

    let mut start = job.start;
    let mut size = ChunkSize::USUAL;
    while start < job.records.len() {
        let all = text::count(job.records.len(), "record");
        sender.require_may_go_on(&format!("Imported {start} of {all}"))?;
        let chunk = Chunk::starting_at(&job, start, Mode::Import, size);
        let execution = if chunk.records.is_empty() {
            None
        } else {
            match (chunk.upload(&step.context), chunk.halved()) {
                (Err(Fault::TooLarge), Some(half)) => {
                    size = half;
                    continue;
                }
                (upload, _) => Some(upload?),
            }
        };
        let record = sender.record(INDEX);
        record.import.sending = chunk.end;
        record.attempted_at = clock::now();
        if let Some(execution) = execution {
            sender.save()?;
            if let Err(stop) = send_chunk(sender, &job, &chunk, &execution, &step.context) {
                // After a lost answer, `reconcile` must know which chunk to look for.
                if !matches!(stop, Stop::Unknown(_)) {
                    sender.record(INDEX).import.sending = start;
                }
                return Err(stop);
            }
        }
        let updated = chunk.existing_ids().len();
        let created = chunk.records.len() - updated;
        sender.record(INDEX).import.finish_chunk(created, updated);
        start = chunk.end;
    }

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

fn send_chunk(
    sender: &Sender,
    job: &ImportJob,
    chunk: &Chunk,
    execution: &Call,
    context: &Object,
) -> Result<(), Stop> {
    let existing = chunk.existing_ids();
    // The journal holds the chunk as a call on the imported model, and not on the importer.
    let for_journal = Mutation {
        call: Call::new(job.model, "import").on(&existing).under(context),
        action: Action::Import {
            shape: job.table.shape.clone(),
            new: chunk.records.len() - existing.len(),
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
    let first_row = job.row_number(chunk.records[0]);
    if ids.is_empty() {
        journaled.record_not_run(sender.work.project())?;
        refuse!(
            "Odoo refused the chunk from row {first_row} on, and kept nothing of it. The rows \
             before it are imported.{}",
            list_complaints(chunk.complaints(&answer.messages))
        );
    }
    let created = ids.iter().copied().filter(|id| !existing.contains(id));
    sender.record_outcome(&journaled, context, Ok(created.collect()));
    if !answer.messages.is_empty() || ids.len() != chunk.records.len() {
        refuse!(
            "Odoo imported {} of the {} from row {first_row} on, or had remarks. Look at them; \
             compensate takes them back.{}",
            ids.len(),
            text::count(chunk.records.len(), "record"),
            list_complaints(chunk.complaints(&answer.messages))
        );
    }
    Ok(())
}
