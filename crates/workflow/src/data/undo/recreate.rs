//! The two steps that bring a deleted record back.
//!
//! Deleted records may point at each other. So each is first made again with the links that can be
//! made by then, and completed once the others exist.
//!
//! In both steps, `floor` is the model's highest id before the undo made any record.

use std::collections::{BTreeMap, HashMap};

use odoo_client::fields::Fields;
use odoo_client::{Call, Fault, Object, is_secret_name};
use odoo_facts::FieldKind;
use sdd_base::text;
use serde_json::{Value, json};

use super::replay::{Attempt, Losses, Replay, Step, Writable};
use super::write_back::{WriteBack, write_and_read_back, write_back};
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
    let mut domain = remade_owners(replay, model, before)?;
    if domain.is_empty() {
        return Ok(Vec::new());
    }
    let new_ids = made_by_us(replay.images, model, floor)?;
    domain.push(json!(["id", "in", new_ids]));
    let mut ids = replay.images.search(model, domain.into(), None)?;
    ids.retain(|id| !replay.is_made_by_undo(model, *id));
    Ok(ids)
}

/// A term of a domain for each re-made record of another model that the deleted one pointed at.
fn remade_owners(replay: &Replay, model: &str, before: &Object) -> Result<Vec<Value>, Fault> {
    let fields = replay.images.fields(model)?;
    let mut domain = Vec::new();
    for (name, value) in &replay.with_present_ids(model, before)? {
        let points_at_remade_record = value.is_i64() && before[name] != *value;
        if points_at_remade_record && fields.by_name[name].relation.as_deref() != Some(model) {
            domain.push(json!([name, "=", value]));
        }
    }
    Ok(domain)
}

/// For each record, what `create` takes if it can be made together with the others. It must have
/// all its links, be no line of a re-made record, and be known from the others after a crash.
pub fn for_one_call(
    replay: &Replay,
    model: &str,
    all_before: &[&Object],
) -> Result<Vec<Option<Object>>, Fault> {
    let fields = replay.images.fields(model)?;
    let writable = replay.all_writable(model, all_before.iter().copied())?;
    let mark = |one: &Writable| Value::from(sample(&fields, &one.values, &IDENTIFYING)).to_string();
    let mut count_by_mark: HashMap<_, usize> = HashMap::new();
    for one in &writable {
        *count_by_mark.entry(mark(one)).or_default() += 1;
    }
    let mut all = Vec::new();
    for (before, one) in all_before.iter().zip(&writable) {
        let is_plain = one.broken.is_empty()
            && count_by_mark[&mark(one)] == 1
            && remade_owners(replay, model, before)?.is_empty();
        let values = replay
            .images
            .to_values(model, &one.values, &Object::new())?;
        all.push(is_plain.then_some(values));
    }
    Ok(all)
}

/// Returns the new ids, in order.
pub fn create_all(images: &Images, model: &str, all: Vec<Object>) -> Result<Vec<i64>, Fault> {
    let count = all.len();
    let create = Call::new(model, "create").arg("vals_list", all);
    let ids = ids_in(&images.call::<Value>(create.within(Call::LONG))?);
    if ids.len() != count {
        return Err(Fault::Unknown(format!(
            "{model}.create did not give an id for each record."
        )));
    }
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

/// A deleted record, with the values that it is to get back.
pub struct Completing<'a> {
    pub record: &'a DeletedRecord,
    pub before: &'a Object,
}

/// Gives records of one model that were made again the rest of what they had. It gives the step of
/// each, in order.
pub fn complete(
    replay: &Replay,
    model: &str,
    all: &[Completing],
    floor: i64,
) -> Result<Vec<Step>, Fault> {
    let new_id = |one: &Completing| replay.present_id(model, one.record.id);
    let is_made = |one: &&Completing| new_id(one) != one.record.id;
    let made: Vec<_> = all.iter().filter(is_made).collect();
    let to_write = made.iter().map(|one| WriteBack {
        id: new_id(one),
        values: one.before.clone(),
        losses: Losses::new(),
    });
    let written = write_back(replay, model, to_write.collect())?;

    let mut steps: BTreeMap<_, _> = made.iter().map(|one| new_id(one)).zip(written).collect();
    let mut by_company: BTreeMap<i64, BTreeMap<i64, &Object>> = BTreeMap::new();
    for one in made {
        let id = new_id(one);
        let Some(Step::Done(losses)) = steps.get_mut(&id) else {
            continue;
        };
        let extra = by_products(replay, model, one.before, floor)?;
        if !extra.is_empty() {
            losses.push(format!(
                "Odoo added {model} {} by itself, which was not there before",
                text::list(extra, 10)
            ));
        }
        for xml_id in &one.record.belongings.xml_ids {
            restore_xml_id(replay.images, one.record, id, xml_id, losses)?;
        }
        for CompanyValues { company, values } in &one.record.belongings.companies {
            by_company.entry(*company).or_default().insert(id, values);
        }
    }
    for (company, values_by_id) in by_company {
        for (id, names) in restore_for_company(replay, model, company, &values_by_id)? {
            if let Some(Step::Done(losses)) = steps.get_mut(&id) {
                let names = names.join(", ");
                losses.push(format!(
                    "{model} {id}: {names} was not restored for company {company}"
                ));
            }
        }
    }

    let step_of = |one: &Completing| {
        let id = new_id(one);
        let not_made = || Step::Later(format!("{model} {id} was not made again"));
        steps.remove(&id).unwrap_or_else(not_made)
    };
    Ok(all.iter().map(step_of).collect())
}

/// Returns the fields that stay different.
fn restore_for_company(
    replay: &Replay,
    model: &str,
    company: i64,
    values_by_id: &BTreeMap<i64, &Object>,
) -> Result<BTreeMap<i64, Vec<String>>, Fault> {
    let writable = replay.all_writable(model, values_by_id.values().copied())?;
    let values = writable.into_iter().map(|one| one.values);
    let wanted = values_by_id.keys().copied().zip(values).collect();
    write_and_read_back(&replay.images.for_company(company), model, &wanted)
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
