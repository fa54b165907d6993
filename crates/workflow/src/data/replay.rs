//! The single steps of an undo. Each can be run again after a crash, and each reads back what it did.

use std::collections::BTreeMap;

use odoo_client::fields::is_bookkeeping;
use odoo_client::{Call, Fault, Object};
use sdd_base::text;
use serde_json::{Value, json};

use super::effects::{made_by_us, resembles};
use super::image::{
    Images, compact, ids_in, same, {self},
};
use super::new_ids::NewIds;
use super::references::{ATTACHMENTS, Reference, References, attachments};
use crate::checkpoint::journal::{Belongings, Born};

/// How many records that point at a new one are looked at, for each field.
const REFERRERS_SEEN: usize = 1000;

pub enum Step<T> {
    Done(T),
    /// It may go better after the entry's other steps.
    Later(String),
}

impl<T> Step<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Step<U> {
        match self {
            Self::Done(value) => Step::Done(change(value)),
            Self::Later(why) => Step::Later(why),
        }
    }
}

/// What could not be restored.
pub type Losses = Vec<String>;

pub struct Replay<'a> {
    pub images: &'a Images<'a>,
    pub references: &'a References,
    pub new_ids: &'a NewIds,
    /// When the call was made.
    pub ts: &'a str,
    /// Whether every other step has had its turn, so that what is missing now will stay missing.
    pub is_last_try: bool,
}

impl Replay<'_> {
    pub fn id(&self, model: &str, id: i64) -> i64 {
        self.new_ids.follow(model, id, self.ts)
    }

    fn followed(&self, model: &str, values: &Object) -> Result<Object, Fault> {
        Ok(self
            .new_ids
            .follow_links(&*self.images.fields(model)?, values, self.ts))
    }

    pub fn give_up(&self, why: String) -> Step<Losses> {
        if self.is_last_try {
            Step::Done(vec![why])
        } else {
            Step::Later(why)
        }
    }

    /// The values without their links to records that are gone, and the names of the fields that lost one.
    fn linkable(&self, model: &str, values: &Object) -> Result<(Object, Vec<String>), Fault> {
        let (fields, mut values, mut broken) = (
            self.images.fields(model)?,
            self.followed(model, values)?,
            Vec::new(),
        );
        values.retain(|name, _| fields.by_name.contains_key(name));
        for (name, value) in &mut values {
            let Some(comodel) = &fields.by_name[name].relation else {
                continue;
            };
            let wanted = ids_in(value);
            let there = match self.images.existing(comodel, &wanted) {
                // One may link to a record that one may not list.
                Err(Fault::Raised(_)) => wanted.clone(),
                there => there?,
            };
            if there.len() < wanted.len() {
                *value = if value.is_array() {
                    there.into()
                } else {
                    false.into()
                };
                broken.push(name.clone());
            }
        }
        Ok((values, broken))
    }

    /// Writes the fields that differ, and returns those that still do when read back.
    fn put(
        &self,
        images: &Images,
        model: &str,
        id: i64,
        wanted: &Object,
    ) -> Result<Vec<String>, Fault> {
        // Twice, because writing one field can make Odoo change another.
        for writes_left in (0..=2).rev() {
            let current = images
                .read_one(model, id, wanted.keys())?
                .unwrap_or_default();
            let differing: Object = wanted
                .clone()
                .into_iter()
                .filter(|(name, value)| !current.get(name).is_some_and(|now| same(now, value)))
                .collect();
            if differing.is_empty() || writes_left == 0 {
                return Ok(differing.into_iter().map(|(name, _)| name).collect());
            }
            images.write(model, id, &differing, &current)?;
        }
        unreachable!("the last round returns")
    }

    /// Puts back old values, except where someone has changed the field since.
    pub fn restore(
        &self,
        model: &str,
        id: i64,
        before: &Object,
        after: Option<&Object>,
        was_started: bool,
    ) -> Result<Step<Losses>, Fault> {
        let id = self.id(model, id);
        let Some(current) = self.images.read_one(model, id, before.keys())? else {
            return Ok(self.give_up(format!(
                "{model} {id} is gone, so {} could not be restored",
                text::list(before.keys(), 8)
            )));
        };
        let (old, after) = (
            self.followed(model, before)?,
            after.map(|after| self.followed(model, after)).transpose()?,
        );
        let (mut wanted, mut losses) = (Object::new(), Losses::new());
        for (name, value) in before {
            let Some(now) = current.get(name) else {
                losses.push(format!("{model} has no field {name} any more"));
                continue;
            };
            // A text and its translations take two calls, and an interrupted step may have made the first.
            let is_half_way = was_started
                && value["terms"].is_array()
                && image::source_text(now) == &value["text"];
            let is_as_left = after.as_ref().is_none_or(|after| {
                after
                    .get(name)
                    .is_some_and(|left| same(left, &compact(now)))
            });
            if is_as_left || is_half_way || same(now, &old[name]) {
                wanted.insert(name.clone(), value.clone());
            } else {
                losses.push(format!(
                    "{model} {id}: {name} was changed since by someone else, and was left"
                ));
            }
        }
        self.settle(model, id, &wanted, losses)
    }

    fn settle(
        &self,
        model: &str,
        id: i64,
        wanted: &Object,
        mut losses: Losses,
    ) -> Result<Step<Losses>, Fault> {
        let (wanted, broken) = self.linkable(model, wanted)?;
        if !broken.is_empty() {
            let why = format!(
                "{model} {id}: {} pointed at a record that is gone",
                broken.join(", ")
            );
            if !self.is_last_try {
                return Ok(Step::Later(why));
            }
            losses.push(why);
        }
        let differing = self.put(self.images, model, id, &wanted)?;
        losses.extend((!differing.is_empty()).then(|| {
            format!(
                "{model} {id}: {} did not read back as the old value",
                differing.join(", ")
            )
        }));
        Ok(Step::Done(losses))
    }

    /// The records that Odoo made by itself, during this undo, under the same re-made records as the deleted one had.
    fn by_products(&self, model: &str, before: &Object, floor: i64) -> Result<Vec<i64>, Fault> {
        let (fields, now) = (self.images.fields(model)?, self.followed(model, before)?);
        let is_moved = |(name, value): &(&String, &Value)| {
            value.is_i64()
                && before[*name] != **value
                && fields.by_name[*name].relation.as_deref() != Some(model)
        };
        let mut domain: Vec<_> = now
            .iter()
            .filter(is_moved)
            .map(|(name, value)| json!([name, "=", value]))
            .collect();
        if domain.is_empty() {
            return Ok(Vec::new());
        }
        domain.push(json!(["id", "in", made_by_us(self.images, model, floor)?]));
        Ok(self
            .images
            .search(model, domain.into(), None)?
            .into_iter()
            .filter(|id| !self.new_ids.made(model, *id, self.ts))
            .collect())
    }

    /// Makes a deleted record again, without the links that cannot be made yet. `floor` is the model's highest id before the undo.
    pub fn recreate(
        &self,
        model: &str,
        before: &Object,
        floor: i64,
        was_started: bool,
    ) -> Result<Step<i64>, Fault> {
        let (fields, (mut values, broken)) =
            (self.images.fields(model)?, self.linkable(model, before)?);
        if let Some(name) = broken.iter().find(|name| fields.by_name[*name].required) {
            return Ok(Step::Later(format!(
                "a record of {model} cannot be made again while its {name} is gone"
            )));
        }
        values.retain(|name, _| !broken.contains(name));
        let sample = |kinds: &[&str]| -> Object {
            let telling = values.iter().filter(|(name, _)| {
                kinds.contains(&fields.by_name[*name].type_name.as_str())
                    && !odoo_client::is_secret_name(name)
            });
            telling
                .map(|(name, value)| (name.clone(), compact(image::source_text(value))))
                .collect()
        };

        // A new tax, invoice or product gets its lines or its variant from Odoo. The likest one of its kind stands for the old one.
        let (kind, plain) = (
            sample(&["selection"]),
            sample(&[
                "selection",
                "char",
                "integer",
                "float",
                "monetary",
                "many2one",
                "boolean",
            ]),
        );
        let mut offered = self.images.read(
            model,
            &self.by_products(model, before, floor)?,
            plain.keys(),
        )?;
        offered.retain(|_, row| resembles(&kind, row));
        let likeness = |row: &Object| {
            plain
                .iter()
                .filter(|(name, value)| {
                    row.get(*name)
                        .is_some_and(|found| same(image::source_text(found), value))
                })
                .count()
        };
        if let Some((id, _)) = offered.iter().rev().max_by_key(|(_, row)| likeness(row)) {
            return Ok(Step::Done(*id));
        }
        if was_started {
            let sample = sample(&["char", "selection", "integer"]);
            let mut candidates = self.images.read(
                model,
                &made_by_us(self.images, model, floor)?,
                sample.keys(),
            )?;
            candidates.retain(|id, row| {
                resembles(&sample, row) && !self.new_ids.made(model, *id, self.ts)
            });
            match candidates.keys().collect::<Vec<_>>().as_slice() {
                [] => {}
                [id] => return Ok(Step::Done(**id)),
                several => {
                    return Ok(Step::Later(format!(
                        "{model} {} could each be the record of an interrupted undo; delete the extra ones",
                        text::list(several, 10)
                    )));
                }
            }
        }
        let created = self.images.call::<Value>(Call::new(model, "create").arg(
            "vals_list",
            self.images.to_values(model, &values, &Object::new())?,
        ))?;
        ids_in(&created)
            .first()
            .map(|id| Step::Done(*id))
            .ok_or_else(|| Fault::Unknown(format!("{model}.create gave no id.")))
    }

    /// Gives a record that was made again the rest of what it had.
    pub fn complete(
        &self,
        model: &str,
        old_id: i64,
        before: &Object,
        belongings: &Belongings,
        floor: i64,
    ) -> Result<Step<Losses>, Fault> {
        let id = self.id(model, old_id);
        if id == old_id {
            return Ok(Step::Later(format!("{model} {old_id} was not made again")));
        }
        let mut losses = match self.settle(model, id, before, Losses::new())? {
            Step::Done(losses) => losses,
            later => return Ok(later),
        };
        let extra = self.by_products(model, before, floor)?;
        losses.extend((!extra.is_empty()).then(|| {
            format!(
                "Odoo added {model} {} by itself, which was not there before",
                text::list(extra, 10)
            )
        }));
        for (company, values) in &belongings.companies {
            let differing = self.put(
                &self.images.for_company(*company),
                model,
                id,
                &self.linkable(model, values)?.0,
            )?;
            losses.extend((!differing.is_empty()).then(|| {
                format!(
                    "{model} {id}: {} was not restored for company {company}",
                    differing.join(", ")
                )
            }));
        }
        for (module, name, noupdate) in &belongings.xml_ids {
            // The XML id of a record that went by cascade is still there, pointing at nothing.
            let rows: Vec<Value> = self.images.call(Call::search_read(
                "ir.model.data",
                json!([["module", "=", module], ["name", "=", name]]),
                &["res_id"],
            ))?;
            let call = match rows.first() {
                Some(row) if row["res_id"] == old_id => {
                    Call::new("ir.model.data", "write").on(&ids_in(&row["id"])).arg("vals", json!({ "res_id": id }))
                }
                Some(row) => {
                    losses.extend(
                        (row["res_id"] != id)
                            .then(|| format!("the XML id {module}.{name} belongs to another record by now")),
                    );
                    continue;
                }
                None => Call::new("ir.model.data", "create").arg(
                    "vals_list",
                    json!({ "module": module, "name": name, "noupdate": noupdate, "model": model, "res_id": id }),
                ),
            };
            self.images.call::<Value>(call)?;
        }
        Ok(Step::Done(losses))
    }

    /// Why a new record and its lines must stay: someone has changed them, or uses them.
    pub fn reason_to_keep(&self, family: &[Born]) -> Result<Option<String>, Fault> {
        let mut by_model: BTreeMap<&str, Vec<(i64, &Born)>> = BTreeMap::new();
        family.iter().for_each(|born| {
            by_model
                .entry(&born.model)
                .or_default()
                .push((self.id(&born.model, born.id), born))
        });
        let is_own = |model: &str, id: i64| {
            family
                .iter()
                .any(|born| born.model == model && self.id(model, born.id) == id)
        };
        let dates = ["create_date", "write_date"].map(str::to_owned);
        let date = |row: &Object, name: &str| {
            row.get(name)
                .and_then(Value::as_str)
                .unwrap_or_default()
                .to_owned()
        };
        for (model, records) in by_model {
            let ids: Vec<_> = records.iter().map(|(id, _)| *id).collect();
            let current = self.images.read(model, &ids, records[0].1.after.keys())?;
            for (id, born) in &records {
                let (Some(now), after) = (current.get(id), self.followed(model, &born.after)?)
                else {
                    continue;
                };
                let differs = |name: &String, left: &Value| {
                    now.get(name).is_some_and(|now| !same(left, &compact(now)))
                };
                // A link that went with the record that it pointed at is nobody's edit.
                let suspect: Object = after
                    .into_iter()
                    .filter(|(name, left)| differs(name, left))
                    .collect();
                let (suspect, _) = self.linkable(model, &suspect)?;
                let changed: Vec<_> = suspect
                    .iter()
                    .filter(|(name, left)| differs(name, left))
                    .map(|(name, _)| name)
                    .collect();
                if !changed.is_empty() {
                    return Ok(Some(format!(
                        "{} of {model} {id} was changed since, by someone or by a business method",
                        text::list(changed, 8)
                    )));
                }
            }
            // What Odoo made or linked in the same transaction goes with the record. Anything later is someone's use of it.
            let born_at = self
                .images
                .read(model, &ids, &dates)?
                .values()
                .map(|row| date(row, "create_date"))
                .max()
                .unwrap_or_default();
            let attached = Reference {
                model: ATTACHMENTS.to_owned(),
                field: "res_id".to_owned(),
                cascades: true,
                restricts: false,
            };
            let referrers = self
                .references
                .referrers(self.images, model, &ids, REFERRERS_SEEN)?
                .found;
            for (reference, mut rows) in referrers
                .into_iter()
                .chain([(attached, attachments(self.images, model, &ids)?)])
            {
                rows.retain(|id| !is_own(&reference.model, *id));
                let is_by_product = |id: i64, row: &Object| match reference.cascades {
                    true => {
                        [born_at.as_str(), ""].contains(&date(row, "create_date").as_str())
                            || self.new_ids.made(&reference.model, id, self.ts)
                    }
                    false => date(row, "write_date") <= born_at,
                };
                if let Some((id, _)) = self
                    .images
                    .read(&reference.model, &rows, &dates)?
                    .iter()
                    .find(|(id, row)| !is_by_product(**id, row))
                {
                    return Ok(Some(format!(
                        "{} {id} uses it, in {}",
                        reference.model, reference.field
                    )));
                }
            }
        }
        Ok(None)
    }

    pub fn remove(&self, family: &[Born]) -> Result<Step<Losses>, Fault> {
        let unlink = |born: &Born| match self
            .images
            .existing(&born.model, &[self.id(&born.model, born.id)])?
            .as_slice()
        {
            [] => Ok(()),
            ids => self
                .images
                .call::<Value>(Call::new(&born.model, "unlink").on(ids))
                .map(drop),
        };
        // The record first: if Odoo will not let it go, it keeps its lines. Only a foreign key asks for the other order.
        match unlink(&family[0]) {
            Err(Fault::Raised(exception))
                if family.len() > 1
                    && (exception.traceback.contains("ForeignKeyViolation")
                        || exception.class() == "IntegrityError") =>
            {
                // If that order fails too, the first refusal is the one that names what is in the way.
                family.iter().rev().try_for_each(unlink).map_err(|fault| {
                    if matches!(fault, Fault::Raised(_)) {
                        Fault::Raised(exception)
                    } else {
                        fault
                    }
                })?
            }
            other => other.and_then(|()| family[1..].iter().rev().try_for_each(unlink))?,
        }
        let mut losses = Losses::new();
        for born in family {
            let left = self
                .images
                .existing(&born.model, &[self.id(&born.model, born.id)])?;
            losses.extend(left.iter().map(|id| {
                format!(
                    "{} {id} still exists: Odoo archives it in place of deleting it",
                    born.model
                )
            }));
        }
        Ok(Step::Done(losses))
    }

    /// Removes records of one model at once, and returns the ids of those that went. Whatever stands in the way of one
    /// is narrowed down by halves, and left to [`Self::remove`].
    pub fn remove_together(&self, records: &[Born]) -> Result<Vec<i64>, Fault> {
        let [first, _, ..] = records else {
            return Ok(Vec::new());
        };
        let ids: Vec<_> = records
            .iter()
            .map(|born| self.id(&born.model, born.id))
            .collect();
        let attempt = || {
            if self.reason_to_keep(records)?.is_some() {
                return Ok(false);
            }
            let unlink =
                Call::new(&first.model, "unlink").on(&self.images.existing(&first.model, &ids)?);
            self.images.call::<Value>(unlink.within(Call::LONG))?;
            Ok(self.images.existing(&first.model, &ids)?.is_empty())
        };
        match attempt() {
            Ok(true) => Ok(records.iter().map(|born| born.id).collect()),
            Ok(false) | Err(Fault::Raised(_)) => {
                let (left, right) = records.split_at(records.len() / 2);
                Ok([self.remove_together(left)?, self.remove_together(right)?].concat())
            }
            Err(fault) => Err(fault),
        }
    }

    /// The TypeScript plugin's pre-image in the journal's form, and the fields of it that cannot be written back.
    pub fn modernize(
        &self,
        model: &str,
        before: &Object,
        is_deleted: bool,
    ) -> Result<(Object, Losses), Fault> {
        let fields = self.images.fields(model)?;
        let (mut values, mut dropped) = (Object::new(), Vec::new());
        for (name, value) in before.iter().filter(|(name, _)| !is_bookkeeping(name)) {
            match fields.by_name.get(name) {
                // The lines of a deleted record went with it, and that journal did not keep them.
                Some(field) if is_deleted && field.type_name == "one2many" => {
                    dropped.extend((!ids_in(value).is_empty()).then_some(name))
                }
                Some(field) if field.is_input() || (!is_deleted && !field.readonly) => {
                    drop(values.insert(name.clone(), image::normalize(field, value.clone())))
                }
                Some(_) if is_deleted => {}
                _ => dropped.push(name),
            }
        }
        Ok((
            values,
            Vec::from_iter((!dropped.is_empty()).then(|| {
                format!(
                    "{model}: {} cannot be written back",
                    text::list(dropped, 20)
                )
            })),
        ))
    }
}
