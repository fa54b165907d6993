//! What an uninstall takes with it: all that only the uninstalled modules have an XML id for.

use std::collections::{BTreeMap, HashSet};

use sdd_base::text::quote;

use super::effect::{Effect, Kind, Rows};
use super::stored::{CHOICES, FIELDS, MODELS, Stored, XmlId};
use super::{records, selections};
use crate::addons::{LiveOdoo, NoAnswer};

/// What a module gives as `ondelete` is not stored.
const ON_DELETE: &str =
    " Odoo resets the field in its records, or DELETES THE RECORDS if the module says so.";

/// `modules` must include the modules that depend on them.
pub fn effects_of_uninstall(
    server: &dyn LiveOdoo,
    modules: &[&str],
) -> Result<Vec<Effect>, NoAnswer> {
    let stored = Stored::read(server, modules)?;
    let mut effects = Vec::new();

    let shared = stored.shared(server, MODELS, stored.models.iter().map(|model| model.id))?;
    let mut gone_models = HashSet::new();
    for model in stored
        .models
        .iter()
        .filter(|model| !shared.contains(&model.id))
    {
        let name = &model.model;
        gone_models.insert(name);
        if !model.transient {
            let words = format!(
                "The model {} ({name}) is removed, with its table.",
                quote(&model.name, 60)
            );
            let effect = Effect::new(
                stored.owner(MODELS, model.id),
                Kind::ModelRemoved,
                name,
                words,
            );
            effects.push(effect.counting(Rows::All {
                model: name.clone(),
            }));
        }
    }

    let mut fields: Vec<_> = stored.fields.iter().collect();
    fields.retain(|field| {
        !gone_models.contains(&field.model)
            && field.has_own_values()
            && !stored.is_transient(&field.model)
    });
    let shared = stored.shared(server, FIELDS, fields.iter().map(|field| field.id))?;
    let shared_choices = stored.shared(
        server,
        CHOICES,
        stored.choices.iter().map(|choice| choice.id),
    )?;
    for field in fields {
        if !shared.contains(&field.id) {
            let words = format!("The field {} is removed.", field.title());
            let effect = Effect::new(
                stored.owner(FIELDS, field.id),
                Kind::FieldRemoved,
                &field.path(),
                words,
            );
            effects.push(effect.counting(Rows::Holding { field: field.id }));
        } else if selections::holds_choices(&stored, field) {
            let own = stored.choices.iter().filter(|choice| {
                choice.field_id == Some(field.id) && !shared_choices.contains(&choice.id)
            });
            for choice in own {
                let mut effect = selections::removal(&stored, field, choice);
                effect.words += ON_DELETE;
                effects.push(effect);
            }
        }
    }

    effects.extend(deleted_records(server, &stored, &gone_models)?);
    // An uninstall leaves a record that it cannot delete, and goes on.
    effects.retain(|effect| effect.kind != Kind::DeletionBlocked);
    Ok(effects)
}

fn deleted_records(
    server: &dyn LiveOdoo,
    stored: &Stored,
    gone_models: &HashSet<&String>,
) -> Result<Vec<Effect>, NoAnswer> {
    let mut effects = Vec::new();
    let mut by_model: BTreeMap<&str, Vec<&XmlId>> = BTreeMap::new();
    for row in stored
        .xml_ids
        .iter()
        .filter(|row| !row.is_of_schema() && !gone_models.contains(&row.model))
    {
        by_model.entry(&row.model).or_default().push(row);
    }
    for (model, mut rows) in by_model {
        let shared = stored.shared(server, model, rows.iter().map(|row| row.res_id))?;
        rows.retain(|row| !shared.contains(&row.res_id));
        if let Some(first) = rows.first() {
            effects.extend(records::deletion(&first.module, model, &rows));
        }
    }
    Ok(effects)
}
