//! Lines that an earlier form of a batch has created, and that its present form describes otherwise.
//!
//! `[0, 0, values]` adds a line unless the record has it. Without this, correcting 10% to 12% would
//! leave both lines.

use std::collections::{BTreeSet, HashSet};

use odoo_client::{Command, Object};
use serde_json::{Value, json};

use super::lookup::RecordKey;
use crate::checkpoint::journal::{Creation, Effect};
use crate::data;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::change::compare::{parse_commands, replacement_members, unmatched_members};
use crate::functional::work::Work;

/// What a batch has created on its target, as far as the journal still knows.
#[derive(Default)]
pub struct OwnLines {
    records: HashSet<RecordKey>,
    /// Each model and field that it has set on a new record.
    written: BTreeSet<(String, String)>,
}

/// One one2many of one record.
pub struct Lines<'a> {
    pub model: &'a str,
    pub members: &'a [i64],
    /// Of all the operations that give the record such lines.
    pub commands: &'a Value,
    /// Those of this operation that would change something.
    pub left: &'a [Value],
    /// Whether no later operation could still correct a line.
    pub is_last: bool,
}

impl OwnLines {
    pub fn of(work: &Work, batch_id: &str) -> Result<Self> {
        let origin = Some(work.origin(batch_id));
        let entries = data::entries_where(work.project(), |entry| {
            entry.intent.origin == origin && entry.is_for(work.client.target())
        })?;
        let mut own = Self::default();
        for entry in &entries {
            own.note_fields(&entry.intent.births);
            for effect in entry.outcome.effects.iter().flatten() {
                if let Effect::Created { records } = effect {
                    let keys = records.iter().map(|new| RecordKey::new(&new.model, new.id));
                    own.records.extend(keys);
                }
            }
        }
        Ok(own)
    }

    fn note_fields(&mut self, creations: &[Creation]) {
        for creation in creations {
            for name in &creation.written {
                self.written.insert((creation.model.clone(), name.clone()));
            }
            self.note_fields(&creation.nested);
        }
    }

    /// The commands that are left, made so that each outdated line of the batch is changed into a
    /// new one, or else deleted. `None` if there is no such line.
    pub fn correct(&mut self, images: &Images, lines: &Lines) -> Result<Option<Vec<Value>>> {
        let is_own = |id: &i64| self.records.contains(&RecordKey::new(lines.model, *id));
        if !lines.members.iter().any(is_own) || replacement_members(lines.commands).is_some() {
            return Ok(None);
        }
        let mut outdated = unmatched_members(images, lines.model, lines.commands, lines.members)?;
        outdated.retain(is_own);
        if outdated.is_empty() {
            return Ok(None);
        }
        let may_update = self.sets_all_as_before(lines);
        let mut outdated = outdated.into_iter();
        let mut commands = Vec::new();
        for command in lines.left {
            if may_update
                && let Some(Command::Create { values }) = Command::parse(command)
                && let Some(id) = outdated.next()
            {
                self.records.remove(&RecordKey::new(lines.model, id));
                commands.push(
                    Command::Update {
                        id: &json!(id),
                        values,
                    }
                    .to_json(),
                );
            } else {
                commands.push(command.clone());
            }
        }
        for id in outdated.filter(|_| lines.is_last) {
            self.records.remove(&RecordKey::new(lines.model, id));
            commands.push(Command::Delete { id: &json!(id) }.to_json());
        }
        Ok((!commands.is_empty()).then_some(commands))
    }

    /// Otherwise a changed line would keep a value that the batch no longer gives.
    fn sets_all_as_before(&self, lines: &Lines) -> bool {
        let before = self
            .written
            .iter()
            .filter(|(model, _)| model == lines.model);
        let sets_all = |values: &Object| before.clone().all(|(_, name)| values.contains_key(name));
        parse_commands(&json!(lines.left)).all(|command| match command {
            Command::Create { values } => values.as_object().is_some_and(sets_all),
            _ => true,
        })
    }
}
