//! Picks the calls to undo, and makes sure that they are the ones that the person approved.

use std::collections::HashSet;

use odoo_client::Client;
use sdd_base::refuse;

use super::run::{self, Undone};
use crate::access;
use crate::checkpoint::Checkpoint;
use crate::checkpoint::journal::Entry;
use crate::context::Context;
use crate::data::entries::{entries_since, entries_where};
use crate::data::report;
use crate::error::Result;
use crate::phrase::say;
use crate::project::Project;
use crate::question::Question;

/// An undo that has been checked and has changed nothing yet.
///
/// The person is asked between making it and [`Self::run`]. It then undoes exactly the calls that
/// the person saw, or refuses.
pub struct Undo<'a> {
    pub client: Client<'a>,
    /// `None` where the entries were picked one by one.
    since: Option<Checkpoint>,
    /// Oldest first.
    entries: Vec<Entry>,
    /// How many calls went to other targets.
    elsewhere: usize,
}

impl<'a> Undo<'a> {
    /// For the calls since a checkpoint that went to the present target. `None` if there are no
    /// calls at all.
    pub fn plan(cx: &Context<'a>, since: &Checkpoint) -> Result<Option<Self>> {
        let all = entries_since(&cx.project, since)?;
        if all.is_empty() {
            return Ok(None);
        }
        let client = cx.client()?;
        let (entries, others): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|entry| entry.is_for(client.target()));
        if entries.is_empty() {
            refuse!(
                "Undo refused: the journal is of another target (database {}), not of {}. Nothing \
                 was restored. Choose the instance that the changes were made on.",
                others[0].intent.db.as_deref().unwrap_or("not recorded"),
                client.target()
            );
        }
        client.login()?;
        Ok(Some(Self {
            client,
            since: Some(since.clone()),
            entries,
            elsewhere: others.len(),
        }))
    }

    /// For entries that the person has approved as a batch.
    pub fn of(client: Client<'a>, entries: Vec<Entry>) -> Self {
        Self {
            client,
            since: None,
            entries,
            elsewhere: 0,
        }
    }

    /// The plan, for the person.
    pub fn question(&self) -> Question {
        let ask = say!("undo.ask", count = self.entries.len());
        let mut question = access::question::about(self.client.target(), ask);
        question.risk(say!("undo.terms"));
        if self.entries.iter().any(|entry| entry.is_from_old_plugin) {
            question.risk(say!("undo.old_plugin"));
        }
        let newest_first = self.entries.iter().rev();
        let lines = newest_first.map(|entry| report::entry_line(entry, usize::MAX));
        question.list(say!("undo.calls"), lines);
        question
    }

    /// An error means that nothing was changed. What goes wrong later is in [`Undone::failed`].
    pub fn run(mut self, project: &Project) -> Result<Undone> {
        let _lock = project.lock_named("undo")?;
        let present = self.read_entries_again(project)?;
        if !call_ids(&present).eq(call_ids(&self.entries)) {
            refuse!(
                "The journal changed while the person was deciding, so the approval is void. \
                 Nothing was restored; call again."
            );
        }
        // The entries stay as the person saw them, whatever the file says of them by now. Only
        // their progress is taken from it.
        for (approved, present) in self.entries.iter_mut().zip(present) {
            approved.steps = present.steps;
        }
        let mut undone = run::undo_all(project, &self.client, self.entries)?;
        undone.elsewhere = self.elsewhere;
        Ok(undone)
    }

    fn read_entries_again(&self, project: &Project) -> Result<Vec<Entry>> {
        let picked: HashSet<_> = call_ids(&self.entries).collect();
        let is_picked = |entry: &Entry| picked.contains(&entry.intent.id);
        let mut entries = match &self.since {
            Some(since) => entries_since(project, since)?,
            None => entries_where(project, is_picked)?,
        };
        entries.retain(|entry| entry.is_for(self.client.target()));
        Ok(entries)
    }
}

fn call_ids(entries: &[Entry]) -> impl Iterator<Item = &String> {
    entries.iter().map(|entry| &entry.intent.id)
}
