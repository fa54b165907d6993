//! Describes the records that a call is to create, so that they can be found afterwards.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use odoo_client::fields::Fields;
use odoo_client::{Fault, Object, is_secret_name};
use odoo_facts::FieldKind;

use crate::checkpoint::journal::{Creation, OwnerField};
use crate::data::image::Images;
use crate::data::values::Values;

/// Describes new records. It asks for each model's highest id only once.
pub struct Describer<'a> {
    images: &'a Images<'a>,
    floors: HashMap<String, i64>,
}

impl<'a> Describer<'a> {
    pub fn new(images: &'a Images<'a>) -> Self {
        let floors = HashMap::new();
        Self { images, floors }
    }

    /// For the call's own records. There must be at least one, and all are of one model.
    pub fn own_records(&mut self, records: &[&Values]) -> Result<Creation, Fault> {
        let mut creation = self.describe(records)?;
        let fields = self.images.fields(&creation.model)?;
        let samples = records.iter().map(|values| sample(&fields, values));
        creation.samples = samples.collect();
        Ok(creation)
    }

    /// For new members of an x2many field. They need no samples, as they are found in that field.
    pub fn lines(
        &mut self,
        owner_model: &str,
        field: &str,
        lines: &[&Values],
    ) -> Result<Creation, Fault> {
        let mut creation = self.describe(lines)?;
        creation.under = Some(OwnerField {
            model: owner_model.to_owned(),
            field: field.to_owned(),
        });
        Ok(creation)
    }

    fn describe(&mut self, records: &[&Values]) -> Result<Creation, Fault> {
        let model = &records[0].model;
        let floor = self.floor(model)?;
        let written: BTreeSet<_> = records.iter().flat_map(|values| values.written()).collect();
        let mut nested = Vec::new();
        for (field, lines) in new_lines_by_field(records) {
            nested.push(self.lines(model, field, &lines)?);
        }
        Ok(Creation {
            model: model.clone(),
            floor,
            count: records.len(),
            written: written.into_iter().cloned().collect(),
            nested,
            ..Creation::default()
        })
    }

    fn floor(&mut self, model: &str) -> Result<i64, Fault> {
        if let Some(known) = self.floors.get(model) {
            return Ok(*known);
        }
        let floor = self.images.highest_id(model)?;
        self.floors.insert(model.to_owned(), floor);
        Ok(floor)
    }
}

fn new_lines_by_field<'v>(records: &[&'v Values]) -> BTreeMap<&'v String, Vec<&'v Values>> {
    let mut by_field: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for lines in records.iter().flat_map(|values| &values.lines) {
        for line in &lines.create {
            by_field.entry(&lines.field).or_default().push(line);
        }
    }
    by_field
}

/// The values by which a new record can be recognised.
fn sample(fields: &Fields, values: &Values) -> Object {
    let mut sample = Object::new();
    for (name, value) in &values.plain {
        let is_telling = matches!(
            fields.by_name[name].kind(),
            FieldKind::Char | FieldKind::Selection | FieldKind::Many2one | FieldKind::Integer
        );
        if is_telling && !is_secret_name(name) {
            sample.insert(name.clone(), value.clone());
        }
    }
    sample
}
