//! Whether a waiver covers a change. It is given for a small job, so it covers few records.

use odoo_client::Call;

use super::action::Action;
use super::permission;
use super::preimage::Preimage;
use crate::checkpoint::journal::Creation;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::project::Project;
use crate::project::waivers::{self, Waiver};

/// What allows the conversation to change Odoo at all.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis<'a> {
    /// A spec in a writing phase, or settings that ask for none.
    Spec,
    Waiver,
    /// The person, who is shown the change with this reason.
    Asked(&'a str),
}

/// Counts the call's records against the conversation's waiver. If the waiver does not cover the
/// call, nothing is counted, and the result says why the person is to be asked.
pub fn draw_on(
    project: &Project,
    call: &Call,
    action: &Action,
    preimage: &Preimage,
) -> Result<Option<Phrase>> {
    if action.is_business_method() && !permission::is_listed(&project.config, call) {
        return Ok(Some(say!("reason.waiver_method")));
    }
    if matches!(action, Action::Untraced(_)) {
        return Ok(Some(say!("reason.waiver_uncounted")));
    }
    let lock = project.lock()?;
    let Some(mut waiver) = waivers::current(project) else {
        return Ok(Some(say!("reason.waiver_revoked")));
    };
    let used_before = waiver.records_used();
    for id in call.ids.iter().flatten() {
        waiver.changed.insert(format!("{},{id}", call.model));
    }
    for record in &preimage.watched {
        // The others are only watched, in case Odoo changes them too.
        if !record.sent.is_empty() || record.whole.is_some() {
            let key = format!("{},{}", record.model, record.id);
            waiver.changed.insert(key);
        }
    }
    waiver.created += count_new(&preimage.creations);

    let used = waiver.records_used();
    if used > waiver.max_records {
        let count = waiver.max_records;
        return Ok(Some(say!("reason.waiver_exceeded", count, used)));
    }
    if used > used_before {
        waivers::set(project, &lock, Some(waiver))?;
    }
    Ok(None)
}

/// Puts the count back to that of `before`, after a call that has changed nothing.
pub fn give_back(project: &Project, before: Waiver) -> Result<()> {
    let lock = project.lock()?;
    let is_same_waiver = waivers::current(project).is_some_and(|now| now.at == before.at);
    if is_same_waiver {
        waivers::set(project, &lock, Some(before))?;
    }
    Ok(())
}

fn count_new(creations: &[Creation]) -> usize {
    let with_lines = |creation: &Creation| creation.count + count_new(&creation.nested);
    creations.iter().map(with_lines).sum()
}
