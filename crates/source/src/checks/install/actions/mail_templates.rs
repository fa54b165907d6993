//! Records of `mail.template`, in the versions that write placeholders as `{{ … }}`.

use odoo_facts::changes;
use sdd_base::text::regex;

use crate::addons::data::{Given, Record, Value};
use crate::addons::registry::Model;
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::require_field;
use crate::checks::install::queries::{has_rows, referenced_model};
use crate::checks::install::values::forms::VALUE;

pub fn check_mail_template(check: &Check, record: Record, at: At) {
    if !changes::QWEB_MAIL_TEMPLATES.has(check.version) {
        return;
    }
    if let Some(model) = referenced_model(check, record) {
        check_printed_fields(check, record, &model, at);
    }
    if let Some(value) = record.values().find(has_old_placeholder) {
        let message = "`${…}` is sent as it stands from Odoo 15 on.";
        let hint = "Write {{ … }}, and <t t-out=\"…\"/> in the body.";
        check.report(VALUE, at.line(value.line).tolerated(), message, hint);
    }
}

fn has_old_placeholder(value: &Value) -> bool {
    let Some(field) = value.element else {
        return false;
    };
    let placeholder = regex!(r"\$\{\s*\(?object\.");
    field
        .subtree()
        .any(|node| placeholder.is_match(node.text()))
}

/// The fields that the template prints with no condition around them.
fn check_printed_fields<'a>(check: &Check<'a>, record: Record, model: &Model<'a>, at: At) {
    for value in record.values().filter(|value| value.field != "body_html") {
        let Given::Text(text) = value.given else {
            continue;
        };
        for found in regex!(r"\{\{\s*object\.(\w+)[\w.]*\s*\}\}").captures_iter(text) {
            check_printed_field(check, model, &found[1], at.line(value.line));
        }
    }
}

fn check_printed_field<'a>(check: &Check<'a>, model: &Model<'a>, name: &str, at: At) {
    let may_exist = matches!(name, "env" | "ids")
        || check.optional_field(model, name).is_some()
        || !check.method(model, name).is_missing();
    if may_exist {
        return;
    }
    // Odoo tries the template on a record, if there is one.
    let is_tried = changes::MAIL_TEMPLATES_ARE_TRIED.surely_has(check.version);
    let is_refused = is_tried && has_rows(check, model);
    let at = if is_refused { at } else { at.tolerated() };
    require_field(check, model, name, at, "The mail template");
}
