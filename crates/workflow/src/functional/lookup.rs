//! Finding a batch's records by XML id or identity, in a few calls however many they are.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use odoo_client::fields::Field;
use odoo_client::{Object, xml_ids};
use serde_json::{Value, json};

use super::batch::{Operation, Verb};
use super::compare::{as_text, is_same};
use super::run::Records;
use crate::data::image::{Images, ids_in};
use crate::data::unborn;
use crate::error::Result;

pub const COMPANY: &str = "company_id";

/// Model, field and value.
type Key = (String, String, String);

pub struct Lookup<'a> {
    pub images: Images<'a>,
    rows: HashMap<(String, i64), Object>,
    by_value: HashMap<Key, Vec<i64>>,
    xml_ids: HashMap<String, Option<(String, i64)>>,
    /// What earlier operations will have written.
    planned: HashMap<Key, Vec<(i64, Rc<Object>)>>,
    planned_names: HashMap<String, (String, i64)>,
}

fn key(model: &str, field: &str, value: &Value) -> Key {
    (model.to_owned(), field.to_owned(), as_text(value))
}

/// Whether equal values of it are equal as text.
fn is_keyed(field: &Field) -> bool {
    matches!(
        field.type_name.as_str(),
        "char" | "text" | "selection" | "many2one"
    )
}

impl<'a> Lookup<'a> {
    pub fn new(images: Images<'a>) -> Self {
        let (rows, by_value, xml_ids, planned, planned_names) = Default::default();
        Self {
            images,
            rows,
            by_value,
            xml_ids,
            planned,
            planned_names,
        }
    }

    /// Other companies see other records and other values.
    pub fn look_through(&mut self, images: Images<'a>) {
        (self.rows, self.by_value, self.xml_ids) = Default::default();
        self.images = images;
    }

    /// Reads ahead what the operations, each with its index, will ask for. What fails here fails again in its turn.
    pub fn prefetch<'o>(
        &mut self,
        ops: impl Iterator<Item = (usize, &'o Operation)>,
        known: &Records,
    ) {
        let mut names: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        let mut values: BTreeMap<(&str, &str), Vec<Value>> = BTreeMap::new();
        let (mut xml_ids, mut ids) = (Vec::new(), Vec::new());
        for (index, op) in ops.filter(|(_, op)| matches!(op.verb(), Verb::Create | Verb::Write)) {
            let wanted = op
                .field_names()
                .chain(op.identity.iter().map(|part| &part.field));
            names
                .entry(&op.model)
                .or_insert_with(|| [COMPANY.to_owned()].into())
                .extend(wanted.cloned());
            xml_ids.extend(op.xml_id.clone());
            let listed = op
                .ids()
                .map(ids_in)
                .into_iter()
                .chain(known.get(&index).map(|record| record.ids.clone()));
            ids.extend(listed.flatten().map(|id| (op.model.clone(), id)));
            if let Some(first) = op.identity.first() {
                let given = op
                    .records()
                    .iter()
                    .map(|record| first.value.as_ref().unwrap_or(&record[&first.field]));
                values
                    .entry((&op.model, &first.field))
                    .or_default()
                    .extend(given.filter(|value| value.is_string()).cloned());
            }
        }
        for ((model, field), values) in values {
            let found = self.load_values(model, field, &values).unwrap_or_default();
            ids.extend(found.into_iter().map(|id| (model.to_owned(), id)));
        }
        if let Ok(found) = xml_ids::find_all(self.images.client, &xml_ids) {
            ids.extend(found.values().cloned());
            self.xml_ids.extend(
                xml_ids
                    .into_iter()
                    .map(|name| (name.clone(), found.get(&name).cloned())),
            );
        }
        for (model, names) in names {
            let own: Vec<_> = ids
                .iter()
                .filter(|(other, _)| other == model)
                .map(|(_, id)| *id)
                .collect();
            let _ = self.rows(model, &own, &names);
        }
    }

    fn load_values(&mut self, model: &str, field: &str, values: &[Value]) -> Result<Vec<i64>> {
        if values.is_empty() || !is_keyed(self.images.fields(model)?.get(field)?) {
            return Ok(Vec::new());
        }
        let ids = self
            .images
            .search(model, json!([[field, "in", values]]), None)?;
        let rows = self.images.read(model, &ids, [&field.to_owned()])?;
        self.by_value.extend(
            values
                .iter()
                .map(|value| (key(model, field, value), Vec::new())),
        );
        for (id, row) in rows {
            self.by_value
                .entry(key(model, field, &row[field]))
                .or_default()
                .push(id);
        }
        Ok(ids)
    }

    /// Those of the records that exist, with at least the named fields.
    pub fn rows(
        &mut self,
        model: &str,
        ids: &[i64],
        names: &BTreeSet<String>,
    ) -> Result<BTreeMap<i64, Object>> {
        let fields = self.images.fields(model)?;
        let names: Vec<_> = names
            .iter()
            .filter(|name| fields.by_name.contains_key(*name))
            .collect();
        let place = |id: &i64| (model.to_owned(), *id);
        let is_read = |id: &i64| {
            self.rows
                .get(&place(id))
                .is_some_and(|row| names.iter().all(|name| row.contains_key(*name)))
        };
        let unread: Vec<_> = ids
            .iter()
            .copied()
            .filter(|id| !unborn::is(*id) && !is_read(id))
            .collect();
        for (id, row) in self.images.read(model, &unread, names.iter().copied())? {
            self.rows.entry(place(&id)).or_default().extend(row);
        }
        Ok(ids
            .iter()
            .filter_map(|id| Some((*id, self.rows.get(&place(id))?.clone())))
            .collect())
    }

    pub fn by_xml_id(&mut self, name: &str) -> Result<Option<(String, i64)>> {
        if !self.xml_ids.contains_key(name) {
            let found = xml_ids::find_all(self.images.client, &[name.to_owned()])?.remove(name);
            self.xml_ids.insert(name.to_owned(), found);
        }
        Ok(self
            .planned_names
            .get(name)
            .cloned()
            .or_else(|| self.xml_ids[name].clone()))
    }

    pub fn by_identity(&mut self, model: &str, identity: &[(String, Value)]) -> Result<Vec<i64>> {
        let fields = self.images.fields(model)?;
        let is_plain = |name: &String| {
            fields
                .by_name
                .get(name)
                .is_some_and(|field| !field.is_x2many())
        };
        let matches = |row: &Object| {
            identity.iter().all(|(name, value)| {
                is_plain(name)
                    && row
                        .get(name)
                        .is_some_and(|found| is_same(&fields.by_name[name], value, found))
            })
        };
        let first = key(model, &identity[0].0, &identity[0].1);
        let mut ids: Vec<_> = match self
            .by_value
            .get(&first)
            .cloned()
            .filter(|_| identity.iter().all(|(name, _)| is_plain(name)))
        {
            Some(candidates) => {
                let rows = self.rows(
                    model,
                    &candidates,
                    &identity.iter().map(|(name, _)| name.clone()).collect(),
                )?;
                rows.into_iter()
                    .filter(|(_, row)| matches(row))
                    .map(|(id, _)| id)
                    .collect()
            }
            None => {
                identity.iter().try_for_each(|(name, _)| {
                    fields.get(name.split('.').next().unwrap_or(name)).map(drop)
                })?;
                self.images.search(
                    model,
                    identity
                        .iter()
                        .map(|(name, value)| json!([name, "=", value]))
                        .collect(),
                    None,
                )?
            }
        };
        ids.extend(
            self.planned
                .get(&first)
                .into_iter()
                .flatten()
                .filter(|(_, values)| matches(values))
                .map(|(id, _)| id),
        );
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    pub fn plan(&mut self, model: &str, id: i64, values: Object) {
        let values = Rc::new(values);
        for (name, value) in values.iter().filter(|(_, value)| !value.is_array()) {
            self.planned
                .entry(key(model, name, value))
                .or_default()
                .push((id, Rc::clone(&values)));
        }
    }

    pub fn plan_name(&mut self, name: &str, model: &str, id: i64) {
        self.planned_names
            .insert(name.to_owned(), (model.to_owned(), id));
    }
}
