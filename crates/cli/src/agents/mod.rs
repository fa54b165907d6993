//! The commands for MCP clients, and for the person who works with one.

pub mod hook;
mod hook_tools;
pub mod init;
pub mod server;
mod set_ups;
pub mod terminal;

use std::env;

/// The person's language, as their terminal and their client name it. English stands in for none.
fn language() -> String {
    let given = |variable| env::var(variable).ok().filter(|tag| !tag.is_empty());
    let tag = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .find_map(given);
    tag.unwrap_or_else(|| "en".to_owned())
}
