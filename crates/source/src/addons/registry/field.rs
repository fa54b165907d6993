//! A field, as the list of all its definitions.

use odoo_facts::FieldKind;

use crate::addons::python::{FieldDefinition, Literal};

/// A field of a model. As in Odoo, a later definition overrides single arguments of an earlier one,
/// unless it changes the field's type.
#[derive(Clone)]
pub struct Field<'a> {
    /// The last definition first, back to where the type changed. There is at least one.
    pub definitions: Vec<&'a FieldDefinition>,
    /// It belongs to a model of `_inherits`, which is named.
    pub delegated_to: Option<&'a str>,
}

impl<'a> Field<'a> {
    /// From all the definitions of one name, the last first. `None` if there are none.
    pub(crate) fn of(mut definitions: Vec<&'a FieldDefinition>) -> Option<Self> {
        if let Some(kind) = definitions.first()?.kind {
            let has_other_kind =
                |earlier: &&FieldDefinition| earlier.kind.is_some_and(|own| own != kind);
            if let Some(overridden) = definitions.iter().position(has_other_kind) {
                definitions.truncate(overridden);
            }
        }
        Some(Self {
            definitions,
            delegated_to: None,
        })
    }

    /// `None` if it cannot be told. See [`FieldDefinition::kind`].
    pub fn kind(&self) -> Option<FieldKind> {
        self.definitions[0].kind
    }

    pub fn is_relational(&self) -> bool {
        self.kind().is_some_and(FieldKind::is_relational)
    }

    /// Whether it has arguments that cannot be seen.
    pub fn is_open(&self) -> bool {
        self.definitions.iter().any(|definition| definition.is_open)
    }

    /// Whether one of its definitions stands in no class body, as those of the instance do not.
    pub fn is_remote(&self) -> bool {
        self.definitions
            .iter()
            .any(|definition| definition.line == 0)
    }

    /// The value of an argument, from the last definition that gives it.
    pub fn get(&self, name: &str) -> Option<&'a Literal> {
        self.definitions
            .iter()
            .find_map(|definition| definition.get(name))
    }

    pub fn text(&self, name: &str) -> Option<&'a str> {
        self.get(name)?.text()
    }

    /// Whether an argument is true. `None` if that cannot be told.
    pub fn flag(&self, name: &str) -> Option<bool> {
        match self.get(name) {
            Some(value) => value.truth(),
            None if self.is_open() => None,
            None => Some(false),
        }
    }

    /// False only if it is certainly neither computed nor related.
    pub fn is_computed(&self) -> bool {
        self.flag("compute") != Some(false) || self.flag("related") != Some(false)
    }

    pub fn is_stored(&self) -> Option<bool> {
        match self.get("store") {
            Some(store) => store.truth(),
            None if self.is_open() => None,
            None => Some(!self.is_computed()),
        }
    }

    /// A Boolean that is worked out each time it is read.
    pub fn is_computed_flag(&self) -> bool {
        self.kind() == Some(FieldKind::Boolean) && self.is_stored() == Some(false)
    }

    /// The values of a selection, where they are a fixed list.
    pub fn selection(&self) -> Option<Vec<&'a str>> {
        let is_selection = self.kind() == Some(FieldKind::Selection);
        if !is_selection || self.is_open() || self.flag("related") != Some(false) {
            return None;
        }
        let mut values = Vec::new();
        for definition in &self.definitions {
            if let Some(added) = definition.get("selection_add") {
                add_values(&mut values, added)?;
            }
            // A whole list replaces all that earlier definitions gave.
            if let Some(whole) = definition.get("selection") {
                add_values(&mut values, whole)?;
                return Some(values);
            }
        }
        None
    }
}

/// Adds the values of a list of `(value, label)`. `None` if one of them cannot be told.
fn add_values<'a>(values: &mut Vec<&'a str>, list: &'a Literal) -> Option<()> {
    for pair in list.items()? {
        values.push(pair.items()?.first()?.text()?);
    }
    Some(())
}
