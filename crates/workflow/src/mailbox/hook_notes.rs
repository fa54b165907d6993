//! Whose a call is. The hook learns the conversation of a call, and the MCP server does not. Both
//! learn the call's id, so the hook leaves a note under it.

use std::fs;

use sdd_base::AtPath;

use crate::error::Result;
use crate::host::Caller;
use crate::project::Project;
use crate::store::files;

const KIND: &str = "call";

/// The note is not synced: each call waits for the hook, and after a crash nobody reads it.
pub fn leave(project: &Project, call_id: &str) -> Result<()> {
    super::create_dir(project)?;
    let path = super::path(project, KIND, call_id);
    fs::write(&path, files::to_json(&project.caller)).at("write", &path)?;
    Ok(())
}

/// `None` if no hook has seen the call.
pub fn take(project: &Project, call_id: &str) -> Result<Option<Caller>> {
    let path = super::path(project, KIND, call_id);
    let caller = files::read_hint(&path);
    files::remove(&path)?;
    Ok(caller)
}
