//! Appends to a journal, and reads it back as one entry for each call.

use std::collections::BTreeMap;
use std::path::PathBuf;

use odoo_client::Target;

use super::old_plugin;
use super::record::{Intent, Outcome, Progress, Record, State};
use crate::checkpoint::layout::{DIR, MANIFEST};
use crate::error::Result;
use crate::project::{Project, copies};
use crate::store::lines;

const FILE: &str = "journal.jsonl";

/// The journal of one checkpoint. Lines are only ever added, so a crash costs at most the last.
#[derive(Clone)]
pub struct Journal {
    /// The checkpoint's folder.
    dir: PathBuf,
}

/// One call that is not undone, with all that the journal says of it.
pub struct Entry {
    /// Where further records of this call go.
    pub journal: Journal,
    pub intent: Intent,
    pub outcome: Outcome,
    /// How far an undo has got, by the name of each step.
    pub steps: BTreeMap<String, Progress>,
    /// Whether the TypeScript plugin journaled it. Then its values are as `read` gave them, under
    /// the call's own language.
    pub is_from_old_plugin: bool,
}

impl Entry {
    /// Whether the call went to this target. What the entry does not record is taken to match.
    pub fn is_for(&self, target: &Target) -> bool {
        if let Some(fingerprint) = &self.intent.target
            && *fingerprint != target.fingerprint().to_string()
        {
            return false;
        }
        self.intent.db.as_ref().is_none_or(|db| *db == target.db)
    }
}

impl Journal {
    /// Use `Checkpoint::journal`, which knows the folder.
    pub fn in_dir(dir: PathBuf) -> Self {
        Self { dir }
    }

    /// Returns once the record is on disk.
    pub fn append(&self, project: &Project, record: &Record) -> Result<()> {
        self.append_all(project, std::slice::from_ref(record))
    }

    /// Returns once all the records are on disk.
    pub fn append_all(&self, project: &Project, records: &[Record]) -> Result<()> {
        // An earlier release kept no copy of its checkpoints.
        if !copies::has(project, &self.dir.join(MANIFEST)) {
            copies::keep_new_files(project, &project.sdd(DIR))?;
        }
        copies::append(project, &self.dir.join(FILE), records)
    }

    /// The calls that changed something, or may have, and are not undone. Oldest first.
    pub fn open_entries(&self) -> Result<Vec<Entry>> {
        let mut entries = Entries::default();
        for call in old_plugin::open_calls(&self.dir)? {
            entries.open(Entry {
                outcome: call.outcome,
                is_from_old_plugin: true,
                ..self.new_entry(call.intent)
            });
        }
        for record in lines::read(&self.dir.join(FILE))? {
            match record {
                Record::Intent(intent) => entries.open(self.new_entry(*intent)),
                Record::Outcome(id, outcome) if outcome.state == State::Refused => {
                    entries.close(&id);
                }
                Record::Outcome(id, outcome) => {
                    if let Some(entry) = entries.get_mut(&id) {
                        entry.outcome = outcome;
                    }
                }
                Record::Step(id, step, progress) => {
                    if let Some(entry) = entries.get_mut(&id) {
                        entry.steps.insert(step, progress);
                    }
                }
                Record::Undone(id, _) => entries.close(&id),
            }
        }
        Ok(entries.slots.into_iter().flatten().collect())
    }

    fn new_entry(&self, intent: Intent) -> Entry {
        Entry {
            journal: self.clone(),
            intent,
            outcome: Outcome::unknown(),
            steps: BTreeMap::new(),
            is_from_old_plugin: false,
        }
    }
}

/// The entries of a journal while it is being read.
#[derive(Default)]
struct Entries {
    /// One for each call, in the order of the calls. That of a closed entry is empty.
    slots: Vec<Option<Entry>>,
    slot_by_id: BTreeMap<String, usize>,
}

impl Entries {
    /// An intent that is stated again takes the place of the first.
    fn open(&mut self, entry: Entry) {
        if let Some(&slot) = self.slot_by_id.get(&entry.intent.id) {
            self.slots[slot] = Some(entry);
            return;
        }
        let slot = self.slots.len();
        self.slot_by_id.insert(entry.intent.id.clone(), slot);
        self.slots.push(Some(entry));
    }

    fn get_mut(&mut self, id: &str) -> Option<&mut Entry> {
        let slot = *self.slot_by_id.get(id)?;
        self.slots[slot].as_mut()
    }

    fn close(&mut self, id: &str) {
        if let Some(&slot) = self.slot_by_id.get(id) {
            self.slots[slot] = None;
        }
    }
}
