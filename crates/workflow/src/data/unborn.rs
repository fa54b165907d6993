//! The old names of `stand_in`. Delete this file when its callers have moved.

use serde_json::Value;

use super::stand_in::{self, StandIn};
// OLD: use stand_in::is_stand_in and stand_in::with_real_ids
pub use super::stand_in::{is_stand_in as is, with_real_ids as filled};

// OLD: use StandIn::id
pub fn id(operation: usize, part: usize) -> i64 {
    StandIn { operation, part }.id()
}

// OLD: use StandIn::from_id
pub fn place(id: i64) -> Option<(usize, usize)> {
    StandIn::from_id(id).map(|stand_in| (stand_in.operation, stand_in.part))
}

// OLD: use stand_in::occurrences
pub fn paths(value: &Value) -> Vec<(Vec<Value>, i64)> {
    let found = stand_in::occurrences(value).into_iter();
    found.map(|found| (found.path, found.id)).collect()
}
