//! The changes that an operation still needs: their stored form, how values are compared to find
//! them, and the calls that make them.

pub mod calls;
pub mod companies;
pub mod compare;
pub mod kept_forms;
mod step;

pub use step::{Change, ConditionKind, OldValues, Step};
