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
use crate::functional::import::dry_run::{self, Outlook};
use crate::functional::work::Work;

/// One batch in a question.
pub(super) struct Subject<'a> {
    pub batch: &'a Batch,
    pub diff: &'a Diff,
    /// The word that its question starts with.
    pub verb: &'a str,
    /// How it will run.
    pub terms: &'a str,
}

/// Asks the person once about all the batches, and stores an approval for each. It gives `None` for
/// a batch that is already so, and so needs no approval.
pub fn ask_for_approval(work: &Work, batches: &[Batch]) -> Result<Vec<Option<Approval>>, Halt> {
    work.project().require_writable()?;
    for batch in batches {
        require_backup(work, batch)?;
    }
    work.load_settled_run()?;
    let mut drafts = Vec::new();
    for batch in batches {
        let draft = draft(work, batch).map_err(|error| match batches {
            [_] => error,
            _ => {
                let words = format!("Batch {}: {error}", batch.id);
                error.reworded(words)
            }
        });
        drafts.push(draft.or_status(Status::NotApproved)?);
    }
    let mut subjects = Vec::new();
    for (batch, draft) in batches.iter().zip(&drafts) {
        if let Some(Draft { diff, outlook, .. }) = draft {
            subjects.push(Subject {
                batch,
                diff,
                verb: if batch.is_read_only() { "Run" } else { "Apply" },
                terms: &outlook.terms,
            });
        }
    }
    if !subjects.is_empty() {
        ask(work, &subjects)?;
    }

    let mut approvals = Vec::new();
    for (batch, draft) in batches.iter().zip(drafts) {
        let Some(draft) = draft else {
            approvals.push(None);
            continue;
        };
        let mut approval = Approval::new(draft.binding, draft.diff);
        approval.needs_dry_run = draft.outlook.is_postponed;
        approval.save(work, batch)?;
        approvals.push(Some(approval));
    }
    Ok(approvals)
}

/// An approval before the person has given it.
struct Draft {
    binding: Binding,
    diff: Diff,
    outlook: Outlook,
}

fn draft(work: &Work, batch: &Batch) -> Result<Option<Draft>> {
    // Taken before the question, so that an edit while the person decides makes the approval void.
    let binding = Binding::now(work, batch.digest())?;
    let diff = Diff::of(work, batch)?;
    if diff.leaves_nothing_to_run(batch) {
        return Ok(None);
    }
    let outlook = outlook(work, batch, &diff)?;
    Ok(Some(Draft {
        binding,
        diff,
        outlook,
    }))
}

/// What the person must know of how the batch will run. Refuses if it cannot run that way.
fn outlook(work: &Work, batch: &Batch, diff: &Diff) -> Result<Outlook> {
    if batch.is_import() {
        return dry_run::before_approval(work, batch, &diff.steps[0].context);
    }
    let terms = if batch.atomic {
        server_action::require_possible(&work.client)?;
        server_action::TERMS
    } else if batch.is_read_only() || batch.operations.len() == 1 {
        ""
    } else {
        "The operations run one by one. If one fails, those before it stay."
    };
    Ok(Outlook {
        terms: terms.to_owned(),
        is_postponed: false,
    })
}

/// Refuses unless the person approves. A no also withdraws their earlier approval of the batches.
pub(super) fn ask(work: &Work, subjects: &[Subject]) -> Result<(), Halt> {
    let cx = work.cx;
    let question = match subjects {
        [only] => {
            let diff = fit_in_question(cx, only.diff.sentences(only.batch))?;
            format!("{} {diff}", introduction(work, only))
        }
        several => about_several(work, several)?,
    };
    let withdraw = || {
        let mut has_withdrawn = false;
        for subject in subjects {
            has_withdrawn |= Approval::withdraw(work, subject.batch, subject.diff)?;
        }
        Ok(has_withdrawn)
    };
    cx.approve_anew(&question, withdraw)
        .or_status(Status::NotApproved)?;
    cx.require_same_target(&work.client)
        .or_status(Status::NotApproved)
}

/// Each batch's sum and warnings are in the question itself, however long the rest is.
fn about_several(work: &Work, subjects: &[Subject]) -> Result<String> {
    let mut question = format!(
        "Apply {} batches on {}?",
        subjects.len(),
        work.client.target()
    );
    let mut details = Vec::new();
    for subject @ Subject { batch, diff, .. } in subjects {
        let risk = if batch.high_risk { " HIGH RISK." } else { "" };
        let title = text::quote(&batch.title, 120);
        question += &format!(" {} ({title}): {}{risk}", batch.id, diff.summary(batch));
        for warning in diff
            .lines
            .iter()
            .flatten()
            .filter(|line| line.starts_with("WARNING"))
        {
            question += &format!(" {warning}");
        }
        details.push(introduction(work, subject));
        details.extend(diff.sentences(batch));
    }
    Ok(format!("{question} {}", fit_in_question(work.cx, details)?))
}

/// All of a batch's question but its diff.
fn introduction(work: &Work, subject: &Subject) -> String {
    let Subject {
        batch,
        diff,
        verb,
        terms,
    } = *subject;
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
    sentences.join(" ")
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
