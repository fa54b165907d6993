//! A model or a field that stays, and whose values Odoo will look for in another place.

use odoo_facts::{FieldKind, changes};

use crate::addons::ModelKind;
use crate::addons::python::Literal;
use crate::addons::registry::Field;
use crate::upgrade::effect::{Effect, Kind, Rows};
use crate::upgrade::script_code::Subject;
use crate::upgrade::sides::Sides;
use crate::upgrade::stored::StoredField;

pub fn of_models(sides: &Sides) -> Vec<Effect> {
    let mut effects = Vec::new();
    for (module, model) in sides.models() {
        let name = &model.name;
        let is_own = model
            .origin
            .is_some_and(|origin| sides.is_upgraded(&origin.class));
        if !is_own
            || sides
                .stored
                .model(name)
                .is_none_or(|stored| stored.transient)
        {
            continue;
        }
        let table = model.table();
        let (words, rows) = if model.kind == Some(ModelKind::Transient) {
            let words = format!(
                "The model {name} becomes a TransientModel, whose records Odoo deletes within \
                 hours."
            );
            (
                words,
                Rows::All {
                    model: name.clone(),
                },
            )
        } else if table != name.replace('.', "_") {
            let words = format!("The model {name} gets the new and empty table {table}.");
            (
                words,
                Rows::LeftBehind {
                    model: name.clone(),
                    table,
                },
            )
        } else {
            continue;
        };
        effects.push(Effect {
            handled_by: sides.script_for(Subject::Table(name)),
            ..Effect::new(module, Kind::StorageChanged, name, words).counting(rows)
        });
    }
    effects
}

/// The rest of a sentence about the field, and the rows that this harms. The field's whole
/// definition must be at hand.
pub fn of_field(sides: &Sides, old: &StoredField, new: &Field) -> Option<(String, Rows)> {
    let field = old.id;
    if !old.store {
        return None;
    }
    if let Some(table) = link_table(sides, old, new).filter(|table| *table != old.relation_table) {
        return Some((
            format!("gets the new and empty table {table}."),
            Rows::Holding { field },
        ));
    }
    if old.kind() == FieldKind::Binary {
        // Odoo does not note where it has kept the files so far, so both places are counted.
        let is_attachment = new.get("attachment").map_or(Some(true), Literal::truth)?;
        let words = "is stored in another way, and Odoo does not move its files.".to_owned();
        return Some((
            words,
            Rows::Misplaced {
                field,
                is_attachment,
            },
        ));
    }
    match (old.company_dependent, new.flag("company_dependent")?) {
        (false, true) if !changes::PROPERTY_TABLE.has(sides.scope.version) => {
            let words =
                "gets a value for each company. Odoo converts its values, and some may change.";
            Some((
                words.to_owned(),
                Rows::Altered {
                    field,
                    column_type: "jsonb",
                },
            ))
        }
        (false, true) => Some((
            "gets a value for each company, and starts empty.".to_owned(),
            Rows::Holding { field },
        )),
        (true, false) => Some((
            "no longer has a value for each company, and Odoo keeps none of them.".to_owned(),
            Rows::Holding { field },
        )),
        _ => None,
    }
}

/// The table of a Many2many, if it can be told.
pub fn link_table(sides: &Sides, old: &StoredField, new: &Field) -> Option<String> {
    if old.kind() != FieldKind::Many2many || new.is_open() {
        return None;
    }
    if let Some(given) = new
        .get("relation")
        .filter(|given| given.truth() != Some(false))
    {
        return given.text().map(str::to_owned);
    }
    let models = [&old.model, &old.relation];
    // Many of Odoo's technical models have a table of another name.
    if models.iter().any(|model| model.starts_with("ir.")) {
        return None;
    }
    let mut tables = models.map(|model| sides.table(model));
    tables.sort();
    Some(format!("{}_rel", tables.join("_")))
}
