//! The question about one batch or several.

use odoo_client::reads;
use serde_json::json;

use crate::access;
use crate::data::account::{self, Account, ModelLabels};
use crate::data::image::{Images, ids_in};
use crate::functional::batch::Batch;
use crate::functional::change::companies::{ALLOWED_COMPANIES, COMPANY_MODEL};
use crate::functional::change::compare::as_text;
use crate::functional::diff::Diff;
use crate::functional::work::Work;
use crate::phrase::{Phrase, say};
use crate::question::Question;

#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Apply,
    /// It runs and is rolled back.
    Rehearse,
}

/// One batch in a question.
pub(super) struct Subject<'a> {
    pub batch: &'a Batch,
    pub diff: &'a Diff,
    pub account: &'a Account,
    /// How it will run.
    pub terms: &'a Phrase,
}

pub(super) fn about(work: &Work, subjects: &[Subject], purpose: Purpose) -> Question {
    let accounts: Vec<_> = subjects.iter().map(|subject| subject.account).collect();
    let models = accounts.iter().flat_map(|account| account.models());
    let labels = ModelLabels::read(&work.client, models);

    let mut question = access::question::about(work.client.target(), ask(subjects, purpose));
    for Subject { batch, .. } in subjects.iter().filter(|subject| subject.batch.high_risk) {
        question.risk(say!("batch.high_risk", id = &batch.id));
    }
    for risk in account::risks(&accounts, &labels) {
        question.risk(risk);
    }
    let backups = subjects.iter().map(|one| &one.batch.backup_reference);
    let mut backups: Vec<_> = backups.filter(|backup| !backup.is_empty()).collect();
    backups.dedup();
    for backup in backups {
        question.note(say!("batch.backup", backup = Phrase::quote(backup, 200)));
    }

    for subject in subjects {
        let Subject { batch, account, .. } = subject;
        let tally = subject.diff.tally(batch);
        let mut items = account.sentences(&labels);
        let conditions = conditions(work, subject);
        // Notes are never cut, so with several batches they would crowd out what these do.
        let title = if subjects.len() == 1 {
            for condition in conditions {
                question.note(condition);
            }
            say!("batch.effects", tally)
        } else {
            items.extend(conditions);
            let title = Phrase::quote(&batch.title, 120);
            say!("batch.one_of_several", id = &batch.id, title, tally)
        };
        question.list(title, items);
        account.attach_to(&mut question, say!("batch.table", id = &batch.id), &labels);
    }
    question
}

fn ask(subjects: &[Subject], purpose: Purpose) -> Phrase {
    let [Subject { batch, .. }] = subjects else {
        return say!("batch.ask_several", batches = subjects.len());
    };
    let id = &batch.id;
    let title = Phrase::quote(&batch.title, 120);
    match purpose {
        Purpose::Rehearse => say!("batch.ask_rehearse", id, title),
        Purpose::Apply if batch.is_read_only() => say!("batch.ask_run", id, title),
        Purpose::Apply => say!("batch.ask_apply", id, title),
    }
}

/// Sentences on how the batch runs, and for which companies.
fn conditions(work: &Work, subject: &Subject) -> Vec<Phrase> {
    let Subject { batch, diff, .. } = subject;
    let mut context = json!(diff.steps.first().map(|step| &step.context));
    reads::mask_unnamed("", &mut context);
    let company_ids = context
        .as_object_mut()
        .and_then(|context| context.remove(ALLOWED_COMPANIES));

    let mut sentences = subject.account.notes.clone();
    sentences.push(match company_ids {
        Some(ids) => {
            let companies = company_names(work, batch, &ids_in(&ids));
            say!("batch.companies", companies)
        }
        None => say!("batch.any_company"),
    });
    if !batch.context.is_empty() {
        sentences.push(say!("change.context", context = context.to_string()));
    }
    if !subject.terms.is_empty() {
        sentences.push(subject.terms.clone());
    }
    sentences
}

/// A company whose name cannot be read is shown by its id.
fn company_names(work: &Work, batch: &Batch, ids: &[i64]) -> Phrase {
    let images = Images::new(&work.client, &batch.context);
    let field = "name".to_owned();
    let rows = images
        .read(COMPANY_MODEL, ids, [&field])
        .unwrap_or_default();
    let names = ids.iter().map(|id| match rows.get(id) {
        Some(row) => Phrase::quote(&as_text(&row[&field]), 80),
        None => say!("value.id", id = *id),
    });
    Phrase::list(names, 20)
}
