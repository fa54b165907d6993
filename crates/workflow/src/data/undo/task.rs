//! The steps that it takes to undo one call.

use std::mem;

use crate::checkpoint::journal::{DeletedRecord, Effect, NewRecord, UpdatedRecord};

/// One step for one effect of a call.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub work: Work<'a>,
    /// The effect's place in the call's outcome.
    index: usize,
}

#[derive(Clone, Copy)]
pub enum Work<'a> {
    /// Make a deleted record again.
    Recreate(&'a DeletedRecord),
    /// Give that record the rest of what it had.
    Complete(&'a DeletedRecord),
    /// Write a changed record's old values back.
    Restore(&'a UpdatedRecord),
    /// Remove a new record and the lines that follow it. The list is never empty.
    Remove(&'a [NewRecord]),
}

/// The record that a step is about, under its id at the time of the call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subject<'a> {
    pub model: &'a str,
    pub id: i64,
}

impl<'a> Task<'a> {
    /// In the order in which they are tried. New records go last: until then an older record may
    /// hang on one, and would go with it.
    pub fn all(effects: &'a [Effect]) -> Vec<Self> {
        let mut recreate = Vec::new();
        let mut complete = Vec::new();
        let mut restore = Vec::new();
        let mut remove = Vec::new();
        for (index, effect) in effects.iter().enumerate() {
            let task = |work| Self { work, index };
            match effect {
                Effect::Deleted(record) => {
                    recreate.push(task(Work::Recreate(record)));
                    complete.push(task(Work::Complete(record)));
                }
                Effect::Updated(record) => restore.push(task(Work::Restore(record))),
                Effect::Created { records } if records.is_empty() => {}
                Effect::Created { records } => remove.push(task(Work::Remove(records))),
            }
        }
        [recreate, complete, restore, remove].concat()
    }

    /// The name under which its progress is journaled. A later run must arrive at the same one.
    pub fn name(self) -> String {
        let kind = match self.work {
            Work::Recreate(_) => "recreate",
            Work::Complete(_) => "complete",
            Work::Restore(_) => "restore",
            Work::Remove(_) => "remove",
        };
        format!("{kind} {}", self.index)
    }

    /// What it does to its subject, for a message.
    pub fn verb(self) -> &'static str {
        match self.work {
            Work::Recreate(_) => "make again",
            Work::Complete(_) | Work::Restore(_) => "restore",
            Work::Remove(_) => "remove",
        }
    }

    pub fn subject(self) -> Subject<'a> {
        let (model, id) = match self.work {
            Work::Recreate(record) | Work::Complete(record) => (&record.model, record.id),
            Work::Restore(record) => (&record.model, record.id),
            Work::Remove(family) => (&family[0].model, family[0].id),
        };
        Subject { model, id }
    }

    /// Whether the two can be tried in the same requests. A removal has its own way to go in bulk.
    pub fn goes_with(self, other: Self) -> bool {
        mem::discriminant(&self.work) == mem::discriminant(&other.work)
            && self.subject().model == other.subject().model
            && !matches!(self.work, Work::Remove(_))
    }

    pub fn is_recreate(self) -> bool {
        matches!(self.work, Work::Recreate(_))
    }
}
