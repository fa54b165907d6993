//! Records marked `noupdate`, whose values in the source are not those in the database. An upgrade
//! does not write them.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::{regex, text};
use serde_json::{Value as Json, json};

use super::effect::{Effect, Kind};
use super::script_code::Subject;
use super::sides::Sides;
use super::stored::XmlId;
use crate::addons::NoAnswer;
use crate::addons::data::{Given, Record, Value, is_true, qualified};
use crate::addons::python::Literal;

/// Odoo itself changes these, so they are no sign of an edit.
const RUNNING_FIELDS: [&str; 4] = [
    "nextcall",
    "number_next",
    "number_next_actual",
    "numbercall",
];

pub fn compare(sides: &Sides, effects: &mut Vec<Effect>) -> Result<(), NoAnswer> {
    let all = sides
        .upgraded
        .iter()
        .flat_map(|one| one.module.records())
        .map(|(_, record)| record);
    let records: Vec<_> = all
        .filter(|record| record.tag() == "record" && !record.file.is_demo)
        .collect();
    let mut known: BTreeMap<_, _> = sides
        .stored
        .xml_ids
        .iter()
        .map(|row| (row.full(), row))
        .collect();
    let is_foreign = |record: &&Record| {
        record
            .step
            .id
            .as_deref()
            .is_some_and(|id| id.split('.').next() != Some(record.module))
    };
    let foreign = records
        .iter()
        .filter(is_foreign)
        .filter_map(|record| record.step.id.as_deref());
    let foreign = XmlId::named(sides.server, &foreign.map(str::to_owned).collect())?;
    known.extend(foreign.iter().map(|row| (row.full(), row)));

    let mut by_model: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for record in records {
        let row = record.step.id.as_deref().and_then(|id| known.get(id));
        if let Some(row) = row.filter(|row| row.noupdate || record.step.is_noupdate) {
            by_model
                .entry(record.model())
                .or_default()
                .push((record, *row));
        }
    }
    for (model, records) in by_model {
        // A server that has loaded the new Python cannot read a model whose table is behind.
        if let Err(why) = compare_model(sides, model, &records, effects) {
            let words = format!(
                "The noupdate records of {model} could not be read: {}",
                text::clip(&text::one_line(&why.to_string()), 200)
            );
            effects.push(Effect::new(
                records[0].0.module,
                Kind::NotChecked,
                model,
                words,
            ));
        }
    }
    Ok(())
}

fn compare_model(
    sides: &Sides,
    model: &str,
    records: &[(Record, &XmlId)],
    effects: &mut Vec<Effect>,
) -> Result<(), NoAnswer> {
    let values = || {
        records
            .iter()
            .flat_map(|(record, _)| record.values().map(|value| (record.module, value)))
    };
    let names: BTreeSet<_> = values().map(|(_, value)| value.field).collect();
    let domain = json!([
        ["model", "=", model],
        ["name", "in", names],
        ["readonly", "=", false],
        ["ttype", "not in", ["binary", "one2many", "many2many"]]
    ]);
    let fields = sides
        .server
        .search_read("ir.model.fields", domain, &["name"])?;
    let fields: Vec<_> = fields
        .iter()
        .filter_map(|row| row["name"].as_str())
        .filter(|name| !RUNNING_FIELDS.contains(name))
        .collect();
    if fields.is_empty() {
        return Ok(());
    }
    let ids: Vec<_> = records.iter().map(|(_, row)| row.res_id).collect();
    let rows = sides
        .server
        .search_read(model, json!([["id", "in", ids]]), &fields)?;
    let references = values().filter_map(|(module, value)| match value.given {
        Given::Reference(id) => Some(qualified(module, id).into_owned()),
        _ => None,
    });
    let references = XmlId::named(sides.server, &references.collect())?;

    for (record, xml_id) in records {
        let Some(row) = rows.iter().find(|row| row["id"] == xml_id.res_id) else {
            continue;
        };
        let id_of = |id: &str| {
            let id = qualified(record.module, id);
            references
                .iter()
                .find(|row| row.full() == id)
                .map(|row| row.res_id)
        };
        // Of two values for one field, the later counts.
        let given: BTreeMap<_, _> = record.values().map(|value| (value.field, value)).collect();
        let differing = given.into_values().filter(|value| {
            row.get(value.field)
                .is_some_and(|stored| differs(*value, stored, &id_of))
        });
        let differing: Vec<_> = differing.map(|value| value.field).collect();
        if !differing.is_empty() {
            let id = xml_id.full();
            let words = format!(
                "{id} is marked noupdate, so the upgrade does not write {}, where {} and the \
                 database differ. If you have edited it, write the new value in a migration \
                 script.",
                text::list(differing, 6),
                record.file.path
            );
            effects.push(Effect {
                handled_by: sides.script_for(Subject::Record(&xml_id.name)),
                ..Effect::new(record.module, Kind::NotWritten, &id, words)
            });
        }
    }
    Ok(())
}

/// False where the source's value cannot be told without running it.
fn differs(value: Value, stored: &Json, id_of: &dyn Fn(&str) -> Option<i64>) -> bool {
    match value.given {
        Given::Text(text) => differs_from_text(text, stored),
        Given::Reference(id) => {
            (stored.is_array() || *stored == false) && id_of(id) != stored[0].as_i64()
        }
        Given::Eval(code) => match Literal::parse(code) {
            Literal::Text(text) => differs_from_text(&text, stored),
            Literal::Int(number) => differs_from_text(&number.to_string(), stored),
            Literal::Float => differs_from_text(code, stored),
            Literal::Bool(flag) => stored.as_bool().is_some_and(|stored| stored != flag),
            _ => false,
        },
        Given::Other => {
            let markup = value
                .element
                .filter(|element| element.get("type") == Some("html"));
            markup.is_some_and(|element| {
                let words: String = element
                    .subtree()
                    .filter(|node| node.is_text())
                    .map(|node| node.text())
                    .collect();
                letters(&words) != letters(&without_markup(stored.as_str().unwrap_or_default()))
            })
        }
    }
}

fn differs_from_text(text: &str, stored: &Json) -> bool {
    let text = text.trim();
    match stored {
        Json::Bool(true) => !is_true(text),
        Json::Bool(false) => !text.is_empty() && is_true(text),
        Json::Number(number) => text
            .parse::<f64>()
            .is_ok_and(|given| Some(given) != number.as_f64()),
        // Odoo wraps the text of an HTML field in tags.
        Json::String(stored) if stored.starts_with('<') => {
            letters(&without_markup(stored)) != letters(&without_markup(text))
        }
        Json::String(stored) => !stored.split_whitespace().eq(text.split_whitespace()),
        _ => false,
    }
}

fn without_markup(html: &str) -> String {
    regex!(r#"(?s)<!--.*?-->|<(?:[^>"]|"[^"]*")*>|&#?\w+;"#)
        .replace_all(html, "")
        .into_owned()
}

fn letters(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect()
}
