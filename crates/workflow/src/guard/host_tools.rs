//! The tools of DSH by name, and what each can do to files.

/// How the guard reads a call of one of the host's tools.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostTool {
    /// Writes the file at `file_path`.
    Edit,
    /// Views or changes the file at `path`, as its `command` says.
    Editor,
    /// Adds, changes, moves and deletes the files that its `input` names.
    Patch,
    Bash,
    PowerShell,
    Terminal,
    /// Runs `code` or `script`, which can open files without any tool.
    Program,
    /// Starts an agent outside the host. No guard sees its edits, and it goes on after the call has ended.
    OutsideAgent,
    /// Reads every file under `path`.
    Search,
    /// Reads the file at `file_path`, `path` or `input`.
    Read,
    /// Neither shows nor changes what a file holds. The calls of a subagent that it starts are judged by themselves.
    Harmless,
    /// From another plugin, from an MCP server, or from a DSH that is newer than this table.
    Unknown,
}

impl HostTool {
    pub fn named(name: &str) -> Self {
        match name {
            "write" | "edit" => Self::Edit,
            "str_replace_editor" => Self::Editor,
            "apply_patch" => Self::Patch,
            "bash" => Self::Bash,
            "pwsh" => Self::PowerShell,
            "terminal_send" => Self::Terminal,
            "run_code" | "cordis_define" | "workflow" => Self::Program,
            "subagent_oar" => Self::OutsideAgent,
            "grep" => Self::Search,
            "read" | "read_image" | "lsp" | "im_send_file" => Self::Read,
            "document_convert" | "document_recalculate" | "document_render" => Self::Read,
            "office_convert" | "office_recalculate" | "office_render" => Self::Read,
            name if HARMLESS.contains(&name) => Self::Harmless,
            _ => Self::Unknown,
        }
    }
}

const HARMLESS: &[&str] = &[
    "ask_user_question",
    "cordis_inspect",
    "cordis_inspect_list",
    "cordis_inspect_query",
    "create_goal",
    "create_worktree",
    "enter_worktree",
    "exit_plan_mode",
    "exit_worktree",
    "get_goal",
    "glob",
    "interrupt_agent",
    "job_kill",
    "job_list",
    "job_output",
    "list_agents",
    "list_mcp_resource_templates",
    "list_mcp_resources",
    "list_session",
    "list_subagent_models",
    "list_workspace",
    "load_workspace_dependencies",
    "plugin_manager",
    "plugin_market",
    "present",
    "ralph",
    "report",
    "schedule_create",
    "schedule_delete",
    "schedule_edit",
    "schedule_list",
    "schedule_update",
    "schedule_view",
    "send_message",
    "session_event_read",
    "session_event_search",
    "session_event_trace",
    "session_search",
    "session_send_message",
    "session_trace",
    "skill",
    "spawn_teammate",
    "structured_output",
    "subagent",
    "subagent_fork",
    "team_task_create",
    "team_task_get",
    "team_task_list",
    "team_task_update",
    "terminal_close",
    "terminal_list",
    "terminal_open",
    "terminal_read",
    "terminal_signal",
    "todo_write",
    "update_goal",
    "user_terminal_list",
    "user_terminal_read",
    "wait_agent",
    "web_fetch",
    "web_search",
    "working_directory",
];
