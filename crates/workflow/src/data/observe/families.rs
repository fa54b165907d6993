//! Reads new records. A family is one new record, followed by the records that were made with it.
//! Undo removes a family as a whole, or leaves it as a whole.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::fields::{Field, Fields, is_bookkeeping};
use odoo_client::{Fault, Object, is_secret_name};
use odoo_facts::FieldKind;

use super::creations::new_members;
use crate::checkpoint::journal::{Creation, NewRecord};
use crate::data::image::{Images, compact, ids_in};

/// Of more records than this, only the fields that are cheap to read are kept.
const SMALL_BATCH: usize = 50;

/// By the id of each family's first record.
type Families = BTreeMap<i64, Vec<NewRecord>>;

/// The families of the records `ids`, which `creation` describes.
pub fn read(images: &Images, creation: &Creation, ids: &[i64]) -> Result<Families, Fault> {
    let model = &creation.model;
    let fields = images.fields(model)?;
    let mut families = Families::new();
    for (id, mut after) in read_editable(images, creation, &fields, ids)? {
        for value in after.values_mut() {
            *value = compact(value);
        }
        let model = model.clone();
        families.insert(id, vec![NewRecord { model, id, after }]);
    }
    for nested in &creation.nested {
        add_lines(images, nested, ids, &mut families)?;
    }
    for (link, field) in links_to_companions(model, &fields) {
        if !creation.written.contains(link) {
            add_companions(images, model, ids, link, field, &mut families)?;
        }
    }
    Ok(families)
}

/// Reads all that a later edit could touch, so that undo can tell whether there was one.
fn read_editable(
    images: &Images,
    creation: &Creation,
    fields: &Fields,
    ids: &[i64],
) -> Result<BTreeMap<i64, Object>, Fault> {
    let mut names: BTreeSet<_> = fields.inputs().collect();
    for (name, field) in &fields.by_name {
        if !field.readonly && !field.is_x2many() && !is_bookkeeping(name) {
            names.insert(name);
        }
    }
    names.retain(|name| !is_secret_name(name));
    if ids.len() > SMALL_BATCH {
        names.retain(|name| !is_costly(&fields.by_name[*name]));
    }
    names.extend(&creation.written);
    match images.read(&creation.model, ids, names) {
        // One of the fields leads to a model that this user may not read.
        Err(Fault::Raised(_)) => {
            let fewer = fields.simple().chain(&creation.written);
            images.read(&creation.model, ids, fewer)
        }
        rows => rows,
    }
}

/// Whether Odoo works the field out for each record apart.
fn is_costly(field: &Field) -> bool {
    field.translate || !field.store || field.kind() == FieldKind::Binary
}

fn add_lines(
    images: &Images,
    nested: &Creation,
    owners: &[i64],
    families: &mut Families,
) -> Result<(), Fault> {
    let by_owner = new_members(images, nested, owners)?;
    let all_lines: Vec<_> = by_owner.values().flatten().copied().collect();
    let mut line_families = read(images, nested, &all_lines)?;
    for (owner, lines) in by_owner {
        let family = families.entry(owner).or_default();
        for line in lines {
            family.extend(line_families.remove(&line).unwrap_or_default());
        }
    }
    Ok(())
}

/// The links to records that Odoo makes along with one of this model, and that would outlive it.
/// Such is the contact of a user, or of a company.
fn links_to_companions<'f>(model: &str, fields: &'f Fields) -> Vec<(&'f String, &'f Field)> {
    let mut links: Vec<_> = fields.delegates().collect();
    if model == "res.company"
        && let Some(contact) = fields.by_name.get_key_value("partner_id")
    {
        links.push(contact);
    }
    links
}

/// A linked record joins the family if it was created at the same moment.
fn add_companions(
    images: &Images,
    model: &str,
    ids: &[i64],
    link: &String,
    field: &Field,
    families: &mut Families,
) -> Result<(), Fault> {
    let linked_model = field.relation.as_deref().unwrap_or_default();
    let create_date = "create_date".to_owned();
    let owners = images.read(model, ids, [link, &create_date])?;
    let linked_ids: Vec<_> = owners.values().flat_map(|row| ids_in(&row[link])).collect();
    let linked = images.read(linked_model, &linked_ids, [&create_date])?;
    for (owner, row) in &owners {
        let family = families.entry(*owner).or_default();
        for id in ids_in(&row[link]) {
            if let Some(companion) = linked.get(&id)
                && companion.get(&create_date) == row.get(&create_date)
            {
                family.push(NewRecord {
                    model: linked_model.to_owned(),
                    id,
                    after: Object::new(),
                });
            }
        }
    }
    Ok(())
}
