//! Which program hosts a call, as far as the core's words and precautions depend on that.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub enum Program {
    Dsh,
    /// The server `odoo-sdd mcp`. It sees only the calls of its own tools.
    Mcp(McpClient),
    /// A command that the person has typed at their terminal.
    Terminal,
}

/// What an MCP client offers to a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct McpClient {
    pub name: String,
    pub asking: Asking,
    /// Whether it lends its model, which can then review. That model can open no file.
    pub has_sampling: bool,
    /// Whether the hook `odoo-sdd guard` has seen the call, and so guards the client's own tools.
    pub is_hooked: bool,
}

/// Where the person answers the questions of an MCP server.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Asking {
    InClient,
    AtTerminal,
}

impl Program {
    pub(crate) fn is_mcp(&self) -> bool {
        matches!(self, Self::Mcp(_))
    }

    /// What the person types to let stopped work go on.
    pub(crate) fn release_command(&self) -> &'static str {
        match self {
            Self::Dsh => "/odoo-sdd-stop release",
            Self::Mcp(_) | Self::Terminal => "odoo-sdd stop release",
        }
    }

    pub(crate) fn doctor_command(&self) -> &'static str {
        match self {
            Self::Dsh => "/odoo-sdd-doctor",
            Self::Mcp(_) | Self::Terminal => "odoo-sdd doctor",
        }
    }
}
