//! What each client needs in its files, and how that is added to what they hold.

use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item, Table};

use super::hook_tools;
use crate::arguments::Client;

pub const COMMAND: &str = "odoo-sdd";
const SERVER: &str = "odoo-sdd";

/// Codex gives a server few variables of its own accord, and gives up on a call after some minutes.
const CODEX_SERVER: &str = r#"command = "odoo-sdd"
args = ["mcp", "--text-only"]
tool_timeout_sec = 7200
env_vars = [
  "XDG_STATE_HOME", "XDG_CONFIG_HOME", "LC_ALL", "LC_MESSAGES",
  "ODOO_SDD_ENV_FILE", "ODOO_SDD_MAX_ITERATIONS", "ODOO_SDD_MAX_FAILURES",
  "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR",
  "HTTPS_PROXY", "https_proxy", "ALL_PROXY", "all_proxy", "NO_PROXY", "no_proxy",
]
"#;

/// What one file must hold.
pub enum Addition {
    Server {
        arguments: &'static [&'static str],
    },
    CodexServer,
    /// The hook for each of these events, with the pattern of the calls that it is for.
    Hooks(Vec<(&'static str, String)>),
}

/// A file's path from the project's folder, and what it must hold.
pub fn files_of(client: Client) -> Vec<(&'static str, Addition)> {
    let before_calls = ("PreToolUse", hook_tools::matcher());
    match client {
        Client::Claude => {
            let arguments = &["mcp", "--text-only"];
            let after_calls = ("PostToolUse", hook_tools::MATCHER_OF_RESULTS.to_owned());
            vec![
                (".mcp.json", Addition::Server { arguments }),
                (
                    ".claude/settings.json",
                    Addition::Hooks(vec![before_calls, after_calls]),
                ),
            ]
        }
        Client::Codex => vec![
            (".codex/config.toml", Addition::CodexServer),
            (".codex/hooks.json", Addition::Hooks(vec![before_calls])),
        ],
        Client::Cursor => {
            let arguments = &["mcp", "--project", "${workspaceFolder}"];
            vec![(".cursor/mcp.json", Addition::Server { arguments })]
        }
    }
}

pub fn next_step(client: Client) -> &'static str {
    match client {
        Client::Claude => "Start Claude Code in this folder, and allow the server when it asks.",
        Client::Codex => {
            "Start Codex in this folder, and trust the project and its hook when it asks."
        }
        Client::Cursor => {
            "Open this folder in Cursor, and switch the server on in its MCP settings."
        }
    }
}

impl Addition {
    /// The file's new text, or `None` if it has all this already. An entry that the person has
    /// changed stays as it is. The error is a clause.
    pub fn to(&self, present: &str) -> Result<Option<String>, String> {
        match self {
            Self::CodexServer => add_codex_server(present),
            Self::Server { arguments } => edit_json(present, |all| {
                let server = json!({ "type": "stdio", "command": COMMAND, "args": arguments });
                object_at(all, "mcpServers")?
                    .entry(SERVER)
                    .or_insert(server);
                Ok(())
            }),
            Self::Hooks(events) => edit_json(present, |all| {
                let hooks = object_at(all, "hooks")?;
                for (event, matcher) in events {
                    add_hook(hooks, event, matcher)?;
                }
                Ok(())
            }),
        }
    }
}

type Object = Map<String, Value>;

fn edit_json(
    present: &str,
    edit: impl FnOnce(&mut Object) -> Result<(), String>,
) -> Result<Option<String>, String> {
    let before: Object = if present.trim().is_empty() {
        Object::new()
    } else {
        serde_json::from_str(present)
            .map_err(|error| format!("it is not a plain JSON object ({error})"))?
    };
    let mut after = before.clone();
    edit(&mut after)?;
    Ok((after != before).then(|| format!("{:#}\n", Value::Object(after))))
}

fn object_at<'a>(all: &'a mut Object, key: &str) -> Result<&'a mut Object, String> {
    let value = all.entry(key).or_insert(json!({}));
    value
        .as_object_mut()
        .ok_or_else(|| format!("its key {key} does not hold an object"))
}

fn add_hook(hooks: &mut Object, event: &str, matcher: &str) -> Result<(), String> {
    let Some(groups) = hooks.entry(event).or_insert(json!([])).as_array_mut() else {
        return Err(format!("its key {event} does not hold a list"));
    };
    let is_guard = |group: &Value| {
        sdd_base::regex!(r"odoo-sdd[^}]*\bguard\b").is_match(&group["hooks"].to_string())
    };
    if !groups.iter().any(is_guard) {
        let hook = json!({ "type": "command", "command": format!("{COMMAND} guard") });
        groups.push(json!({ "matcher": matcher, "hooks": [hook] }));
    }
    Ok(())
}

fn add_codex_server(present: &str) -> Result<Option<String>, String> {
    let mut document: DocumentMut = present.parse().map_err(|error| {
        format!(
            "it is not valid TOML ({})",
            sdd_base::text::one_line(&format!("{error}"))
        )
    })?;
    let mut without_heading = Table::new();
    without_heading.set_implicit(true);
    let servers = document
        .entry("mcp_servers")
        .or_insert(Item::Table(without_heading));
    let Some(servers) = servers.as_table_like_mut() else {
        return Err("its key mcp_servers does not hold a table".to_owned());
    };
    if servers.contains_key(SERVER) {
        return Ok(None);
    }
    let server: DocumentMut = CODEX_SERVER.parse().expect("it is valid TOML");
    let server = Table::from_iter(server.iter().map(|(key, value)| (key, value.clone())));
    servers.insert(SERVER, Item::Table(server));
    Ok(Some(document.to_string()))
}
