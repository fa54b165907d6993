//! Puts a copy in the place of the target's database, and keeps the one that it replaces.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::companion::Order;
use odoo_client::databases::Copier;
use odoo_client::{Client, Target, rolled_back};
use sdd_base::{clock, refuse, text};
use serde::Deserialize;

use super::{Databases, tidy};
use crate::checkpoint::database_copies::{self, CopyState, DatabaseCopy};
use crate::checkpoint::journal::Record;
use crate::checkpoint::{self, Checkpoint, loaded};
use crate::context::Context;
use crate::data::account::ModelLabels;
use crate::error::{Error, Result};
use crate::phrase::{Phrase, say};
use crate::pipeline::evidence::deployed;
use crate::project::Project;
use crate::store::Lock;
use crate::{data, functional};

const LATER_WORK: &str = include_str!("../../../../resources/actions/later_work.py");
const LOAD_SECONDS: u64 = 900;

#[derive(Deserialize)]
struct Changed {
    login: String,
    model: String,
    records: usize,
}

/// Sentences on who has changed what since the copy was made.
pub fn later_work(client: &Client, copy: &DatabaseCopy) -> Vec<Phrase> {
    let mut changes: Vec<Changed> =
        match rolled_back::fetch(client, LATER_WORK, copy.server_time.as_str().into()) {
            Ok(changes) => changes,
            Err(fault) => {
                let why = text::clip(&fault.to_string(), 200);
                return vec![say!("database.work_unknown", why)];
            }
        };
    if changes.is_empty() {
        return vec![say!("database.no_later_work")];
    }
    let labels = ModelLabels::read(client, changes.iter().map(|changed| changed.model.as_str()));
    changes.sort_by_key(|changed| std::cmp::Reverse(changed.records));
    let mut by_login: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for changed in &changes {
        by_login.entry(&changed.login).or_default().push(changed);
    }
    let sentence = |(login, changes): (&String, Vec<&Changed>)| {
        let quoted = Phrase::quote(login, 80);
        let user = if login == "__system__" {
            say!("database.odoo_itself", login = quoted)
        } else if *login == client.target().username {
            say!("database.agents_login", login = quoted)
        } else {
            quoted
        };
        let count: usize = changes.iter().map(|changed| changed.records).sum();
        let models = changes.iter().map(|changed| {
            let model = labels.full(&changed.model);
            say!("database.number_of", number = changed.records, model)
        });
        say!(
            "database.later_work",
            user,
            count,
            models = Phrase::list(models, 5)
        )
    };
    by_login.into_iter().map(sentence).collect()
}

impl Databases<'_> {
    /// Refuses if someone has dropped it.
    pub fn require_on_server(&self, copy: &DatabaseCopy) -> Result<()> {
        if !self.database.copies.contains(&copy.name) {
            refuse!(
                "The database copy {} is no longer on the server. Nothing was restored; use \
                 another checkpoint.",
                copy.name
            );
        }
        Ok(())
    }

    /// `restore_files` runs once the database is ready to be swapped. It gives the checkpoint that
    /// holds the files from before, which gets the replaced database too.
    pub fn restore(
        &self,
        copy: &DatabaseCopy,
        restore_files: impl FnOnce() -> Result<Checkpoint>,
    ) -> Result<Vec<String>> {
        let (staged, replaced) = self.prepare_swap(copy, restore_files).map_err(|error| {
            let words = format!("{error} {}", self.tidy().join(" "));
            error.reworded(words)
        })?;
        let swapped = self.copier.swap(&staged, &replaced);
        // Whatever became of the request, only the server can tell whether the swap has happened.
        let mut sentences = self.tidy();
        match swapped {
            Ok(()) if self.copier.companion().is_some() => {
                sentences.push("The server was restarted.".to_owned());
            }
            Ok(()) => {}
            Err(fault) => sentences.push(format!(
                "The swap was interrupted: {}",
                text::clip(&fault.to_string(), 600)
            )),
        }
        let listed = database_copies::all(&self.cx.project)?;
        match listed
            .iter()
            .find(|copy| copy.name == replaced)
            .map(|copy| &copy.state)
        {
            Some(CopyState::Whole) => Ok(sentences),
            Some(CopyState::Replacing { .. }) => refuse!(
                "It is UNKNOWN whether the database was replaced. {}",
                sentences.join(" ")
            ),
            Some(CopyState::Unfinished) | None => refuse!("{}", sentences.join(" ")),
        }
    }

    /// Gives the name of the database that is ready, and the name that the present one is to get.
    fn prepare_swap(
        &self,
        copy: &DatabaseCopy,
        restore_files: impl FnOnce() -> Result<Checkpoint>,
    ) -> Result<(String, String)> {
        let staged = self.announce(None)?.name;
        self.copier.stage(&staged, &copy.name)?;
        let before = restore_files()?;
        self.require_loadable(&staged, &before)?;

        let mut replaced = self.announce(Some(&before))?;
        replaced.state = CopyState::Replacing {
            staged: staged.clone(),
            restored: copy.name.clone(),
        };
        database_copies::put(&self.cx.project, &self.lock, &replaced)?;
        Ok((staged, replaced.name))
    }

    /// The server restarts on this database, and must come back.
    fn require_loadable(&self, staged: &str, before: &Checkpoint) -> Result<()> {
        let Some(companion) = self.copier.companion() else {
            return Ok(());
        };
        let order = Order {
            modules: &[],
            tags: "",
            restart: false,
            seconds: LOAD_SECONDS,
            copy: Some(staged),
        };
        let job = companion.run(&order, &mut |_| {})?;
        if job.end.code == Some(0) {
            return Ok(());
        }
        let why = job.crash().map_or_else(
            || job.interruption(LOAD_SECONDS),
            |crash| crash.message.replace(" Upgrade that module.", ""),
        );
        Err(Error::Refused(format!(
            "The database was NOT replaced, because Odoo cannot run the copy with the code that is \
             on the server: {} Put the code from that time on the server, and call again. The \
             project's files from before this call are in checkpoint {}.",
            text::clip(&self.cx.redactor.suspected(&why), 1500),
            before.id
        )))
    }
}

/// Finds out whether the swap has happened, and brings the project's records in step with that.
pub fn settle(
    cx: &Context,
    copier: &Copier,
    lock: &Lock,
    mut replaced: DatabaseCopy,
) -> Result<Option<String>> {
    let project = &cx.project;
    let CopyState::Replacing { restored, .. } = replaced.state.clone() else {
        return Ok(None);
    };
    if !tidy::require_idle(copier)?.contains(&replaced.name) {
        replaced.state = CopyState::Unfinished;
        database_copies::put(project, lock, &replaced)?;
        return Ok(Some("The database was NOT replaced.".to_owned()));
    }
    let target = copier.client().target();
    if let Some(copy) = database_copies::all(project)?
        .iter()
        .find(|copy| copy.name == restored)
    {
        close_calls_between(project, target, copy, &replaced)?;
        deployed::note_database_replaced(project, target, &copy.installed)?;
        let checkpoint = checkpoint::open(project, copy.checkpoint.as_deref().unwrap_or_default());
        if let Some(tree) = checkpoint
            .ok()
            .and_then(|checkpoint| checkpoint.manifest.tree)
        {
            loaded::reset(project, target, tree)?;
        }
    }
    replaced.state = CopyState::Whole;
    database_copies::put(project, lock, &replaced)?;
    Ok(Some(format!(
        "The database was restored, with its filestore. The one that it replaced is in checkpoint \
         {} ({}), until the person drops that.",
        replaced.checkpoint.as_deref().unwrap_or_default(),
        replaced.line()
    )))
}

/// What the journal has for that time went with the replaced database, so no undo may repeat it.
fn close_calls_between(
    project: &Project,
    target: &Target,
    restored: &DatabaseCopy,
    replaced: &DatabaseCopy,
) -> Result<()> {
    let period = &restored.made_at..&replaced.made_at;
    let entries = data::entries_where(project, |entry| {
        entry.is_for(target) && period.contains(&&entry.intent.ts)
    })?;
    let origins: BTreeSet<_> = entries
        .iter()
        .filter_map(|entry| entry.intent.origin.clone())
        .collect();
    for entry in entries {
        entry
            .journal
            .append(project, &Record::Undone(entry.intent.id, clock::now()))?;
    }
    functional::run::note_undone(project, &origins, target)
}
