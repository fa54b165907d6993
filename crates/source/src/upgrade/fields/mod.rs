//! Models and fields that go, or that change in a way that touches their values.

mod changed;
mod renames;
mod storage;

use std::collections::{BTreeSet, HashMap, HashSet};

use odoo_facts::changes;
use serde_json::json;

use super::effect::{Effect, Kind, Rows, Weight};
use super::script_code::Subject;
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
            None if sides.may_hide(&stored.model) && sides.assigns(&stored.name) => {}
            None => undeclared.push(stored),
            Some(field) if changed::may_differ(sides, stored, &field) => {
                declared.push((stored, field));
            }
            Some(_) => {}
        }
    }
    let suspects = undeclared
        .iter()
        .copied()
        .chain(declared.iter().map(|(stored, _)| *stored));
    let from_elsewhere = defined_elsewhere(sides, &suspects.collect::<Vec<_>>())?;
    for stored in undeclared
        .iter()
        .filter(|stored| stored.store && may_hold_values(sides, stored))
    {
        if from_elsewhere.get(&stored.id) == Some(&Elsewhere::Delegate) {
            effects.push(changed::no_longer_stored(sides, stored));
        }
    }
    undeclared.retain(|stored| !from_elsewhere.contains_key(&stored.id));
    effects.extend(
        undeclared
            .iter()
            .filter_map(|stored| loss_of_chatter(sides, stored)),
    );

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
        let sight = if from_elsewhere.get(&stored.id) == Some(&Elsewhere::Definition) {
            changed::Sight::Partial
        } else {
            changed::Sight::Whole
        };
        effects.extend(changed::effect(sides, stored, field, sight));
    }
    effects.extend(storage::of_models(sides));
    effects.extend(changed::newly_required(sides, &undeclared));
    Ok(Gone {
        models,
        fields: undeclared,
    })
}

fn gone_models<'s>(sides: &'s Sides) -> Result<Vec<&'s StoredModel>, NoAnswer> {
    let is_undeclared = |model: &&StoredModel| {
        sides.scope.definitions(&model.model).is_empty() && !sides.may_hide(&model.model)
    };
    let mut gone: Vec<_> = sides.stored.models.iter().filter(is_undeclared).collect();
    let shared = sides
        .stored
        .shared(sides.server, MODELS, gone.iter().map(|model| model.id))?;
    gone.retain(|model| !shared.contains(&model.id));
    Ok(gone)
}

/// What keeps a field alive beside the source at hand.
#[derive(Clone, Copy, PartialEq)]
enum Elsewhere {
    /// Another module defines it too, on the model itself or on one of its ancestors.
    Definition,
    /// A model of `_inherits` has one of that name, with values of its own.
    Delegate,
}

/// By the field's id.
fn defined_elsewhere(
    sides: &Sides,
    fields: &[&StoredField],
) -> Result<HashMap<i64, Elsewhere>, NoAnswer> {
    let shared = sides
        .stored
        .shared(sides.server, FIELDS, fields.iter().map(|field| field.id))?;
    let mut found: HashMap<_, _> = shared
        .iter()
        .map(|id| (*id, Elsewhere::Definition))
        .collect();
    let rest: Vec<_> = fields
        .iter()
        .filter(|field| !shared.contains(&field.id))
        .collect();
    if rest.is_empty() {
        return Ok(found);
    }
    let models: BTreeSet<_> = rest.iter().map(|field| &field.model).collect();
    let relatives: BTreeSet<_> = models
        .iter()
        .flat_map(|model| [sides.ancestors(model), sides.delegates(model)])
        .flatten()
        .collect();
    let names: BTreeSet<_> = rest.iter().map(|field| &field.name).collect();
    let mut namesakes = StoredField::search(
        sides.server,
        json!([["model", "in", relatives], ["name", "in", names]]),
    )?;
    // A relative's field may itself be one of those that go.
    let is_own = |field: &StoredField| sides.stored.fields.iter().any(|own| own.id == field.id);
    namesakes.retain(|field| !is_own(field) || shared.contains(&field.id));

    for model in models {
        // Of the two, the later counts.
        for (relatives, origin) in [
            (sides.delegates(model), Elsewhere::Delegate),
            (sides.ancestors(model), Elsewhere::Definition),
        ] {
            for namesake in namesakes
                .iter()
                .filter(|field| relatives.contains(&field.model))
            {
                let own = rest
                    .iter()
                    .find(|own| own.model == *model && own.name == namesake.name);
                found.extend(own.map(|own| (own.id, origin)));
            }
        }
    }
    Ok(found)
}

/// A model that no longer inherits `mail.thread` loses this field.
fn loss_of_chatter(sides: &Sides, field: &StoredField) -> Option<Effect> {
    if field.name != "message_ids" || field.relation != "mail.message" {
        return None;
    }
    let words = format!(
        "The model {} loses its chatter, so its messages are no longer shown.",
        field.model
    );
    let effect = Effect::new(
        sides.stored.owner(FIELDS, field.id),
        Kind::LinksRemoved,
        &field.path(),
        words,
    );
    Some(effect.counting(Rows::Messages {
        owner: field.model.clone(),
    }))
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
    if sides.upgraded.iter().any(|one| one.module.lacks_code) {
        words += " It stays if a class whose _name the plugin cannot follow still makes it.";
    }
    if let Some(successor) = renames::successor_of_model(sides, model) {
        words += &format!(
            " If it was renamed to {successor}, keep its old _name, or move the table in a \
             migration script."
        );
    }
    let module = sides.stored.owner(MODELS, model.id);
    Effect {
        handled_by: sides.script_for(Subject::Table(name)),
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
    Effect {
        handled_by: sides.script_for_field(field),
        remedy: renames::remedy(sides, field, all_gone),
        ..Effect::new(module, Kind::FieldRemoved, &field.path(), words)
            .counting(Rows::Holding { field: field.id })
    }
}
