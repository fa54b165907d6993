//! What the rules on fields work with.

use std::rc::Rc;

use odoo_facts::FieldKind;

use crate::addons::python::FieldDefinition;
use crate::addons::registry::{Field, Model};
use crate::checks::install::check::{At, Check};
use crate::checks::install::queries::has_rows;

/// A field as one class of the module declares it.
///
/// Odoo merges all the definitions of a field. So a rule looks in `own` for an argument that is
/// wrong, and in `field` for one that is missing, which another class may give.
pub struct DeclaredField<'c, 'a> {
    pub name: &'c str,
    /// Both `own` and `field` have it.
    pub kind: FieldKind,
    pub own: &'a FieldDefinition,
    /// With all its other definitions.
    pub field: Field<'a>,
    pub model: &'c Rc<Model<'a>>,
    pub at: At<'c>,
}

impl DeclaredField<'_, '_> {
    pub fn is_required(&self) -> bool {
        self.field.flag("required") == Some(true)
    }

    pub fn is_stored(&self) -> bool {
        self.field.is_stored() == Some(true)
    }

    /// Whether it is stored, on a model that has a table.
    pub fn is_in_database(&self) -> bool {
        self.is_stored() && self.model.has_table()
    }

    /// Whether the install gives the field a value, because its table already has rows.
    pub fn is_filled_by_install(&self, check: &Check) -> bool {
        self.is_stored() && has_rows(check, self.model)
    }
}
