//! Which steps belong in the security report.

use std::collections::BTreeSet;

use crate::data::image::Images;
use crate::data::{Values, governs_access};
use crate::functional::batch::{Operation, Verb};
use crate::functional::change::companies::COMPANY_MODEL;
use crate::functional::change::{Change, Step};

/// Whether the step changes who may do what, or in which company.
pub fn touches_access(images: &Images, op: &Operation, step: &Step) -> bool {
    if op.verb() == Verb::Undo || step.is_already_so() {
        return false;
    }
    changed_models(images, op, step)
        .iter()
        .any(|model| governs_access(model) || model == COMPANY_MODEL)
}

/// The operation's model, and those that it reaches through lines and links.
fn changed_models(images: &Images, op: &Operation, step: &Step) -> BTreeSet<String> {
    let mut models = BTreeSet::from([op.model.clone()]);
    for change in &step.changes {
        if let Change::Create { values, .. } | Change::Update { to: values, .. } = change
            && let Ok(values) = Values::check(images, &op.model, values)
        {
            values.collect_models(&mut models);
            values.collect_access_links(&mut models);
        }
    }
    if let Some(import) = &op.import {
        let paths = import
            .columns
            .iter()
            .filter_map(|column| column.field.as_deref());
        models.extend(paths.filter_map(|path| model_of_members(images, &op.model, path)));
    }
    models
}

/// The related model, if an imported column's path starts with an x2many.
fn model_of_members(images: &Images, model: &str, path: &str) -> Option<String> {
    let fields = images.fields(model).ok()?;
    let field = fields.by_name.get(path.split('/').next()?)?;
    if !field.is_x2many() {
        return None;
    }
    field.relation.clone()
}
