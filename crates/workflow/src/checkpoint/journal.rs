//! A checkpoint's `journal.jsonl`: each change to Odoo, with what it takes to undo it.
//!
//! The intent and the pre-image are on disk before the call is sent, and the outcome after. Undo adds its progress.

use std::collections::BTreeMap;
use std::path::PathBuf;

use odoo_client::{Object, Target};
use sdd_base::refuse;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Checkpoint;
use crate::error::Result;
use crate::project::Project;
use crate::store::{files, lines};

const FILE: &str = "journal.jsonl";
/// The TypeScript plugin's journal. It is read, and never written.
const OLD_FILE: &str = "journal.json";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Intent {
    pub id: String,
    pub ts: String,
    /// The target's fingerprint.
    pub target: Option<String>,
    pub db: Option<String>,
    pub model: String,
    pub method: String,
    pub ids: Vec<i64>,
    pub context: Object,
    pub watched: Vec<Watched>,
    pub births: Vec<Birth>,
    /// What undo will not be able to bring back.
    pub losses: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

/// The batch that a call belongs to.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    pub spec: String,
    pub batch: String,
}

/// An existing record that the call may change or delete.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Watched {
    pub model: String,
    pub id: i64,
    pub before: Object,
    /// What the call writes to it.
    #[serde(skip_serializing_if = "Object::is_empty")]
    pub sent: Object,
    /// Present if `before` is enough to make the record again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole: Option<Belongings>,
}

/// What a record has besides its fields' values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Belongings {
    /// Module, name and `noupdate`.
    pub xml_ids: Vec<(String, String, bool)>,
    /// Company-dependent values, by company id.
    pub companies: Vec<(i64, Object)>,
}

/// Where new records will appear.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Birth {
    pub model: String,
    /// The model and the x2many field that they become members of.
    pub under: Option<(String, String)>,
    /// The existing records that get them.
    pub owners: Vec<i64>,
    /// The model's highest id before the call.
    pub floor: i64,
    pub count: usize,
    pub written: Vec<String>,
    /// Values by which to recognise them if the answer is lost.
    pub samples: Vec<Object>,
    pub nested: Vec<Birth>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Effect {
    /// Only the fields that changed. The TypeScript plugin kept no `after`.
    Updated {
        model: String,
        id: i64,
        before: Object,
        after: Option<Object>,
    },
    Deleted {
        model: String,
        id: i64,
        before: Object,
        belongings: Belongings,
    },
    /// A new record first, then the lines that were made with it.
    Created { records: Vec<Born> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Born {
    pub model: String,
    pub id: i64,
    pub after: Object,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Done,
    Refused,
    /// Also an intent with no outcome after it.
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Outcome {
    pub state: State,
    pub created_ids: Vec<i64>,
    /// `None` until Odoo has been read after the call.
    pub effects: Option<Vec<Effect>>,
    pub losses: Vec<String>,
}

/// How far one step of an undo has got.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Progress {
    /// For a step named `floor`, with the model's highest id at that moment.
    Started(i64),
    /// With what it could not restore.
    Settled(Vec<String>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Record {
    Intent(Box<Intent>),
    Outcome(String, Outcome),
    Step(String, String, Progress),
    Undone(String, String),
}

/// One call, with all that the journal says of it.
pub struct Entry {
    pub journal: Journal,
    pub intent: Intent,
    pub outcome: Outcome,
    pub steps: BTreeMap<String, Progress>,
    /// From the TypeScript plugin: its values are as `read` gave them, under the call's own language.
    pub is_old: bool,
}

impl Entry {
    pub fn is_for(&self, target: &Target) -> bool {
        let Intent {
            target: fingerprint,
            db,
            ..
        } = &self.intent;
        fingerprint
            .as_ref()
            .is_none_or(|print| *print == target.fingerprint().to_string())
            && db.as_ref().is_none_or(|db| *db == target.db)
    }
}

#[derive(Clone)]
pub struct Journal {
    dir: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldEntry {
    #[serde(flatten)]
    intent: Intent,
    #[serde(default)]
    pre_image: Vec<Object>,
    #[serde(default)]
    created_ids: Vec<i64>,
    undone_at: Option<String>,
}

impl Journal {
    pub fn of(checkpoint: &Checkpoint) -> Self {
        Self {
            dir: checkpoint.dir.clone(),
        }
    }

    pub fn append(&self, project: &Project, record: &Record) -> Result<()> {
        lines::append(&project.sdd_for_writing(self.dir.join(FILE))?, record)
    }

    /// The calls that changed something, or may have, and are not undone. Oldest first.
    pub fn open_entries(&self) -> Result<Vec<Entry>> {
        let mut entries: Vec<_> = self.old_entries()?.into_iter().map(Some).collect();
        let mut places: BTreeMap<_, _> = entries
            .iter()
            .flatten()
            .enumerate()
            .map(|(place, entry)| (entry.intent.id.clone(), place))
            .collect();
        for record in lines::read(&self.dir.join(FILE))? {
            let (Record::Outcome(id, _) | Record::Step(id, ..) | Record::Undone(id, _)) = &record
            else {
                if let Record::Intent(intent) = record {
                    // An intent that is stated again takes the place of the first.
                    let place = *places.entry(intent.id.clone()).or_insert(entries.len());
                    entries.resize_with(entries.len().max(place + 1), || None);
                    entries[place] = Some(self.entry(*intent, Outcome::default(), false));
                }
                continue;
            };
            let Some(slot) = places.get(id).map(|place| &mut entries[*place]) else {
                continue;
            };
            match (record, slot.as_mut()) {
                (
                    Record::Undone(..)
                    | Record::Outcome(
                        _,
                        Outcome {
                            state: State::Refused,
                            ..
                        },
                    ),
                    _,
                ) => *slot = None,
                (Record::Outcome(_, outcome), Some(entry)) => entry.outcome = outcome,
                (Record::Step(_, step, progress), Some(entry)) => {
                    drop(entry.steps.insert(step, progress))
                }
                _ => {}
            }
        }
        Ok(entries.into_iter().flatten().collect())
    }

    fn entry(&self, intent: Intent, outcome: Outcome, is_old: bool) -> Entry {
        Entry {
            journal: self.clone(),
            intent,
            outcome,
            steps: BTreeMap::new(),
            is_old,
        }
    }

    fn old_entries(&self) -> Result<Vec<Entry>> {
        let path = self.dir.join(OLD_FILE);
        let old: Vec<OldEntry> = match files::read_text(&path)?
            .map(|text| serde_json::from_str(&text))
            .transpose()
        {
            Ok(old) => old.unwrap_or_default(),
            Err(error) => {
                refuse!(
                    "The journal {} cannot be read ({error}). Ask the person to look at it.",
                    path.display()
                )
            }
        };
        let convert = |(
            index,
            OldEntry {
                mut intent,
                pre_image,
                created_ids,
                ..
            },
        ): (usize, OldEntry)| {
            intent.id = format!("old-{index}");
            let model = || intent.model.clone();
            let born = created_ids.iter().map(|id| Effect::Created {
                records: vec![Born {
                    model: model(),
                    id: *id,
                    after: Object::new(),
                }],
            });
            let changed = pre_image.into_iter().filter_map(|before| {
                let id = before.get("id").and_then(Value::as_i64)?;
                Some(match intent.method.as_str() {
                    "unlink" => Effect::Deleted {
                        model: model(),
                        id,
                        before,
                        belongings: Belongings::default(),
                    },
                    _ => Effect::Updated {
                        model: model(),
                        id,
                        before,
                        after: None,
                    },
                })
            });
            let effects = Some(born.chain(changed).collect());
            self.entry(
                intent,
                Outcome {
                    state: State::Done,
                    created_ids,
                    effects,
                    losses: Vec::new(),
                },
                true,
            )
        };
        Ok(old
            .into_iter()
            .enumerate()
            .filter(|(_, entry)| entry.undone_at.is_none())
            .map(convert)
            .collect())
    }
}
