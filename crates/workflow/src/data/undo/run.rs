//! Undoes a list of calls one after the other, and keeps the account.

use std::collections::BTreeSet;
use std::mem;

use odoo_client::{Client, Fault, Object};
use sdd_base::clock;

use super::contacts::Contacts;
use super::new_ids::NewIds;
use super::replay::{Awaited, NewerCalls};
use super::rounds;
use super::step_log::StepLog;
use super::steps::Steps;
use super::untouched::{Untouched, unless_refused};
use crate::checkpoint::journal::{Effect, Entry, Intent, Origin, Record};
use crate::data::image::{Images, ids_in};
use crate::data::observe::{Timing, observe_with};
use crate::data::references::References;
use crate::error::Result;
use crate::project::Project;

/// What an undo did. It is finished if `failed` is empty, and complete if `not_restored` is too.
#[derive(Default)]
pub struct Undone {
    /// How many calls were undone.
    pub calls: usize,
    /// A line for each record that was made again.
    pub recreated: Vec<String>,
    /// What is lost for good: a second run would not do better.
    pub not_restored: Vec<String>,
    /// What is still in the journal, for a second run.
    pub failed: Vec<String>,
    /// Whether it ended because Odoo gave no answer. The last step may then have run or not.
    pub has_lost_odoo: bool,
    /// How many calls were left because they went to other targets.
    pub elsewhere: usize,
    /// The batches that the undone calls belonged to.
    pub origins: BTreeSet<Origin>,
}

/// Undoes `entries`, which are oldest first, from the newest back. The caller holds the undo lock.
pub fn undo_all(project: &Project, client: &Client, mut entries: Vec<Entry>) -> Result<Undone> {
    let new_ids = NewIds::load(project, client.target())?;
    let shared = Images::new(client, &Object::new());
    let mut run = Run {
        project,
        client,
        contacts: Contacts::read(&shared, &new_ids, &entries)?,
        awaited: Awaited::new(),
        new_ids,
        references: References::default(),
        shared,
        undone: Undone::default(),
    };
    entries.reverse();
    let untouched = Untouched::of_each(&run.shared, &run.new_ids, &entries)?;
    for (mut entry, untouched) in entries.into_iter().zip(untouched) {
        if let Err(error) = run.undo_call(&mut entry, &untouched) {
            run.undone.has_lost_odoo = error.is_unanswered();
            let Intent {
                model, method, ts, ..
            } = &entry.intent;
            let why = format!("interrupted at {model}.{method} of {ts}: {error}");
            run.undone.failed.push(why);
            break;
        }
    }
    if !run.undone.has_lost_odoo {
        run.put_contacts_right();
    }
    let mut undone = run.undone;
    undone.not_restored.dedup();
    undone.failed.dedup();
    Ok(undone)
}

/// What lasts from one call to the next.
struct Run<'a> {
    project: &'a Project,
    client: &'a Client<'a>,
    contacts: Contacts,
    awaited: Awaited,
    new_ids: NewIds,
    references: References,
    /// It knows the models' fields, so that they are read only once.
    shared: Images<'a>,
    undone: Undone,
}

impl Run<'_> {
    fn undo_call(&mut self, entry: &mut Entry, untouched: &Untouched) -> Result<()> {
        let images = if entry.is_from_old_plugin {
            Images::in_one_language(self.client, &entry.intent.context)
        } else {
            Images::new(self.client, &entry.intent.context)
        };
        let images = images.knowing(&self.shared);
        if entry.outcome.effects.is_none() {
            self.find_effects(&images, entry)?;
        }
        let effects = entry.outcome.effects.take().unwrap_or_default();
        let earlier_steps = mem::take(&mut entry.steps);
        let newer_calls = self.newer_calls();
        let mut steps = Steps {
            project: self.project,
            entry,
            newer_calls,
            untouched,
            contacts: &self.contacts,
            awaited: &self.awaited,
            effects: &effects,
            images: &images,
            references: &self.references,
            new_ids: &mut self.new_ids,
            recreated: &mut self.undone.recreated,
            log: StepLog::new(self.project, entry, earlier_steps),
        };
        let failures = rounds::run(&mut steps)?;
        let losses_of_steps = steps.log.into_losses();

        let not_restored = &mut self.undone.not_restored;
        not_restored.extend_from_slice(&entry.intent.losses);
        not_restored.extend_from_slice(&entry.outcome.losses);
        not_restored.extend(losses_of_steps);
        if !failures.is_empty() {
            self.undone.failed.extend(failures);
            return self.await_links(&images, entry, &effects);
        }
        self.close(entry, &effects)
    }

    /// Keeps older calls from removing a record that a second run has to make or link to.
    fn await_links(&mut self, images: &Images, entry: &Entry, effects: &[Effect]) -> Result<()> {
        for effect in effects {
            let (model, before) = match effect {
                Effect::Updated(record) => (&record.model, &record.before),
                Effect::Deleted(record) => (&record.model, &record.before),
                Effect::Created { .. } => continue,
            };
            if let Effect::Deleted(record) = effect {
                let id = self.new_ids.follow(model, record.id, &entry.intent.ts);
                self.awaited.insert((model.clone(), id));
            }
            let Some(fields) = unless_refused(images.fields(model))? else {
                continue;
            };
            for (name, value) in self.new_ids.follow_links(&fields, before, &entry.intent.ts) {
                let field = fields.by_name.get(&name);
                if let Some(linked) = field.and_then(|field| field.relation.as_ref()) {
                    let ids = ids_in(&value).into_iter();
                    self.awaited.extend(ids.map(|id| (linked.clone(), id)));
                }
            }
        }
        Ok(())
    }

    /// The calls have left the journal by now, so a second run could not do this.
    fn put_contacts_right(&mut self) {
        let losses = self
            .contacts
            .put_right(&self.shared)
            .unwrap_or_else(|fault| {
                vec![format!(
                    "the contacts could not be checked for addresses that Odoo has copied: {fault}"
                )]
            });
        self.undone.not_restored.extend(losses);
    }

    fn newer_calls(&self) -> NewerCalls {
        if self.undone.failed.is_empty() {
            NewerCalls::Undone
        } else {
            NewerCalls::Unfinished
        }
    }

    /// Journals that all steps of the call are finished, and counts it.
    fn close(&mut self, entry: &Entry, effects: &[Effect]) -> Result<()> {
        let record = Record::Undone(entry.intent.id.clone(), clock::now());
        entry.journal.append(self.project, &record)?;
        if let Some(origin) = &entry.intent.origin {
            self.undone.origins.insert(origin.clone());
        }
        // Such a call, like a business method, leaves the journal although nothing was undone.
        let is_beyond_undo = effects.is_empty() && !entry.intent.losses.is_empty();
        if !is_beyond_undo {
            self.undone.calls += 1;
        }
        Ok(())
    }

    /// Reads from Odoo what a call did whose effects are not in the journal, and journals that.
    fn find_effects(&self, images: &Images, entry: &mut Entry) -> Result<()> {
        self.follow_new_ids(images, entry)?;
        let Entry {
            intent, outcome, ..
        } = &*entry;
        let first_id = |model: &str, id| self.new_ids.first_id(model, id, &intent.ts);
        entry.outcome = observe_with(images, intent, outcome, Timing::Late, &first_id)?;
        let record = Record::Outcome(entry.intent.id.clone(), entry.outcome.clone());
        entry.journal.append(self.project, &record)
    }

    /// Newer calls have been undone by now, so the records that the entry names may have new ids.
    fn follow_new_ids(&self, images: &Images, entry: &mut Entry) -> Result<(), Fault> {
        let new_ids = &self.new_ids;
        let ts = &entry.intent.ts;
        for watched in &mut entry.intent.watched {
            let fields = images.fields(&watched.model)?;
            watched.id = new_ids.follow(&watched.model, watched.id, ts);
            watched.before = new_ids.follow_links(&fields, &watched.before, ts);
            // Null must stay null, and not become an empty list of links.
            let mut spelled_out = watched.sent.clone();
            spelled_out.retain(|_, value| !value.is_null());
            let followed = new_ids.follow_links(&fields, &spelled_out, ts);
            watched.sent.extend(followed);
        }
        for creation in &mut entry.intent.births {
            let Some(under) = &creation.under else {
                continue;
            };
            for owner in &mut creation.owners {
                *owner = new_ids.follow(&under.model, *owner, ts);
            }
        }
        for id in &mut entry.outcome.created_ids {
            *id = new_ids.follow(&entry.intent.model, *id, ts);
        }
        Ok(())
    }
}
