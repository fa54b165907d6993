//! A model's `_inherits`: the models to which it delegates, and the fields that link to them.

use odoo_facts::{FieldKind, changes};

use super::attributes::{ATTRIBUTE, attribute};
use crate::addons::python::{Class, Literal};
use crate::addons::registry::{Field, Model};
use crate::checks::install::check::{At, Check, Located};
use crate::checks::install::names::{require_field, require_model};

pub fn check_delegates<'a>(check: &Check<'a>, class: &Class, model: &Model<'a>, at: At) {
    let Some(Located { value, at }) = attribute(class, "_inherits", at) else {
        return;
    };
    if value.truth() == Some(true) && value.pairs().is_empty() {
        let hint = "Write {\"parent.model\": \"link_field\"}, or use `_inherit`.";
        check.report(ATTRIBUTE, at, "`_inherits` is not a dictionary.", hint);
        return;
    }
    for (parent, link) in value.pairs() {
        if let Some(parent) = parent.text()
            && let Some(link) = link.text()
        {
            check_delegate(check, model, parent, link, at);
        }
    }
}

fn check_delegate<'a>(check: &Check<'a>, model: &Model<'a>, parent: &str, link: &str, at: At) {
    if require_model(check, parent, at, "`_inherits`").is_none() {
        return;
    }
    let at = check.refused_in(changes::STRICT_FIELDS, at);
    if let Some(field) = require_field(check, model, link, at, "`_inherits`")
        && !may_be_link(&field)
    {
        let message = format!(
            "`{link}` in `_inherits` must be a required Many2one that cascades or restricts."
        );
        let hint = format!(
            "Write {link} = fields.Many2one(\"{parent}\", required=True, ondelete=\"cascade\")."
        );
        check.report(ATTRIBUTE, at, message, hint);
    }
}

/// What cannot be read counts as correct.
fn may_be_link(field: &Field) -> bool {
    let ondelete = field.get("ondelete").and_then(Literal::text);
    field.kind().is_none_or(|kind| kind == FieldKind::Many2one)
        && field.flag("required") != Some(false)
        && ondelete.is_none_or(|policy| matches!(&*policy.to_lowercase(), "cascade" | "restrict"))
}
