//! What a batch or a single call is about to do, for the person who approves it.
//!
//! `reader` turns Odoo's values into the typed ones of `value`, which name fields by their labels
//! and records by their names. An [`Account`] holds them as deeds. `risks`, `sentences` and `table`
//! are the three ways in which a question shows those deeds.

mod deed;
mod labels;
mod reader;
mod risks;
mod sentences;
mod table;
mod value;
mod value_phrases;
mod whole;

pub use deed::Act;
pub use labels::ModelLabels;
pub use reader::Reader;
pub use risks::risks;
pub use value::{FieldChange, NewName, Old, RecordName, Shown, fields_in_english};
pub use whole::Account;
