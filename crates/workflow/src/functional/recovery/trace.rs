//! What the journal and the records show of a call whose answer never came.

use sdd_base::clock;

use crate::checkpoint::journal::{self, Entry};
use crate::data;
use crate::error::Result;
use crate::functional::run::Record;
use crate::functional::work::Work;

/// For how long a call may still be running. It is longer than Odoo's workers, and the proxies
/// before them, let a request live.
const MINUTES_ON_ITS_WAY: i64 = 15;

/// What `reconcile` finds of one operation.
pub enum Conclusion {
    Applied,
    /// Sending what is left of it can do no harm.
    Unfinished,
    /// Only the person can tell, for this reason.
    Undecidable(String),
}

/// The journal's calls of the operation's last attempt.
pub fn calls_of_last_attempt(work: &Work, record: &Record) -> Result<Vec<Entry>> {
    let origin = Some(work.origin(&record.batch_id));
    data::entries_where(work.project(), |entry| {
        entry.intent.origin == origin
            && entry.is_for(work.client.target())
            && entry.intent.ts >= record.attempted_at
    })
}

pub fn is_unanswered(call: &Entry) -> bool {
    call.outcome.state == journal::State::Unknown
}

/// For a call that shows no trace, and must not run twice: why it cannot yet be taken as not run.
pub fn why_too_early(call: &Entry) -> Option<String> {
    if !clock::is_after(&call.intent.ts, -MINUTES_ON_ITS_WAY) {
        return None;
    }
    Some(format!(
        "Odoo shows no trace of it, but the call of {} may still be on its way. After \
         {MINUTES_ON_ITS_WAY} minutes, reconcile takes it as not run",
        call.intent.ts
    ))
}
