//! Stored views that use a field that goes.
//!
//! Each time Odoo writes a view, it checks it together with all views of the same screen, as the
//! database has them at that moment. So a view that is rewritten later, or deleted at the end, can
//! stop the upgrade, and the error then names the innocent view.

use std::collections::BTreeSet;

use odoo_facts::changes;
use sdd_base::{regex, text};
use serde::Deserialize;
use serde_json::json;

use super::effect::{Effect, Kind, Remedy, Weight};
use super::offer::execute;
use super::sides::{Gone, Sides, Upgraded};
use super::stored::{self, FIELDS, Row, StoredField};
use crate::addons::file::Text;
use crate::addons::xml::{Document, Element};
use crate::addons::{Module, NoAnswer};

const MODIFIERS: [&str; 4] = ["invisible", "column_invisible", "readonly", "required"];
/// This also ends a circle of parents.
const MAX_PARENTS: usize = 50;

#[derive(Deserialize)]
struct View {
    id: i64,
    name: String,
    #[serde(deserialize_with = "stored::text")]
    xml_id: String,
    #[serde(deserialize_with = "stored::text")]
    model: String,
    #[serde(deserialize_with = "stored::link")]
    inherit_id: Option<i64>,
    mode: String,
    #[serde(rename = "type", deserialize_with = "stored::text")]
    kind: String,
    active: bool,
    #[serde(deserialize_with = "stored::text")]
    arch_db: String,
}

impl Row for View {
    const MODEL: &str = "ir.ui.view";
    const COLUMNS: &[&str] = &[
        "name",
        "xml_id",
        "model",
        "inherit_id",
        "mode",
        "type",
        "active",
        "arch_db",
    ];
}

/// All the views of the models in question.
struct Views(Vec<View>);

impl Views {
    fn named(&self, xml_id: &str) -> Option<&View> {
        self.0.iter().find(|view| view.xml_id == xml_id)
    }

    /// The view, its parent, and so on.
    fn lineage<'v>(&'v self, view: &'v View) -> impl Iterator<Item = &'v View> {
        let parent = |view: &&'v View| {
            self.0
                .iter()
                .find(|other| Some(other.id) == view.inherit_id)
        };
        std::iter::successors(Some(view), parent).take(MAX_PARENTS)
    }

    /// Whether Odoo checks `stale` when it writes `written`, or a new child of it.
    fn is_checked_with(&self, stale: &View, written: &View) -> bool {
        let screen = self.lineage(stale).find(|view| view.mode == "primary");
        screen.is_some_and(|screen| self.lineage(written).any(|view| view.id == screen.id))
    }
}

pub fn compare(sides: &Sides, gone: &Gone, effects: &mut Vec<Effect>) -> Result<(), NoAnswer> {
    if gone.fields.is_empty() {
        return Ok(());
    }
    let mut models: BTreeSet<_> = gone.fields.iter().map(|field| &field.model).collect();
    let parents = sides
        .stored
        .fields
        .iter()
        .filter(|field| field.kind().is_x2many() && models.contains(&field.relation));
    models.extend(parents.map(|field| &field.model).collect::<Vec<_>>());
    let views = Views(View::search(
        sides.server,
        json!([["model", "in", models]]),
    )?);

    for view in views.0.iter().filter(|view| view.active) {
        let used: Vec<_> = gone
            .fields
            .iter()
            .copied()
            .filter(|field| uses(sides, view, field))
            .collect();
        if !used.is_empty() {
            effects.extend(judge(sides, &views, view, &used));
        }
    }
    Ok(())
}

fn uses(sides: &Sides, view: &View, field: &StoredField) -> bool {
    if !view.arch_db.contains(&field.name) {
        return false;
    }
    let document = Document::parse(&Text::new(view.arch_db.clone()));
    document.is_ok_and(|document| {
        is_used_in(sides, document.root(), &view.model, field)
            || (view.kind == "form" && is_used_in_lines(sides, document.root(), field))
    })
}

/// In a form, a path that goes straight to a list does not say whose lines those are.
fn is_used_in_lines(sides: &Sides, root: Element, field: &StoredField) -> bool {
    let leads_to_lines = |spec: &Element| {
        let path = spec.get("expr").unwrap_or_default();
        regex!(r"^[^@]*/(tree|list)\b").is_match(path)
    };
    let mut specs = root
        .subtree()
        .filter(|node| node.tag() == "xpath")
        .filter(leads_to_lines);
    specs.any(|spec| {
        spec.children()
            .any(|child| is_used_in(sides, child, &field.model, field))
    })
}

/// `model` is that of the element's own place in the view.
fn is_used_in(sides: &Sides, element: Element, model: &str, field: &StoredField) -> bool {
    let is_field = |name| element.get(name) == Some(&field.name);
    let mentions = |code| {
        regex!(r#"'[^']*'|"[^"]*"|[\w.]+"#)
            .find_iter(code)
            .any(|word| word.as_str() == field.name)
    };
    let names_it = match element.tag() {
        "field" => is_field("name"),
        "label" => is_field("for"),
        _ => false,
    };
    let is_in_modifier = MODIFIERS
        .iter()
        .filter_map(|name| element.get(name))
        .any(mentions);
    if model == field.model && (names_it || is_in_modifier) {
        return true;
    }
    let inner = inner_model(sides, element, model);
    element
        .children()
        .any(|child| is_used_in(sides, child, inner, field))
}

/// The model of the elements inside this one. It is empty if that is unknown.
fn inner_model<'m>(sides: &'m Sides, element: Element, model: &'m str) -> &'m str {
    let lines_of = |name: &str| {
        sides
            .stored
            .field(model, name)
            .map_or("", |field| &field.relation)
    };
    match (element.tag(), element.get("position")) {
        ("field", None | Some("inside")) => lines_of(element.get("name").unwrap_or_default()),
        ("xpath", _) => {
            let through = regex!(r#"field\[@name=['"](\w+)['"]\]/+(tree|list|form|kanban|field)"#);
            match through.captures(element.get("expr").unwrap_or_default()) {
                Some(found) => lines_of(&found[1]),
                None => model,
            }
        }
        _ => model,
    }
}

/// `None` if the view is rewritten or deleted in time.
fn judge(sides: &Sides, views: &Views, view: &View, used: &[&StoredField]) -> Option<Effect> {
    let fields = text::list(used.iter().map(|field| &field.name), 5);
    let (module_name, name) = view.xml_id.split_once('.').unwrap_or_default();
    let title = if name.is_empty() {
        text::quote(&view.name, 80)
    } else {
        view.xml_id.clone()
    };
    let stale = |module, rest: &str| {
        let words = format!(
            "The view {title}, as the database has it, uses the removed field {fields}. {rest}"
        );
        Effect::new(module, Kind::StaleView, &title, words)
    };
    let Some(upgraded) = sides
        .upgraded
        .iter()
        .find(|one| one.module.name == module_name)
    else {
        let rest = "It is not in the source of this upgrade, so its screen fails until someone \
             corrects it.";
        return Some(stale(sides.stored.owner(FIELDS, used[0].id), rest).weighing(Weight::Warning));
    };
    let Upgraded { module, scripts } = upgraded;
    let own_step = module
        .views
        .iter()
        .find(|record| record.id == view.xml_id)
        .map(|record| record.step);
    let is_deleted_by = |step: &usize| module.record(*step).tag() == "delete";
    let is_noupdate = |step: &usize| module.steps[*step].is_noupdate;
    let is_marked = sides
        .stored
        .xml_ids
        .iter()
        .any(|row| row.noupdate && row.full() == view.xml_id);
    let is_frozen = !own_step.as_ref().is_some_and(is_deleted_by)
        && (is_marked || own_step.as_ref().is_some_and(is_noupdate));
    let cleared_at = own_step.filter(|_| !is_frozen).unwrap_or(usize::MAX);

    let effect = match first_check(views, module, view, cleared_at) {
        _ if is_frozen => {
            let rest = "It is marked noupdate, so Odoo never corrects it. Correct or delete it \
                 in a pre- migration script.";
            let weight = if own_step.is_some() {
                Weight::Failure
            } else {
                Weight::Warning
            };
            stale(&module.name, rest).weighing(weight)
        }
        Some(other) => Effect {
            remedy: view.inherit_id.map(|_| emptying(sides, module_name, name)),
            ..stale(
                &module.name,
                &format!(
                    "Odoo checks it when it writes {other}, before it comes to this view, and \
                     stops."
                ),
            )
        },
        None => return None,
    };
    Some(Effect {
        handled_by: scripts.clearing_view(name),
        ..effect
    })
}

/// The first view that the module writes before that step, and with which Odoo checks `stale`.
fn first_check<'m>(
    views: &Views,
    module: &'m Module,
    stale: &View,
    before: usize,
) -> Option<&'m str> {
    let mut written = module.views.iter().filter(|record| {
        let step = module.record(record.step);
        let is_skipped = step.step.is_noupdate && views.named(&record.id).is_some();
        record.step < before && step.tag() != "delete" && !step.file.is_demo && !is_skipped
    });
    let found = written.find(|record| {
        let stored = views
            .named(&record.id)
            .or_else(|| views.named(record.new_parent()?));
        stored.is_some_and(|stored| views.is_checked_with(stale, stored))
    })?;
    Some(&found.id)
}

/// The upgrade then writes the view anew, or deletes it.
fn emptying(sides: &Sides, module: &str, name: &str) -> Remedy {
    let is_json = changes::TRANSLATIONS_IN_COLUMNS.has(sides.scope.version);
    let empty = if is_json {
        r#"{"en_US": "<data/>"}"#
    } else {
        "<data/>"
    };
    let query = "UPDATE ir_ui_view SET arch_db = %s WHERE id IN (SELECT res_id FROM \
         ir_model_data WHERE module = %s AND name = %s)";
    Remedy {
        condition: format!("The stored view {name} uses a field that is gone."),
        lines: vec![execute(query, &[empty, module, name])],
    }
}
