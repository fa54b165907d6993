//! The last gate: from VERIFY or FIX_LOOP to DONE.
//!
//! 1. `gather` reads the disk, runs the stored checks again and scans the change. It goes from the
//!    cheap to the costly, and stops at the first obstacle.
//! 2. `decision` says, from the facts alone, whether to refuse, to ask the person, or to close.
//! 3. `acting` asks and writes, and `question` has the words.
//!
//! To make DONE require something more:
//!
//! - If the person may accept its absence, add it to `Facts`, and add a `Confirmation`. The
//!   question and the logbook then have it, and an autonomous run stops to ask.
//! - If nobody may, add an `Obstacle`. Return it from `decide`, or, if that spares a costly step,
//!   from a pure function in `obstacles` that `gather` calls before that step.
//! - If it rests on a file that can change while the person decides, keep that in `Basis`, and
//!   compare it in `Basis::is_unchanged`.

mod acting;
mod decision;
mod gather;
pub(super) mod obstacles;
mod question;
mod reports;
pub(super) mod rerun;

use self::decision::Decision;
pub use self::gather::is_within_reach;
pub use self::obstacles::{require_current_verdict, require_documentation};
use crate::context::Context;
use crate::error::Result;
use crate::pipeline::spec::{Spec, Step};

pub fn finish(cx: &Context, spec: &Spec) -> Result<Step> {
    let basis = gather::basis(cx, spec)?;
    let facts = gather::facts(cx, spec, &basis)?;
    let acceptance = match decision::decide(&facts) {
        Decision::Refuse(obstacle) => return Err(obstacle.into()),
        Decision::Ask(confirmations) => acting::ask(cx, spec, &basis, &facts, &confirmations)?,
        Decision::Close => acting::Acceptance::Delegated,
    };
    acting::close(&cx.project, spec, &basis, &facts, acceptance)
}
