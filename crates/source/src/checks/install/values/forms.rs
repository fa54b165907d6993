//! The form that a value must have for each kind of field.

use std::str::FromStr;

use odoo_facts::FieldKind;
use sdd_base::text::{quote, regex};

use super::assignment::Assignment;
use crate::checks::install::check::{At, Check};
use crate::checks::rules;

rules! {
    /// The loader converts each value to the type of its field, and stops if it cannot. This rule
    /// reports:
    ///
    /// - a number, a date or a time in the wrong form, and a CSV cell that is no boolean;
    /// - a value that is no key of the selection;
    /// - a `Many2one` that is given text or a list, and a `One2many` or `Many2many` that is not
    ///   given a list of complete commands;
    /// - an XML id in a CSV column that lacks `:id`;
    /// - a wrong `path` of an action, and a cron whose interval is 0;
    /// - as a warning, an action's `context` that is not Python, and `${…}` in a mail template from
    ///   Odoo 15 on.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="published_on">31/12/2024</field>
    /// <field name="tag_ids" ref="tag_novel"/>
    /// ```
    ///
    /// # Fix
    ///
    /// ```xml
    /// <field name="published_on">2024-12-31</field>
    /// <field name="tag_ids" eval="[(4, ref('tag_novel'))]"/>
    /// ```
    pub VALUE = Error "record-value": "A value that the field's type or selection does not take.";
}

pub const MANY2ONE_FORM: &str = "ref=\"module.xml_id\"";

/// What to write instead, if the text is no value for that kind of field.
pub fn expected_form(kind: FieldKind, text: &str) -> Option<&'static str> {
    if text.is_empty() {
        return None;
    }
    match kind {
        FieldKind::Integer if !is_number::<i64>(text) => Some("a whole number"),
        FieldKind::Float | FieldKind::Monetary if !is_number::<f64>(text) => {
            Some("a number, with a point for decimals")
        }
        FieldKind::Date if leading_date(text).is_none() => Some("a date as YYYY-MM-DD"),
        FieldKind::Datetime if !is_datetime(text) => Some("a time as YYYY-MM-DD HH:MM:SS"),
        FieldKind::Many2one if text.trim().parse::<i64>().is_err() => Some(MANY2ONE_FORM),
        FieldKind::One2many | FieldKind::Many2many if !text.trim().is_empty() => {
            Some("eval=\"[(4, ref('module.xml_id'))]\"")
        }
        _ => None,
    }
}

/// Python allows blanks around a number, and underscores in it.
fn is_number<T: FromStr>(text: &str) -> bool {
    text.trim().replace('_', "").parse::<T>().is_ok()
}

fn leading_date(text: &str) -> Option<jiff::civil::Date> {
    let parts = regex!(r"^(\d{4})-(\d\d?)-(\d\d?)").captures(text)?;
    let year = parts[1].parse().unwrap_or(0);
    let month = parts[2].parse().unwrap_or(0);
    let day = parts[3].parse().unwrap_or(0);
    jiff::civil::Date::new(year, month, day).ok()
}

fn is_datetime(text: &str) -> bool {
    leading_date(text).is_some() && regex!(r"^[\d-]+($| \d)").is_match(text)
}

pub fn check_form(check: &Check, assignment: &Assignment, text: &str) {
    if let Some(form) = expected_form(assignment.kind(), text) {
        report_wrong_form(check, assignment, text, form);
    }
}

/// A cell of a table, for a Boolean field.
pub fn check_flag_cell(check: &Check, assignment: &Assignment, text: &str) {
    let flags = ["", "0", "1", "true", "false", "yes", "no"];
    if !flags.contains(&&*text.to_lowercase()) {
        report_wrong_form(check, assignment, text, "1 or 0");
    }
}

/// The text of a `<field>` whose `type` is `int` or `float`.
pub fn check_typed_number(check: &Check, xml_type: &str, text: &str, at: At) {
    let kind = if xml_type == "int" {
        FieldKind::Integer
    } else {
        FieldKind::Float
    };
    if text.trim() != "None"
        && let Some(form) = expected_form(kind, text)
    {
        let message = format!("{} is no {xml_type}.", quote(text, 60));
        check.report(VALUE, at, message, format!("Write {form}."));
    }
}

pub fn report_wrong_form(check: &Check, assignment: &Assignment, given: &str, form: &str) {
    let &Assignment { name, at, .. } = assignment;
    let kind = assignment.kind();
    let message = format!(
        "The {kind} field `{name}` cannot take {}.",
        quote(given, 60)
    );
    check.report(VALUE, at, message, format!("Write {form}."));
}
