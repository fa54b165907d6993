//! A selection's values, and those that `selection_add` brings.

use super::declared::DeclaredField;
use crate::addons::python::Literal;
use crate::addons::registry::Field;
use crate::checks::install::check::Check;
use crate::checks::rules;

rules! {
    /// Odoo stores the values of each selection in the database, and must know what becomes of a
    /// record when the module that added its value is removed. This rule reports:
    ///
    /// - a selection without values, with an entry that is no pair, or with a key that is no
    ///   string;
    /// - a `selection_add` on a field that does not exist or that gets its values from a method;
    /// - a new value without a label;
    /// - a new value of a required field without an `ondelete` policy;
    /// - a policy that Odoo does not know, or `"set default"` on a field without a default.
    ///
    /// # Example
    ///
    /// The field that this extends is required:
    ///
    /// ```python
    /// state = fields.Selection(selection_add=[("lost", "Lost")])
    /// ```
    ///
    /// # Fix
    ///
    /// ```python
    /// state = fields.Selection(selection_add=[("lost", "Lost")], ondelete={"lost": "cascade"})
    /// ```
    SELECTION = Error "field-selection":
        "A selection without values, with keys that are no strings, or with a wrong \
         `selection_add` or `ondelete`.";
}

pub fn check_selection<'a>(check: &Check<'a>, declared: &DeclaredField<'_, 'a>) {
    let DeclaredField { own, field, .. } = declared;
    if entries(declared, "selection").iter().any(is_no_pair) {
        let hint = "Write [(\"key\", \"Label\"), …].";
        report(check, declared, "has an entry that is no pair", hint);
        return;
    }
    let mut all_keys = keys(declared, "selection").chain(keys(declared, "selection_add"));
    if all_keys.any(|key| key.is_known() && key.text().is_none()) {
        let hint = "Put each key in quotes.";
        report(check, declared, "has a key that is no string", hint);
        return;
    }
    let has_values = field.get("selection").is_some() || field.get("selection_add").is_some();
    if own.get("selection_add").is_some() {
        check_selection_add(check, declared);
    } else if !has_values && !may_be_delegated(check, declared) {
        let hint = "Give the list of (key, label) pairs as the first argument.";
        report(check, declared, "has no values", hint);
    }
}

fn report(check: &Check, declared: &DeclaredField, fault: &str, hint: &str) {
    let message = format!("The selection `{}` {fault}.", declared.name);
    check.report(SELECTION, declared.at, message, hint);
}

/// The entries of the list that this class gives as `argument`.
fn entries<'a>(declared: &DeclaredField<'_, 'a>, argument: &str) -> &'a [Literal] {
    let list = declared.own.get(argument);
    list.and_then(Literal::items).unwrap_or_default()
}

fn keys<'a>(declared: &DeclaredField<'_, 'a>, argument: &str) -> impl Iterator<Item = &'a Literal> {
    let entries = entries(declared, argument);
    entries.iter().filter_map(|entry| entry.items()?.first())
}

fn is_no_pair(entry: &Literal) -> bool {
    entry.is_known() && entry.items().is_none_or(|parts| parts.len() != 2)
}

/// Whether a model in `_inherits` may have the field, and so its values.
fn may_be_delegated(check: &Check, declared: &DeclaredField) -> bool {
    declared.model.delegates.iter().any(|delegate| {
        let parent = check.model(delegate.parent).found();
        parent.is_none_or(|parent| !check.field(&parent, declared.name).is_missing())
    })
}

fn check_selection_add(check: &Check, declared: &DeclaredField) {
    match declared.field.get("selection") {
        None if may_be_delegated(check, declared) => {}
        None => {
            let fault = "has `selection_add`, and there is no field to add to";
            let hint = "Write `selection`, or depend on the module that defines the field.";
            report(check, declared, fault, hint);
        }
        Some(Literal::Text(_) | Literal::Lambda) => {
            let fault = "gets its values from a method, so `selection_add` cannot extend it";
            report(check, declared, fault, "Override that method.");
        }
        Some(_) => check_added_values(check, declared),
    }
}

fn check_added_values(check: &Check, declared: &DeclaredField) {
    let Some(earlier) = earlier_values(declared) else {
        return;
    };
    // A key without a label only says where the new values stand among the earlier ones.
    for entry in entries(declared, "selection_add") {
        if let Some([Literal::Text(key)]) = entry.items()
            && !earlier.contains(&&**key)
        {
            let fault = format!("adds \"{key}\" without a label");
            report(check, declared, &fault, "Write (\"key\", \"Label\").");
            return;
        }
    }
    let policies = declared.own.get("ondelete").unwrap_or(&Literal::None);
    if !policies.is_known() {
        return;
    }
    for key in keys(declared, "selection_add").filter_map(Literal::text) {
        let policy = policies.get(key).map_or(Some("set null"), Literal::text);
        if let Some(policy) = policy
            && !earlier.contains(&key)
        {
            check_policy(check, declared, key, policy);
        }
    }
}

/// The values that the field has before this class adds to them.
fn earlier_values<'a>(declared: &DeclaredField<'_, 'a>) -> Option<Vec<&'a str>> {
    // The last definition comes first.
    let all = &declared.field.definitions;
    let own = all
        .iter()
        .position(|definition| std::ptr::eq(*definition, declared.own))?;
    let definitions = all[own + 1..].to_vec();
    if definitions.is_empty() {
        return None;
    }
    let earlier = Field {
        definitions,
        delegated_to: None,
    };
    earlier.selection()
}

/// `policy` says what an uninstall does to the records that have the new value `key`.
fn check_policy(check: &Check, declared: &DeclaredField, key: &str, policy: &str) {
    let field = &declared.field;
    match policy {
        "set null" if declared.is_required() => {
            let fault = format!("is required, so the new value \"{key}\" needs an ondelete policy");
            let hint = format!("Add ondelete={{\"{key}\": \"set default\"}}, or \"cascade\".");
            report(check, declared, &fault, &hint);
        }
        "set default" if field.get("default").is_none() && !field.is_remote() => {
            let fault = "has the policy \"set default\" and no default";
            let hint = "Give it a default, or write \"cascade\".";
            report(check, declared, fault, hint);
        }
        "set null" | "set default" | "cascade" => {}
        _ if sets_other_value(field, policy) => {}
        _ => {
            let fault = format!("has the ondelete policy \"{policy}\"");
            let hint = "Write \"set null\", \"set default\", \"set <value>\" or \"cascade\".";
            report(check, declared, &fault, hint);
        }
    }
}

/// Whether the policy is `set <value>`, with a value that the field may have.
fn sets_other_value(field: &Field, policy: &str) -> bool {
    let Some(value) = policy.strip_prefix("set ") else {
        return false;
    };
    field.selection().is_none_or(|all| all.contains(&value))
}
