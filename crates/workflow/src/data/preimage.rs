//! Reads, before a call, all that it may change.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use odoo_client::{Call, Fault, Object, is_secret_name, settings};
use sdd_base::{refuse, text};
use serde_json::{Value, json};

use super::image::{Images, ids_in};
use super::references::{
    References, {self},
};
use super::unborn;
use super::values::{Lines, Values};
use crate::checkpoint::journal::{Belongings, Birth, Watched};
use crate::error::Result;

/// The most records that one call may touch, cascades included.
pub const MAX_RECORDS: usize = 5000;
/// The most lines of one one2many that are watched for side effects.
const MAX_BYSTANDERS: usize = 200;

pub struct Preimage<'a> {
    images: &'a Images<'a>,
    references: References,
    places: HashMap<(String, i64), usize>,
    floors: HashMap<String, i64>,
    pub watched: Vec<Watched>,
    pub births: Vec<Birth>,
    pub losses: BTreeSet<String>,
    /// How many records of each model go with the deleted ones.
    pub cascades: BTreeMap<String, usize>,
    /// How many records lose their link in each `model.field`.
    pub cleared: BTreeMap<String, usize>,
}

impl<'a> Preimage<'a> {
    pub fn new(images: &'a Images<'a>) -> Self {
        let (references, places, floors, watched, births, losses, cascades, cleared) =
            Default::default();
        Self {
            images,
            references,
            places,
            floors,
            watched,
            births,
            losses,
            cascades,
            cleared,
        }
    }

    fn record(&mut self, model: &str, id: i64) -> &mut Watched {
        let place = *self
            .places
            .entry((model.to_owned(), id))
            .or_insert(self.watched.len());
        if place == self.watched.len() {
            self.watched.push(Watched {
                model: model.to_owned(),
                id,
                ..Watched::default()
            });
        }
        &mut self.watched[place]
    }

    fn watch(&mut self, model: &str, ids: &[i64], names: &BTreeSet<String>) -> Result<()> {
        if self.watched.len() + ids.len() > MAX_RECORDS {
            refuse!(
                "The call would touch over {MAX_RECORDS} records ({model} among them), too many to journal. Split it; nothing was sent."
            );
        }
        let rows = self.images.read(model, ids, names)?;
        let missing: Vec<_> = ids
            .iter()
            .filter(|id| !rows.contains_key(id) && !unborn::is(**id))
            .collect();
        if !missing.is_empty() {
            refuse!(
                "{model} has no record with id {} that this user can see. Nothing was sent.",
                text::list(missing, 20)
            );
        }
        rows.into_iter()
            .for_each(|(id, row)| self.record(model, id).before.extend(row));
        Ok(())
    }

    /// Also watches the record's other plain inputs, which Odoo may change along with the written ones.
    fn watch_with_neighbours<'n>(
        &mut self,
        model: &str,
        ids: &[i64],
        names: impl IntoIterator<Item = &'n String>,
    ) -> Result<()> {
        let fields = self.images.fields(model)?;
        self.watch(
            model,
            ids,
            &fields
                .simple()
                .cloned()
                .chain(names.into_iter().cloned())
                .collect(),
        )
    }

    /// Odoo often archives a record's lines with it, and replaces one kind of line when another changes.
    fn watch_lines(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        for lines in references::own_lines(self.images, model)? {
            match self.images.search(
                &lines.model,
                json!([[lines.field, "in", ids]]),
                Some(MAX_BYSTANDERS + 1),
            ) {
                Ok(members) if (1..=MAX_BYSTANDERS).contains(&members.len()) => {
                    self.watch(&lines.model, &members, &["active".to_owned()].into())?
                }
                Ok(_) | Err(Fault::Raised(_)) => {}
                Err(fault) => return Err(fault.into()),
            }
        }
        Ok(())
    }

    pub fn write(&mut self, values: &Values, ids: &[i64]) -> Result<()> {
        let (model, fields) = (&values.model, self.images.fields(&values.model)?);
        self.watch_with_neighbours(model, ids, values.written())?;
        if values.plain.contains_key("active")
            || values.lines.iter().any(|lines| lines.inverse.is_some())
        {
            self.watch_lines(model, ids)?;
        }
        let unreadable = values.plain.keys().filter(|name| {
            is_secret_name(name) && (!fields.by_name[*name].store || model == "res.users")
        });
        self.losses.extend(
            unreadable.map(|name| {
                format!("{model}.{name} cannot be read, so its old value is not known")
            }),
        );
        for id in ids {
            // A secret is needed in the journal only as an old value.
            let sent = values
                .plain
                .iter()
                .filter(|(name, _)| !is_secret_name(name))
                .map(|(name, value)| (name.clone(), super::image::compact(value)));
            self.record(model, *id).sent.extend(
                sent.chain(
                    values
                        .lines
                        .iter()
                        .map(|lines| (lines.field.clone(), Value::Null)),
                ),
            );
        }
        for lines in &values.lines {
            if lines.inverse.is_some() && (lines.replaces || !lines.unlink.is_empty()) {
                let members = self
                    .images
                    .read(model, ids, [&lines.field])?
                    .into_values()
                    .flat_map(|row| ids_in(&row[&lines.field]));
                let leaves = |id: &i64| {
                    lines.unlink.contains(id) || (lines.replaces && !lines.link.contains(id))
                };
                // Whether a dropped line is deleted or only orphaned shows afterwards.
                self.delete(&lines.model, &members.filter(leaves).collect::<Vec<_>>())?;
            }
            self.lines(lines)?;
            if !lines.create.is_empty() {
                let birth = self.birth(
                    Some((model, &lines.field)),
                    &lines.create.iter().collect::<Vec<_>>(),
                )?;
                self.births.push(Birth {
                    owners: ids.to_vec(),
                    count: birth.count * ids.len(),
                    ..birth
                });
            }
        }
        Ok(())
    }

    pub fn create(&mut self, records: &[Values]) -> Result<()> {
        records
            .iter()
            .flat_map(|values| &values.lines)
            .try_for_each(|lines| self.lines(lines))?;
        let birth = self.birth(None, &records.iter().collect::<Vec<_>>())?;
        self.births.push(birth);
        Ok(())
    }

    /// `shape` stands for each of the new records.
    pub fn import(&mut self, shape: &Values, count: usize) -> Result<()> {
        if count > 0 {
            let birth = self.birth(None, &[shape])?;
            self.births.push(Birth {
                count,
                samples: Vec::new(),
                ..birth
            });
        }
        Ok(())
    }

    /// Putting an app's switch back would uninstall it, and delete its data.
    pub fn settings(&mut self, values: &Values) -> Result<()> {
        let (apps, plain): (BTreeSet<_>, _) = values
            .plain
            .keys()
            .cloned()
            .partition(|name| settings::is_app(name));
        self.losses.extend(
            apps.iter()
                .map(|name| format!("the app that {name} installs stays installed")),
        );
        self.watch(settings::MODEL, &[settings::ID], &plain)?;
        self.record(settings::MODEL, settings::ID)
            .sent
            .extend(plain.into_iter().map(|name| (name, Value::Null)));
        Ok(())
    }

    /// The existing records that one field's commands reach.
    fn lines(&mut self, lines: &Lines) -> Result<()> {
        if let Some(inverse) = lines.inverse.as_ref().filter(|_| !lines.link.is_empty()) {
            self.watch_with_neighbours(&lines.model, &lines.link, [inverse])?;
            lines.link.iter().for_each(|id| {
                drop(
                    self.record(&lines.model, *id)
                        .sent
                        .insert(inverse.clone(), Value::Null),
                )
            });
        }
        lines
            .update
            .iter()
            .try_for_each(|(id, values)| self.write(values, &[*id]))?;
        self.delete(&lines.model, &lines.delete)?;
        lines
            .create
            .iter()
            .flat_map(|values| &values.lines)
            .try_for_each(|inner| self.lines(inner))
    }

    fn birth(&mut self, under: Option<(&String, &String)>, records: &[&Values]) -> Result<Birth> {
        let model = &records[0].model;
        if !self.floors.contains_key(model) {
            self.floors
                .insert(model.clone(), self.images.highest_id(model)?);
        }
        let mut by_field: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for lines in records
            .iter()
            .flat_map(|values| &values.lines)
            .filter(|lines| !lines.create.is_empty())
        {
            by_field
                .entry(&lines.field)
                .or_default()
                .extend(&lines.create);
        }
        let fields = self.images.fields(model)?;
        let is_telling = |name: &String| {
            !is_secret_name(name)
                && matches!(
                    fields.by_name[name].type_name.as_str(),
                    "char" | "selection" | "many2one" | "integer"
                )
        };
        let sample = |values: &&Values| {
            values
                .plain
                .iter()
                .filter(|(name, _)| is_telling(name))
                .map(|(name, value)| (name.clone(), value.clone()))
                .collect()
        };
        Ok(Birth {
            model: model.clone(),
            under: under.map(|(model, field)| (model.clone(), field.clone())),
            owners: Vec::new(),
            floor: self.floors[model],
            count: records.len(),
            written: records
                .iter()
                .flat_map(|values| values.written())
                .cloned()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect(),
            samples: records
                .iter()
                .filter(|_| under.is_none())
                .map(sample)
                .collect(),
            nested: by_field
                .into_iter()
                .map(|(field, lines)| self.birth(Some((model, field)), &lines))
                .collect::<Result<_>>()?,
        })
    }

    /// Deleting a product's last variant deletes its template too, and other delegating models may do likewise.
    pub fn unlink(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        self.delete(model, ids)?;
        let certain = (
            self.cascades.clone(),
            self.cleared.clone(),
            self.losses.clone(),
        );
        for (link, field) in self.images.fields(model)?.delegates() {
            let parents: BTreeSet<_> = ids
                .iter()
                .flat_map(|id| {
                    self.record(model, *id)
                        .before
                        .get(link)
                        .map(ids_in)
                        .unwrap_or_default()
                })
                .collect();
            let mut orphaned = Vec::new();
            for parent in parents {
                orphaned.extend(
                    self.images
                        .search(
                            model,
                            json!([[link, "=", parent], ["id", "not in", ids]]),
                            Some(1),
                        )?
                        .is_empty()
                        .then_some(parent),
                );
            }
            self.delete(field.relation.as_deref().unwrap_or_default(), &orphaned)?;
        }
        // They may well stay, so they are not announced. The result names them if they went.
        (self.cascades, self.cleared, self.losses) = certain;
        Ok(())
    }

    /// Records that may be deleted: all that it takes to make them again, and everything that points at them.
    fn delete(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        let mut queue = std::collections::VecDeque::from([(model.to_owned(), ids.to_vec(), false)]);
        while let Some((model, mut ids, is_cascade)) = queue.pop_front() {
            ids.retain(|id| {
                self.places
                    .get(&(model.clone(), *id))
                    .is_none_or(|place| self.watched[*place].whole.is_none())
            });
            if ids.is_empty() {
                continue;
            }
            if is_cascade {
                *self.cascades.entry(model.clone()).or_default() += ids.len();
            }
            self.watch_whole(&model, &ids)?;
            let referrers =
                self.references
                    .referrers(self.images, &model, &ids, MAX_RECORDS + 1)?;
            if !referrers.unseen.is_empty() {
                self.losses.insert(format!(
                    "this user cannot see what points at {model} from {}",
                    text::list(&referrers.unseen, 5)
                ));
            }
            for (reference, rows) in referrers
                .found
                .into_iter()
                .filter(|(reference, _)| !reference.restricts)
            {
                if reference.cascades {
                    queue.push_back((reference.model, rows, true));
                } else {
                    self.watch(&reference.model, &rows, &[reference.field.clone()].into())?;
                    rows.iter().for_each(|id| {
                        drop(
                            self.record(&reference.model, *id)
                                .sent
                                .insert(reference.field.clone(), Value::Null),
                        )
                    });
                    *self
                        .cleared
                        .entry(format!("{}.{}", reference.model, reference.field))
                        .or_default() += rows.len();
                }
            }
        }
        Ok(())
    }

    fn watch_whole(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        let fields = self.images.fields(model)?;
        let names: BTreeSet<_> = fields.inputs().cloned().collect();
        if model == "res.users" {
            self.losses.insert(
                "a user's password and API keys cannot be read, so they do not come back"
                    .to_owned(),
            );
        }
        let files = references::attachments(self.images, model, ids)?.len();
        self.losses.extend((files > 0).then(|| {
            format!(
                "deleting {model} takes {} with it",
                text::count(files, "attachment")
            )
        }));
        self.watch(model, ids, &names)?;
        ids.iter()
            .for_each(|id| self.record(model, *id).whole = Some(Belongings::default()));

        let domain = json!([["model", "=", model], ["res_id", "in", ids]]);
        let xml_ids: Vec<Value> = match self.images.call(Call::search_read(
            "ir.model.data",
            domain,
            &["module", "name", "noupdate", "res_id"],
        )) {
            Err(Fault::Raised(_)) => {
                self.losses
                    .insert(format!("this user cannot read the XML ids of {model}"));
                Vec::new()
            }
            rows => rows?,
        };
        for row in xml_ids {
            let word = |key: &str| row[key].as_str().unwrap_or_default().to_owned();
            let whole = self
                .record(model, row["res_id"].as_i64().unwrap_or_default())
                .whole
                .get_or_insert_default();
            whole
                .xml_ids
                .push((word("module"), word("name"), row["noupdate"] == true));
        }

        let by_company: Vec<_> = names
            .iter()
            .filter(|name| fields.by_name[*name].company_dependent)
            .collect();
        for company in if by_company.is_empty() {
            Vec::new()
        } else {
            self.companies()?
        } {
            for (id, values) in
                self.images
                    .for_company(company)
                    .read(model, ids, by_company.iter().copied())?
            {
                self.record(model, id)
                    .whole
                    .get_or_insert_default()
                    .companies
                    .push((company, values));
            }
        }
        Ok(())
    }

    fn companies(&self) -> Result<Vec<i64>, Fault> {
        let uid = self.images.client.login()?.uid;
        let rows: Vec<Object> = self.images.client.fetch(
            &Call::new("res.users", "read")
                .on(&[uid])
                .kwarg("fields", ["company_ids"].as_slice()),
        )?;
        Ok(rows
            .first()
            .and_then(|row| row.get("company_ids"))
            .map(ids_in)
            .unwrap_or_default())
    }
}
