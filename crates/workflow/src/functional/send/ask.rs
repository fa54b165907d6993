//! Putting a diff to the person.

use super::approval::{Approval, Binding, require_backup};
use super::question::{self, Purpose, Subject};
use super::server_action;
use crate::data::account::Account;
use crate::error::Result;
use crate::functional::batch::Batch;
use crate::functional::diff::Diff;
use crate::functional::halt::{Halt, OrStatus, Status};
use crate::functional::import::dry_run::{self, Outlook};
use crate::functional::work::Work;
use crate::phrase::{Phrase, say};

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
        if let Some(draft) = draft {
            subjects.push(Subject {
                batch,
                diff: &draft.diff,
                account: &draft.account,
                terms: &draft.outlook.terms,
            });
        }
    }
    if !subjects.is_empty() {
        ask(work, &subjects, Purpose::Apply)?;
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
    account: Account,
    outlook: Outlook,
}

fn draft(work: &Work, batch: &Batch) -> Result<Option<Draft>> {
    // Taken before the question, so that an edit while the person decides makes the approval void.
    let binding = Binding::now(work, batch.digest())?;
    let (diff, account) = Diff::with_account(work, batch)?;
    if diff.leaves_nothing_to_run(batch) {
        return Ok(None);
    }
    let outlook = outlook(work, batch, &diff)?;
    Ok(Some(Draft {
        binding,
        diff,
        account,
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
        say!("batch.one_transaction")
    } else if batch.is_read_only() || batch.operations.len() == 1 {
        Phrase::default()
    } else {
        say!("batch.one_by_one")
    };
    Ok(Outlook {
        terms,
        is_postponed: false,
    })
}

/// Refuses unless the person approves. A no also withdraws their earlier approval of the batches.
pub(super) fn ask(work: &Work, subjects: &[Subject], purpose: Purpose) -> Result<(), Halt> {
    let cx = work.cx;
    let question = question::about(work, subjects, purpose);
    let withdraw = || {
        let mut has_withdrawn = false;
        for subject in subjects {
            has_withdrawn |= Approval::withdraw(work, subject.batch, subject.diff)?;
        }
        Ok(has_withdrawn)
    };
    cx.approve_anew(question, withdraw)
        .or_status(Status::NotApproved)?;
    cx.require_same_target(&work.client)
        .or_status(Status::NotApproved)
}
