//! How much one call may change.

/// The most records that one call may touch, cascades included.
pub const MAX_RECORDS: usize = 5000;
