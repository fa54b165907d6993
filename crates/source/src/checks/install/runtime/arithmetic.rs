//! Calculations that Python refuses, always or for an empty field.

use ruff_python_ast::{Expr, Operator, StmtFunctionDef};

use sdd_base::text::regex;

use super::site::Site;
use crate::addons::python::{Class, Literal};
use crate::addons::typing::{Arithmetic, Manner, Plain, Reading};
use crate::checks::rules;

rules! {
    /// A Date field holds a `date`, and a Datetime field a `datetime`. Python neither compares the
    /// two nor adds a number to them, and it raises a TypeError when the line runs.
    ///
    /// # Example
    ///
    /// ```python
    /// due = fields.Date(default=lambda self: fields.Date.today() + 30)
    /// ```
    ///
    /// # Fix
    ///
    /// Add a `timedelta(days=30)`. To compare a datetime with a date, take its `.date()`.
    MIXED = Warn "mixed-types": "A calculation or a comparison of values that do not go together.";

    /// Odoo runs the compute methods of a form as soon as the user presses New, when numbers are 0
    /// and texts are `False`. This rule reports a compute method that divides by a field of its own
    /// record, or joins such a field to a text with `+`, and that never tests the field.
    ///
    /// # Example
    ///
    /// ```python
    /// for line in self:
    ///     line.unit_price = line.amount / line.quantity
    /// ```
    ///
    /// # Fix
    ///
    /// Test the field first: `line.amount / line.quantity if line.quantity else 0`. For a text,
    /// write `(line.code or "")`.
    EMPTY = Warn "empty-value": "A compute method that fails while a field is still empty.";
}

pub fn check_types(site: &Site, arithmetic: &Arithmetic) {
    use Plain::{Date, Datetime, Number, Text};
    let (Some(left), Some(right)) = (arithmetic.left.1, arithmetic.right.1) else {
        return;
    };
    let is_sum = matches!(arithmetic.operator, Some(Operator::Add | Operator::Sub));
    if arithmetic.operator.is_some() && !is_sum {
        return;
    }
    let hint = match (left, right) {
        (Date, Datetime) | (Datetime, Date) => "Take the datetime's `.date()`.",
        (Date | Datetime, Number) | (Number, Date | Datetime) => {
            "To move a date, add a timedelta(days=…)."
        }
        (Date | Datetime, Text) | (Text, Date | Datetime) => {
            "Convert one of them, with fields.Date.to_date or fields.Date.to_string."
        }
        (Number, Text) | (Text, Number) => "Convert one of them, with str() or float().",
        _ => return,
    };
    let message = format!(
        "`{}` is {} and `{}` is {}, so this raises a TypeError.",
        site.source(arithmetic.left.0),
        in_words(left),
        site.source(arithmetic.right.0),
        in_words(right),
    );
    site.report(MIXED, site.at(arithmetic.left.0), message, hint);
}

fn in_words(plain: Plain) -> &'static str {
    match plain {
        Plain::Date => "a date",
        Plain::Datetime => "a datetime",
        Plain::Number => "a number",
        Plain::Text => "a text",
        Plain::Bytes => "bytes",
    }
}

pub fn check_empty_values<'a>(
    site: &Site<'_, 'a>,
    class: &Class,
    function: &StmtFunctionDef,
    reading: &Reading<'a, '_>,
) {
    let is_compute = function.name.as_str() == "_compute_display_name"
        || class.names_method_in("compute", &function.name);
    // Any condition may be what keeps a new record out.
    if !is_compute || regex!(r"\b(if|and|try|filtered)\b").is_match(site.source(function)) {
        return;
    }
    for arithmetic in &reading.arithmetic {
        let Arithmetic { left, right, .. } = *arithmetic;
        match (arithmetic.operator, left.1, right.1) {
            (Some(Operator::Div | Operator::FloorDiv), _, Some(Plain::Number)) => {
                report_if_empty(site, reading, right.0, "0, and nothing can be divided by 0");
            }
            (Some(Operator::Add), Some(Plain::Text), Some(Plain::Text)) => {
                for part in [left.0, right.0] {
                    report_if_empty(
                        site,
                        reading,
                        part,
                        "False, which cannot be added to a text",
                    );
                }
            }
            _ => {}
        }
    }
}

fn report_if_empty<'a>(site: &Site<'_, 'a>, reading: &Reading<'a, '_>, expr: &Expr, empty: &str) {
    let Some(access) = reading
        .access_at(expr)
        .filter(|access| access.records.is_self)
    else {
        return;
    };
    let Some(field) = site.optional_field(&access.records.model, access.name()) else {
        return;
    };
    let has_default = field
        .get("default")
        .map(Literal::truth)
        .is_some_and(|truth| truth != Some(false));
    let mut accesses = reading.accesses.iter();
    let is_assigned = accesses
        .any(|other| other.name() == access.name() && matches!(other.manner, Manner::Assign(_)));
    if !has_default && !is_assigned && !field.is_computed() {
        let message = format!("On a new record `{}` is {empty}.", site.source(expr));
        site.report(
            EMPTY,
            site.at(expr),
            message,
            "Test the field first, or give it a default.",
        );
    }
}
