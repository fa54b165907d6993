//! Deleting the plugin's working files. Credentials, instance choices, `stop.md` and specs stay.

use sdd_base::{refuse, text};

use super::types::{Output, Params, Status};
use crate::access::grants;
use crate::checkpoint::database_copies::{self, DatabaseCopy};
use crate::context::Context;
use crate::error::Result;
use crate::project::{
    PROPOSALS_DIR, Project, SESSION_FILE, SESSIONS_DIR, audit, config, copies, pointers,
    setup_state, waivers,
};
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
struct Plan {
    /// Entries of `.sdd/`.
    names: Vec<&'static str>,
    /// What the person is told. It follows a word such as "deletes".
    description: String,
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

        let folder = project.sdd("");
        let mut description = format!("{} from {}.", text::list(&names, 20), folder.display());
        if !checkpoints.is_empty() {
            let journals = checkpoints
                .iter()
                .filter(|checkpoint| checkpoint.has_journal())
                .count();
            description += &format!(
                " That takes {}, {journals} of them with changes in Odoo that can then never be \
                 undone.",
                text::count(checkpoints.len(), "checkpoint")
            );
        }
        let mut replaced = checkpoints
            .iter()
            .filter(|one| one.is_from_restore())
            .peekable();
        if replaced.peek().is_some() {
            description += &format!(
                " These hold files that a restore replaced, and may be their only copy: {}.",
                text::list(replaced.map(|checkpoint| &checkpoint.id), 10)
            );
        }
        let databases = database_copies::all(project)?;
        if !databases.is_empty() {
            description += &format!(
                " These copies of databases go too: {}.",
                text::list(databases.iter().map(DatabaseCopy::line), 10)
            );
        }
        if keeps_batches {
            description += " functional/ is kept, because a batch is not settled.";
        }
        description += " Credentials, stop.md and specs are kept.";
        Ok(Self { names, description })
    }
}

pub fn purge(cx: &mut Context, params: &Params) -> Result<Output> {
    // The question counts the checkpoints and journals, also those that only have a copy left.
    recovery::put_back_working_files(cx)?;
    let project = &cx.project;
    let Plan { names, description } = Plan::of(project)?;
    if names.is_empty() {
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
    cx.approve(&format!(
        "Delete the Odoo plugin's working files? This deletes {description}"
    ))?;

    // The grant, which it takes to drop the copies, is among the files that go.
    let client = cx.client();
    let checkpoints_lock = project.lock_named(checkpoint::DIR)?;
    let lock = project.lock()?;
    if Plan::of(project)?.description != description {
        refuse!(
            "The files changed while the person was deciding, so the approval is void. Call again."
        );
    }
    for name in names {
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
