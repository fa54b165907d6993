//! Models and fields that go, or that change in a way that touches their values.

mod changed;
mod renames;

use std::collections::{BTreeSet, HashSet};

use odoo_facts::changes;
use serde_json::json;

use super::effect::{Effect, Kind, Rows, Weight};
use super::sides::{Gone, Sides};
use super::stored::{FIELDS, MODELS, Row, StoredField, StoredModel};
use crate::addons::NoAnswer;

pub fn compare<'s>(sides: &'s Sides, effects: &mut Vec<Effect>) -> Result<Gone<'s>, NoAnswer> {
    let gone_models = gone_models(sides)?;
    for model in gone_models.iter().filter(|model| !model.transient) {
        effects.push(removal_of_model(sides, model));
    }
    let models: HashSet<_> = gone_models
        .iter()
        .map(|model| model.model.as_str())
        .collect();

    let mut undeclared = Vec::new();
    let mut declared = Vec::new();
    for stored in sides
        .stored
        .fields
        .iter()
        .filter(|field| !models.contains(&*field.model))
    {
        match sides.field(&stored.model, &stored.name) {
            None => undeclared.push(stored),
            Some(field) if changed::may_differ(stored, &field) => declared.push((stored, field)),
            Some(_) => {}
        }
    }
    let suspects = undeclared
        .iter()
        .copied()
        .chain(declared.iter().map(|(stored, _)| *stored));
    let from_elsewhere = defined_elsewhere(sides, &suspects.collect::<Vec<_>>())?;
    undeclared.retain(|stored| !from_elsewhere.contains(&stored.id));

    for stored in undeclared
        .iter()
        .filter(|stored| may_hold_values(sides, stored))
    {
        effects.push(removal_of_field(sides, stored, &undeclared));
    }
    for (stored, field) in declared
        .iter()
        .filter(|(stored, _)| may_hold_values(sides, stored))
    {
        let sight = if from_elsewhere.contains(&stored.id) {
            changed::Sight::Partial
        } else {
            changed::Sight::Whole
        };
        effects.extend(changed::effect(sides, stored, field, sight));
    }
    effects.extend(changed::newly_required(sides, &undeclared));
    Ok(Gone {
        models,
        fields: undeclared,
    })
}

fn gone_models<'s>(sides: &'s Sides) -> Result<Vec<&'s StoredModel>, NoAnswer> {
    let is_undeclared = |model: &&StoredModel| sides.scope.definitions(&model.model).is_empty();
    let mut gone: Vec<_> = sides.stored.models.iter().filter(is_undeclared).collect();
    let shared = sides
        .stored
        .shared(sides.server, MODELS, gone.iter().map(|model| model.id))?;
    gone.retain(|model| !shared.contains(&model.id));
    Ok(gone)
}

/// The ids of those fields that a module beyond the upgrade defines too, on the model itself or on
/// one that the model inherits from.
fn defined_elsewhere(sides: &Sides, fields: &[&StoredField]) -> Result<HashSet<i64>, NoAnswer> {
    let mut ids = sides
        .stored
        .shared(sides.server, FIELDS, fields.iter().map(|field| field.id))?;
    let rest: Vec<_> = fields
        .iter()
        .filter(|field| !ids.contains(&field.id))
        .collect();
    if rest.is_empty() {
        return Ok(ids);
    }
    let models: BTreeSet<_> = rest.iter().map(|field| &field.model).collect();
    let ancestors: BTreeSet<_> = models
        .iter()
        .flat_map(|model| sides.ancestors(model))
        .collect();
    let names: BTreeSet<_> = rest.iter().map(|field| &field.name).collect();
    let domain = json!([["model", "in", ancestors], ["name", "in", names]]);
    let mut of_ancestors = StoredField::search(sides.server, domain)?;
    // An ancestor's field may itself be one of those that go.
    let is_own = |field: &StoredField| sides.stored.fields.iter().any(|own| own.id == field.id);
    of_ancestors.retain(|field| !is_own(field) || ids.contains(&field.id));

    for model in models {
        let ancestors = sides.ancestors(model);
        for inherited in of_ancestors
            .iter()
            .filter(|field| ancestors.contains(&field.model))
        {
            ids.extend(
                sides
                    .stored
                    .field(model, &inherited.name)
                    .map(|field| field.id),
            );
        }
    }
    Ok(ids)
}

fn may_hold_values(sides: &Sides, field: &StoredField) -> bool {
    // A value for each company was kept in another table, and its field counted as not stored.
    let is_kept = field.store || changes::PROPERTY_TABLE.has(sides.scope.version);
    is_kept && field.has_own_values() && !sides.stored.is_transient(&field.model)
}

fn removal_of_model(sides: &Sides, model: &StoredModel) -> Effect {
    let name = &model.model;
    let mut words = format!(
        "The model {} ({name}) is removed. Its table stays in PostgreSQL, where Odoo no longer \
         sees it.",
        sdd_base::text::quote(&model.name, 60)
    );
    if let Some(successor) = renames::successor_of_model(sides, model) {
        words += &format!(
            " If it was renamed to {successor}, keep its old _name, or move the table in a \
             migration script."
        );
    }
    let module = sides.stored.owner(MODELS, model.id);
    let scripts = [name.clone(), name.replace('.', "_")].map(|name| sides.script_for("", &[&name]));
    Effect {
        handled_by: scripts.into_iter().flatten().next(),
        ..Effect::new(module, Kind::ModelRemoved, name, words).counting(Rows::All {
            model: name.clone(),
        })
    }
}

fn removal_of_field(sides: &Sides, field: &StoredField, all_gone: &[&StoredField]) -> Effect {
    let module = sides.stored.owner(FIELDS, field.id);
    let title = field.title();
    if let Some(heir) = renames::heir_of_link_table(sides, field) {
        let words = format!("The field {title} is removed, and {heir} takes over its links.");
        return Effect::new(module, Kind::FieldRemoved, &field.path(), words)
            .weighing(Weight::Note);
    }
    let model = sides.scope.model(&field.model).found();
    let words = if model.is_some_and(|model| model.classes.iter().any(|class| class.is_open)) {
        format!("The field {title} is removed, unless code that the plugin cannot follow makes it.")
    } else {
        format!("The field {title} is removed.")
    };
    let by_table = || sides.script_for("", &[&field.relation_table]);
    let handled_by = sides.script_for(&field.model, &[&field.name]);
    Effect {
        handled_by: handled_by.or_else(|| (!field.relation_table.is_empty()).then(by_table)?),
        remedy: renames::remedy(sides, field, all_gone),
        ..Effect::new(module, Kind::FieldRemoved, &field.path(), words)
            .counting(Rows::Holding { field: field.id })
    }
}
