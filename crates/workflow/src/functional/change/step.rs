//! The difference between an operation and the live records.

use std::fmt;

use odoo_client::Object;
use odoo_client::condition::Condition;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::data::stand_in::is_stand_in;

/// One operation against the live records, with every link followed. Without changes, the
/// operation is already so.
///
/// A record that the batch has yet to create has a stand-in id. Steps are stored in an approval,
/// and compared with fresh ones before anything is sent. So the same records must always give the
/// same step, and the JSON form must stay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The records that the operation reaches, whether they change or not.
    pub ids: Vec<i64>,
    pub context: Object,
    pub changes: Vec<Change>,
    pub precondition: Option<Condition>,
    pub postcondition: Option<Condition>,
}

/// One thing that must happen in Odoo for an operation to be so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    Create {
        id: i64,
        values: Object,
    },
    /// Gives the record an XML id.
    Name {
        id: i64,
        name: String,
    },
    /// Only the fields that differ.
    Update {
        id: i64,
        from: Object,
        to: Object,
    },
    Delete {
        ids: Vec<i64>,
        /// The digest of all that the records hold.
        stamp: Digest,
        consequences: Vec<String>,
    },
    /// Calls a business method.
    Run {
        ids: Vec<i64>,
        args: Vec<Value>,
        kwargs: Object,
    },
    Install {
        id: i64,
        name: String,
        /// The modules that the app needs, and that are not installed yet.
        brings: Vec<String>,
    },
    Import {
        file: Digest,
        new: usize,
        /// Sorted.
        updated: Vec<i64>,
        /// The digest of the records that it updates.
        stamp: Digest,
        lines: Vec<String>,
    },
    Undo {
        /// The ids of journal entries.
        calls: Vec<String>,
        lines: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum ConditionKind {
    Precondition,
    Postcondition,
}

impl fmt::Display for ConditionKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Precondition => "precondition",
            Self::Postcondition => "postcondition",
        })
    }
}

/// Whether records must still hold the old values that the person was shown.
#[derive(Clone, Copy, PartialEq)]
pub enum OldValues {
    /// After an interruption, in which anyone may have changed them.
    MustMatch,
    /// Within one run, where the batch's own earlier operations may have changed them.
    MayDiffer,
}

impl Step {
    pub fn is_already_so(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn condition(&self, kind: ConditionKind) -> Option<&Condition> {
        match kind {
            ConditionKind::Precondition => self.precondition.as_ref(),
            ConditionKind::Postcondition => self.postcondition.as_ref(),
        }
    }

    /// Whether this approved step allows all that `live` does.
    pub fn covers(&self, live: &Self, old_values: OldValues) -> bool {
        if live.is_already_so() {
            return true;
        }
        let is_allowed = |change| {
            self.changes
                .iter()
                .any(|own| own.allows(change, old_values))
        };
        self.context == live.context && live.changes.iter().all(is_allowed)
    }
}

impl Change {
    /// Whether `live` is this approved change, or a part of it.
    fn allows(&self, live: &Self, old_values: OldValues) -> bool {
        let ignores_old_values = old_values == OldValues::MayDiffer;
        match (self, live) {
            (
                Self::Update { id, from, to },
                Self::Update {
                    id: live_id,
                    from: live_from,
                    to: live_to,
                },
            ) => {
                id == live_id
                    && includes_values(to, live_to)
                    && (ignores_old_values || is_as_shown(from, live_from, live_to))
            }
            // The record was created, and Odoo then gave it other values.
            (
                Self::Create { id, values },
                Self::Update {
                    id: live_id, to, ..
                },
            ) => !is_stand_in(*id) && id == live_id && includes_values(values, to),
            (
                Self::Delete {
                    ids,
                    stamp,
                    consequences,
                },
                Self::Delete {
                    ids: live_ids,
                    stamp: live_stamp,
                    consequences: live_consequences,
                },
            ) => {
                includes(ids, live_ids)
                    && (ignores_old_values || stamp == live_stamp)
                    && includes(consequences, live_consequences)
            }
            _ => self.allows_rest_of(live),
        }
    }

    /// For the changes that hold no old values, of which less may be left to do by now.
    fn allows_rest_of(&self, live: &Self) -> bool {
        match (self, live) {
            (
                Self::Install { id, brings, .. },
                Self::Install {
                    id: live_id,
                    brings: live_brings,
                    ..
                },
            ) => id == live_id && includes(brings, live_brings),
            (
                Self::Import {
                    file, new, updated, ..
                },
                Self::Import {
                    file: live_file,
                    new: live_new,
                    updated: live_updated,
                    ..
                },
            ) => {
                file == live_file
                    && live_new <= new
                    && live_updated
                        .iter()
                        .all(|id| updated.binary_search(id).is_ok())
            }
            (
                Self::Undo { calls, .. },
                Self::Undo {
                    calls: live_calls, ..
                },
            ) => includes(calls, live_calls),
            _ => self == live,
        }
    }
}

/// Whether each field that is about to be written still has the old value that was shown for it.
fn is_as_shown(shown: &Object, found: &Object, to_write: &Object) -> bool {
    to_write.keys().all(|name| {
        shown
            .get(name)
            .is_none_or(|old| Some(old) == found.get(name))
    })
}

fn includes<T: PartialEq>(all: &[T], some: &[T]) -> bool {
    some.iter().all(|item| all.contains(item))
}

fn includes_values(approved: &Object, live: &Object) -> bool {
    live.iter()
        .all(|(name, value)| match (approved.get(name), value) {
            // Some of an x2many's commands may have become needless.
            (Some(Value::Array(all)), Value::Array(some)) if some.iter().all(Value::is_array) => {
                includes(all, some)
            }
            (approved_value, _) => approved_value == Some(value),
        })
}
