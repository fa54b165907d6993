//! Deleting the plugin's working files. Credentials, instance choices, `stop.md` and specs stay.

use sdd_base::refuse;

use super::types::{Output, Params, Status};
use crate::access::grants;
use crate::checkpoint::database_copies::{self, DatabaseCopy};
use crate::context::Context;
use crate::error::Result;
use crate::phrase::{Phrase, say};
use crate::project::{
    PROPOSALS_DIR, Project, SESSION_FILE, SESSIONS_DIR, audit, config, copies, pointers,
    setup_state, waivers,
};
use crate::question::Question;
use crate::tools::{pictures, recovery};
use crate::{checkpoint, databases, functional, history};

const WORKING_FILES: [&str; 15] = [
    grants::FILE,
    SESSION_FILE,
    SESSIONS_DIR,
    pointers::HINT,
    pointers::DIR,
    audit::FILE,
    audit::ROTATED,
    config::FILE,
    setup_state::FILE,
    waivers::FILE,
    checkpoint::DIR,
    PROPOSALS_DIR,
    crate::question::DIR,
    pictures::DIR,
    functional::DIR,
];

/// What a purge would delete now.
#[derive(PartialEq)]
struct Plan {
    /// Entries of `.sdd/`.
    names: Vec<&'static str>,
    /// The names and their folder. It follows a word such as "deletes".
    files: Phrase,
    risks: Vec<Phrase>,
    /// Sentences on what stays.
    kept: Vec<Phrase>,
}

impl Plan {
    fn of(project: &Project) -> Result<Self> {
        let keeps_batches = !functional::run::unsettled_specs(project).is_empty();
        let mut names = WORKING_FILES.to_vec();
        names.retain(|name| project.sdd(name).exists());
        if keeps_batches {
            names.retain(|name| *name != functional::DIR);
        }
        let checkpoints = checkpoint::list(project)?;

        let folder = project.sdd("").display().to_string();
        let files = say!(
            "purge.files",
            names = Phrase::list(names.iter().copied(), 20),
            folder
        );
        let mut risks = Vec::new();
        if !checkpoints.is_empty() {
            let journals = checkpoints.iter().filter(|one| one.has_journal()).count();
            risks.push(say!(
                "purge.checkpoints",
                count = checkpoints.len(),
                journals
            ));
        }
        let replaced = checkpoints.iter().filter(|one| one.is_from_restore());
        let replaced: Vec<_> = replaced.map(|checkpoint| &checkpoint.id).collect();
        if !replaced.is_empty() {
            risks.push(say!("purge.only_copies", ids = Phrase::list(replaced, 10)));
        }
        let databases = database_copies::all(project)?;
        if !databases.is_empty() {
            let copies = Phrase::list(databases.iter().map(DatabaseCopy::line), 10);
            risks.push(say!("purge.databases", copies));
        }
        let mut kept = Vec::new();
        if keeps_batches {
            kept.push(say!("purge.keeps_batches"));
        }
        kept.push(say!("purge.keeps_the_rest"));
        Ok(Self {
            names,
            files,
            risks,
            kept,
        })
    }

    /// For the agent. It follows a word such as "deletes".
    fn description(&self) -> String {
        let rest = Phrase::sentences(self.risks.iter().chain(&self.kept));
        format!("{}. {rest}", self.files)
    }

    fn question(&self) -> Question {
        let mut question = Question::new(say!("purge.ask"));
        question.risk(say!("purge.deletes", files = &self.files));
        for risk in &self.risks {
            question.risk(risk);
        }
        question.note(Phrase::sentences(&self.kept));
        question
    }
}

pub fn purge(cx: &mut Context, params: &Params) -> Result<Output> {
    // The question counts the checkpoints and journals, also those that only have a copy left.
    recovery::put_back_working_files(cx)?;
    let project = &cx.project;
    let plan = Plan::of(project)?;
    let description = plan.description();
    if plan.names.is_empty() {
        return Ok(Output::new(Status::Plan, "There is nothing to purge."));
    }
    if !params.confirm_destructive {
        let detail = format!(
            "A purge would delete {description} To go ahead, call again with \
             confirm_destructive=true."
        );
        return Ok(Output::new(Status::Plan, detail));
    }
    project.require_writable()?;
    cx.approve(plan.question())?;

    // The grant, which it takes to drop the copies, is among the files that go.
    let client = cx.client();
    let checkpoints_lock = project.lock_named(checkpoint::DIR)?;
    let lock = project.lock()?;
    if Plan::of(project)? != plan {
        refuse!(
            "The files changed while the person was deciding, so the approval is void. Call again."
        );
    }
    for name in plan.names {
        let path = project.sdd(name);
        copies::forget(project, &path)?;
        if name == functional::DIR {
            project.trust.forget_below(&lock, &path)?;
        }
        project.trust.remove(&lock, &path)?;
    }
    history::forget(project)?;
    drop((lock, checkpoints_lock));
    let of_databases = databases::tidy_up_with(cx, || client)?;
    cx.notes.extend(of_databases);
    cx.project.reload_config();
    Ok(Output::new(
        Status::Purged,
        format!("Deleted {description}"),
    ))
}
