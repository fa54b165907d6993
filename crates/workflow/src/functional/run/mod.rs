//! `run.json`: how far each operation has got, on each target. Nothing here asks a server.

mod file;
mod id_ranges;
mod journal;
mod progress;
mod record;

pub use file::{ActionCall, Phase, Reading, Run, TemporaryAction, Verification, unsettled_specs};
pub(super) use journal::wholly_undone;
pub use journal::{journaled_batches, note_undone};
pub use record::{BatchOnTarget, ImportProgress, Record, Records, Rights, State};
pub(super) use record::{RealIds, note_created};
