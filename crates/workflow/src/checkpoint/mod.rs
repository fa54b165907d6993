//! Snapshots of a project's files, on a content-addressed store.
//!
//! Content goes to disk first, then the tree that lists it, and last the manifest that names the tree. A crash leaves
//! too much, never too little.

mod cache;
mod catalog;
pub mod journal;
mod packs;
mod restore;
mod snapshot;
mod tree;
mod walk;

pub use catalog::{Checkpoint, DIR, drop_one, list, mark_base, open, satisfying};
pub use packs::Packs;
pub use restore::Restore;
pub use snapshot::{Request, create, require_room, scan, scan_module};
pub use tree::{Entry, Tree};
pub use walk::{clean_dirs, list as list_files};
