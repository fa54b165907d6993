//! Models, fields and XML ids that are named and are not there, wherever they are named.
//!
//! A `require_…` function looks a name up, and reports it if it is certainly missing. It gives
//! `None` also for a name that cannot be confirmed, so the caller just skips what depends on it.
//! Its `role` is the subject of the message, such as "The action".

pub mod fields;
pub mod load_order;
pub mod models;
pub mod xml_ids;

pub use self::fields::{require_field, require_path};
pub use self::models::{report_unknown_model, require_model};
pub use self::xml_ids::{report_unknown_id, require_id, require_placeholders};
