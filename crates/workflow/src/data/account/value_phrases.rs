//! Values and records in the person's language.

use serde_json::Value;

use super::value::{FieldChange, LineChange, NewName, Old, RecordName, Shown};
use crate::phrase::{Phrase, say};

/// How much of a value is shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// For a line of the prompt.
    Brief,
    /// For a table, which cuts nothing.
    Whole,
}

impl Detail {
    fn characters(self) -> usize {
        match self {
            Self::Brief => 60,
            Self::Whole => usize::MAX,
        }
    }

    fn items(self) -> usize {
        match self {
            Self::Brief => 4,
            Self::Whole => usize::MAX,
        }
    }
}

pub(super) fn records_phrase(records: &[RecordName], detail: Detail) -> Phrase {
    let names = records.iter().map(|record| record.phrase(detail));
    Phrase::list(names, detail.items())
}

pub(super) fn fields_phrase(fields: &[FieldChange], detail: Detail) -> Phrase {
    // A name tells a new record from the others best.
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|field| field.name != "name");
    let parts = fields.iter().map(|field| field.phrase(detail));
    Phrase::list(parts, detail.items())
}

impl RecordName {
    pub(super) fn phrase(&self, detail: Detail) -> Phrase {
        let quote = |text: &str| Phrase::quote(text, detail.characters());
        match self {
            Self::Existing { id, name } if name.is_empty() => say!("value.id", id = *id),
            Self::Existing { id, name } => say!("value.record", name = quote(name), id = *id),
            Self::New { name, .. } => match name {
                NewName::Own(name) => say!("value.new_record", name = quote(name)),
                NewName::Intent(intent) => say!("value.new_record_of", intent = quote(intent)),
            },
            Self::Unnamed => say!("value.unnamed_record"),
        }
    }
}

impl Shown {
    pub(super) fn phrase(&self, detail: Detail) -> Phrase {
        match self {
            Self::On => say!("value.on"),
            Self::Off => say!("value.off"),
            Self::Empty => say!("value.empty"),
            Self::Long => say!("value.long"),
            Self::Time(Value::String(time)) => say!("value.time", time),
            Self::Plain(Value::String(text)) => Phrase::quote(text, detail.characters()),
            Self::Time(value) | Self::Plain(value) => value.to_string().into(),
            Self::Link(records) | Self::Members(records) => records_phrase(records, detail),
            Self::Commands(commands) => {
                let parts = commands.iter().map(|command| command.phrase(detail));
                Phrase::list(parts, detail.items())
            }
        }
    }

    /// A cell needs no quotation marks around a text, so the words for no text get brackets.
    pub(super) fn cell(&self) -> Phrase {
        match self {
            Self::Plain(Value::String(text)) => text.into(),
            Self::Empty | Self::Long => say!("value.remark", remark = self.phrase(Detail::Whole)),
            _ => self.phrase(Detail::Whole),
        }
    }
}

impl LineChange {
    fn phrase(&self, detail: Detail) -> Phrase {
        let named = |records: &[RecordName]| records_phrase(records, detail);
        match self {
            Self::Create(fields) => say!("lines.create", fields = fields_phrase(fields, detail)),
            Self::Update(records, fields) => say!(
                "lines.update",
                records = named(records),
                fields = fields_phrase(fields, detail)
            ),
            Self::Delete(records) => say!("lines.delete", records = named(records)),
            Self::Remove(records) => say!("lines.remove", records = named(records)),
            Self::Add(records) => say!("lines.add", records = named(records)),
            Self::RemoveAll => say!("lines.remove_all"),
            Self::KeepOnly(records) => say!("lines.keep_only", records = named(records)),
        }
    }
}

impl FieldChange {
    fn phrase(&self, detail: Detail) -> Phrase {
        let field = &self.label;
        let new = self.new.phrase(detail);
        match (&self.old, &self.new) {
            (Old::Password, _) => say!("field.password", field),
            (Old::Kept(count), _) => say!("field.adds", field, new, kept = *count),
            (_, Shown::Commands(_)) => say!("field.lines", field, new),
            (Old::NotKnown, _) => say!("field.set", field, new),
            (Old::Value(old), _) => say!("field.changed", field, old = old.phrase(detail), new),
        }
    }
}
