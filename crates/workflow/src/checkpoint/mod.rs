//! Checkpoints: snapshots of a project's files on a content-addressed store, each with a journal of
//! the changes to Odoo that were made since.
//!
//! Content goes to disk first, then the tree that lists it, and last the manifest that names the
//! tree. A crash leaves too much, never too little.
//!
//! Each layer imports only from itself and from those above it in this list:
//!
//! 1. Names: `layout` has the places under `.sdd`, `paths` the paths inside a project, and
//!    `exclusion` what no checkpoint holds.
//! 2. What is stored: `packs` (content), `tree` (the list of files), `cache`, [`journal`], and
//!    the list of [`database_copies`].
//! 3. Reading the project: `walk` lists its files, and `scan` reads them into a tree.
//! 4. The checkpoints: `manifest` is one, `catalog` finds them, and `retention` removes them, but
//!    for the files that are [`loaded`] on a target.
//! 5. What is done with them: `snapshot` takes one, `difference` compares the files with one, and
//!    `restore` puts the files back.

mod cache;
mod catalog;
pub mod database_copies;
mod difference;
mod exclusion;
pub mod journal;
mod kept_modules;
mod layout;
pub mod loaded;
mod manifest;
mod packs;
mod paths;
mod restore;
mod retention;
mod scan;
mod snapshot;
mod tree;
mod walk;

pub use catalog::{keep_as_base, list, lock, may_come_back, open, release_base, satisfying};
pub use difference::Difference;
pub use kept_modules::KeptModules;
pub use layout::{DIR, IN_DOUBT, NEW_IDS};
pub use manifest::{BEFORE_RESTORE, Checkpoint};
pub use packs::Packs;
pub use paths::clean_dirs;
pub use restore::{NewFiles, Restore, Restored};
pub use retention::drop_one;
pub use scan::{scan, scan_module};
pub use snapshot::{Request, Snapshot, require_room, take, take_adjusted};
pub use tree::{Entry, Tree, module_of_manifest};
pub use walk::list as list_files;
