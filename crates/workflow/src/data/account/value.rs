//! A field's value as Odoo's screens show it.
//!
//! `Display` gives the English that the agent reads, and that an approval and the runbook keep.
//! The person's words are in `value_phrases`.

use std::fmt::{self, Display, Formatter};

use odoo_facts::FieldKind;
use sdd_base::text;
use serde_json::Value;

#[derive(Clone)]
pub enum RecordName {
    /// The name is empty if it could not be read.
    Existing { id: i64, name: String },
    /// A record that the batch has yet to make.
    New { model: String, name: NewName },
    /// A new record of which nothing more is known.
    Unnamed,
}

#[derive(Clone)]
pub enum NewName {
    Own(String),
    /// Its values hold no name, so it goes by the intent of its operation.
    Intent(String),
}

pub enum Shown {
    On,
    Off,
    Empty,
    /// A value of which only the digest is kept.
    Long,
    /// A date and a time, in UTC.
    Time(Value),
    /// A text, a number, or the label of a choice.
    Plain(Value),
    Link(Vec<RecordName>),
    Members(Vec<RecordName>),
    Commands(Vec<LineChange>),
}

/// One command for a one2many or a many2many.
pub enum LineChange {
    Create(Vec<FieldChange>),
    Update(Vec<RecordName>, Vec<FieldChange>),
    Delete(Vec<RecordName>),
    Remove(Vec<RecordName>),
    Add(Vec<RecordName>),
    RemoveAll,
    KeepOnly(Vec<RecordName>),
}

/// What a field holds before a change.
pub enum Old {
    /// The record is new, or the value was not read.
    NotKnown,
    /// It cannot be read, and so cannot be put back.
    Password,
    /// This many members, which all stay.
    Kept(usize),
    Value(Shown),
}

pub struct FieldChange {
    pub label: String,
    pub name: String,
    pub kind: FieldKind,
    /// The model that the field links to.
    pub relation: Option<String>,
    pub old: Old,
    pub new: Shown,
}

impl Shown {
    /// The text, if it has several lines.
    pub(super) fn as_lines(&self) -> Option<&str> {
        match self {
            Self::Plain(Value::String(text)) if text.trim().contains('\n') => Some(text),
            _ => None,
        }
    }
}

pub fn fields_in_english(fields: &[FieldChange]) -> String {
    joined(fields, ", ")
}

fn joined(items: &[impl Display], separator: &str) -> String {
    let texts: Vec<_> = items.iter().map(ToString::to_string).collect();
    texts.join(separator)
}

fn listed(records: &[RecordName]) -> String {
    text::list(records, usize::MAX)
}

impl Display for RecordName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Existing { id, name } if name.is_empty() => write!(f, "id {id}"),
            Self::Existing { id, name } => write!(f, "{} (id {id})", text::quote(name, 120)),
            Self::New { model, name } => match name {
                NewName::Own(name) => write!(f, "the new {model} {}", text::quote(name, 120)),
                NewName::Intent(intent) => {
                    write!(f, "the new {model} of {}", text::quote(intent, 80))
                }
            },
            Self::Unnamed => f.write_str("a new record"),
        }
    }
}

impl Display for Shown {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::On => f.write_str("on"),
            Self::Off => f.write_str("off"),
            Self::Empty => f.write_str("empty"),
            Self::Long => f.write_str("a long value"),
            Self::Time(time) => write!(f, "{time} (UTC)"),
            Self::Plain(value) => write!(f, "{value}"),
            Self::Link(records) => f.write_str(&listed(records)),
            Self::Members(records) => write!(f, "[{}]", listed(records)),
            Self::Commands(commands) => write!(f, "[{}]", joined(commands, "; ")),
        }
    }
}

impl Display for LineChange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Create(fields) => write!(f, "create ({})", fields_in_english(fields)),
            Self::Update(records, fields) => {
                let fields = fields_in_english(fields);
                write!(f, "change {} ({fields})", listed(records))
            }
            Self::Delete(records) => write!(f, "delete {}", listed(records)),
            Self::Remove(records) => write!(f, "remove {}", listed(records)),
            Self::Add(records) => write!(f, "add {}", listed(records)),
            Self::RemoveAll => f.write_str("remove all"),
            Self::KeepOnly(records) => write!(f, "only {}", listed(records)),
        }
    }
}

impl Display for FieldChange {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let new = &self.new;
        write!(f, "{} ({}) ", self.label, self.name)?;
        match &self.old {
            Old::NotKnown => write!(f, "{new}"),
            Old::Password => f.write_str("to a new one, which cannot be undone"),
            Old::Kept(count) => write!(f, "{new}, besides the {count} that it has"),
            Old::Value(old) => write!(f, "from {old} to {new}"),
        }
    }
}
