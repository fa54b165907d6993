//! The MCP client that has last called in a project, for the commands at the person's terminal.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::host::McpClient;
use crate::project::Project;
use crate::store::files;

const KIND: &str = "client";

#[derive(PartialEq, Serialize, Deserialize)]
pub struct LastClient {
    pub client: McpClient,
    pub conversation: Option<String>,
}

pub fn last(project: &Project) -> Option<LastClient> {
    files::read_hint(&super::path_of_project(project, KIND))
}

pub fn note(project: &Project, client: McpClient) -> Result<()> {
    let conversation = project.caller.conversation.clone();
    let present = LastClient {
        client,
        conversation,
    };
    if last(project).as_ref() == Some(&present) {
        return Ok(());
    }
    super::create_dir(project)?;
    files::write_json(&super::path_of_project(project, KIND), &present)
}
