//! What happens when the registry sets up the module's fields.

pub mod arguments;
pub mod currency;
mod declared;
mod link_tables;
pub mod methods;
pub mod related;
pub mod relations;
pub mod selections;
pub mod triggers;

use std::rc::Rc;

use odoo_facts::FieldKind;

use self::declared::DeclaredField;
use super::check::{At, Check};
use crate::addons::Definition;
use crate::addons::python::Literal;
use crate::addons::registry::Model;

/// Checks the fields that one class declares.
pub fn check_fields<'a>(
    check: &Check<'a>,
    definition: &'a Definition,
    model: &Rc<Model<'a>>,
    at: At,
) {
    link_tables::check_copied_tables(check, definition, model, at);
    for (name, own) in &definition.class.fields {
        // A later class may declare the field with another type, and then this one does not count.
        if let Some(kind) = own.kind
            && let Some(field) = check.optional_field(model, name)
            && field.kind() == Some(kind)
        {
            let at = at.line(own.line);
            let declared = DeclaredField {
                name,
                kind,
                own,
                field,
                model,
                at,
            };
            check_field(check, definition, &declared);
        }
    }
}

fn check_field<'a>(check: &Check<'a>, definition: &Definition, declared: &DeclaredField<'_, 'a>) {
    arguments::check_arguments(check, declared);
    methods::check_methods(check, declared);
    if let Some(path) = declared.field.get("related")
        && path.truth() != Some(false)
    {
        related::check_related(check, declared, path);
        return;
    }
    // What is missing may stand in a definition that cannot be seen.
    let has_parents = definition.parents.iter().any(|parent| parent != "base");
    if declared.field.is_open() || (declared.model.is_open && has_parents) {
        if let Some(comodel) = declared.own.get("comodel_name").and_then(Literal::text) {
            relations::require_comodel(check, declared, comodel);
        }
        return;
    }
    match declared.kind {
        FieldKind::Many2one => relations::check_many2one(check, declared),
        FieldKind::One2many => relations::check_one2many(check, declared),
        FieldKind::Many2many => link_tables::check_many2many(check, declared),
        FieldKind::Selection => selections::check_selection(check, declared),
        FieldKind::Monetary => currency::check_currency(check, declared),
        _ => {}
    }
}
