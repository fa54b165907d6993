//! The operations that move a spec. Each checks all that it can first, then asks whoever must
//! approve, and saves only if the spec is still as it was when they were asked.

pub mod advance;
pub mod amend;
pub mod autonomy;
pub mod blocking;
pub mod closing;
mod drafts;
mod hazard;
mod line_changes;
mod proxy;
pub mod rollback;
pub mod verdict;
