//! The tools of Claude Code and Codex, as the tools of DSH that the guard knows.

use sdd_workflow::Plugin;
use serde_json::Value;

const OF_SERVER: &str = "mcp__";

/// The client's name for a tool, the guard's, and a parameter that they name differently.
struct Row(
    &'static str,
    &'static str,
    Option<(&'static str, &'static str)>,
);

const TOOLS: [Row; 10] = [
    Row("Write", "write", None),
    Row("Edit", "edit", None),
    // The guard finds no `old_string` in these two, so it takes the result as unknown.
    Row("MultiEdit", "edit", None),
    Row("NotebookEdit", "edit", Some(("notebook_path", "file_path"))),
    Row("apply_patch", "apply_patch", Some(("command", "input"))),
    Row("Read", "read", None),
    Row("Grep", "grep", Some(("glob", "include"))),
    Row("Bash", "bash", None),
    Row("Monitor", "bash", None),
    Row("PowerShell", "pwsh", None),
];

/// The calls that the hook must see before they run, as a pattern for the client's settings.
pub fn matcher() -> String {
    let names: Vec<_> = TOOLS.iter().map(|Row(name, ..)| *name).collect();
    format!("{}|{OF_SERVER}.*", names.join("|"))
}

/// The calls whose results may show a secret.
pub const MATCHER_OF_RESULTS: &str = "Read|Grep|Bash|PowerShell";

/// A client's call, as the guard knows it.
pub struct GuardedCall {
    pub tool: String,
    pub arguments: Value,
}

impl GuardedCall {
    /// `None` for a tool of the client that neither reads nor changes a file.
    pub fn of(name: &str, mut arguments: Value) -> Option<Self> {
        if name.starts_with(OF_SERVER) {
            // The person is free to name the server, so the plugin's tools are known by their own names.
            let own_name = name
                .rsplit("__")
                .next()
                .filter(|tool| Plugin::has_tool(tool));
            let tool = own_name.unwrap_or(name).to_owned();
            return Some(Self { tool, arguments });
        }
        let Row(_, tool, renamed) = TOOLS.iter().find(|Row(own, ..)| *own == name)?;
        if let Some((from, to)) = renamed
            && let Some(all) = arguments.as_object_mut()
            && let Some(value) = all.shift_remove(*from)
        {
            all.insert((*to).to_owned(), value);
        }
        let tool = (*tool).to_owned();
        Some(Self { tool, arguments })
    }
}
