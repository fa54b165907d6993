//! The fields that the conditions, domains and contexts of a view take from the record.

use odoo_facts::changes;

use super::level::{Level, UsedField};
use super::whole_view::WholeView;
use crate::checks::install::names::require_field;
use crate::checks::rules;

rules! {
    /// The web client evaluates conditions, domains and contexts with the fields that it has
    /// loaded. Up to Odoo 17 it loads only those that are in the view, so Odoo refuses a view that
    /// uses another one. From 18 on, Odoo adds the missing field by itself.
    ///
    /// # Example
    ///
    /// On Odoo 17:
    ///
    /// ```xml
    /// <form>
    ///     <field name="due_on" invisible="state != 'lent'"/>
    /// </form>
    /// ```
    ///
    /// # Fix
    ///
    /// Add the field to the view, hidden if need be: `<field name="state" invisible="1"/>`.
    NOT_IN_VIEW = Error "field-not-in-view":
        "Up to Odoo 17, a condition, domain or context uses a field that the view does not hold.";
}

/// For a level that has been walked to its end. Gives the fields that it needs of the level around
/// it.
pub fn check_used_fields<'a>(
    view: &WholeView<'_, 'a>,
    mut level: Level<'_, 'a>,
) -> Vec<UsedField<'a>> {
    let mut outer = Vec::new();
    for used in std::mem::take(&mut level.used_fields) {
        match used.name.strip_prefix("parent.") {
            Some(name) => outer.push(UsedField {
                name: name.to_owned(),
                ..used
            }),
            None => check_used_field(view, &level, &used),
        }
    }
    outer
}

fn check_used_field<'a>(view: &WholeView<'_, 'a>, level: &Level<'_, 'a>, used: &UsedField) {
    let check = view.check;
    let UsedField { name, role, at } = used;
    if !level.fields.contains(&name.as_str())
        && let Some(model) = &level.model
        && require_field(check, model, name, *at, role).is_some()
        && changes::USED_FIELDS_IN_VIEW.has(check.version)
        && view.is_complete()
    {
        let message = format!("{role} uses `{name}`, which is not in the view.");
        let hint = format!("Add <field name=\"{name}\" invisible=\"1\"/>.");
        check.report(NOT_IN_VIEW, *at, message, hint);
    }
}
