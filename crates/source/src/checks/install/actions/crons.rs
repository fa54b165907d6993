//! When a cron runs. Its code is checked like that of any server action.

use odoo_facts::changes;

use crate::addons::data::{Given, Record};
use crate::checks::install::check::{At, Check};
use crate::checks::install::values::forms::VALUE;

pub fn check_interval(check: &Check, record: Record, at: At) {
    if let Some(interval) = record.value("interval_number")
        && matches!(interval.given, Given::Text("0") | Given::Eval("0"))
    {
        let at = check.refused_in(changes::STRICT_FIELDS, at.line(interval.line));
        let message = "A cron's `interval_number` must be above 0.";
        check.report(VALUE, at, message, "Write 1 or more.");
    }
}
