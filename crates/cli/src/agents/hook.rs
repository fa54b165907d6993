//! `odoo-sdd guard`: the answer to one hook of Claude Code or Codex.
//!
//! It denies a call or says nothing, so the client's own permissions still apply. If it fails, its
//! exit code is 2, with which the client blocks the call.

use std::path::PathBuf;
use std::{env, io};

use sdd_base::{Refusal, refuse};
use sdd_workflow::{Caller, Environment, Finished, Plugin};
use serde::Deserialize;
use serde_json::{Value, json};

use super::hook_tools::GuardedCall;
use crate::arguments::ProjectOption;

#[derive(Deserialize)]
#[serde(tag = "hook_event_name")]
enum Event {
    PreToolUse(ToolUse),
    PostToolUse(ToolUse),
    /// Also each event of Cursor, which runs the hooks of Claude Code under names of its own.
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct ToolUse {
    session_id: String,
    agent_id: Option<String>,
    /// It follows a `cd` in the client's shell.
    cwd: PathBuf,
    tool_name: String,
    tool_input: Value,
    #[serde(default)]
    tool_use_id: String,
    #[serde(default)]
    tool_response: Value,
}

pub fn run(options: &ProjectOption) -> Result<String, Refusal> {
    let plugin = Plugin::new(Environment::of_process());
    let answer = match read_event()? {
        Event::PreToolUse(call) => before(&plugin, &call.caller(&plugin, options), call)?,
        Event::PostToolUse(call) => after(&plugin, &call.caller(&plugin, options), &call),
        Event::Other => None,
    };
    Ok(format!("{}\n", answer.unwrap_or_else(|| json!({}))))
}

fn read_event() -> Result<Event, Refusal> {
    let parsed = io::read_to_string(io::stdin())
        .and_then(|input| Ok(serde_json::from_str(input.trim_start_matches('\u{feff}'))?));
    match parsed {
        Ok(event) => Ok(event),
        Err(error) => refuse!(
            "The guard cannot read the hook's input ({error}), so the call is blocked. Tell the \
             person: they must update odoo-sdd, or take its hook out of the client's settings."
        ),
    }
}

impl ToolUse {
    fn caller(&self, plugin: &Plugin, options: &ProjectOption) -> Caller {
        let opened =
            env::var_os("CLAUDE_PROJECT_DIR").map_or_else(|| self.cwd.clone(), PathBuf::from);
        let named = options.project.clone();
        let project = named.unwrap_or_else(|| plugin.project_around(&opened));
        Caller {
            conversation: Some(self.session_id.clone()),
            subagent: self.agent_id.clone(),
            working_dir: Some(self.cwd.clone()),
            ..Caller::in_folder(&project)
        }
    }
}

fn before(plugin: &Plugin, caller: &Caller, call: ToolUse) -> Result<Option<Value>, Refusal> {
    let call_id = call.tool_use_id;
    let Some(GuardedCall { tool, arguments }) = GuardedCall::of(&call.tool_name, call.tool_input)
    else {
        return Ok(None);
    };
    let denial = plugin.guard(caller, &call_id, &tool, &arguments);
    if denial.is_none() && Plugin::has_tool(&tool) {
        // The server logs it.
        plugin.announce_call(caller, &call_id).map_err(Refusal)?;
        return Ok(None);
    }
    // This process ends before the call runs. So the log says that it was allowed, and not how it
    // went.
    let finished = Finished {
        tool: call.tool_name,
        call_id,
        arguments,
        error: None,
    };
    plugin.observe(caller, finished);
    Ok(denial.map(|reason| {
        json!({ "hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }})
    }))
}

/// Gives the result without the project's secrets, if it has any.
fn after(plugin: &Plugin, caller: &Caller, call: &ToolUse) -> Option<Value> {
    let masked = plugin.redact(caller, &call.tool_response.to_string())?;
    let masked: Value = serde_json::from_str(&masked).expect("the core gives JSON");
    Some(json!({ "hookSpecificOutput": {
        "hookEventName": "PostToolUse",
        "updatedToolOutput": masked,
    }}))
}
