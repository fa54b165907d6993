//! What looks like a rename: something goes, and something of the same shape comes.

use odoo_facts::{FieldKind, changes};

use super::storage::link_table;
use crate::addons::python::Literal;
use crate::upgrade::effect::Remedy;
use crate::upgrade::offer::{execute, identifier};
use crate::upgrade::sides::{Declared, Sides};
use crate::upgrade::stored::{StoredField, StoredModel};

/// The new fields that could hold this one's values.
fn candidates<'a>(sides: &Sides<'a>, old: &StoredField) -> Vec<Declared<'a>> {
    let mut fields = sides.declared_fields();
    fields.retain(|new| {
        new.model.name == old.model
            && sides.stored.field(&old.model, new.name).is_none()
            && new.field.is_stored() == Some(true)
            && new
                .field
                .kind()
                .is_some_and(|kind| is_same_column(kind, old.kind()))
            && new.field.text("comodel_name").unwrap_or_default() == old.relation
    });
    fields
}

fn is_same_column(one: FieldKind, other: FieldKind) -> bool {
    let is_plain_text = |kind| matches!(kind, FieldKind::Char | FieldKind::Text);
    one == other || (is_plain_text(one) && is_plain_text(other))
}

/// The new field with the most similar name, unless another old field is more like it.
pub fn successor<'a>(
    sides: &Sides<'a>,
    old: &StoredField,
    all_gone: &[&StoredField],
) -> Option<&'a str> {
    let likeness = |old: &StoredField, new: &str| strsim::sorensen_dice(&old.name, new);
    let names = candidates(sides, old).into_iter().map(|new| new.name);
    let new = names.max_by(|a, b| likeness(old, a).total_cmp(&likeness(old, b)))?;
    let rivals = all_gone.iter().filter(|rival| {
        rival.store
            && candidates(sides, rival)
                .iter()
                .any(|one| one.name == new && rival.model == old.model)
    });
    let best = rivals.max_by(|a, b| likeness(a, new).total_cmp(&likeness(b, new)));
    best.is_none_or(|best| best.id == old.id).then_some(new)
}

/// The table of a Many2many is named after its two models, so a new name alone loses nothing.
pub fn heir_of_link_table<'a>(sides: &Sides<'a>, old: &StoredField) -> Option<&'a str> {
    let has_its_table =
        |new: &Declared| link_table(sides, old, &new.field).as_ref() == Some(&old.relation_table);
    let heir = candidates(sides, old).into_iter().find(has_its_table)?;
    Some(heir.name)
}

pub fn remedy(sides: &Sides, old: &StoredField, all_gone: &[&StoredField]) -> Option<Remedy> {
    if old.kind() == FieldKind::Many2many {
        return None;
    }
    let new = successor(sides, old, all_gone)?;
    let StoredField { model, name, .. } = old;
    let mut lines = Vec::new();
    if old.kind() == FieldKind::Binary
        && sides.field(model, new)?.get("attachment") != Some(&Literal::Bool(false))
    {
        let query =
            "UPDATE ir_attachment SET res_field = %s WHERE res_model = %s AND res_field = %s";
        lines.push(execute(query, &[new, model, name]));
    } else if old.store {
        let table = identifier(&sides.table(model));
        let query = format!(
            "ALTER TABLE {table} RENAME COLUMN {} TO {}",
            identifier(name),
            identifier(new)
        );
        lines.push(execute(&query, &[]));
    }
    // Tracked changes, default values and values for each company refer to this row.
    let query = "UPDATE ir_model_fields SET name = %s WHERE model = %s AND name = %s";
    lines.push(execute(query, &[new, model, name]));
    if old.translate && !changes::TRANSLATIONS_IN_COLUMNS.has(sides.scope.version) {
        let query = "UPDATE ir_translation SET name = %s WHERE name = %s";
        lines.push(execute(
            query,
            &[&format!("{model},{new}"), &format!("{model},{name}")],
        ));
    }
    Some(Remedy {
        condition: format!("{name} of {model} was renamed to {new}."),
        lines,
    })
}

/// A new model that has more than half of this one's fields.
pub fn successor_of_model(sides: &Sides, old: &StoredModel) -> Option<String> {
    let fields: Vec<_> = sides
        .stored
        .fields
        .iter()
        .filter(|field| field.model == old.model)
        .collect();
    let mut models = sides.models().into_iter().map(|(_, model)| model);
    let successor = models.find(|model| {
        let shared = fields
            .iter()
            .filter(|field| sides.field(&model.name, &field.name).is_some());
        sides.is_new(model) && shared.count() * 2 > fields.len()
    })?;
    Some(successor.name.clone())
}
