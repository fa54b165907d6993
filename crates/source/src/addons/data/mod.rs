//! A module's data files, as the list of what Odoo does with them, in its order.
//!
//! A [`DataFile`] has a parsed [`Content`], and gives one [`Step`] for each element or row that
//! Odoo acts on. A [`Record`] reads a step in the same way whether it is XML or CSV.

mod content;
mod file;
mod notation;
mod record;
mod step;
mod table;

pub use content::{Content, extension};
pub use file::DataFile;
pub(super) use file::Purpose;
pub use notation::{is_true, qualified};
pub use record::{Given, Record, Value};
pub use step::Step;
pub use table::{Row, Table};
