//! The values of selection fields that go.

use odoo_facts::FieldKind;
use sdd_base::text::quote;

use super::effect::{Effect, Kind, Remedy, Rows};
use super::offer::{execute, identifier};
use super::script_code::Subject;
use super::sides::{Gone, Sides};
use super::stored::{CHOICES, Row, Stored, StoredChoice, StoredField};
use crate::addons::NoAnswer;
use crate::addons::python::Literal;

pub fn compare(sides: &Sides, gone: &Gone, effects: &mut Vec<Effect>) -> Result<(), NoAnswer> {
    let field_of = |choice: &StoredChoice| {
        sides
            .stored
            .fields
            .iter()
            .find(|field| Some(field.id) == choice.field_id)
    };
    let mut missing = Vec::new();
    for choice in &sides.stored.choices {
        let Some(field) = field_of(choice) else {
            continue;
        };
        let is_gone =
            gone.models.contains(&*field.model) || gone.fields.iter().any(|one| one.id == field.id);
        if is_gone || !holds_choices(&sides.stored, field) {
            continue;
        }
        let is_missing = match declared_values(sides, field) {
            Some(values) => !values.contains(&&*choice.value),
            None => has_own_constant(sides, field) && !sides.has_string(&choice.value),
        };
        if is_missing {
            missing.push((field, choice));
        }
    }
    let shared = sides.stored.shared(
        sides.server,
        CHOICES,
        missing.iter().map(|(_, choice)| choice.id),
    )?;
    missing.retain(|(_, choice)| !shared.contains(&choice.id));
    for &(field, choice) in &missing {
        let is_only_one = missing
            .iter()
            .filter(|(other, _)| other.id == field.id)
            .count()
            == 1;
        effects.push(Effect {
            handled_by: sides.script_for(Subject::Choice {
                model: &field.model,
                field: &field.name,
                value: &choice.value,
            }),
            remedy: if is_only_one {
                remedy(sides, field, choice)?
            } else {
                None
            },
            ..removal(&sides.stored, field, choice)
        });
    }
    Ok(())
}

pub fn holds_choices(stored: &Stored, field: &StoredField) -> bool {
    field.kind() == FieldKind::Selection
        && field.store
        && field.has_own_values()
        && !stored.is_transient(&field.model)
}

pub fn removal(stored: &Stored, field: &StoredField, choice: &StoredChoice) -> Effect {
    let words = format!(
        "The choice {} ({}) of the field {} is removed.",
        quote(&choice.name, 60),
        quote(&choice.value, 60),
        field.title()
    );
    let subject = format!("{}={}", field.path(), choice.value);
    let rows = Rows::Among {
        field: field.id,
        values: vec![choice.value.clone()],
    };
    Effect::new(
        stored.owner(CHOICES, choice.id),
        Kind::ChoiceRemoved,
        &subject,
        words,
    )
    .counting(rows)
}

/// The values that the source at hand gives the field. `None` if code computes them, or if the
/// field is no selection any more.
fn declared_values<'a>(sides: &Sides<'a>, stored: &StoredField) -> Option<Vec<&'a str>> {
    let Some(field) = sides.field(&stored.model, &stored.name) else {
        return Some(Vec::new());
    };
    if field.kind() != Some(FieldKind::Selection) || field.is_open() {
        return None;
    }
    let mut values = Vec::new();
    for definition in &field.definitions {
        for list in ["selection_add", "selection"]
            .into_iter()
            .filter_map(|name| definition.get(name))
        {
            for pair in list.items()? {
                values.push(pair.items()?.first()?.text()?);
            }
        }
        if definition.get("selection").is_some() {
            break;
        }
    }
    Some(values)
}

/// Whether its values are a constant that one of the modules' files imports from another.
fn has_own_constant(sides: &Sides, stored: &StoredField) -> bool {
    let field = sides.field(&stored.model, &stored.name);
    let list = field.and_then(|field| {
        field
            .get("selection_add")
            .or_else(|| field.get("selection"))
    });
    matches!(list, Some(Literal::Name(name)) if sides.assigns(name))
}

/// Where one value goes and one comes.
fn remedy(
    sides: &Sides,
    field: &StoredField,
    old: &StoredChoice,
) -> Result<Option<Remedy>, NoAnswer> {
    let stored = StoredChoice::with(sides.server, "field_id", [field.id])?;
    let mut added = declared_values(sides, field).unwrap_or_default();
    added.retain(|value| stored.iter().all(|choice| choice.value != *value));
    let [new] = added[..] else {
        return Ok(None);
    };
    let column = identifier(&field.name);
    let query = format!(
        "UPDATE {} SET {column} = %s WHERE {column} = %s",
        identifier(&sides.table(&field.model))
    );
    Ok(Some(Remedy {
        condition: format!(
            "The choice {} of {} was renamed to {}.",
            quote(&old.value, 60),
            field.path(),
            quote(new, 60)
        ),
        lines: vec![execute(&query, &[new, &old.value])],
    }))
}
