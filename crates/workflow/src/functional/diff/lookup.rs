//! Finding a batch's records by XML id or identity, in a few calls however many they are.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use odoo_client::fields::{Field, Fields};
use odoo_client::{Object, xml_ids};
use odoo_facts::FieldKind;
use serde_json::{Value, json};

use crate::data::image::Images;
use crate::data::stand_in::is_stand_in;
use crate::error::Result;
use crate::functional::batch::{Operation, Verb};
use crate::functional::change::companies::COMPANY_FIELD;
use crate::functional::change::compare::{as_text, is_same};
use crate::functional::run::Records;

/// One record of one model.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RecordKey {
    pub model: String,
    pub id: i64,
}

impl RecordKey {
    pub fn new(model: &str, id: i64) -> Self {
        Self {
            model: model.to_owned(),
            id,
        }
    }
}

/// One field of an identity, with any link in its value followed.
pub struct FieldValue {
    pub field: String,
    pub value: Value,
}

/// One value of one field, as text.
#[derive(PartialEq, Eq, Hash)]
struct ValueKey {
    model: String,
    field: String,
    text: String,
}

impl ValueKey {
    fn new(model: &str, field: &str, value: &Value) -> Self {
        Self {
            model: model.to_owned(),
            field: field.to_owned(),
            text: as_text(value),
        }
    }
}

/// The values that an earlier operation will have given a record.
struct PlannedRecord {
    id: i64,
    values: Rc<Object>,
}

/// A cache of what Odoo holds, together with what the batch's earlier operations will write.
///
/// It lives for one comparison, and must not be used after a call that changes Odoo.
pub struct Lookup<'a> {
    pub images: Images<'a>,
    rows: HashMap<RecordKey, Object>,
    /// An empty list means that Odoo was asked, and has no such record.
    ids_by_value: HashMap<ValueKey, Vec<i64>>,
    /// `None` means that Odoo was asked, and has no such XML id.
    xml_ids: HashMap<String, Option<RecordKey>>,
    planned_values: HashMap<ValueKey, Vec<PlannedRecord>>,
    planned_xml_ids: HashMap<String, RecordKey>,
}

/// What some operations are going to ask for.
#[derive(Default)]
struct Wanted<'a> {
    fields_by_model: BTreeMap<&'a str, BTreeSet<String>>,
    /// The values of each identity's first field, by model and field.
    identity_values: BTreeMap<(&'a str, &'a str), Vec<Value>>,
    xml_ids: Vec<String>,
    records: Vec<RecordKey>,
}

impl<'a> Wanted<'a> {
    fn add(&mut self, op: &'a Operation, known_ids: &[i64]) {
        let fields = self.fields_by_model.entry(&op.model).or_default();
        fields.insert(COMPANY_FIELD.to_owned());
        fields.extend(op.field_names().cloned());
        fields.extend(op.identity.iter().map(|part| part.field.clone()));

        if let Some(name) = &op.xml_id {
            self.xml_ids.push(name.clone());
        }

        let listed_ids = op.listed_records().iter().filter_map(Value::as_i64);
        for id in listed_ids.chain(known_ids.iter().copied()) {
            self.records.push(RecordKey::new(&op.model, id));
        }

        let Some(first) = op.identity.first() else {
            return;
        };
        let model_and_field = (op.model.as_str(), first.field.as_str());
        let values = self.identity_values.entry(model_and_field).or_default();
        for record in op.value_sets() {
            let value = first.value.as_ref().unwrap_or(&record[&first.field]);
            if value.is_string() {
                values.push(value.clone());
            }
        }
    }
}

impl<'a> Lookup<'a> {
    pub fn new(images: Images<'a>) -> Self {
        Self {
            images,
            rows: HashMap::new(),
            ids_by_value: HashMap::new(),
            xml_ids: HashMap::new(),
            planned_values: HashMap::new(),
            planned_xml_ids: HashMap::new(),
        }
    }

    /// Forgets what was read, because other companies see other records and other values.
    pub fn switch_to(&mut self, images: Images<'a>) {
        self.rows.clear();
        self.ids_by_value.clear();
        self.xml_ids.clear();
        self.images = images;
    }

    /// Reads ahead what the operations, each with its index, will ask for.
    ///
    /// Errors are ignored. What fails here fails again at its operation, which the message can
    /// then name.
    pub fn prefetch<'o>(
        &mut self,
        operations: impl Iterator<Item = (usize, &'o Operation)>,
        known: &Records,
    ) {
        let mut wanted = Wanted::default();
        for (index, op) in operations {
            if matches!(op.verb(), Verb::Create | Verb::Write) {
                wanted.add(op, known.get(&index).map_or(&[], |record| &record.ids));
            }
        }

        let mut records = wanted.records;
        for ((model, field), values) in wanted.identity_values {
            let ids = self.load_values(model, field, &values).unwrap_or_default();
            records.extend(ids.into_iter().map(|id| RecordKey::new(model, id)));
        }
        records.extend(self.load_xml_ids(&wanted.xml_ids).unwrap_or_default());
        for (model, names) in wanted.fields_by_model {
            let of_model = records.iter().filter(|record| record.model == model);
            let ids: Vec<_> = of_model.map(|record| record.id).collect();
            let _ = self.rows(model, &ids, &names);
        }
    }

    /// Caches which records have each of the values, and returns all their ids.
    fn load_values(&mut self, model: &str, field: &str, values: &[Value]) -> Result<Vec<i64>> {
        if values.is_empty() || !compares_as_text(self.images.fields(model)?.get(field)?) {
            return Ok(Vec::new());
        }
        let domain = json!([[field, "in", values]]);
        let ids = self.images.search(model, domain, None)?;
        let rows = self.images.read(model, &ids, [&field.to_owned()])?;
        for value in values {
            let key = ValueKey::new(model, field, value);
            self.ids_by_value.insert(key, Vec::new());
        }
        for (id, row) in rows {
            let key = ValueKey::new(model, field, &row[field]);
            self.ids_by_value.entry(key).or_default().push(id);
        }
        Ok(ids)
    }

    /// Caches the record of each XML id, and returns those that exist.
    fn load_xml_ids(&mut self, names: &[String]) -> Result<Vec<RecordKey>> {
        let found = xml_ids::existing(self.images.client, names)?;
        for name in names {
            let record = found
                .get(name)
                .map(|found| RecordKey::new(&found.model, found.id));
            self.xml_ids.insert(name.clone(), record);
        }
        let records = found
            .into_values()
            .map(|xml_ids::Record { model, id }| RecordKey { model, id });
        Ok(records.collect())
    }

    /// Those of the records that exist, with at least those of the fields that the model has.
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
        let is_cached = |id: i64| {
            let row = self.rows.get(&RecordKey::new(model, id));
            row.is_some_and(|row| names.iter().all(|name| row.contains_key(*name)))
        };
        let mut unread = ids.to_vec();
        unread.retain(|id| !is_stand_in(*id) && !is_cached(*id));
        for (id, row) in self.images.read(model, &unread, names)? {
            let cached = self.rows.entry(RecordKey::new(model, id)).or_default();
            cached.extend(row);
        }

        let mut rows = BTreeMap::new();
        for &id in ids {
            if let Some(row) = self.rows.get(&RecordKey::new(model, id)) {
                rows.insert(id, row.clone());
            }
        }
        Ok(rows)
    }

    /// The record that has the XML id, or that an earlier operation will give it to.
    pub fn by_xml_id(&mut self, name: &str) -> Result<Option<RecordKey>> {
        if !self.xml_ids.contains_key(name) {
            self.load_xml_ids(&[name.to_owned()])?;
        }
        let planned = self.planned_xml_ids.get(name);
        Ok(planned.or(self.xml_ids[name].as_ref()).cloned())
    }

    /// The records that have the identity, or will have it after the earlier operations, in order
    /// of id. The identity must have at least one field.
    pub fn by_identity(&mut self, model: &str, identity: &[FieldValue]) -> Result<Vec<i64>> {
        let fields = self.images.fields(model)?;
        let first = ValueKey::new(model, &identity[0].field, &identity[0].value);
        let can_compare_here = identity
            .iter()
            .all(|part| plain_field(&fields, &part.field).is_some());

        let mut ids = match self.ids_by_value.get(&first).cloned() {
            Some(candidates) if can_compare_here => {
                let names = identity.iter().map(|part| part.field.clone()).collect();
                let mut rows = self.rows(model, &candidates, &names)?;
                rows.retain(|_, row| has_identity(&fields, row, identity));
                rows.into_keys().collect()
            }
            _ => self.search_identity(model, &fields, identity)?,
        };
        for planned in self.planned_values.get(&first).into_iter().flatten() {
            if has_identity(&fields, &planned.values, identity) {
                ids.push(planned.id);
            }
        }
        ids.sort_unstable();
        ids.dedup();
        Ok(ids)
    }

    fn search_identity(
        &self,
        model: &str,
        fields: &Fields,
        identity: &[FieldValue],
    ) -> Result<Vec<i64>> {
        let mut domain = Vec::new();
        for FieldValue { field, value } in identity {
            // The field may be a path, such as `parent_id.name`. Its start must be known.
            fields.get(field.split('.').next().unwrap_or(field))?;
            domain.push(json!([field, "=", value]));
        }
        Ok(self.images.search(model, domain.into(), None)?)
    }

    /// Lets later operations find the record by the values that it is going to have.
    pub fn plan_values(&mut self, model: &str, id: i64, values: Object) {
        let values = Rc::new(values);
        for (name, value) in values.iter().filter(|(_, value)| !value.is_array()) {
            let key = ValueKey::new(model, name, value);
            let record = PlannedRecord {
                id,
                values: Rc::clone(&values),
            };
            self.planned_values.entry(key).or_default().push(record);
        }
    }

    /// Lets later operations find the record by the XML id that it is going to have.
    pub fn plan_xml_id(&mut self, name: &str, model: &str, id: i64) {
        let record = RecordKey::new(model, id);
        self.planned_xml_ids.insert(name.to_owned(), record);
    }
}

/// Whether equal values of the field are equal as text.
fn compares_as_text(field: &Field) -> bool {
    matches!(
        field.kind(),
        FieldKind::Char | FieldKind::Text | FieldKind::Selection | FieldKind::Many2one
    )
}

/// The field, unless the name is unknown, a path or an x2many.
fn plain_field<'f>(fields: &'f Fields, name: &str) -> Option<&'f Field> {
    fields.by_name.get(name).filter(|field| !field.is_x2many())
}

fn has_identity(fields: &Fields, row: &Object, identity: &[FieldValue]) -> bool {
    identity.iter().all(|part| {
        plain_field(fields, &part.field)
            .zip(row.get(&part.field))
            .is_some_and(|(field, found)| is_same(field, &part.value, found))
    })
}
