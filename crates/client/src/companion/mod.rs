//! The optional addon `resources/odoo/sdd_companion`, which sees the server's files and runs Odoo
//! in a child process.

mod addon;
mod copies;
mod job;
mod line;
pub mod sandbox;

pub use self::addon::{Companion, MODULE, SUFFIXES, Served, Status};
pub(crate) use self::copies::CopyTask;
pub use self::job::{Census, End, Event, Happening, Job, MODEL, Order, Outcome, Tally};
