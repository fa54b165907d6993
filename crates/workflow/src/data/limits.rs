//! How much one call may change.

use sdd_base::refuse;

use crate::error::Result;

/// The most records that one call may touch, cascades included.
pub const MAX_RECORDS: usize = 5000;

/// Refuses a call that would create too many records. Their lines count too.
pub fn require_few_enough(new_records: usize) -> Result<()> {
    if new_records > MAX_RECORDS {
        refuse!(
            "One call may create at most {MAX_RECORDS} records, lines included. Split it; nothing \
             was sent."
        );
    }
    Ok(())
}
