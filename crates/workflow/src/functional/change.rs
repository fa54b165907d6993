//! The difference between an operation and the live records.

use odoo_client::Object;
use odoo_client::condition::Condition;
use sdd_base::digest::Digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::data::unborn;

/// One operation, with every link followed. Without changes, it is already so.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub ids: Vec<i64>,
    pub context: Object,
    pub changes: Vec<Change>,
    pub precondition: Option<Condition>,
    pub postcondition: Option<Condition>,
}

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
    Update {
        id: i64,
        from: Object,
        to: Object,
    },
    /// `stamp` stands for all that the records hold.
    Delete {
        ids: Vec<i64>,
        stamp: Digest,
        consequences: Vec<String>,
    },
    Run {
        ids: Vec<i64>,
        args: Vec<Value>,
        kwargs: Object,
    },
    Install {
        id: i64,
        name: String,
        brings: Vec<String>,
    },
    /// `stamp` stands for the records that it updates.
    Import {
        file: Digest,
        new: usize,
        updated: Vec<i64>,
        stamp: Digest,
        lines: Vec<String>,
    },
    Undo {
        calls: Vec<String>,
        lines: Vec<String>,
    },
}

impl Step {
    /// Whether this approved step allows all that `live` does. Unless `is_strict`, what the batch's own earlier operations
    /// did to the old values does not count.
    pub fn covers(&self, live: &Self, is_strict: bool) -> bool {
        live.changes.is_empty()
            || (self.context == live.context
                && live
                    .changes
                    .iter()
                    .all(|change| self.changes.iter().any(|own| own.covers(change, is_strict))))
    }
}

impl Change {
    fn covers(&self, live: &Self, is_strict: bool) -> bool {
        match (self, live) {
            (
                Self::Update { id, from, to },
                Self::Update {
                    id: live_id,
                    from: live_from,
                    to: live_to,
                },
            ) => {
                let is_as_shown = |name: &String| {
                    from.get(name)
                        .is_none_or(|old| Some(old) == live_from.get(name))
                };
                id == live_id
                    && includes(to, live_to)
                    && (!is_strict || live_to.keys().all(is_as_shown))
            }
            // A record that was made, and that Odoo then gave other values.
            (
                Self::Create { id, values },
                Self::Update {
                    id: live_id, to, ..
                },
            ) => !unborn::is(*id) && id == live_id && includes(values, to),
            (
                Self::Delete {
                    ids,
                    stamp,
                    consequences,
                },
                Self::Delete {
                    ids: live_ids,
                    stamp: now,
                    consequences: then,
                },
            ) => {
                is_subset(live_ids, ids)
                    && (!is_strict || stamp == now)
                    && is_subset(then, consequences)
            }
            (
                Self::Install { id, brings, .. },
                Self::Install {
                    id: live_id,
                    brings: live_brings,
                    ..
                },
            ) => id == live_id && is_subset(live_brings, brings),
            (
                Self::Import {
                    file, new, updated, ..
                },
                Self::Import {
                    file: live_file,
                    new: left,
                    updated: others,
                    ..
                },
            ) => {
                file == live_file
                    && left <= new
                    && others.iter().all(|id| updated.binary_search(id).is_ok())
            }
            (Self::Undo { calls, .. }, Self::Undo { calls: left, .. }) => is_subset(left, calls),
            _ => self == live,
        }
    }
}

fn is_subset<T: PartialEq>(some: &[T], all: &[T]) -> bool {
    some.iter().all(|item| all.contains(item))
}

/// Of an x2many's commands, some may have become needless.
fn includes(all: &Object, some: &Object) -> bool {
    some.iter()
        .all(|(name, value)| match (value, all.get(name)) {
            (Value::Array(some), Some(Value::Array(all))) if some.iter().all(Value::is_array) => {
                is_subset(some, all)
            }
            (_, whole) => whole == Some(value),
        })
}
