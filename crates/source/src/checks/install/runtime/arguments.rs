//! Arguments that the function which gets them is known to refuse.

use odoo_facts::FieldKind;
use ruff_python_ast::{Expr, ExprCall};
use sdd_base::text::regex;

use super::site::Site;
use crate::addons::python::{items, last_name, string};
use crate::addons::typing::{Mention, Misuse, Reading, Role};
use crate::checks::rules;

rules! {
    /// These calls are well-formed Python, and raise when they run:
    ///
    /// - a translated text whose placeholders do not match the values that it is given;
    /// - a list for `IN %s` in SQL, which the driver turns into an array;
    /// - a text for `b64encode`, bytes for `StringIO`, or a date for `strptime`;
    /// - the list from `read`, `search_read` or `copy_data`, taken for one dictionary;
    /// - records in the values of `create`, where a Many2one takes an id;
    /// - a row of `_read_group` read by a field's name. From Odoo 17 on, a row is a tuple.
    ///
    /// # Example
    ///
    /// ```python
    /// self.env.cr.execute("SELECT name FROM library_book WHERE id IN %s", [self.ids])
    /// ```
    ///
    /// # Fix
    ///
    /// Give what the finding says: here, `tuple(self.ids)`.
    pub WRONG_VALUE = Warn "wrong-value": "A value of a kind that its receiver refuses.";
}

pub fn check_call(site: &Site, call: &ExprCall) {
    match last_name(&call.func) {
        "_" => check_placeholders(site, call),
        "execute" => check_query(site, call),
        _ => {}
    }
}

fn check_placeholders(site: &Site, call: &ExprCall) {
    let arguments = &call.arguments;
    let Some(text) = arguments.args.first().and_then(string) else {
        return;
    };
    let given: Option<Vec<_>> = arguments
        .keywords
        .iter()
        .map(|one| one.arg.as_deref())
        .collect();
    let Some(given) = given.filter(|_| !arguments.args.iter().any(Expr::is_starred_expr)) else {
        return;
    };
    let text = text.replace("%%", "");
    let values = arguments.args.len() - 1;
    let places = regex!(r"%[-+#0 ]*[\d.]*[a-z]").find_iter(&text).count();
    let mut named = regex!(r"%\((\w+)\)").captures_iter(&text);
    let fault = if values > 0 && places != values && !text.contains("%(") {
        format!("has {places} of `%s`, and is given {values}")
    } else if !given.is_empty()
        && let Some(lacking) = named.find(|found| !given.contains(&&found[1]))
    {
        format!("has the placeholder `{}`, and is not given it", &lacking[1])
    } else {
        return;
    };
    let hint = "Give one value for each placeholder, under the same name.";
    site.report(
        WRONG_VALUE,
        site.at(call),
        format!("This text {fault}."),
        hint,
    );
}

fn check_query(site: &Site, call: &ExprCall) {
    let [query, values] = &*call.arguments.args else {
        return;
    };
    let Some((query, values)) = string(query).zip(items(values)) else {
        return;
    };
    let places = regex!(r"(?i)%%|(\bIN\s*)?%s").captures_iter(query);
    for (place, value) in places.filter(|place| &place[0] != "%%").zip(values) {
        let is_list = value.is_list_expr()
            || value.is_list_comp_expr()
            || (value.is_attribute_expr() && last_name(value) == "ids");
        if place.get(1).is_some() && is_list {
            let message = "`IN %s` is given a list, which PostgreSQL refuses.";
            site.report(
                WRONG_VALUE,
                site.at(value),
                message,
                "Give a tuple, or write `= ANY(%s)`.",
            );
        }
    }
}

pub fn check_created_value<'a>(site: &Site<'_, 'a>, reading: &Reading, mention: &Mention<'a, '_>) {
    // Only a value that goes straight into its column is refused.
    if let Role::Value(value) = mention.role
        // `env["model"]` is no record, and counts as False.
 && !value.is_subscript_expr()
 && !is_empty_browse(value)
        && reading.records_at(value).is_some()
        && let Some(field) = site.optional_field(&mention.model, mention.path)
        && field.kind() == Some(FieldKind::Many2one)
        && field.is_stored() == Some(true)
        && !field.is_computed()
        && field.flag("company_dependent") == Some(false)
    {
        let message = format!(
            "`create` is given records for `{}`, and takes an id.",
            mention.path
        );
        site.report(WRONG_VALUE, site.at(value), message, "Add `.id`.");
    }
}

pub fn report_misuse(site: &Site, expr: &Expr, misuse: Misuse) {
    let (message, hint) = match misuse {
        Misuse::RowByName => (
            "A row of `_read_group` is a tuple, and is read here like a dictionary.",
            "Unpack it: `for partner, total in rows`. A grouped Many2one is a record.",
        ),
        Misuse::BytesForText => (
            "`StringIO` is given bytes, and takes a text.",
            "Add `.decode()`.",
        ),
        Misuse::DateForText => (
            "`strptime` is given a date, and takes a text.",
            "Use the value as it is.",
        ),
        Misuse::ListByName => (
            "This is a list with one dictionary for each record, and is read like one dictionary.",
            "Loop over it, or take the first with [0].",
        ),
        Misuse::TextForBytes => (
            "`b64encode` is given a text, and takes bytes.",
            "Add `.encode()`.",
        ),
    };
    site.report(WRONG_VALUE, site.at(expr), message, hint);
}

fn is_empty_browse(value: &Expr) -> bool {
    let call = value.as_call_expr();
    call.is_some_and(|call| last_name(&call.func) == "browse" && call.arguments.is_empty())
}
