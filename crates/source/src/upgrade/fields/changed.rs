//! A field that stays, with a definition that its stored values may not fit.

use odoo_facts::{FieldKind, changes};

use super::{renames, storage};
use crate::addons::ModelKind;
use crate::addons::registry::Field;
use crate::upgrade::effect::{Effect, Kind, Rows, Weight};
use crate::upgrade::script_code::Subject;
use crate::upgrade::sides::{Declared, Sides};
use crate::upgrade::stored::{FIELDS, StoredField};

/// How much of a field's definition is in the source at hand.
#[derive(Clone, Copy, PartialEq)]
pub enum Sight {
    Whole,
    /// An argument that the source does not give may come from another module.
    Partial,
}

pub fn may_differ(sides: &Sides, old: &StoredField, new: &Field) -> bool {
    new.kind().is_some_and(|kind| kind != old.kind())
        || new
            .text("comodel_name")
            .is_some_and(|model| model != old.relation)
        || storage::of_field(sides, old, new).is_some()
        || is_no_longer_stored(old, new)
        || is_no_longer_translated(old, new)
}

fn is_no_longer_stored(old: &StoredField, new: &Field) -> bool {
    old.store && (new.is_stored() == Some(false) || new.delegated_to.is_some())
}

fn is_no_longer_translated(old: &StoredField, new: &Field) -> bool {
    old.translate && new.flag("translate") == Some(false)
}

pub fn effect(sides: &Sides, old: &StoredField, new: &Field, sight: Sight) -> Option<Effect> {
    let title = old.title();
    let field = old.id;
    let is_certain = |argument| sight == Sight::Whole || new.get(argument).is_some();
    let effect =
        |kind, words| Effect::new(sides.stored.owner(FIELDS, field), kind, &old.path(), words);
    let effect = if is_no_longer_stored(old, new) && is_certain("store") {
        return Some(no_longer_stored(sides, old));
    } else if let Some(kind) = new.kind().filter(|kind| *kind != old.kind()) {
        let change = format!("The field {title} changes from {} to {kind}.", old.kind());
        match conversion(sides, old, new, kind) {
            Some((fate, rows)) => {
                effect(Kind::TypeChanged, format!("{change} {fate}")).counting(rows)
            }
            None => effect(Kind::TypeChanged, format!("{change} Its values are kept."))
                .weighing(Weight::Note),
        }
    } else if let Some(model) = new
        .text("comodel_name")
        .filter(|model| *model != old.relation)
    {
        let words = format!(
            "The field {title} now links to {model}, so its links to {} are lost or lead to other \
             records.",
            old.relation
        );
        effect(Kind::TypeChanged, words).counting(Rows::Holding { field })
    } else if let Some((words, rows)) =
        storage::of_field(sides, old, new).filter(|_| sight == Sight::Whole)
    {
        effect(Kind::StorageChanged, format!("The field {title} {words}")).counting(rows)
    } else if is_no_longer_translated(old, new) && is_certain("translate") {
        let words =
            format!("The field {title} is no longer translated, so only its English text stays.");
        effect(Kind::TranslationsRemoved, words).counting(Rows::Translated { field })
    } else {
        return None;
    };
    Some(Effect {
        handled_by: sides.script_for_field(old),
        ..effect
    })
}

pub fn no_longer_stored(sides: &Sides, old: &StoredField) -> Effect {
    let words = format!(
        "The field {} is no longer stored, so Odoo no longer shows its stored values.",
        old.title()
    );
    let module = sides.stored.owner(FIELDS, old.id);
    Effect {
        handled_by: sides.script_for_field(old),
        ..Effect::new(module, Kind::FieldNotStored, &old.path(), words)
            .counting(Rows::Holding { field: old.id })
    }
}

/// PostgreSQL's type for the field's column. `None` if it has none.
fn column_type(kind: FieldKind) -> Option<&'static str> {
    use FieldKind::{
        Boolean, Char, Date, Datetime, Float, Html, Integer, Json, Many2one, Many2oneReference,
        Monetary, Reference, Selection, Text,
    };
    Some(match kind {
        Boolean => "bool",
        Char | Selection | Reference => "varchar",
        Text | Html => "text",
        Integer | Many2one | Many2oneReference => "int4",
        Float => "float8",
        Monetary => "numeric",
        Date => "date",
        Datetime => "timestamp",
        Json => "jsonb",
        _ => return None,
    })
}

/// What becomes of the values, and which rows that harms. `None` if all are kept.
fn conversion(
    sides: &Sides,
    old: &StoredField,
    new: &Field,
    kind: FieldKind,
) -> Option<(&'static str, Rows)> {
    use FieldKind::{
        Char, Date, Datetime, Float, Html, Integer, Many2one, Monetary, Selection, Text,
    };
    let field = old.id;
    let all = Rows::Holding { field };
    let Some(column_type) = column_type(old.kind()).and(column_type(kind)) else {
        return Some(("Odoo does not carry its values over.", all));
    };
    let converted = (
        "Odoo converts its values, and some may change.",
        Rows::Altered { field, column_type },
    );
    match (old.kind(), kind) {
        (Char | Text | Html, Selection) => {
            let values = new.selection()?.into_iter().map(str::to_owned).collect();
            Some((
                "A value that is none of its choices is no longer shown.",
                Rows::NotAmong { field, values },
            ))
        }
        (Char | Text | Html | Selection, Char | Text | Html)
        | (Integer | Monetary, Float)
        | (Float, Monetary)
        | (Date, Datetime) => None,
        (Many2one, _) | (_, Many2one) => Some(("Its values do not keep their meaning.", all)),
        (Datetime, Date) => Some(converted),
        _ if changes::COLUMNS_ARE_CAST.has(sides.scope.version) => Some(converted),
        _ => Some(("Odoo puts its column aside, and starts an empty one.", all)),
    }
}

/// Odoo fills the empty rows from a default or a computation. Without one it only logs a warning.
pub fn newly_required(sides: &Sides, all_gone: &[&StoredField]) -> Vec<Effect> {
    let mut effects = Vec::new();
    for Declared {
        module,
        model,
        name,
        field,
    } in sides.declared_fields()
    {
        let is_left_empty = field.flag("required") == Some(true)
            && field.get("default").is_none()
            && !field.is_computed()
            && field
                .kind()
                .is_some_and(|kind| kind != FieldKind::Boolean && column_type(kind).is_some());
        let was_required = sides
            .stored
            .field(&model.name, name)
            .is_some_and(|old| old.required);
        let has_rows = !sides.is_new(&model) && model.kind != Some(ModelKind::Transient);
        if !is_left_empty || was_required || !has_rows {
            continue;
        }
        let path = format!("{}.{name}", model.name);
        let words = format!(
            "The field {path} becomes required, and has no default. A record that lacks it cannot \
             be saved in its form until someone fills it in."
        );
        let rows = Rows::Empty {
            model: model.name.clone(),
            column: name.to_owned(),
        };
        let is_renamed = |old: &&StoredField| {
            old.model == model.name && renames::successor(sides, old, all_gone) == Some(name)
        };
        if !all_gone.iter().any(is_renamed) {
            effects.push(Effect {
                handled_by: sides.script_for(Subject::Field {
                    model: &model.name,
                    name,
                }),
                ..Effect::new(module, Kind::Required, &path, words).counting(rows)
            });
        }
    }
    effects
}
