//! Records of `ir.actions.report`.

use crate::addons::data::Record;
use crate::checks::install::check::{At, Check, Located};
use crate::checks::install::names::require_model;
use crate::checks::install::queries::{installed_id, text_of};
use crate::checks::rules;

rules! {
    /// The `report_name` of a QWeb report is the XML id of its template, with the module. Odoo
    /// looks it up only when it prints. So the module installs, and the first user who prints the
    /// report gets an error.
    ///
    /// # Example
    ///
    /// ```xml
    /// <field name="report_name">report_book_label</field>
    /// ```
    ///
    /// # Fix
    ///
    /// Write the id with its module, and list the template's file in `data`:
    ///
    /// ```xml
    /// <field name="report_name">library.report_book_label</field>
    /// ```
    REPORT = Warn "report-template": "A report whose template does not exist.";
}

pub fn check_report(check: &Check, record: Record, at: At) {
    if let Some(model) = text_of(record, "model", at) {
        require_model(check, model.value, model.at.tolerated(), "The report");
    }
    let is_qweb = record
        .text("report_type")
        .is_none_or(|kind| kind.starts_with("qweb"));
    if is_qweb
        && let Some(Located { value: id, at }) = text_of(record, "report_name", at)
        && (!id.contains('.') || installed_id(check, id).is_missing())
    {
        let message = format!("The report's template {id} does not exist.");
        let near = check.suggest_id(id, &check.module.name);
        let hint = format!("Write module.template_id.{near}");
        check.report(REPORT, at, message, hint);
    }
}
