//! What one call may ask of the client, and of the person behind it.

use std::time::Duration;

use sdd_base::Cancel;
use sdd_workflow::{
    AnswerWords, Asking, Brief, Caller, Decision, Host, McpClient, Program, Requests, Trials,
};
use serde_json::Value;

use crate::link::{Event, Link, NoAnswer};
use crate::session::Session;
use crate::{form, results, sampling};

pub struct McpHost<'a> {
    pub session: &'a Session,
    pub caller: &'a Caller,
    pub client: McpClient,
    pub link: &'a Link,
}

impl McpHost<'_> {
    fn ask_in_client(&self, prompt: &str, patience: Duration) -> Result<Decision, NoAnswer> {
        let words = AnswerWords::in_language(&self.session.options.language);
        match self.link.ask(form::request(prompt, &words), patience) {
            Ok(answer) => Ok(form::decision(answer, &words)),
            // The client could not show the form, so the person has not seen the question yet.
            Err(NoAnswer::Failed(_)) => self.ask_at_terminal(prompt, patience),
            Err(other) => Err(other),
        }
    }

    fn ask_at_terminal(&self, prompt: &str, patience: Duration) -> Result<Decision, NoAnswer> {
        let posted = self.session.plugin.post_question(self.caller, prompt);
        let question = posted.map_err(NoAnswer::Failed)?;
        self.link.wait_at_terminal(patience, || question.answer())
    }
}

impl Host for McpHost<'_> {
    fn approve(&self, reason: &str) -> Decision {
        self.approve_within(reason, Link::PATIENCE)
    }

    fn approve_within(&self, reason: &str, patience: Duration) -> Decision {
        let answer = match self.client.asking {
            Asking::InClient => self.ask_in_client(reason, patience),
            Asking::AtTerminal => self.ask_at_terminal(reason, patience),
        };
        match answer {
            Ok(decision) => decision,
            Err(NoAnswer::Cancelled) => Decision::Cancelled,
            Err(NoAnswer::TimedOut) => Decision::Unanswered,
            Err(NoAnswer::Failed(why)) => {
                eprintln!("odoo-sdd: A question could not be left for the terminal. {why}");
                Decision::Unavailable
            }
        }
    }

    fn program(&self) -> Program {
        Program::Mcp(self.client.clone())
    }

    fn language(&self) -> Option<String> {
        Some(self.session.options.language.clone())
    }

    fn delegate(&self, brief: &Brief) -> Result<Value, String> {
        if !self.client.has_sampling {
            return Err(
                "this MCP client cannot run a reviewer, since it has no sampling".to_owned(),
            );
        }
        let answer = self.link.ask(sampling::request(brief), Link::PATIENCE);
        sampling::structured_answer(answer.map_err(|why| why.to_string())?)
    }

    fn requests(&self) -> Result<Requests, String> {
        Err("an MCP client does not show the conversation".to_owned())
    }

    fn try_features(&self) -> Result<Trials, String> {
        Ok(Trials {
            package_dir: self.session.options.package_dir.clone(),
            ..Trials::default()
        })
    }

    fn cancel(&self) -> &Cancel {
        &self.link.cancel
    }

    fn progress(&self, line: &str) {
        let masked = results::masked(&self.session.plugin, self.caller, line);
        self.link.tell(Event::Progress(masked));
    }

    fn detach(&self, _label: &str, _interim: &Value) -> Result<(), String> {
        Err("the MCP server has no jobs".to_owned())
    }
}
