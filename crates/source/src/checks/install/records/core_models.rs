//! Some of Odoo's own models ask more of a record than their fields do. This chooses their rules.

use crate::addons::data::Record;
use crate::checks::install::access::record_rules;
use crate::checks::install::actions::{self, code, crons, mail_templates, reports, windows};
use crate::checks::install::check::{At, Check};

pub fn check_core_record(check: &Check, record: Record, at: At) {
    let model = record.model();
    if model.starts_with("ir.actions.") {
        actions::check_url_path(check, record, at);
    }
    match model {
        "ir.rule" => record_rules::check_record_rule(check, record, at),
        "ir.actions.server" | "ir.cron" => {
            code::check_code(check, record, at);
            crons::check_interval(check, record, at);
        }
        "ir.actions.act_window" => windows::check_window_action(check, record, at),
        "ir.actions.report" => reports::check_report(check, record, at),
        "mail.template" => mail_templates::check_mail_template(check, record, at),
        _ => {}
    }
}
