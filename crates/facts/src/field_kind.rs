//! The types that a field can have.

use std::fmt;

/// The type of a field. The source checks and the client share it, so that a field means the same
/// whether it was read from Python or from a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldKind {
    Boolean,
    Integer,
    Float,
    Monetary,
    Char,
    Text,
    Html,
    Date,
    Datetime,
    Binary,
    Selection,
    Reference,
    Many2one,
    Many2oneReference,
    One2many,
    Many2many,
    Json,
    Properties,
    PropertiesDefinition,
    /// A type that an addon has added, such as `serialized`.
    Other,
}

const NAMES: [(FieldKind, &str); 19] = [
    (FieldKind::Boolean, "boolean"),
    (FieldKind::Integer, "integer"),
    (FieldKind::Float, "float"),
    (FieldKind::Monetary, "monetary"),
    (FieldKind::Char, "char"),
    (FieldKind::Text, "text"),
    (FieldKind::Html, "html"),
    (FieldKind::Date, "date"),
    (FieldKind::Datetime, "datetime"),
    (FieldKind::Binary, "binary"),
    (FieldKind::Selection, "selection"),
    (FieldKind::Reference, "reference"),
    (FieldKind::Many2one, "many2one"),
    (FieldKind::Many2oneReference, "many2one_reference"),
    (FieldKind::One2many, "one2many"),
    (FieldKind::Many2many, "many2many"),
    (FieldKind::Json, "json"),
    (FieldKind::Properties, "properties"),
    (FieldKind::PropertiesDefinition, "properties_definition"),
];

impl FieldKind {
    /// The kind that `fields_get` calls `name`.
    pub fn named(name: &str) -> Self {
        let known = NAMES.iter().find(|(_, known)| *known == name);
        known.map_or(Self::Other, |(kind, _)| *kind)
    }

    /// What `fields_get` calls it.
    pub fn name(self) -> &'static str {
        let known = NAMES.iter().find(|(kind, _)| *kind == self);
        known.map_or("other", |(_, name)| name)
    }

    /// Whether it holds a list of records.
    pub fn is_x2many(self) -> bool {
        matches!(self, Self::One2many | Self::Many2many)
    }

    /// Whether it holds records of one other model.
    pub fn is_relational(self) -> bool {
        self == Self::Many2one || self.is_x2many()
    }
}

impl fmt::Display for FieldKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
