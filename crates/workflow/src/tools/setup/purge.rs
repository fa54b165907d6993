//! Deleting the plugin's working files. Credentials, instance choices, `stop.md` and specs stay.

use sdd_base::{refuse, text};

use super::{Output, reply};
use crate::access::grants;
use crate::context::Context;
use crate::error::Result;
use crate::project::{
    Project, SESSION_FILE, SESSIONS_DIR, audit, config, pointers, setup_state, waivers,
};
use crate::{checkpoint, functional};

const WORKING_FILES: [&str; 13] = [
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
    "proposals",
    functional::DIR,
];

/// The names to delete, and the sentence that says so.
fn plan(project: &Project) -> Result<(Vec<&'static str>, String)> {
    let keeps_batches = !functional::run::unsettled_specs(project).is_empty();
    let names: Vec<_> = WORKING_FILES
        .into_iter()
        .filter(|name| project.sdd(name).exists() && !(keeps_batches && *name == functional::DIR))
        .collect();
    let checkpoints = checkpoint::list(project)?;
    let mut sentence = format!(
        "{} from {}.",
        text::list(&names, 20),
        project.sdd("").display()
    );
    if !checkpoints.is_empty() {
        let journals = checkpoints
            .iter()
            .filter(|checkpoint| checkpoint.has_journal())
            .count();
        sentence += &format!(
            " That takes {}, {journals} of them with changes in Odoo that can then never be undone.",
            text::count(checkpoints.len(), "checkpoint")
        );
    }
    if keeps_batches {
        sentence += " functional/ is kept, because a batch is not settled.";
    }
    Ok((
        names,
        sentence + " Credentials, stop.md and specs are kept.",
    ))
}

pub fn purge(cx: &mut Context, is_confirmed: bool) -> Result<Output> {
    let project = &cx.project;
    let (names, sentence) = plan(project)?;
    if names.is_empty() {
        return Ok(reply("plan", "There is nothing to purge."));
    }
    if !is_confirmed {
        return Ok(reply(
            "plan",
            format!(
                "A purge would delete {sentence} To go ahead, call again with confirm_destructive=true."
            ),
        ));
    }
    project.require_writable()?;
    cx.approve(&format!(
        "Delete the Odoo plugin's working files? This deletes {sentence}"
    ))?;
    let (_checkpoints, lock) = (project.lock_named(checkpoint::DIR)?, project.lock()?);
    if plan(project)?.1 != sentence {
        refuse!(
            "The files changed while the person was deciding, so the approval is void. Call again."
        );
    }
    names
        .iter()
        .try_for_each(|name| project.trust.remove(&lock, &project.sdd(name)).map(drop))?;
    cx.project.reload_config();
    Ok(reply("purged", format!("Deleted {sentence}")))
}
