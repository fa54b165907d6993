//! Values that refer to another record.

use odoo_facts::FieldKind;
use sdd_base::text::regex;

use super::assignment::Assignment;
use super::forms::{VALUE, report_wrong_form};
use crate::addons::Demo;
use crate::addons::data::qualified;
use crate::checks::install::check::Check;
use crate::checks::install::names::require_id;
use crate::checks::install::queries::is_optional;
use crate::checks::rules;

rules! {
    /// The loader turns a `ref` into a number, and does not check to which model the record
    /// belongs. The field then points to whichever record of its own model has that number, or the
    /// install fails if there is none. That is a warning, and so is a menu whose `parent` is no
    /// menu. Odoo refuses a menu whose `action` is no action, and a menu with the id of another
    /// kind of record.
    ///
    /// # Example
    ///
    /// `author_id` is a `Many2one` to `res.partner`:
    ///
    /// ```xml
    /// <field name="author_id" ref="base.user_admin"/>
    /// ```
    ///
    /// # Fix
    ///
    /// Refer to a record of the field's model: here, `base.partner_admin`.
    pub REFERENCE = Error "reference-model":
        "A reference to a record of the wrong model. It is an ERROR where Odoo checks that.";
}

/// A `<field>` with `ref`.
pub fn check_ref<'a>(check: &Check<'a>, assignment: &Assignment<'_, 'a>, id: &str) {
    if assignment.kind().is_x2many() {
        let form = format!("eval=\"[(4, ref('{id}'))]\"");
        report_wrong_form(check, assignment, &format!("ref={id}"), &form);
    } else if !is_optional(check.module.record(assignment.step)) {
        check_reference(check, assignment, id);
    }
}

/// A cell of a table, in a column with `:id`. Odoo loads a table row by row, and a row may refer to
/// itself or to an earlier one.
pub fn check_cell<'a>(check: &Check<'a>, assignment: &Assignment<'_, 'a>, ids: &str) {
    for id in ids.split(',') {
        check_reference(check, assignment, id);
        if assignment.kind() == FieldKind::Many2one {
            break;
        }
    }
}

fn check_reference<'a>(check: &Check<'a>, assignment: &Assignment<'_, 'a>, id: &str) {
    let &Assignment { name, step, at, .. } = assignment;
    let target = require_id(check, id, step, at);
    let Some(wanted) = assignment.comodel_name(check) else {
        return;
    };
    let Some(theirs) = target.and_then(|target| target.model) else {
        return;
    };
    // All kinds of action share one range of numbers.
    let are_actions = theirs.starts_with("ir.actions.") && wanted.starts_with("ir.actions.");
    if theirs != wanted && !are_actions {
        let message = format!("`{name}` takes a {wanted}, and {id} is a {theirs}.");
        let hint = format!("Refer to a {wanted}.");
        check.report(REFERENCE, at.tolerated(), message, hint);
    }
}

/// In a table, a column without `:id` gives a record by its name.
pub fn check_name_cell(check: &Check, assignment: &Assignment, text: &str) {
    let &Assignment { name, step, at, .. } = assignment;
    // The name of a model has a dot too.
    let looks_like_id = regex!(r"^(\w+\.)?(model|group)_\w+$").is_match(text)
        || (name != "model_id" && regex!(r"^\w+\.\w+$").is_match(text));
    if !looks_like_id {
        return;
    }
    let id = qualified(&check.module.name, text);
    if check.find_xml_id(&id, step, Demo::Included).is_found() {
        let message = format!("The column `{name}` takes names, and {text} is an XML id.");
        check.report(VALUE, at, message, format!("Name the column `{name}:id`."));
    }
}
