//! The rights that batches have left users and groups with.
//!
//! A batch that adds a group to a user is still "so" after someone has added another. But what the
//! person approved, and what the security report says, is the rights as a whole. So the run keeps
//! them, and `verify` names any that were gained outside the spec's batches.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::Object;
use odoo_facts::FieldKind;
use sdd_base::text;

use super::change::compare::as_text;
use super::run::{Record, Records, Rights, Run};
use super::work::Work;
use crate::data::governs_access;
use crate::data::image::{Images, ids_in};
use crate::error::Result;

const USERS: &str = "res.users";
/// A link to one of these gives access.
const GIVING_ACCESS: [&str; 3] = ["res.groups", "res.company", USERS];

/// What Odoo has now, by the model of the records.
#[derive(Default)]
pub struct Present(BTreeMap<String, Rights>);

impl Present {
    /// Of the records that the run's operations have reached.
    pub fn of_run(work: &Work, run: &Run) -> Result<Self> {
        let images = Images::new(&work.client, &Object::new());
        let on_target = run.ops.iter().filter(|record| record.is_on(work.target()));
        Self::read(&images, on_target)
    }

    fn read<'r>(images: &Images, records: impl Iterator<Item = &'r Record>) -> Result<Self> {
        let mut wanted: BTreeMap<&str, (BTreeSet<i64>, BTreeSet<String>)> = BTreeMap::new();
        for record in records.filter(|record| is_watched(record)) {
            let (ids, names) = wanted.entry(&record.model).or_default();
            ids.extend(&record.ids);
            names.extend(watched_fields(images, record)?);
        }
        let mut present = Self::default();
        for (model, (ids, names)) in wanted {
            if names.is_empty() {
                continue;
            }
            let rights = present.0.entry(model.to_owned()).or_default();
            for (id, row) in images.read(model, &Vec::from_iter(ids), &names)? {
                let members = |(name, value)| (name, BTreeSet::from_iter(ids_in(&value)));
                rights.insert(id.to_string(), row.into_iter().map(members).collect());
            }
        }
        Ok(present)
    }

    fn members(&self, model: &str, id: &str, field: &str) -> Option<&BTreeSet<i64>> {
        self.0.get(model)?.get(id)?.get(field)
    }
}

fn is_watched(record: &Record) -> bool {
    record.is_in_effect() && !record.is_replaced && governs_access(&record.model)
}

/// All of a user's links that give access. Of another record, those that the operation sets.
fn watched_fields(images: &Images, record: &Record) -> Result<Vec<String>> {
    if record.fields.is_empty() || record.model == odoo_client::settings::MODEL {
        return Ok(Vec::new());
    }
    let mut names = Vec::new();
    for (name, field) in &images.fields(&record.model)?.by_name {
        let gives_access = field.kind() == FieldKind::Many2many
            && field.is_input()
            && GIVING_ACCESS.contains(&field.relation.as_deref().unwrap_or_default());
        if gives_access && (record.model == USERS || record.fields.contains(name)) {
            names.push(name.clone());
        }
    }
    Ok(names)
}

/// Notes the rights after a batch. What has been gained since `before` is that batch's doing, such
/// as the groups that come with an app.
pub fn note_after_batch(work: &Work, run: &mut Run, before: &Present) -> Result<()> {
    let now = Present::of_run(work, run)?;
    let images = Images::new(&work.client, &Object::new());
    for record in &mut run.ops {
        if !record.is_on(work.target()) || !is_watched(record) {
            continue;
        }
        for name in watched_fields(&images, record)? {
            for id in record.ids.iter().map(i64::to_string) {
                let Some(members) = now.members(&record.model, &id, &name) else {
                    continue;
                };
                let earlier = before.members(&record.model, &id, &name);
                let noted = record.rights.entry(id).or_default().entry(name.clone());
                let noted = noted.or_insert_with(|| members.clone());
                noted.extend(earlier.into_iter().flat_map(|old| members.difference(old)));
            }
        }
    }
    Ok(())
}

/// For the operations whose rights were never noted, as after a lost answer.
pub fn note_first_seen(work: &Work, run: &mut Run) -> Result<()> {
    note_after_batch(work, run, &Present::default())
}

/// A sentence for each right that a batch's records have gained since.
pub fn gained(work: &Work, images: &Images, records: &Records) -> Result<Vec<String>> {
    let images = Images::new(&work.client, &Object::new()).knowing(images);
    let now = Present::read(&images, records.values())?;
    let mut sentences = Vec::new();
    for record in records.values() {
        for (id, fields) in &record.rights {
            for (name, noted) in fields {
                let members = now.members(&record.model, id, name).into_iter().flatten();
                let added: Vec<_> = members.copied().filter(|id| !noted.contains(id)).collect();
                if !added.is_empty() {
                    sentences.push(describe(&images, record, id, name, &added)?);
                }
            }
        }
    }
    Ok(sentences)
}

fn describe(
    images: &Images,
    record: &Record,
    id: &str,
    name: &str,
    added: &[i64],
) -> Result<String> {
    let fields = images.fields(&record.model)?;
    let linked_model = fields.get(name)?.relation.as_deref().unwrap_or_default();
    let label = "display_name".to_owned();
    let rows = images.read(linked_model, added, [&label])?;
    let labels = rows
        .values()
        .map(|row| text::quote(&as_text(&row[&label]), 80));
    Ok(format!(
        "{} {id} ({}) has gained rights that no batch gave it: {name} now also has {}. Tell the \
         person. Then plan the batch again, to remove them or to include them.",
        record.model,
        text::quote(&record.intent, 80),
        text::list(labels, 10)
    ))
}
