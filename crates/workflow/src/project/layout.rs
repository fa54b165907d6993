//! The names of the plugin's folder in a project, and of those files in it that several parts use.

use std::path::Path;

use sdd_base::disk;

pub const SDD: &str = ".sdd";
pub const STOP: &str = "stop.md";
/// The latest web cookie. It is secret.
pub const SESSION_FILE: &str = "session.json";
/// The folder with a web cookie for each target. They are secret.
pub const SESSIONS_DIR: &str = "sessions";
/// The folder of texts that were too long for a question.
pub const PROPOSALS_DIR: &str = "proposals";

/// Entries of `.sdd/` that only this plugin makes. Other tools use a folder of that name too.
const OWN_ENTRIES: [&str; 10] = [
    ".env",
    "active",
    "active.json",
    "checkpoints",
    "functional",
    "grants.json",
    "instances",
    SESSION_FILE,
    "setup-state.json",
    "waiver.json",
];

/// Whether the plugin, or the one that it replaces, has left its files in this folder.
pub fn holds_plugin_files(dir: &Path) -> bool {
    let names = disk::names_in(&dir.join(SDD)).unwrap_or_default();
    names
        .iter()
        .any(|name| OWN_ENTRIES.contains(&name.as_str()))
}
