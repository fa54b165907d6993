//! Where things are kept under `.sdd`.
//!
//! Each checkpoint has a folder in [`DIR`] that is named after its id. What they all share is in
//! `.store`, which is no valid id.

/// The folder of all checkpoints, and the name of the lock that guards them.
pub const DIR: &str = "checkpoints";

/// In [`DIR`]: the content of the files.
pub const PACKS: &str = ".store/packs";
/// In [`DIR`]: the lists of files.
pub const TREES: &str = ".store/trees";
/// In [`DIR`]: which trees hold the modules as each database last loaded them.
pub const LOADED: &str = ".store/loaded";
/// In [`DIR`]: the ids of the records that an undo made again.
pub const NEW_IDS: &str = ".store/new-ids";
/// In [`DIR`]: a mark for each call whose outcome is unknown.
pub const IN_DOUBT: &str = ".store/in-doubt";

/// In a checkpoint's own folder: the file without which the folder is no checkpoint.
pub const MANIFEST: &str = "manifest.json";
