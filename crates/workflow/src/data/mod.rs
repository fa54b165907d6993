//! Changing Odoo's data so that the change can be undone. There is one way to send a mutation, and
//! it journals first.
//!
//! A change takes these steps: its values are checked, its pre-image is read, its intent is
//! journaled, it is sent once, Odoo is read again, and its outcome is journaled. The journal's
//! format is in `checkpoint::journal`.
//!
//! Each layer imports only from itself and from those above it in this list:
//!
//! 1. Words: `action` (what a call does), `limits`, and [`stand_in`] (ids of future records).
//! 2. Reading Odoo: [`image`] reads and writes records in the journal's form, `values` checks what
//!    a call would write, and `references` finds what points at a record.
//! 3. Around a call: `preimage` reads before it, and `observe` after it.
//! 4. Text: [`report`] tells what a call did, and `preview` what it would do.
//! 5. The journal: `journaled_call` writes a call's two lines, and `entries` finds calls again.
//!    `as_left` reads their records as they are now, and `upgrade` keeps them in step with one.
//! 6. Acting: `mutation` sends a change if `permission`, `waiver` and `in_doubt` let it, and
//!    `undo` takes changes back.

pub mod account;
mod action;
mod as_left;
mod entries;
pub mod image;
mod in_doubt;
mod journaled_call;
mod limits;
mod mutation;
mod observe;
mod permission;
mod preimage;
mod preview;
mod references;
pub mod report;
pub mod stand_in;
mod undo;
mod upgrade;
mod values;
mod waiver;

pub use action::Action;
pub use entries::{entries_since, entries_where};
pub use journaled_call::JournaledCall;
pub use limits::MAX_RECORDS;
pub use mutation::{Mutation, Precondition, Sent};
pub use observe::{look_again, made_by_us};
pub use permission::{governs_access, require_allowed};
pub use preimage::{Consequences, relatives};
pub use undo::{Undo, Undone};
pub use upgrade::around_upgrade;
pub use values::Values;
pub use waiver::Basis;
