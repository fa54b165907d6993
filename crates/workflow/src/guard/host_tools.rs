//! The tools of DSH by name, and what each can do to files. No other file of the core names one.

/// How the guard reads a call of one of the host's tools.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HostTool {
    /// Writes `content` to the file at `file_path`.
    Write,
    /// Replaces `old_string` with `new_string` in the file at `file_path`.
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
    /// Starts an agent outside the host. No guard sees its edits, and it goes on after the call
    /// has ended.
    OutsideAgent,
    /// Reads every file under `path`.
    Search,
    /// Reads the file at `file_path`, `path` or `input`.
    Read,
    /// Neither shows nor changes what a file holds. The calls of a subagent that it starts are
    /// judged by themselves.
    Harmless,
    /// From another plugin, from an MCP server, or from a DSH that is newer than this table.
    Unknown,
}

/// What the reviewer and the proxy may do with a tool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JudgeUse {
    Any,
    /// A program that is one call of a tool that they may use.
    OneCall,
    /// Its command `view`.
    View,
    Nothing,
}

struct Row(HostTool, JudgeUse, &'static [&'static str]);

const TOOLS: &[Row] = &[
    Row(HostTool::Write, JudgeUse::Nothing, &["write"]),
    Row(HostTool::Edit, JudgeUse::Nothing, &["edit"]),
    Row(HostTool::Editor, JudgeUse::View, &["str_replace_editor"]),
    Row(HostTool::Patch, JudgeUse::Nothing, &["apply_patch"]),
    Row(HostTool::Bash, JudgeUse::Nothing, &["bash"]),
    Row(HostTool::PowerShell, JudgeUse::Nothing, &["pwsh"]),
    Row(HostTool::Terminal, JudgeUse::Nothing, &["terminal_send"]),
    Row(HostTool::Program, JudgeUse::OneCall, &["run_code"]),
    Row(
        HostTool::Program,
        JudgeUse::Nothing,
        &["cordis_define", "workflow"],
    ),
    Row(HostTool::OutsideAgent, JudgeUse::Nothing, &["subagent_oar"]),
    Row(HostTool::Search, JudgeUse::Any, &["grep"]),
    Row(HostTool::Read, JudgeUse::Any, &["read", "read_image"]),
    Row(
        HostTool::Read,
        JudgeUse::Nothing,
        &[
            "document_convert",
            "document_recalculate",
            "document_render",
            "im_send_file",
            "lsp",
            "office_convert",
            "office_recalculate",
            "office_render",
        ],
    ),
    Row(
        HostTool::Harmless,
        JudgeUse::Any,
        &["glob", "structured_output"],
    ),
    Row(
        HostTool::Harmless,
        JudgeUse::Nothing,
        &[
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
        ],
    ),
];

fn row(name: &str) -> Option<&'static Row> {
    TOOLS.iter().find(|Row(_, _, names)| names.contains(&name))
}

impl HostTool {
    pub fn named(name: &str) -> Self {
        row(name).map_or(Self::Unknown, |Row(tool, ..)| *tool)
    }
}

impl JudgeUse {
    pub fn of(name: &str) -> Self {
        row(name).map_or(Self::Nothing, |Row(_, judge_use, _)| *judge_use)
    }
}
