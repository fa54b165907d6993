//! The records that Odoo deletes: those that the data files no longer have, and those that a
//! `<delete>` names.

use std::collections::{BTreeMap, BTreeSet};

use sdd_base::text;

use super::effect::{Effect, Kind, Rows, Weight};
use super::script_code::Subject;
use super::sides::{Gone, Sides};
use super::stored::XmlId;
use crate::addons::{Module, NoAnswer};

const NAMES_SHOWN: usize = 8;

/// The records of these models hold nothing that a user has entered. They are the module's screens,
/// rights and wiring.
fn is_technical(model: &str) -> bool {
    let with_content = ["ir.attachment", "ir.config_parameter", "ir.sequence"];
    let others = [
        "mail.template",
        "report.paperformat",
        "res.groups.privilege",
        "web_tour.tour",
    ];
    (model.starts_with("ir.") && !with_content.contains(&model)) || others.contains(&model)
}

pub fn compare(sides: &Sides, gone: &Gone, effects: &mut Vec<Effect>) -> Result<(), NoAnswer> {
    for module in sides.upgraded.iter().map(|one| one.module) {
        let mut left_out: BTreeMap<&str, Vec<&XmlId>> = BTreeMap::new();
        for row in sides
            .stored
            .xml_ids
            .iter()
            .filter(|row| row.module == module.name)
        {
            if !row.noupdate
                && !row.is_of_schema()
                && !gone.models.contains(&*row.model)
                && !is_loaded(module, row)
            {
                left_out.entry(&row.model).or_default().push(row);
            }
        }
        for (model, rows) in &mut left_out {
            let shared =
                sides
                    .stored
                    .shared(sides.server, model, rows.iter().map(|row| row.res_id))?;
            rows.retain(|row| !shared.contains(&row.res_id));
        }
        let named = named_by_delete(sides, module, effects)?;
        let mut deleted = left_out;
        for row in &named {
            let rows = deleted.entry(&row.model).or_default();
            if rows.iter().all(|other| other.res_id != row.res_id) {
                rows.push(row);
            }
        }
        for (model, rows) in deleted {
            let mut by_script: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for row in rows {
                by_script
                    .entry(sides.script_for(Subject::Record(&row.name)))
                    .or_default()
                    .push(row);
            }
            for (script, rows) in by_script {
                let handled = |effect| Effect {
                    handled_by: script.clone(),
                    ..effect
                };
                effects.extend(
                    deletion(&module.name, model, &rows)
                        .into_iter()
                        .map(handled),
                );
            }
        }
    }
    Ok(())
}

fn is_loaded(module: &Module, row: &XmlId) -> bool {
    let id = row.full();
    // The record that Odoo makes for a parent of `_inherits` is named after its child.
    let child = id.strip_suffix(&format!("_{}", row.model.replace('.', "_")));
    module.ids.contains_key(&*id)
        || child.is_some_and(|child| module.ids.contains_key(child))
        || module.may_make_id(&row.name)
}

fn named_by_delete(
    sides: &Sides,
    module: &Module,
    effects: &mut Vec<Effect>,
) -> Result<Vec<XmlId>, NoAnswer> {
    let mut ids = BTreeSet::new();
    for (_, record) in module
        .records()
        .filter(|(_, record)| record.tag() == "delete" && !record.file.is_demo)
    {
        ids.extend(record.step.id.as_deref().map(str::to_owned));
        let search = record.element().and_then(|element| element.given("search"));
        if search.is_some() && !is_technical(record.model()) {
            let place = format!("{}:{}", record.file.path, record.line());
            let words = format!(
                "{place} deletes the records of {} that a search finds. They were not counted.",
                record.model()
            );
            effects.push(Effect::new(
                &module.name,
                Kind::RecordsDeleted,
                record.model(),
                words,
            ));
        }
    }
    XmlId::named(sides.server, &ids)
}

/// What the deletion of these records of one model comes to.
pub fn deletion(module: &str, model: &str, records: &[&XmlId]) -> Vec<Effect> {
    let names = text::list(records.iter().map(|row| row.full()), NAMES_SHOWN);
    let effect = |kind, words| Effect::new(module, kind, model, words);
    let deleted = effect(
        Kind::RecordsDeleted,
        format!("These records of {model} are deleted: {names}."),
    );
    let ids: Vec<_> = records.iter().map(|row| row.res_id).collect();
    if model == "ir.actions.act_window" {
        let words = format!("The filters that users have saved for {names} go too.");
        let filters = effect(Kind::LinksRemoved, words).counting(Rows::Filters { actions: ids });
        return vec![deleted.weighing(Weight::Note), filters];
    }
    if is_technical(model) {
        return vec![deleted.weighing(Weight::Note)];
    }
    let model = model.to_owned();
    let linked =
        format!("Other records refer to {names}. They lose that link, or are deleted too.");
    let blocked = format!("Other records refer to {names}, and do not allow their deletion.");
    vec![
        deleted.counting(Rows::Existing {
            model: model.clone(),
            ids: ids.clone(),
        }),
        effect(Kind::LinksRemoved, linked).counting(Rows::Linked {
            model: model.clone(),
            ids: ids.clone(),
        }),
        effect(Kind::DeletionBlocked, blocked).counting(Rows::Blocking { model, ids }),
    ]
}
