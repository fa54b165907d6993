//! A `<filter>` in a search view.

use odoo_facts::changes;
use sdd_base::text::regex;

use super::elements::ELEMENT;
use super::expressions::check_view_domain;
use super::level::Level;
use super::whole_view::WholeView;
use crate::addons::views::tree::Id;
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::require_field;

pub fn check_filter<'a>(view: &WholeView<'_, 'a>, node: Id, level: &mut Level<'_, 'a>, at: At<'a>) {
    let WholeView { check, tree, .. } = view;
    if let Some(domain) = tree.given(node, "domain") {
        let name = tree.get(node, "name").unwrap_or_default();
        let role = format_args!("The domain of the filter `{name}`");
        check_view_domain(check, domain, level.model.clone(), level, at, &role);
    }
    let Some(date) = tree.given(node, "date") else {
        return;
    };
    if let Some(model) = &level.model {
        require_field(check, model, date, at.tolerated(), "The filter's `date`");
    }
    if let Some(periods) = tree.given(node, "default_period")
        && changes::RELATIVE_PERIODS.has(check.version)
    {
        let at = check.by_version(changes::RELATIVE_PERIODS, at);
        check_periods(check, periods, at);
    }
}

fn check_periods(check: &Check, periods: &str, at: At) {
    let known =
        regex!(r"^((year|month)([-+][1-9]\d*)?|(first|second|third|fourth)_quarter|custom_.*)$");
    if let Some(period) = periods.split(',').find(|period| !known.is_match(period)) {
        let message = format!("`{period}` is no default_period in Odoo {}.", check.version);
        let hint = "Write month, year, month-1, year-1 or first_quarter.";
        check.report(ELEMENT, at, message, hint);
    }
}
