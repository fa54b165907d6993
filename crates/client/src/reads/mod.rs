//! The read methods, shaped for a model's context: useful fields, whole pages, no secrets.

mod catalog;
mod generic;
mod groups;
mod masking;
mod named;
mod query;

pub use catalog::{GENERIC, Generic, NAMED, is_callable, is_read};
pub use generic::generic;
pub use masking::{PARAMETERS, mask, mask_unnamed, mask_within};
pub use named::named;
pub use query::{Query, Reading};
