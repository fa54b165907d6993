//! Reads, after a call, what it really did.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::fields::is_bookkeeping;
use odoo_client::{Fault, Object, is_secret_name, reads};
use sdd_base::text;
use serde_json::{Value, json};

use super::image::{
    Images, ids_in, {self},
};
use crate::checkpoint::journal::{Birth, Born, Effect, Intent, Outcome, State, Watched};

const SMALL_BATCH: usize = 50;

/// Fills in the outcome's effects. `is_late` when others may have worked since the call: then a difference is put down to
/// the call only if it is one that the call asked for.
pub fn observe(
    images: &Images,
    intent: &Intent,
    outcome: &Outcome,
    is_late: bool,
) -> Result<Outcome, Fault> {
    let mut observer = Observer {
        images,
        is_late,
        effects: Vec::new(),
        losses: Vec::new(),
    };
    // Records that were read alike are read together again.
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    intent.watched.iter().for_each(|watched| {
        groups
            .entry((&watched.model, watched.before.keys().collect::<Vec<_>>()))
            .or_default()
            .push(watched.id)
    });
    let mut now = BTreeMap::new();
    for ((model, names), ids) in groups {
        now.extend(
            images
                .read(model, &ids, names)?
                .into_iter()
                .map(|(id, row)| ((model, id), row)),
        );
    }
    intent
        .watched
        .iter()
        .for_each(|watched| observer.compare(watched, now.get(&(&watched.model, watched.id))));

    let mut created_ids = outcome.created_ids.clone();
    for birth in &intent.births {
        let ids = match (&birth.under, outcome.state) {
            (Some(_), _) => observer.new_lines(birth)?,
            (None, State::Done) => created_ids.clone(),
            (None, _) => {
                created_ids = observer.recognise(birth)?;
                created_ids.clone()
            }
        };
        let families = observer.families(birth, &ids)?;
        observer.effects.extend(
            families
                .into_values()
                .map(|records| Effect::Created { records }),
        );
    }
    Ok(Outcome {
        state: outcome.state,
        created_ids,
        effects: Some(observer.effects),
        losses: observer.losses,
    })
}

/// Whether a record holds the values that were sent for it.
pub fn resembles(sent: &Object, row: &Object) -> bool {
    sent.iter()
        .all(|(name, value)| row.get(name).is_some_and(|found| is_as_sent(value, found)))
}

fn is_as_sent(sent: &Value, found: &Value) -> bool {
    let translated = found["terms"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|term| &term[2]);
    let is_empty =
        |value: &Value| value.is_null() || *value == false || *value == "" || *value == 0;
    translated.chain([image::source_text(found)]).any(|found| {
        image::same(sent, &image::compact(found)) || (is_empty(sent) && is_empty(found))
    })
}

struct Observer<'a> {
    images: &'a Images<'a>,
    is_late: bool,
    effects: Vec<Effect>,
    losses: Vec<String>,
}

impl Observer<'_> {
    fn compare(
        &mut self,
        Watched {
            model,
            id,
            before,
            sent,
            whole,
        }: &Watched,
        now: Option<&Object>,
    ) {
        let (model, id) = (model.clone(), *id);
        let Some(now) = now else {
            return match whole.clone() {
                Some(belongings) => {
                    self.effects.push(Effect::Deleted { model, id, before: before.clone(), belongings })
                }
                None => self.losses.push(format!(
                    "{model} {id} was deleted or hidden by Odoo along with the call, and was not saved whole"
                )),
            };
        };
        let (mut old, mut new) = (Object::new(), Object::new());
        for (name, value) in now.iter().filter(|(name, value)| {
            before
                .get(*name)
                .is_some_and(|old| !image::same(old, value))
        }) {
            // Null stands for a link that the call changes to something that it does not spell out.
            let is_the_calls = sent
                .get(name)
                .is_some_and(|sent| sent.is_null() || is_as_sent(sent, value));
            if !self.is_late || is_the_calls {
                old.insert(name.clone(), before[name].clone());
                new.insert(name.clone(), image::compact(value));
            } else if sent.contains_key(name) || whole.is_some() {
                self.losses.push(format!(
                    "{model} {id}: {name} is neither the old value nor the one sent, so it was left"
                ));
            }
        }
        if !old.is_empty() {
            // Without its key, nobody could tell which parameter it is, or whether it is a secret.
            if let (true, Some(key)) = (
                model == reads::PARAMETERS && !old.contains_key("key"),
                now.get("key"),
            ) {
                old.insert("key".to_owned(), key.clone());
                new.insert("key".to_owned(), key.clone());
            }
            self.effects.push(Effect::Updated {
                model,
                id,
                before: old,
                after: Some(new),
            });
        }
    }

    /// The new members of each owner.
    fn members(&self, birth: &Birth, owners: &[i64]) -> Result<BTreeMap<i64, Vec<i64>>, Fault> {
        let Some((model, field)) = &birth.under else {
            return Ok(BTreeMap::new());
        };
        let new = |row: Object| {
            row.get(field)
                .map(ids_in)
                .into_iter()
                .flatten()
                .filter(|id| *id > birth.floor)
                .collect()
        };
        Ok(self
            .images
            .read(model, owners, [field])?
            .into_iter()
            .map(|(owner, row)| (owner, new(row)))
            .collect())
    }

    fn new_lines(&mut self, birth: &Birth) -> Result<Vec<i64>, Fault> {
        let new: BTreeSet<_> = self
            .members(birth, &birth.owners)?
            .into_values()
            .flatten()
            .collect();
        if new.len() > birth.count {
            self.losses.push(format!(
                "{} {}: more new lines than the call asked for, so none is removed",
                birth.model,
                text::list(&new, 20)
            ));
            return Ok(Vec::new());
        }
        Ok(new.into_iter().collect())
    }

    /// The records of a `create` whose answer was lost.
    fn recognise(&mut self, birth: &Birth) -> Result<Vec<i64>, Fault> {
        let candidates = made_by_us(self.images, &birth.model, birth.floor)?;
        let rows = self
            .images
            .read(&birth.model, &candidates, &birth.written)?;
        let alike: Vec<_> = rows
            .iter()
            .filter(|(_, row)| birth.samples.iter().any(|sent| resembles(sent, row)))
            .map(|(id, _)| *id)
            .collect();
        if alike.len() == birth.count || candidates.is_empty() {
            return Ok(alike);
        }
        self.losses.push(format!(
            "{} {}: it cannot be told whether the call made them, so they were left",
            birth.model,
            text::list(&candidates, 20)
        ));
        Ok(Vec::new())
    }

    /// Each new record, followed by the lines that were made with it.
    fn families(&self, birth: &Birth, ids: &[i64]) -> Result<BTreeMap<i64, Vec<Born>>, Fault> {
        let fields = self.images.fields(&birth.model)?;
        // All that a later edit could touch. A big batch goes without what Odoo works out for each record apart.
        let editable = fields
            .by_name
            .iter()
            .filter(|(name, field)| !field.readonly && !field.is_x2many() && !is_bookkeeping(name))
            .map(|(name, _)| name);
        let is_big = ids.len() > SMALL_BATCH;
        let is_wanted = |name: &&String| {
            let field = &fields.by_name[*name];
            !is_secret_name(name)
                && !(is_big && (field.translate || !field.store || field.type_name == "binary"))
        };
        let names: BTreeSet<_> = fields
            .inputs()
            .chain(editable)
            .filter(is_wanted)
            .chain(&birth.written)
            .collect();
        let rows = match self.images.read(&birth.model, ids, names) {
            // One of them leads to a model that this user may not read.
            Err(Fault::Raised(_)) => {
                self.images
                    .read(&birth.model, ids, fields.simple().chain(&birth.written))?
            }
            rows => rows?,
        };
        let born = |(id, row): (i64, Object)| {
            let after = row
                .iter()
                .map(|(name, value)| (name.clone(), image::compact(value)))
                .collect();
            (
                id,
                vec![Born {
                    model: birth.model.clone(),
                    id,
                    after,
                }],
            )
        };
        let mut families: BTreeMap<_, _> = rows.into_iter().map(born).collect();
        for nested in &birth.nested {
            let members = self.members(nested, ids)?;
            let mut lines = self.families(
                nested,
                &members.values().flatten().copied().collect::<Vec<_>>(),
            )?;
            for (owner, own) in members {
                families
                    .entry(owner)
                    .or_default()
                    .extend(own.iter().filter_map(|id| lines.remove(id)).flatten());
            }
        }
        // A user's or a company's contact is made with it, and would outlive it.
        let contact = fields
            .by_name
            .get_key_value("partner_id")
            .filter(|_| birth.model == "res.company");
        for (link, field) in fields
            .delegates()
            .chain(contact)
            .filter(|(link, _)| !birth.written.contains(link))
        {
            let (model, date) = (
                field.relation.clone().unwrap_or_default(),
                "create_date".to_owned(),
            );
            let own = self.images.read(&birth.model, ids, [link, &date])?;
            let linked: Vec<_> = own.values().flat_map(|row| ids_in(&row[link])).collect();
            let others = self.images.read(&model, &linked, [&date])?;
            for (owner, row) in &own {
                let is_twin = |id: &i64| {
                    others
                        .get(id)
                        .is_some_and(|other| other.get(&date) == row.get(&date))
                };
                let twins = ids_in(&row[link]).into_iter().filter(is_twin);
                let born = twins.map(|id| Born {
                    model: model.clone(),
                    id,
                    after: Object::new(),
                });
                families.entry(*owner).or_default().extend(born);
            }
        }
        Ok(families)
    }
}

/// The records above `floor` that this user made.
pub fn made_by_us(images: &Images, model: &str, floor: i64) -> Result<Vec<i64>, Fault> {
    let mut domain = vec![json!(["id", ">", floor])];
    if images.fields(model)?.by_name.contains_key("create_uid") {
        domain.push(json!(["create_uid", "=", images.client.login()?.uid]));
    }
    images.search(model, domain.into(), None)
}
