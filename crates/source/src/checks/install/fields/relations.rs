//! Relational fields: their models, their inverses and their `ondelete`.

use std::rc::Rc;

use odoo_facts::{FieldKind, changes};

use super::declared::DeclaredField;
use crate::addons::ModelKind;
use crate::addons::python::Literal;
use crate::addons::registry::{Field, Model};
use crate::checks::install::check::Check;
use crate::checks::install::names::{require_field, require_model};
use crate::checks::install::queries::is_transient;
use crate::checks::rules;

rules! {
    /// Odoo sets up each relation, with its foreign key or its table, while it installs the module.
    /// This rule reports:
    ///
    /// - a relational field that names no model;
    /// - an `ondelete` that Odoo does not know, `"set null"` on a required field, or a `Many2one`
    ///   that restricts the deletion of a model such as `ir.model`;
    /// - a stored `Many2one` from a `Model` to a `TransientModel`;
    /// - a `One2many` without an inverse field, or whose inverse is no `Many2one`;
    /// - a `Many2many` whose table has too long a name, has two columns of one name, or is also
    ///   that of another field.
    ///
    /// # Example
    ///
    /// On the model `library.book`:
    ///
    /// ```python
    /// similar_ids = fields.Many2many("library.book")
    /// ```
    ///
    /// # Fix
    ///
    /// Give the argument that the finding asks for. Here, name the table and both columns:
    ///
    /// ```python
    /// similar_ids = fields.Many2many("library.book", "book_similar_rel", "book_id", "other_id")
    /// ```
    pub RELATION = Error "field-relation":
        "A relational field without a model, or with a wrong inverse, `ondelete` or table.";
}

/// What a foreign key may do, in lower case.
const ONDELETE_POLICIES: [&str; 6] = [
    "",
    "cascade",
    "restrict",
    "set null",
    "no action",
    "set default",
];

pub fn require_comodel<'a>(
    check: &Check<'a>,
    declared: &DeclaredField,
    comodel: &str,
) -> Option<Rc<Model<'a>>> {
    // Every version looks for the inverse of a One2many on the other model.
    let has_inverse =
        declared.kind == FieldKind::One2many && declared.own.get("inverse_name").is_some();
    let at = if has_inverse {
        declared.at
    } else {
        check.refused_in(changes::STRICT_FIELDS, declared.at)
    };
    let role = format_args!("The field `{}`", declared.name);
    require_model(check, comodel, at, role)
}

/// Checks that the field names a model that exists, and gives that model.
pub fn check_comodel<'a>(check: &Check<'a>, declared: &DeclaredField) -> Option<Rc<Model<'a>>> {
    let Some(comodel) = declared.field.get("comodel_name") else {
        let at = check.refused_in(changes::STRICT_FIELDS, declared.at);
        let message = format!("`{}` names no model.", declared.name);
        let hint = "Give the model's name as the first argument.";
        check.report(RELATION, at, message, hint);
        return None;
    };
    require_comodel(check, declared, comodel.text()?)
}

pub fn check_many2one(check: &Check, declared: &DeclaredField) {
    let Some(comodel) = check_comodel(check, declared) else {
        return;
    };
    check_ondelete(check, declared, &comodel);
    if changes::is_meta_model(&comodel.name) {
        check_does_not_restrict(check, declared, &comodel.name);
    }
    let is_regular = declared.model.kind == Some(ModelKind::Regular);
    if is_regular && is_transient(&comodel) && declared.is_in_database() {
        let message = format!(
            "`{}` leads from a Model to the TransientModel {}.",
            declared.name, comodel.name
        );
        let hint = "Put the Many2one on the transient side.";
        check.report(RELATION, declared.at, message, hint);
    }
}

fn check_ondelete(check: &Check, declared: &DeclaredField, comodel: &Model) {
    let &DeclaredField { name, at, .. } = declared;
    let Some(policy) = declared.field.text("ondelete") else {
        return;
    };
    if policy == "set null" && declared.is_required() {
        let message = format!("`{name}` is required, so its ondelete cannot be \"set null\".");
        check.report(RELATION, at, message, "Write \"restrict\" or \"cascade\".");
    }
    let has_foreign_key = declared.is_in_database() && comodel.has_table();
    if has_foreign_key && !ONDELETE_POLICIES.contains(&&*policy.to_lowercase()) {
        let message = format!("`{name}` has ondelete=\"{policy}\".");
        let hint = "Write \"set null\", \"restrict\" or \"cascade\".";
        check.report(RELATION, at, message, hint);
    }
}

/// For a Many2one to a model whose records an uninstall must be free to delete.
fn check_does_not_restrict(check: &Check, declared: &DeclaredField, comodel: &str) {
    let DeclaredField { name, field, .. } = declared;
    let restricts_by_default = field.get("ondelete").is_none()
        && !field.is_remote()
        && declared.is_required()
        && !is_transient(declared.model);
    let message = if field.text("ondelete") == Some("restrict") {
        format!("`{name}` cannot restrict the deletion of {comodel} records.")
    } else if restricts_by_default {
        format!(
            "`{name}` is required, so it restricts the deletion of {comodel} records, which Odoo \
             forbids."
        )
    } else {
        return;
    };
    check.report(
        RELATION,
        declared.at,
        message,
        "Write ondelete=\"cascade\".",
    );
}

pub fn check_one2many(check: &Check, declared: &DeclaredField) {
    let Some(comodel) = check_comodel(check, declared) else {
        return;
    };
    match declared.field.get("inverse_name") {
        Some(Literal::Text(inverse)) => check_inverse(check, declared, &comodel, inverse),
        None if declared.is_in_database() && !declared.field.is_computed() => {
            let at = check.refused_in(changes::STRICT_FIELDS, declared.at);
            let message = format!("The One2many `{}` names no inverse field.", declared.name);
            let hint = "Give the Many2one of the other model as the second argument.";
            check.report(RELATION, at, message, hint);
        }
        _ => {}
    }
}

fn check_inverse<'a>(
    check: &Check<'a>,
    declared: &DeclaredField,
    comodel: &Model<'a>,
    inverse: &str,
) {
    let &DeclaredField { name, at, .. } = declared;
    let role = format_args!("The One2many `{name}`");
    let inverse = require_field(check, comodel, inverse, at, role);
    let Some(kind) = inverse.as_ref().and_then(Field::kind) else {
        return;
    };
    let holds_id = matches!(
        kind,
        FieldKind::Many2one | FieldKind::Many2oneReference | FieldKind::Integer
    );
    if !holds_id && declared.is_stored() {
        let message = format!("The inverse of `{name}` is no Many2one.");
        let hint = format!(
            "Name the Many2one that leads from {} back here.",
            comodel.name
        );
        check.report(RELATION, at.tolerated(), message, hint);
    }
}
