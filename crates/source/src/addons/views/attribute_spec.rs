//! What an `<attribute>` element makes of the old value of an attribute.

use std::borrow::Cow;

use odoo_facts::changes;

use super::tree::Author;
use crate::addons::xml::Element;

/// The new value of the attribute `name`, or why Odoo refuses the element.
pub(super) fn new_value<'a>(
    spec: Element<'a>,
    name: &str,
    old: &str,
    author: Author<'a>,
    version: u32,
) -> Result<Cow<'a, str>, String> {
    let has_expressions = !changes::ATTRS.has(version);
    let is_strict = changes::STRICT_ATTRIBUTE_SPECS.surely_has(version);
    if is_strict && let Some(key) = unknown_key(spec) {
        return Err(format!(
            "<attribute> takes name, add, remove and separator, not `{key}`"
        ));
    }
    let edit = Edit {
        add: spec.given("add"),
        remove: spec.given("remove"),
    };
    if edit.add.is_none() && edit.remove.is_none() {
        return Ok(match name {
            "name" => author.numbered(spec.text()),
            _ => spec.text().into(),
        });
    }
    if !spec.text().is_empty() {
        return Err("<attribute> with `add` or `remove` can have no text".to_owned());
    }
    if has_expressions && holds_expression(name) {
        if let Some(operator @ ("and" | "or")) = spec.get("separator").map(str::trim) {
            return Ok(edit.on_condition(old, operator).into());
        }
        if is_strict {
            return Err(format!(
                "`{name}` is an expression, so its separator must be \"and\" or \"or\""
            ));
        }
    }
    let separator = spec.given("separator").unwrap_or(",");
    Ok(edit.on_list(old, separator).into())
}

fn unknown_key(spec: Element<'_>) -> Option<&str> {
    let is_known = |key: &str| {
        matches!(key, "name" | "add" | "remove" | "separator") || key.starts_with("data-oe-")
    };
    let mut keys = spec.attributes().map(|attribute| attribute.name);
    keys.find(|key| !is_known(key))
}

fn holds_expression(attribute: &str) -> bool {
    matches!(
        attribute,
        "readonly" | "required" | "invisible" | "column_invisible" | "t-if" | "t-elif"
    ) || attribute.starts_with("decoration-")
}

/// The `add` and `remove` of one element. The removal comes first.
struct Edit<'a> {
    add: Option<&'a str>,
    remove: Option<&'a str>,
}

impl Edit<'_> {
    fn on_list(&self, old: &str, separator: &str) -> String {
        let removed = items(self.remove.unwrap_or_default(), separator);
        let mut values = items(old, separator);
        values.retain(|value| !removed.contains(value));
        values.extend(items(self.add.unwrap_or_default(), separator));
        values.join(separator)
    }

    fn on_condition(&self, old: &str, operator: &str) -> String {
        let kept = match self.remove {
            Some(part) => without_part(old, operator, part),
            None => old.to_owned(),
        };
        match self.add {
            Some(add) if kept.is_empty() => add.to_owned(),
            Some(add) => format!("({kept}) {operator} ({add})"),
            None => kept,
        }
    }
}

fn items<'a>(list: &'a str, separator: &str) -> Vec<&'a str> {
    if separator == " " {
        return list.split_whitespace().collect();
    }
    let trimmed = list.split(separator).map(str::trim);
    trimmed.filter(|item| !item.is_empty()).collect()
}

/// Like Odoo, this works on the text of the condition and does not parse it.
fn without_part(condition: &str, operator: &str, part: &str) -> String {
    if condition.trim_matches(['(', ')']) == part.trim_matches(['(', ')']) {
        return String::new();
    }
    let forms = [
        format!("({part}) {operator} "),
        format!(" {operator} ({part})"),
        format!("{part} {operator} "),
        format!(" {operator} {part}"),
    ];
    match forms.iter().find(|form| condition.contains(*form)) {
        Some(form) => condition.replacen(form, "", 1),
        None => condition.to_owned(),
    }
}
