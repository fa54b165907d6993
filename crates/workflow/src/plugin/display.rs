//! What the person and the model are shown outside a tool call: commands, the panel and the
//! live context.

use sdd_base::{Cancel, panic, refuse, text};
use serde_json::Value;

use super::state::Plugin;
use crate::context::Context;
use crate::error::Result;
use crate::host::{Caller, Host, Unattended};
use crate::question;
use crate::tools::commands::COMMANDS;
use crate::tools::panel::{self, PanelRequest};
use crate::tools::reminder;

impl Plugin {
    /// Runs a command that the person has typed.
    pub fn command(
        &self,
        caller: &Caller,
        name: &str,
        input: &str,
        host: &dyn Host,
    ) -> Result<String, String> {
        let Some(command) = COMMANDS.iter().find(|command| command.name == name) else {
            return Err(format!("The Odoo plugin has no command {name}."));
        };
        // The person has often just changed a file by hand.
        self.views.forget_all();
        let project = self.view(caller).of_run().project.clone();
        let cx = Context::new(project, host, &self.shared);
        let answer = with_masked_error(&cx, || (command.run)(&cx, input));
        self.views.forget_all();
        Ok(cx.redactor.known(&answer?).into_owned())
    }

    /// What the run panel shows of a conversation.
    pub fn panel(&self, caller: &Caller) -> Result<Value, String> {
        self.panel_for(caller, &PanelRequest::default())
    }

    /// [`Self::panel`] for another spec of the project, or for only a part of the data.
    pub fn panel_for(&self, caller: &Caller, request: &PanelRequest) -> Result<Value, String> {
        let view = self.view(caller).of_run();
        let host = Unattended(Cancel::default());
        let cx = Context::new(view.project.clone(), &host, &self.shared);
        let mut shown = with_masked_error(&cx, || panel::panel(&cx, &view, request))?;
        cx.redactor.known_in(&mut shown);
        Ok(shown)
    }

    /// A picture of the question that the conversation waits on, as a PNG in Base64. The browser
    /// names it by its place in the question, so it can ask for no other file.
    pub fn picture(&self, caller: &Caller, section: usize) -> Result<String, String> {
        let host = Unattended(Cancel::default());
        let project = self.view(caller).of_run().project.clone();
        let cx = Context::new(project, &host, &self.shared);
        with_masked_error(&cx, || match cx.waiting_picture(section) {
            Some(path) => question::picture::as_base64(&path),
            None => refuse!("No question with that picture is waiting."),
        })
    }

    /// The lines that the model is given at each step. It runs on the host's thread.
    pub fn context(&self, caller: &Caller) -> String {
        panic::contain(|| reminder::context(&self.view(caller))).unwrap_or_default()
    }
}

/// Runs `work`, and turns its error or its panic into text that holds no secret.
pub(super) fn with_masked_error<T>(
    cx: &Context,
    work: impl FnOnce() -> Result<T>,
) -> Result<T, String> {
    let why = match panic::contain(work) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(cause) => text::clip(&cause, 300),
    };
    Err(cx.redactor.known(&why).into_owned())
}
