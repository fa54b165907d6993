//! The kinds of thing that a batch or a call does.

use serde_json::Value;

use super::value::{FieldChange, RecordName};
use crate::phrase::Phrase;

/// One thing that happens to the records of one model.
pub struct Deed {
    pub model: String,
    pub act: Act,
}

/// Its secrets are masked.
pub enum Act {
    Delete {
        records: Vec<RecordName>,
    },
    /// A call whose effect cannot be known.
    Run {
        method: String,
        records: Vec<RecordName>,
        arguments: Option<Value>,
    },
    Install {
        app: String,
        brings: Vec<String>,
    },
    /// Takes back a call. The line is the journal's.
    Undo(String),
    Settings(Vec<FieldChange>),
    Update {
        record: RecordName,
        fields: Vec<FieldChange>,
        /// The row of an imported file that asks for it.
        row: Option<usize>,
    },
    Create {
        record: RecordName,
        fields: Vec<FieldChange>,
    },
    /// An example of the new rows of an imported file, which have a table of their own.
    NewRow {
        row: usize,
        fields: Vec<FieldChange>,
    },
    Name {
        record: RecordName,
        xml_id: String,
    },
    Read {
        method: String,
        arguments: Value,
    },
    /// Any other work, in a sentence.
    Other(Phrase),
    AlreadySo {
        intent: String,
    },
}

impl Act {
    /// Lower for what is harder to take back. The end of a long list is cut, so those come first.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Delete { .. } => 0,
            Self::Run { .. } | Self::Install { .. } | Self::Undo(_) => 1,
            Self::Settings(_) | Self::Update { .. } => 2,
            Self::Other(_) => 3,
            Self::Create { .. } | Self::NewRow { .. } => 4,
            Self::Name { .. } | Self::Read { .. } => 5,
            Self::AlreadySo { .. } => 6,
        }
    }

    pub(super) fn fields(&self) -> &[FieldChange] {
        match self {
            Self::Settings(fields)
            | Self::Update { fields, .. }
            | Self::Create { fields, .. }
            | Self::NewRow { fields, .. } => fields,
            _ => &[],
        }
    }
}
