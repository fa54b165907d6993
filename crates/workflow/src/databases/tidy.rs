//! Makes the server agree with the list of copies.

use std::collections::BTreeSet;

use odoo_client::Client;
use odoo_client::databases::Copier;

use super::{LOCK, restore};
use crate::checkpoint::database_copies::{self, CopyState, DatabaseCopy};
use crate::checkpoint::{self, Checkpoint};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::pipeline::Position;
use crate::project::Project;
use crate::store::Lock;

/// The labels of the checkpoints that the plugin takes by itself.
pub const BEFORE_DATA_LOSS: &str = "before-data-loss";
pub const BEFORE_INSTALL: &str = "before-install";
pub const BEFORE_MIGRATION: &str = "before-migration";

/// Of one database and one [`Series`], besides those that are spared.
const KEPT_COPIES: usize = 3;

/// A copy makes way only for newer ones of its own series.
#[derive(PartialEq)]
enum Series {
    AskedFor,
    /// It may hold the only copy of data.
    BeforeLoss,
    Precaution,
}

impl Series {
    fn of(label: &str) -> Self {
        match label {
            BEFORE_DATA_LOSS => Self::BeforeLoss,
            BEFORE_INSTALL | BEFORE_MIGRATION => Self::Precaution,
            _ => Self::AskedFor,
        }
    }
}

/// For any call that may have left a copy without a purpose. Gives sentences on what it did, and on
/// the copies that are still to be dropped. It asks no server if there is nothing to do.
pub fn tidy_up(cx: &Context) -> Result<Vec<String>> {
    tidy_up_with(cx, || cx.client())
}

pub fn tidy_up_with<'c>(
    cx: &Context,
    client: impl FnOnce() -> Result<Client<'c>>,
) -> Result<Vec<String>> {
    let project = &cx.project;
    if project.caller.read_only || due(project)?.is_empty() || project.is_locked(LOCK) {
        return Ok(Vec::new());
    }
    let lock = project.lock_named(LOCK)?;
    let tidied = client().and_then(|client| run(cx, &client, &lock));
    let mut sentences = tidied.unwrap_or_else(|error| vec![postponed(&error)]);
    for copy in due(project)? {
        sentences.push(format!(
            "The database copy {} is still on its server. The next sdd_checkpoint call on that \
             instance drops it.",
            copy.line()
        ));
    }
    Ok(sentences)
}

pub fn postponed(error: &Error) -> String {
    format!(
        "The database copies could not be tidied up, and sdd_checkpoint operation=list tries \
         again: {error}"
    )
}

pub fn run(cx: &Context, client: &Client, lock: &Lock) -> Result<Vec<String>> {
    let project = &cx.project;
    let due_here = || {
        let mut copies = due(project)?;
        copies.retain(|copy| copy.is_of(client.target()));
        Ok::<_, Error>(copies)
    };
    let mut sentences = Vec::new();
    // This comes first: the server may have no database until it is done.
    for copy in due_here()? {
        if let CopyState::Replacing { staged, .. } = &copy.state {
            let copier = Copier::by(client, copy.means)?.map_err(Error::Refused)?;
            copier.finish_swap(staged, &copy.name)?;
            sentences.extend(restore::settle(cx, &copier, lock, copy)?);
        }
    }
    let copies = due_here()?;
    if copies.is_empty() {
        return Ok(sentences);
    }
    let copier = Copier::find(client)?.map_err(Error::Refused)?;
    require_idle(&copier)?;
    for mut copy in copies {
        if copy.state == CopyState::Whole {
            sentences.push(format!(
                "Dropped the database copy of checkpoint {}.",
                copy.checkpoint.as_deref().unwrap_or_default()
            ));
            copy.state = CopyState::Unfinished;
            database_copies::put(project, lock, &copy)?;
        }
        copier.drop_copy(&copy.name)?;
        database_copies::forget(project, lock, &copy.name)?;
    }
    Ok(sentences)
}

/// The names of the copies that the server has, once no job can change them.
pub fn require_idle(copier: &Copier) -> Result<Vec<String>> {
    let database = copier.describe()?;
    if database.is_busy {
        sdd_base::refuse!("A job is still under way on this database. Wait for it.");
    }
    Ok(database.copies)
}

/// The copies that are not whole, whose checkpoint is gone, or that are too old.
fn due(project: &Project) -> Result<Vec<DatabaseCopy>> {
    let all = database_copies::all(project)?;
    if all.is_empty() {
        return Ok(all);
    }
    let specs_at_work = Position::other_writing_specs(project, None);
    let mut seen_specs = BTreeSet::new();
    let mut due = Vec::new();
    let mut ordinary = Vec::new();
    for copy in all {
        let id = copy.checkpoint.as_deref().unwrap_or_default();
        match checkpoint::open(project, id) {
            _ if copy.state != CopyState::Whole => due.push(copy),
            // It comes back with the next call that needs it.
            Err(_) if checkpoint::may_come_back(project, id) => {}
            Err(_) => due.push(copy),
            Ok(checkpoint) if checkpoint.is_from_restore() => {}
            Ok(Checkpoint { manifest, .. }) => {
                // A spec's first copy is the way back to before all its work.
                let spec = manifest.spec_id.filter(|id| specs_at_work.contains(id));
                if !spec
                    .is_some_and(|id| seen_specs.insert((id, copy.url.clone(), copy.db.clone())))
                {
                    ordinary.push((Series::of(&manifest.label), copy));
                }
            }
        }
    }
    for (place, (series, copy)) in ordinary.iter().enumerate() {
        let newer = ordinary[place + 1..].iter().filter(|(of_other, other)| {
            of_other == series && other.url == copy.url && other.db == copy.db
        });
        if newer.count() >= KEPT_COPIES {
            due.push(copy.clone());
        }
    }
    Ok(due)
}
