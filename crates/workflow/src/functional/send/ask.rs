//! Putting a diff to the person.

use odoo_client::reads;
use sdd_base::text;
use serde_json::json;

use super::approval::{Approval, Binding, require_backup};
use super::server_action;
use crate::data::image::{Images, ids_in};
use crate::data::report::fit_in_question;
use crate::error::Result;
use crate::functional::batch::Batch;
use crate::functional::change::companies::{ALLOWED_COMPANIES, COMPANY_MODEL};
use crate::functional::change::compare::as_text;
use crate::functional::diff::Diff;
use crate::functional::halt::{Halt, OrStatus, Status};
use crate::functional::import::importer;
use crate::functional::work::Work;

/// Asks the person, and stores their approval. `None` if everything is already so, which needs no
/// approval.
pub fn ask_for_approval(work: &Work, batch: &Batch) -> Result<Option<Approval>, Halt> {
    work.project().require_writable()?;
    require_backup(work, batch)?;
    work.load_settled_run()?;
    // Taken before the question, so that an edit while the person decides makes the approval void.
    let binding = Binding::now(work, batch.digest())?;
    let diff = Diff::of(work, batch).or_status(Status::NotApproved)?;
    if diff.leaves_nothing_to_run(batch) {
        return Ok(None);
    }

    let terms = terms(work, batch, &diff).or_status(Status::NotApproved)?;
    let verb = if batch.is_read_only() { "Run" } else { "Apply" };
    ask(work, batch, &diff, verb, &terms)?;

    let approval = Approval::new(binding, diff);
    approval.save(work, batch)?;
    Ok(Some(approval))
}

/// What the person must know of how the batch will run. Refuses if it cannot run that way.
fn terms(work: &Work, batch: &Batch, diff: &Diff) -> Result<String> {
    if batch.atomic {
        server_action::require_possible(&work.client)?;
        return Ok(server_action::TERMS.to_owned());
    }
    if batch.is_import() {
        return importer::dry_run(work, batch, &diff.steps[0].context);
    }
    if batch.is_read_only() || batch.operations.len() == 1 {
        return Ok(String::new());
    }
    Ok("The operations run one by one. If one fails, those before it stay.".to_owned())
}

/// Refuses unless the person approves. A no also withdraws their earlier approval of the batch.
pub(super) fn ask(
    work: &Work,
    batch: &Batch,
    diff: &Diff,
    verb: &str,
    terms: &str,
) -> Result<(), Halt> {
    let question = question(work, batch, diff, verb, terms)?;
    let cx = work.cx;
    cx.approve_anew(&question, || Approval::withdraw(work, batch, diff))
        .or_status(Status::NotApproved)?;
    cx.require_same_target(&work.client)
        .or_status(Status::NotApproved)
}

/// The question for the person. It starts with `verb`, and `terms` says how the batch will run.
fn question(work: &Work, batch: &Batch, diff: &Diff, verb: &str, terms: &str) -> Result<String> {
    let mut context = json!(diff.steps.first().map(|step| &step.context));
    reads::mask_unnamed("", &mut context);
    let company_ids = context
        .as_object_mut()
        .and_then(|context| context.remove(ALLOWED_COMPANIES));

    let mut sentences = vec![format!(
        "{verb} batch {} ({}) on {}?",
        batch.id,
        text::quote(&batch.title, 120),
        work.client.target()
    )];
    if batch.high_risk {
        sentences.push("HIGH RISK.".to_owned());
    }
    let companies = match company_ids {
        Some(ids) => company_names(work, batch, &ids_in(&ids)),
        None => "any of the user's".to_owned(),
    };
    sentences.push(format!("Companies: {companies}."));
    if !batch.context.is_empty() {
        sentences.push(format!("Context: {context}."));
    }
    if !batch.backup_reference.is_empty() {
        let backup = text::quote(&batch.backup_reference, 200);
        sentences.push(format!("The agent names this backup: {backup}."));
    }
    if !terms.is_empty() {
        sentences.push(terms.to_owned());
    }
    sentences.push(fit_in_question(work.cx, diff.sentences(batch))?);
    Ok(sentences.join(" "))
}

/// A company whose name cannot be read is shown by its id.
fn company_names(work: &Work, batch: &Batch, ids: &[i64]) -> String {
    let images = Images::new(&work.client, &batch.context);
    let field = "name".to_owned();
    let rows = images
        .read(COMPANY_MODEL, ids, [&field])
        .unwrap_or_default();
    let names = ids.iter().map(|id| match rows.get(id) {
        Some(row) => text::quote(&as_text(&row[&field]), 80),
        None => format!("id {id}"),
    });
    text::list(names, 20)
}
