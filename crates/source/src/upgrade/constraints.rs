//! New SQL constraints. If existing rows break one, Odoo logs a warning and goes on without it.

use odoo_facts::changes;
use sdd_base::regex;
use serde::Deserialize;

use super::effect::{Effect, Kind, Rows};
use super::sides::Sides;
use super::stored::{Row, text};
use crate::addons::python::{Class, Literal};
use crate::addons::{ModelKind, NoAnswer};

#[derive(Deserialize)]
struct StoredConstraint {
    name: String,
    #[serde(deserialize_with = "text")]
    definition: String,
}

impl Row for StoredConstraint {
    const MODEL: &str = "ir.model.constraint";
    const COLUMNS: &[&str] = &["name", "definition"];
}

struct Declared<'a> {
    module: &'a str,
    model: String,
    /// As PostgreSQL knows it.
    name: String,
    definition: String,
}

pub fn compare(sides: &Sides, effects: &mut Vec<Effect>) -> Result<(), NoAnswer> {
    let mut declared = Vec::new();
    for (module, model) in sides.models() {
        if sides.is_new(&model) || model.kind == Some(ModelKind::Transient) {
            continue;
        }
        for class in model
            .classes
            .iter()
            .filter(|class| sides.is_upgraded(class))
        {
            for (name, definition) in constraints_of(class, sides.scope.version) {
                let name = format!("{}_{name}", model.table());
                declared.push(Declared {
                    module,
                    model: model.name.clone(),
                    name,
                    definition,
                });
            }
        }
    }
    let stored =
        StoredConstraint::with(sides.server, "name", declared.iter().map(|one| &*one.name))?;
    let plain = |definition: &str| definition.to_lowercase().replace(char::is_whitespace, "");
    for new in declared {
        let is_same = |old: &StoredConstraint| {
            old.name == new.name && plain(&old.definition) == plain(&new.definition)
        };
        if stored.iter().any(is_same) {
            continue;
        }
        if let Some(rows) = breaking_rows(&new.model, &new.definition) {
            let words = format!(
                "The constraint {} of {} is new. Odoo does not add one that a record breaks, and \
                 only logs that.",
                sdd_base::text::quote(&new.definition, 120),
                new.model
            );
            effects
                .push(Effect::new(new.module, Kind::Constraint, &new.name, words).counting(rows));
        }
    }
    Ok(())
}

/// Each name with its definition in SQL.
fn constraints_of(class: &Class, version: u32) -> Vec<(&str, String)> {
    let mut found = Vec::new();
    if changes::CONSTRAINT_OBJECTS.has(version) {
        for constraint in &class.constraints {
            let Some(definition) = constraint.definition.text() else {
                continue;
            };
            let prefix = if constraint.is_unique_index {
                "UNIQUE INDEX "
            } else {
                ""
            };
            found.push((
                constraint.name.trim_start_matches('_'),
                format!("{prefix}{definition}"),
            ));
        }
        return found;
    }
    let listed = class.attribute("_sql_constraints").and_then(Literal::items);
    for parts in listed.unwrap_or_default().iter().filter_map(Literal::items) {
        if let [Literal::Text(name), Literal::Text(definition), ..] = parts {
            found.push((name, definition.to_string()));
        }
    }
    found
}

/// `None` for an index, an exclusion, and anything that could be more than one statement.
fn breaking_rows(model: &str, definition: &str) -> Option<Rows> {
    if definition.contains(';') {
        return None;
    }
    let model = model.to_owned();
    if let Some(check) = regex!(r"(?is)^\s*check\s*(\(.*\))\s*$").captures(definition) {
        return Some(Rows::Breaking {
            model,
            condition: check[1].to_owned(),
        });
    }
    let unique = regex!(r"(?is)^\s*unique\s*(?:index\s*)?\((.*?)\)\s*(?:where\s(.*))?$")
        .captures(definition)?;
    let condition = unique.get(2).map_or("true", |condition| condition.as_str());
    Some(Rows::Repeated {
        model,
        columns: unique[1].to_owned(),
        condition: condition.to_owned(),
    })
}
