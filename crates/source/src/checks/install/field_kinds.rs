//! The kind of a field as an enum, while the model gives it as a string.

use odoo_facts::FieldKind;

use crate::addons::python::FieldDefinition;
use crate::addons::registry::Field;

// OLD: use `field.kind()` when it gives the enum.
pub fn field_kind(field: &Field) -> Option<FieldKind> {
    field.kind().map(FieldKind::named)
}

// OLD: use `definition.kind` when it is the enum.
pub fn definition_kind(definition: &FieldDefinition) -> Option<FieldKind> {
    definition.kind.map(FieldKind::named)
}
