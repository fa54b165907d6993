//! What the MCP server and its hook need beyond a call.

use sdd_base::locked;
use serde_json::Value;

use super::state::Plugin;
use crate::context::Context;
use crate::error::Result;
use crate::host::{Caller, McpClient};
use crate::mailbox::questions::PostedQuestion;
use crate::mailbox::{self, clients, hook_notes};
use crate::pipeline::early_edits;
use crate::project::{Project, Whereabouts};
use crate::question::picture;
use crate::tools;

impl Plugin {
    /// Copies the modules, so that a gate can show the edits that came before it. A server calls this
    /// as soon as it knows the project. Once it has succeeded for a project, it does nothing.
    pub fn watch_for_early_edits(&self, caller: &Caller) -> Result<(), String> {
        let project = self.open(caller.clone());
        self.begin_watch(&project)
            .map_err(|error| error.to_string())
    }

    fn begin_watch(&self, project: &Project) -> Result<()> {
        // It stays locked, so that no call runs before the modules are copied.
        let mut watched = locked(&self.watched_roots);
        if watched.contains_key(&project.root) {
            return Ok(());
        }
        mailbox::remove_old_files(project)?;
        let presence = early_edits::watch::begin(project)?;
        watched.insert(project.root.clone(), presence);
        Ok(())
    }

    pub(super) fn receive(&self, cx: &mut Context, client: McpClient) {
        if let Err(error) = self.begin_watch(&cx.project) {
            let note =
                format!("Edits before an approval cannot be found. Tell the person. {error}");
            cx.notes.push(note);
        }
        // Without this note, the doctor at a terminal says that it knows of no client.
        let _ = clients::note(&cx.project, client);
    }

    /// For the hook: tells the server who makes the call with this id.
    pub fn announce_call(&self, caller: &Caller, call_id: &str) -> Result<(), String> {
        hook_notes::leave(&self.open(caller.clone()), call_id).map_err(|error| error.to_string())
    }

    /// For the server, whose own idea of the caller is `assumed`: the caller that a hook has
    /// announced for the call with this id.
    pub fn announced_caller(
        &self,
        assumed: &Caller,
        call_id: &str,
    ) -> Result<Option<Caller>, String> {
        let project = self.open(assumed.clone());
        let note = hook_notes::take(&project, call_id).map_err(|error| error.to_string())?;
        let Some(mut caller) = note else {
            return Ok(None);
        };
        caller.cwd.clone_from(&assumed.cwd);
        // A `cd` in the client's shell does not move the paths that a server's tools are given.
        if self.open(caller.clone()).whereabouts == Whereabouts::Here {
            caller.working_dir = None;
        }
        Ok(Some(caller))
    }

    /// Leaves a question for `odoo-sdd approve`.
    pub fn post_question(&self, caller: &Caller, prompt: &str) -> Result<PostedQuestion, String> {
        PostedQuestion::post(&self.open(caller.clone()), prompt).map_err(|error| error.to_string())
    }

    /// The screenshots that a tool's result names, the most telling first. Each is a PNG in Base64,
    /// and is read only when it is taken.
    pub fn screenshots(
        &self,
        caller: &Caller,
        tool: &str,
        result: &Value,
    ) -> impl Iterator<Item = Result<String, String>> {
        let root = self.view(caller).project.root.clone();
        let files = tools::find(tool).map_or_else(Vec::new, |tool| (tool.pictures)(result));
        let read = move |file| picture::as_base64(&root.join(file));
        files
            .into_iter()
            .map(move |file| read(file).map_err(|error| error.to_string()))
    }
}
