//! The two steps that bring a deleted record back.
//!
//! Deleted records may point at each other. So each is first made again with the links that can be
//! made by then, and completed once the others exist.
//!
//! In both steps, `floor` is the model's highest id before the undo made any record.

use odoo_client::fields::Fields;
use odoo_client::{Call, Fault, Object, is_secret_name};
use odoo_facts::FieldKind;
use sdd_base::text;
use serde_json::{Value, json};

use super::replay::{Attempt, Losses, Replay, Step, Writable};
use super::restore::{write_and_read_back, write_old_values};
use crate::checkpoint::journal::{CompanyValues, DeletedRecord, XmlId};
use crate::data::image::{Images, compact, ids_in, resembles, same, source_text};
use crate::data::observe::made_by_us;

const XML_IDS: &str = "ir.model.data";

/// The fields by which a record that an interrupted undo made is recognised.
const IDENTIFYING: [FieldKind; 3] = [FieldKind::Char, FieldKind::Selection, FieldKind::Integer];
/// The fields by which the by-product that is most like a deleted record is chosen.
const COMPARABLE: [FieldKind; 7] = [
    FieldKind::Selection,
    FieldKind::Char,
    FieldKind::Integer,
    FieldKind::Float,
    FieldKind::Monetary,
    FieldKind::Many2one,
    FieldKind::Boolean,
];

/// Makes a deleted record again, without the links that cannot be made yet. Returns its new id.
pub fn recreate(
    replay: &Replay,
    model: &str,
    before: &Object,
    floor: i64,
    attempt: Attempt,
) -> Result<Step<i64>, Fault> {
    let fields = replay.images.fields(model)?;
    let Writable { mut values, broken } = replay.writable(model, before)?;
    if let Some(name) = broken.iter().find(|name| fields.by_name[*name].required) {
        return Ok(Step::Later(format!(
            "a record of {model} cannot be made again while its {name} is gone"
        )));
    }
    values.retain(|name, _| !broken.contains(name));

    let by_products = by_products(replay, model, before, floor)?;
    if let Some(id) = most_alike(replay.images, model, &by_products, &values)? {
        return Ok(Step::Done(id));
    }
    if attempt == Attempt::Repeated {
        match made_by_earlier_attempt(replay, model, &values, floor)?.as_slice() {
            [] => {}
            [id] => return Ok(Step::Done(*id)),
            several => {
                return Ok(Step::Later(format!(
                    "{model} {} could each be the record of an interrupted undo; delete the extra \
                     ones",
                    text::list(several, 10)
                )));
            }
        }
    }
    create(replay.images, model, &values).map(Step::Done)
}

/// The records that Odoo made by itself during this undo, under the same re-made records as the
/// deleted one had. A new tax, invoice or product gets its lines or its variant in this way.
fn by_products(
    replay: &Replay,
    model: &str,
    before: &Object,
    floor: i64,
) -> Result<Vec<i64>, Fault> {
    let fields = replay.images.fields(model)?;
    let mut domain = Vec::new();
    for (name, value) in &replay.with_present_ids(model, before)? {
        let points_at_remade_record = value.is_i64() && before[name] != *value;
        if points_at_remade_record && fields.by_name[name].relation.as_deref() != Some(model) {
            domain.push(json!([name, "=", value]));
        }
    }
    if domain.is_empty() {
        return Ok(Vec::new());
    }
    let new_ids = made_by_us(replay.images, model, floor)?;
    domain.push(json!(["id", "in", new_ids]));
    let mut ids = replay.images.search(model, domain.into(), None)?;
    ids.retain(|id| !replay.is_made_by_undo(model, *id));
    Ok(ids)
}

/// The candidate that is to stand for the deleted record. It must be of the same kind, which is to
/// have the same selections. Of those that are equally alike, the oldest is taken.
fn most_alike(
    images: &Images,
    model: &str,
    candidates: &[i64],
    values: &Object,
) -> Result<Option<i64>, Fault> {
    let fields = images.fields(model)?;
    let selections = sample(&fields, values, &[FieldKind::Selection]);
    let comparable = sample(&fields, values, &COMPARABLE);
    let mut rows = images.read(model, candidates, comparable.keys())?;
    rows.retain(|_, row| resembles(&selections, row));
    // `max_by_key` gives the last of equals.
    let newest_first = rows.iter().rev();
    let best = newest_first.max_by_key(|(_, row)| count_equal(&comparable, row));
    Ok(best.map(|(id, _)| *id))
}

fn count_equal(sample: &Object, row: &Object) -> usize {
    let is_equal = |(name, value): &(&String, &Value)| {
        row.get(*name)
            .is_some_and(|found| same(source_text(found), value))
    };
    sample.iter().filter(is_equal).count()
}

/// The records that an earlier attempt may have made, before it could note the new id.
fn made_by_earlier_attempt(
    replay: &Replay,
    model: &str,
    values: &Object,
    floor: i64,
) -> Result<Vec<i64>, Fault> {
    let fields = replay.images.fields(model)?;
    let sample = sample(&fields, values, &IDENTIFYING);
    let candidates = made_by_us(replay.images, model, floor)?;
    let mut rows = replay.images.read(model, &candidates, sample.keys())?;
    rows.retain(|id, row| resembles(&sample, row) && !replay.is_made_by_undo(model, *id));
    Ok(rows.into_keys().collect())
}

/// The values of the fields of these kinds, in the form that is compared. It holds no secret.
fn sample(fields: &Fields, values: &Object, kinds: &[FieldKind]) -> Object {
    let mut sample = Object::new();
    for (name, value) in values {
        if kinds.contains(&fields.by_name[name].kind()) && !is_secret_name(name) {
            sample.insert(name.clone(), compact(source_text(value)));
        }
    }
    sample
}

fn create(images: &Images, model: &str, values: &Object) -> Result<i64, Fault> {
    let values = images.to_values(model, values, &Object::new())?;
    let answer: Value = images.call(Call::new(model, "create").arg("vals_list", values))?;
    let id = ids_in(&answer).first().copied();
    id.ok_or_else(|| Fault::Unknown(format!("{model}.create gave no id.")))
}

/// Gives a record that was made again the rest of what it had.
pub fn complete(
    replay: &Replay,
    record: &DeletedRecord,
    before: &Object,
    floor: i64,
) -> Result<Step, Fault> {
    let model = &record.model;
    let id = replay.present_id(model, record.id);
    if id == record.id {
        return Ok(Step::Later(format!("{model} {id} was not made again")));
    }
    let mut losses = match write_old_values(replay, model, id, before, Losses::new())? {
        Step::Done(losses) => losses,
        Step::Later(why) => return Ok(Step::Later(why)),
    };
    let extra = by_products(replay, model, before, floor)?;
    if !extra.is_empty() {
        losses.push(format!(
            "Odoo added {model} {} by itself, which was not there before",
            text::list(extra, 10)
        ));
    }
    for company_values in &record.belongings.companies {
        restore_for_company(replay, model, id, company_values, &mut losses)?;
    }
    for xml_id in &record.belongings.xml_ids {
        restore_xml_id(replay.images, record, id, xml_id, &mut losses)?;
    }
    Ok(Step::Done(losses))
}

fn restore_for_company(
    replay: &Replay,
    model: &str,
    id: i64,
    CompanyValues { company, values }: &CompanyValues,
    losses: &mut Losses,
) -> Result<(), Fault> {
    let images = replay.images.for_company(*company);
    let writable = replay.writable(model, values)?;
    let differing = write_and_read_back(&images, model, id, &writable.values)?;
    if !differing.is_empty() {
        let names = differing.join(", ");
        losses.push(format!(
            "{model} {id}: {names} was not restored for company {company}"
        ));
    }
    Ok(())
}

fn restore_xml_id(
    images: &Images,
    record: &DeletedRecord,
    new_id: i64,
    xml_id: &XmlId,
    losses: &mut Losses,
) -> Result<(), Fault> {
    let XmlId { module, name, .. } = xml_id;
    let domain = json!([["module", "=", module], ["name", "=", name]]);
    let rows: Vec<Value> = images.call(Call::search_read(XML_IDS, domain, &["res_id"]))?;
    let Some(row) = rows.first() else {
        let values = json!({
            "module": module,
            "name": name,
            "noupdate": xml_id.noupdate,
            "model": record.model,
            "res_id": new_id,
        });
        images.call::<Value>(Call::new(XML_IDS, "create").arg("vals_list", values))?;
        return Ok(());
    };
    if row["res_id"] == record.id {
        // The XML id of a record that went by cascade is still there, pointing at nothing.
        let write = Call::new(XML_IDS, "write").on(&ids_in(&row["id"]));
        images.call::<Value>(write.arg("vals", json!({ "res_id": new_id })))?;
    } else if row["res_id"] != new_id {
        losses.push(format!(
            "the XML id {module}.{name} belongs to another record by now"
        ));
    }
    Ok(())
}
