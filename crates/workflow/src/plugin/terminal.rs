//! What the commands at the person's terminal need.

use std::path::{Path, PathBuf};

use super::display::with_masked_error;
use super::state::Plugin;
use crate::context::Context;
use crate::error::Result;
use crate::host::{Caller, Decision, Host};
use crate::mailbox::clients;
use crate::mailbox::questions::{self, Delivery, WaitingQuestion};
use crate::phrase::{Phrase, say};
use crate::project::{git, pointers};
use crate::tools::commands;

impl Plugin {
    /// The nearest folder, from this one upwards, in which the plugin has worked. Without one, it is
    /// this folder.
    pub fn project_around(&self, folder: &Path) -> PathBuf {
        let here = self.open(Caller::in_folder(folder));
        match here.enclosing().first() {
            Some(outer) if !here.has_plugin_files() && !git::is_worktree(folder) => {
                outer.root.clone()
            }
            _ => folder.to_owned(),
        }
    }

    /// Whose work a command in this folder means: the conversation that has moved a spec last in the
    /// project around it, or else the last MCP client's.
    pub fn caller_in(&self, folder: &Path) -> Caller {
        let project = self.open(Caller::in_folder(&self.project_around(folder)));
        let of_client = || clients::last(&project)?.conversation;
        Caller {
            conversation: pointers::latest_conversation(&project).or_else(of_client),
            ..project.caller.clone()
        }
    }

    /// Whether these words after the command to stop ask for the release.
    pub fn asks_for_release(input: &str) -> bool {
        commands::asks_for_release(input.trim())
    }

    /// Puts the oldest question that waits in this project to `host`, and hands its answer to the
    /// call that has asked. Gives what to tell the person.
    pub fn answer_question(&self, caller: &Caller, host: &dyn Host) -> Result<String, String> {
        let cx = Context::new(self.open(caller.clone()), host, &self.shared);
        let told = with_masked_error(&cx, || answer_oldest(&cx))?;
        Ok(told.in_language(cx.language()))
    }
}

fn answer_oldest(cx: &Context) -> Result<Phrase> {
    let here = &cx.project.root;
    let is_here = |question: &WaitingQuestion| here.starts_with(&question.content.root);
    let all = questions::waiting(&cx.project)?;
    let (own, elsewhere): (Vec<_>, Vec<_>) = all.into_iter().partition(is_here);
    let root_of = |question: &WaitingQuestion| question.content.root.display().to_string();
    let Some(question) = own.first() else {
        return Ok(match elsewhere.first() {
            Some(other) => say!("terminal.question_elsewhere", root = root_of(other)),
            None => say!("terminal.no_question"),
        });
    };

    let heading = say!("doctor.project", root = root_of(question)).in_language(cx.language());
    let prompt = format!("{heading}\n\n{}", question.content.prompt);
    let decision = cx.host().approve(&prompt);
    let outcome = match decision {
        Decision::Approved => say!("terminal.approved"),
        Decision::Rejected => say!("terminal.rejected"),
        _ => return Ok(say!("terminal.still_waits")),
    };
    let mut sentences = vec![match question.give(decision)? {
        Delivery::Counted => outcome,
        Delivery::TooLate => say!("terminal.too_late"),
    }];
    if own.len() > 1 {
        sentences.push(say!("terminal.more_questions"));
    }
    Ok(Phrase::sentences(sentences))
}
