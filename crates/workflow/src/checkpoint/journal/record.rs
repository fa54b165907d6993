//! The lines of a journal. These types are the stored format: journals on users' disks have these
//! keys, in this order.
//!
//! A field's value is always in the form that `data::image` describes.

use odoo_client::Object;
use serde::{Deserialize, Serialize};

/// One line. Each line but an intent starts with the [`Intent::id`] of its call.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Record {
    /// A call is about to be sent.
    Intent(Box<Intent>),
    /// What became of it.
    Outcome(String, Outcome),
    /// An undo has got further with the step of this name.
    Step(String, String, Progress),
    /// The call was undone at this time.
    Undone(String, String),
}

/// A call, and its pre-image: all that was read before it was sent.
///
/// It must be enough for an undo by itself, because the process may die before the outcome is
/// written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Intent {
    pub id: String,
    /// When the call was made. Such times are compared as text.
    pub ts: String,
    /// The target's fingerprint.
    pub target: Option<String>,
    pub db: Option<String>,
    pub model: String,
    pub method: String,
    pub ids: Vec<i64>,
    pub context: Object,
    /// The existing records that the call may change or delete.
    pub watched: Vec<Watched>,
    /// The records that the call is to create.
    pub births: Vec<Creation>,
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
    /// What the call writes to it. Null stands for a value that the call changes to something that
    /// it does not spell out, such as a link.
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
    pub xml_ids: Vec<XmlId>,
    pub companies: Vec<CompanyValues>,
}

/// Stored as `[module, name, noupdate]`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct XmlId {
    pub module: String,
    pub name: String,
    pub noupdate: bool,
}

/// A record's company-dependent values for one company. Stored as `[company, values]`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct CompanyValues {
    pub company: i64,
    pub values: Object,
}

/// The x2many field that new records become members of. Stored as `[model, field]`.
#[derive(Clone, Debug, Deserialize)]
pub struct OwnerField {
    pub model: String,
    pub field: String,
}

// A derived `Deserialize` reads a struct from a list too, so only the writing is spelled out.
impl Serialize for XmlId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.module, &self.name, self.noupdate).serialize(serializer)
    }
}

impl Serialize for CompanyValues {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.company, &self.values).serialize(serializer)
    }
}

impl Serialize for OwnerField {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.model, &self.field).serialize(serializer)
    }
}

/// Records of one model that a call is to create, and how to find them afterwards.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Creation {
    pub model: String,
    /// `None` for the call's own records, whose ids are in its answer.
    pub under: Option<OwnerField>,
    /// The existing records that get them as lines.
    pub owners: Vec<i64>,
    /// The model's highest id before the call.
    pub floor: i64,
    pub count: usize,
    /// The fields that the call sets on them.
    pub written: Vec<String>,
    /// Values by which to recognise them if the answer is lost.
    pub samples: Vec<Object>,
    /// The lines that are made with them.
    pub nested: Vec<Creation>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Done,
    /// It changed nothing: Odoo refused it, or it was never sent.
    Refused,
    /// It may have run. This is also the state of an intent with no outcome after it.
    #[default]
    Unknown,
}

/// What became of a call. A later outcome of the same call replaces an earlier one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Outcome {
    pub state: State,
    pub created_ids: Vec<i64>,
    /// `None` until Odoo has been read after the call.
    pub effects: Option<Vec<Effect>>,
    /// What undo will not bring back, beyond the intent's losses.
    pub losses: Vec<String>,
}

impl Outcome {
    /// Of a call that ran, before Odoo has been read.
    pub fn done(created_ids: Vec<i64>) -> Self {
        Self {
            state: State::Done,
            created_ids,
            ..Self::default()
        }
    }

    pub fn refused() -> Self {
        Self {
            state: State::Refused,
            ..Self::default()
        }
    }

    pub fn unknown() -> Self {
        Self::default()
    }
}

/// One thing that a call was seen to do. An undo names its steps by their effect's place in the
/// list.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Effect {
    Updated(UpdatedRecord),
    Deleted(DeletedRecord),
    /// A new record first, then the lines that were made with it.
    Created {
        records: Vec<NewRecord>,
    },
}

/// It holds only the fields that changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UpdatedRecord {
    pub model: String,
    pub id: i64,
    pub before: Object,
    /// `None` in an entry of the TypeScript plugin, which did not keep it.
    pub after: Option<Object>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DeletedRecord {
    pub model: String,
    pub id: i64,
    pub before: Object,
    pub belongings: Belongings,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NewRecord {
    pub model: String,
    pub id: i64,
    /// Its values after the call, by which undo tells whether someone has edited it since.
    pub after: Object,
}

/// How far one step of an undo has got.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Progress {
    /// For a step named `floor`, the number is the model's highest id at that moment. Else it is 0.
    Started(i64),
    /// With what it could not restore.
    #[serde(rename = "settled")]
    Finished(Vec<String>),
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINES: [&str; 5] = [
        concat!(
            r#"{"intent":{"id":"1","ts":"t","target":"f","db":"d","model":"m","method":"write","#,
            r#""ids":[7],"context":{},"watched":[{"model":"m","id":7,"before":{"a":1},"#,
            r#""sent":{"a":2},"whole":{"xmlIds":[["base","x",true]],"companies":[[1,{"b":3}]]}}],"#,
            r#""births":[{"model":"l","under":["m","line_ids"],"owners":[7],"floor":3,"count":1,"#,
            r#""written":["a"],"samples":[],"nested":[]}],"losses":[]}}"#,
        ),
        concat!(
            r#"{"outcome":["1",{"state":"done","createdIds":[],"effects":["#,
            r#"{"kind":"updated","model":"m","id":7,"before":{"a":1},"after":null},"#,
            r#"{"kind":"deleted","model":"m","id":8,"before":{},"#,
            r#""belongings":{"xmlIds":[["base","x",false]],"companies":[[1,{"b":3}]]}},"#,
            r#"{"kind":"created","records":[{"model":"l","id":4,"after":{}}]}],"losses":[]}]}"#,
        ),
        r#"{"step":["1","floor m",{"started":9}]}"#,
        r#"{"step":["1","restore 0",{"settled":["why"]}]}"#,
        r#"{"undone":["1","t"]}"#,
    ];

    #[test]
    fn a_stored_line_is_written_as_it_was_read() {
        for line in LINES {
            let record: Record = serde_json::from_str(line).unwrap();
            assert_eq!(serde_json::to_string(&record).unwrap(), line);
        }
    }

    /// `lines::read` passes over such a line, and refuses any other that it cannot read.
    #[test]
    fn a_line_that_is_cut_short_is_known_as_such() {
        for line in LINES {
            for length in 0..line.len() {
                let read = serde_json::from_str::<Record>(&line[..length]);
                assert!(read.is_err_and(|error| error.is_eof()), "{length}: {line}");
            }
        }
    }
}
