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
use crate::pipeline::Position;
use crate::project::{Project, git, pointers};
use crate::tools::commands;

impl Plugin {
    /// The nearest folder, from this one upwards, in which the plugin has worked. Without one, it is
    /// this folder.
    pub fn project_around(&self, folder: &Path) -> PathBuf {
        let nearest = self.nearest(folder, Project::has_plugin_files);
        nearest.unwrap_or_else(|| folder.to_owned())
    }

    /// The search ends at a git checkout, which is a project of its own, and below the home folder.
    fn nearest(&self, folder: &Path, is_project: impl Fn(&Project) -> bool) -> Option<PathBuf> {
        for dir in folder.ancestors() {
            let project = self.open(Caller::in_folder(dir));
            if project.environment.home.starts_with(dir) {
                break;
            }
            if is_project(&project) {
                return Some(dir.to_owned());
            }
            if git::is_checkout(dir) {
                break;
            }
        }
        None
    }

    /// Whose work a command in this folder means: the conversation that has moved a spec last in the
    /// project around it, or else the last MCP client's.
    pub fn caller_in(&self, folder: &Path) -> Caller {
        let root = self.nearest(folder, commands::has_work);
        let project = self.open(Caller::in_folder(root.as_deref().unwrap_or(folder)));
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
    let is_here = |question: &WaitingQuestion| question.is_for(&cx.project);
    let all = questions::waiting(&cx.project)?;
    let (own, elsewhere): (Vec<_>, Vec<_>) = all.into_iter().partition(is_here);
    let root_of = |question: &WaitingQuestion| question.content.root.display().to_string();
    let Some(question) = own.first() else {
        return Ok(match elsewhere.first() {
            Some(other) => say!("terminal.question_elsewhere", root = root_of(other)),
            None => say!("terminal.no_question"),
        });
    };

    if !Position::of(&cx.project).stop_files(&cx.project).is_empty() {
        let release = cx.host().program().release_command();
        return Ok(say!("command.is_stopped", release));
    }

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
