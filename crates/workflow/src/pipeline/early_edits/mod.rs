//! Edits of modules before a spec is approved, on a host whose edits the guard may not see.
//!
//! A base checkpoint that is taken at the approval would hide such an edit from each check and from
//! the review. So `watch` keeps a copy of the modules from earlier. `gate` shows the person what
//! differs from it, and gives the base checkpoint the earlier files.

pub mod gate;
pub mod watch;
