//! Turns `attrs` and `states` into `invisible`, `readonly`, `required` and `column_invisible`.

use odoo_facts::FieldKind;
use odoo_facts::changes::{ATTRS, Subject};
use roxmltree::Node;

use super::conditions::{Condition, Translator};
use super::embedded::Embedded;
use super::markup::{self, children, tag};
use super::spots::{self, Area, Role, Spot};
use crate::addons::python;
use crate::port::edits::{Edit, Edits, Span};
use crate::port::job::Job;
use crate::port::python::syntax::text_of;

const MODIFIERS: [&str; 4] = ["invisible", "readonly", "required", "column_invisible"];

/// A plain `invisible` in a list used to hide the column, and now hides only its cells.
pub fn port_columns(job: &Job, root: Node, edits: &mut Edits) {
    if !job.trip.leaves(ATTRS) {
        return;
    }
    for Spot {
        node,
        context,
        role,
    } in spots::of_file(job, root)
    {
        let (name, value) = match role {
            Role::Content if matches!(tag(node), "field" | "button") => {
                let whole = markup::attribute_span(node, "invisible");
                let name = whole.map(|whole| whole.start..whole.start + "invisible".len());
                (name, node.attribute("invisible"))
            }
            Role::Attribute(_) if node.attribute("name") == Some("invisible") => {
                (markup::value_span(node, "name"), node.text())
            }
            _ => continue,
        };
        let Some(name) = name.filter(|_| value.is_some_and(is_same_for_all_rows)) else {
            continue;
        };
        match context.area {
            Area::List if !node.has_attribute("column_invisible") => {
                edits.rename(name, "column_invisible");
            }
            Area::Unknown => {
                let advice = "If this is a column of a list, write column_invisible: invisible \
                    now hides only its cells.";
                edits.leave(name.start, advice);
            }
            _ => {}
        }
    }
}

fn is_same_for_all_rows(code: &str) -> bool {
    python::expression(code).is_ok_and(|expr| {
        let mut names = python::free_names(&expr).into_iter();
        names.all(|name| matches!(name, "context" | "true" | "false"))
    })
}

pub fn port(job: &Job, root: Node, edits: &mut Edits) {
    if job.trip.has(ATTRS) {
        return;
    }
    let advice = job.advice(Subject::Markup, "@attrs").unwrap_or_default();
    let advice = advice.replacen("@attrs", "attrs or states", 1);
    for spot in spots::of_file(job, root) {
        let node = spot.node;
        let is_on_element = node.has_attribute("attrs") || node.has_attribute("states");
        let parts = match spot.role {
            Role::Content if is_on_element => on_element(job, &spot, edits),
            Role::Locator(_) if is_on_element => None,
            Role::Attribute(_) if is_first_old_attribute(node) => in_attributes(job, &spot, edits),
            _ => continue,
        };
        match parts {
            Some(parts) => edits.rewrite(parts, "attrs or states → Python conditions"),
            None => edits.leave(node.range().start, &advice),
        }
    }
    // A module may build parts of its views from a template.
    for node in markup::with_tag(root, "template").flat_map(|template| template.descendants()) {
        let names = ["attrs", "t-att-attrs", "t-attf-attrs"];
        if names.into_iter().any(|name| node.has_attribute(name)) {
            edits.leave(node.range().start, &advice);
        }
    }
}

fn is_old_attribute(node: &Node) -> bool {
    matches!(node.attribute("name"), Some("attrs" | "states"))
}

fn is_first_old_attribute(node: Node) -> bool {
    node.parent()
        .and_then(|parent| children(parent).find(is_old_attribute))
        == Some(node)
}

/// Each modifier with its condition. `None` if one of them is not plain.
fn conditions(
    job: &Job,
    spot: &Spot,
    attrs: Option<Span>,
    states: Option<&str>,
) -> Option<Vec<(&'static str, String)>> {
    let states = states.filter(|states| !states.trim().is_empty());
    let mut states = states.map(Condition::of_states);
    let mut found = Vec::new();
    let source = spot.node.document().input_text();
    let attrs = attrs.map(|attrs| Embedded::at(source, attrs));
    if let Some(attrs) = attrs.filter(|attrs| !attrs.code.is_empty()) {
        let is_to_many = |name: &str| {
            let model = spot.context.model.as_deref();
            let kind = model.and_then(|model| job.field(model, name)?.kind());
            kind.map_or(name.ends_with("_ids"), FieldKind::is_x2many)
        };
        let translator = Translator {
            code: &attrs.code,
            is_to_many: &is_to_many,
        };
        for item in &attrs.expression()?.as_dict_expr()?.items {
            let key = text_of(item.key.as_ref()?)?;
            let name = MODIFIERS.into_iter().find(|name| *name == key)?;
            let states = states.take_if(|_| name == "invisible");
            found.retain(|(earlier, _)| *earlier != name);
            found.push((name, translator.condition(&item.value, states)?.code));
        }
    }
    found.extend(states.map(|states| ("invisible", states.code)));
    Some(found)
}

/// What a modifier comes to beside a plain attribute of its name, which won if it was true.
fn merged(plain: &str, condition: &str) -> String {
    match plain.trim().to_lowercase().as_str() {
        "1" | "true" => plain.to_owned(),
        "" | "0" | "false" => condition.to_owned(),
        _ => format!("{} or {condition}", plain.trim()),
    }
}

fn on_element(job: &Job, spot: &Spot, edits: &Edits) -> Option<Vec<Edit>> {
    let node = spot.node;
    let attrs = markup::value_span(node, "attrs");
    let mut in_place = Vec::new();
    let mut added = Vec::new();
    for (name, condition) in conditions(job, spot, attrs, node.attribute("states"))? {
        match markup::attribute_span(node, name).zip(node.attribute(name)) {
            Some((whole, plain)) => {
                in_place.push((whole, markup::attribute(name, &merged(plain, &condition))));
            }
            None => added.push(markup::attribute(name, &condition)),
        }
    }
    let mut parts = Vec::new();
    for old in ["attrs", "states"].map(|name| markup::attribute_span(node, name)) {
        match old {
            Some(old) if !added.is_empty() => {
                let gap = markup::gap_before(old.start, edits);
                parts.push((old, std::mem::take(&mut added).join(&gap)));
            }
            Some(old) => parts.push(markup::without_attribute(old, edits)),
            None => {}
        }
    }
    parts.extend(in_place);
    Some(parts)
}

/// For `<attribute name="attrs">` and `<attribute name="states">` in an inheriting view.
fn in_attributes(job: &Job, spot: &Spot, edits: &mut Edits) -> Option<Vec<Edit>> {
    let holder = spot.node.parent()?;
    let old: Vec<_> = children(holder).filter(is_old_attribute).collect();
    if old
        .iter()
        .any(|node| node.has_attribute("add") || node.has_attribute("remove"))
    {
        return None;
    }
    let attrs = markup::field(holder, "attrs").and_then(markup::text_span);
    let conditions = conditions(job, spot, attrs, markup::field_text(holder, "states"))?;
    // An empty value took away what the parent had, and only the parent could tell what that was.
    if conditions.is_empty() {
        return None;
    }
    let mut replaced = Vec::new();
    let mut added = Vec::new();
    for (name, mut condition) in conditions {
        if let Some(plain) = markup::field(holder, name) {
            condition = merged(plain.text().unwrap_or_default(), &condition);
            replaced.push(plain);
        }
        let condition = markup::escaped(&condition);
        added.push(format!(
            "<attribute name=\"{name}\">{condition}</attribute>"
        ));
    }
    let first = spot.node.range();
    let advice = "The old value took the place of all the parent's attrs. If the parent has a \
        condition for another modifier, that now stays in force.";
    edits.leave(first.start, advice);
    let gap = markup::gap_before(first.start, edits);
    let mut parts = vec![(first, added.join(&gap))];
    let others = old[1..].iter().chain(&replaced);
    parts.extend(others.map(|node| edits.removal(node.range())));
    Some(parts)
}
