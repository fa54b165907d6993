//! Comparing a batch with the live records, operation by operation. Nothing is changed.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use odoo_client::condition::{Condition, Expect};
use odoo_client::{Object, modules, settings, xml_ids};
use sdd_base::{refuse, text};
use serde_json::{Value, json};

use super::batch::{Batch, Operation, Verb, digest_of};
use super::change::{Change, Step};
use super::links::{
    Link, {self},
};
use super::lookup::{COMPANY, Lookup};
use super::run::{Record, Records, State};
use super::{Work, calls, compare, compensate, import};
use crate::data::image::{Images, compact, each, ids_in};
use crate::data::{Values, unborn};
use crate::error::{Error, Result, refusal};

const COMPANIES: &str = "res.company";

pub struct Differ<'a> {
    work: &'a Work<'a>,
    batch: &'a Batch,
    known: &'a Records,
    /// Whether the known ids count whatever the records hold by now.
    trusts_known: bool,
    pub lookup: Lookup<'a>,
    companies: Vec<i64>,
    /// Each operation's records.
    results: HashMap<usize, Vec<i64>>,
    labels: HashMap<&'a str, usize>,
    /// The operation that sets each field of each record.
    set_by: HashMap<(&'a str, i64), HashMap<String, usize>>,
    /// Those of new XML ids that were found free.
    prefixes: BTreeSet<&'a str>,
    range: Range<usize>,
}

/// The whole batch.
pub fn steps(work: &Work, images: &Images, batch: &Batch, known: &Records) -> Result<Vec<Step>> {
    let all = 0..batch.operations.len();
    let mut differ = Differ::new(work, images, batch, known, all.clone(), false)?;
    all.map(|index| differ.step(index)).collect()
}

/// Images under a step's context, as far as its companies exist.
pub fn images_under<'a>(images: &Images<'a>, context: &Object) -> Images<'a> {
    let mut context = context.clone();
    if let Some(Value::Array(companies)) = context.get_mut("allowed_company_ids") {
        companies.retain(|id| id.is_u64());
    }
    Images::in_one_language(images.client, &context).knowing(images)
}

impl<'a> Differ<'a> {
    /// For the operations in `range`. Those before it have their records in `known`.
    pub fn new(
        work: &'a Work<'a>,
        images: &Images<'a>,
        batch: &'a Batch,
        known: &'a Records,
        range: Range<usize>,
        trusts_known: bool,
    ) -> Result<Self> {
        let labels = batch
            .operations
            .iter()
            .enumerate()
            .filter_map(|(index, op)| Some((op.label.as_deref()?, index)))
            .collect();
        let (lookup, (companies, results, set_by, prefixes)) = (
            Lookup::new(images_under(images, &batch.context)),
            Default::default(),
        );
        let mut differ = Self {
            work,
            batch,
            known,
            trusts_known,
            lookup,
            companies,
            results,
            labels,
            set_by,
            prefixes,
            range,
        };
        differ.companies = ids_in(&differ.follow(&json!(batch.companies))?);
        for (index, record) in known.range(..differ.range.start) {
            differ.note_result(*index, &record.ids);
        }
        differ.refocus(differ.range.start);
        Ok(differ)
    }

    fn context(&self) -> Object {
        let mut context = self.batch.context.clone();
        context.extend(
            (!self.companies.is_empty())
                .then(|| ("allowed_company_ids".to_owned(), json!(self.companies))),
        );
        context
    }

    fn refocus(&mut self, from: usize) {
        self.lookup
            .look_through(images_under(&self.lookup.images, &self.context()));
        self.lookup.prefetch(
            (from..self.range.end).map(|index| (index, &self.batch.operations[index])),
            self.known,
        );
    }

    /// A company that the batch creates is one of its companies from then on. Says whether that shows more records.
    pub fn note_result(&mut self, index: usize, ids: &[i64]) -> bool {
        self.results.insert(index, ids.to_vec());
        let op = &self.batch.operations[index];
        let makes_companies =
            op.model == COMPANIES && op.verb() == Verb::Create && !self.companies.is_empty();
        let new: Vec<_> = ids
            .iter()
            .filter(|id| makes_companies && !self.companies.contains(id))
            .collect();
        self.companies.extend(new.iter().copied());
        new.iter().any(|id| !unborn::is(**id))
    }

    pub fn step(&mut self, index: usize) -> Result<Step> {
        let op = &self.batch.operations[index];
        let step = self.compare(index, op).map_err(|error| {
            let advice = if self.batch.operations[..index]
                .iter()
                .any(Operation::installs)
            {
                " If it needs an app that this batch installs, put it in a later batch."
            } else {
                ""
            };
            match error {
                Error::Io { .. } => error,
                _ => refusal!("{}: {error}{advice}", op.title(index)),
            }
        })?;
        if self.note_result(index, &step.ids) {
            self.refocus(index + 1);
        }
        Ok(step)
    }

    fn ids_of(&mut self, link: Link) -> Result<(String, Vec<i64>)> {
        Ok(match link {
            Link::XmlId { name } => {
                let found = self.lookup.by_xml_id(&name)?;
                (
                    format!("$ref {}", text::quote(&name, 120)),
                    found.into_iter().map(|(_, id)| id).collect(),
                )
            }
            Link::Earlier { op } => {
                let index = op
                    .as_str()
                    .map_or(op.as_u64().map(|index| index as usize), |label| {
                        self.labels.get(label).copied()
                    });
                (
                    format!("$op {op}"),
                    index
                        .and_then(|index| self.results.get(&index).cloned())
                        .unwrap_or_default(),
                )
            }
            Link::Search { model, domain } => {
                let domain = self.follow(&domain.into())?;
                (
                    format!("$find {model} {domain}"),
                    self.lookup.images.search(&model, domain, None)?,
                )
            }
        })
    }

    /// The value with each link as the id of its one record.
    pub fn follow(&mut self, value: &Value) -> Result<Value> {
        links::replace(value, &mut |link| match self.ids_of(link)? {
            (_, ids) if ids.len() == 1 => Ok(ids[0].into()),
            (link, ids) if ids.is_empty() => refuse!(
                "{} names no record that this user can see. For a record that this batch creates, use $op.",
                text::clip(&link, 300)
            ),
            (link, ids) => refuse!(
                "{} names several records ({}), and must name one.",
                text::clip(&link, 300),
                text::list(ids, 10)
            ),
        })
    }

    pub fn followed<T: serde::Serialize + serde::de::DeserializeOwned>(
        &mut self,
        item: &T,
    ) -> Result<T> {
        serde_json::from_value(self.follow(&json!(item))?)
            .map_err(|_| refusal!("A link stands where values belong."))
    }

    fn compare(&mut self, index: usize, op: &'a Operation) -> Result<Step> {
        let (precondition, postcondition) = (
            self.followed(&op.precondition)?,
            self.followed(&op.postcondition)?,
        );
        let mut step = Step {
            context: self.context(),
            precondition,
            postcondition,
            ..Step::default()
        };
        let known = self.known.get(&index);
        match op.verb() {
            Verb::Read | Verb::Unknown => return Ok(step),
            Verb::Create => self.create(index, op, &mut step)?,
            Verb::Write | Verb::Settings => self.write(index, op, &mut step)?,
            Verb::Unlink => self.unlink(index, op, &mut step)?,
            Verb::Install => self.install(index, op, &mut step)?,
            Verb::Method => {
                step.ids = self.subject(index, op, &Object::new())?;
                let has_run = known.is_some_and(Record::stands);
                if self.holds(op, &step.postcondition, &step)? != Some(true)
                    || !(has_run
                        || self.trusts_known
                        || self.holds(op, &step.precondition, &step)? == Some(false))
                {
                    let args =
                        self.followed(&op.args.iter().skip(1).cloned().collect::<Vec<_>>())?;
                    step.changes.push(Change::Run {
                        ids: step.ids.clone(),
                        args,
                        kwargs: self.followed(&op.kwargs)?,
                    });
                }
            }
            Verb::Import => {
                step.changes.extend(
                    import::Job::open(self.work, &self.lookup.images, self.batch, known)?
                        .change()?,
                );
                return Ok(step);
            }
            Verb::Undo => step.changes.extend(compensate::change(self.work, op)?),
        }
        if let Some(count) = op.expect.and_then(|expect| expect.count)
            && count != step.ids.len()
            && !(step.ids.is_empty() && step.changes.is_empty())
        {
            refuse!(
                "it reaches {}, and expect.count is {count}.",
                text::count(step.ids.len(), "record")
            );
        }
        Ok(step)
    }

    /// `None` where there is no condition, or it is about a record that is yet to be made.
    fn holds(
        &self,
        op: &Operation,
        condition: &Option<Condition>,
        step: &Step,
    ) -> Result<Option<bool>> {
        let is_about_now =
            |condition: &&Condition| unborn::paths(&json!([condition.domain, step.ids])).is_empty();
        let Some(condition) = condition.as_ref().filter(is_about_now) else {
            return Ok(None);
        };
        let mut context = self.lookup.images.context.clone();
        context.retain(|key, _| key != "active_test");
        context.extend(self.batch.context.clone());
        Ok(Some(
            condition
                .evaluate(&self.work.client, &op.model, &context)?
                .holds,
        ))
    }

    fn values(&mut self, op: &Operation, given: &Value) -> Result<Object> {
        let Value::Object(values) = self.follow(given)? else {
            refuse!("A link stands where values belong.")
        };
        Values::check(&self.lookup.images, &op.model, &values)?;
        self.require_company(op, &values)?;
        Ok(values)
    }

    /// A user's company is only the one that they start in.
    fn is_elsewhere(&self, op: &Operation, values: &Object) -> Option<i64> {
        let company = values.get(COMPANY)?.as_i64()?;
        (!self.companies.is_empty()
            && !self.companies.contains(&company)
            && op.model != "res.users")
            .then_some(company)
    }

    fn require_company(&self, op: &Operation, values: &Object) -> Result<()> {
        match self.is_elsewhere(op, values) {
            Some(company) => {
                refuse!("it reaches into company {company}, which is not in the batch's companies.")
            }
            None => Ok(()),
        }
    }

    fn by_xml_id(&mut self, op: &Operation) -> Result<Option<i64>> {
        let Some(name) = &op.xml_id else {
            return Ok(None);
        };
        match self.lookup.by_xml_id(name)? {
            Some((model, _)) if model != op.model => {
                refuse!("{name} is a record of {model}, not of {}.", op.model)
            }
            found => Ok(found.map(|(_, id)| id)),
        }
    }

    fn identity(&mut self, op: &Operation, values: &Object) -> Result<Vec<(String, Value)>> {
        let given = |part: &super::batch::Identity| {
            part.value
                .as_ref()
                .or(values.get(&part.field))
                .cloned()
                .unwrap_or_default()
        };
        op.identity
            .iter()
            .map(|part| Ok((part.field.clone(), self.follow(&given(part))?)))
            .collect()
    }

    /// The records of the batch's companies that have the identity.
    fn by_identity(&mut self, op: &Operation, identity: &[(String, Value)]) -> Result<Vec<i64>> {
        let mut ids = if identity.is_empty() {
            Vec::new()
        } else {
            self.lookup.by_identity(&op.model, identity)?
        };
        let rows = self
            .lookup
            .rows(&op.model, &ids, &[COMPANY.to_owned()].into())?;
        ids.retain(|id| {
            rows.get(id)
                .is_none_or(|row| self.is_elsewhere(op, row).is_none())
        });
        if ids.len() > 1
            && (op.verb() == Verb::Create || op.expect.and_then(|expect| expect.count).is_none())
        {
            refuse!(
                "its identity fits several records ({}). Add a field that tells them apart{}.",
                text::list(&ids, 10),
                if op.verb() == Verb::Create {
                    ""
                } else {
                    ", or set expect.count to change them all"
                }
            );
        }
        Ok(ids)
    }

    /// What an update of the record would be. `None` if it is gone.
    fn update(
        &mut self,
        index: usize,
        op: &Operation,
        id: i64,
        values: &Object,
    ) -> Result<Option<(Object, Object)>> {
        if unborn::is(id) {
            return Ok(Some((Object::new(), values.clone())));
        }
        let names: BTreeSet<_> = values.keys().cloned().chain([COMPANY.to_owned()]).collect();
        let Some(row) = self.lookup.rows(&op.model, &[id], &names)?.remove(&id) else {
            return Ok(None);
        };
        self.require_company(op, &row)?;
        let mut to = compare::differences(&self.lookup.images, &op.model, values, &row)?;
        let kept = self.known.get(&index).map(|record| &record.kept);
        to.retain(|name, value| {
            !kept.is_some_and(|kept| {
                kept.contains(&compare::kept(
                    id,
                    name,
                    value,
                    row.get(name).map(compact).as_ref(),
                ))
            })
        });
        let from = row
            .iter()
            .filter(|(name, _)| to.contains_key(*name))
            .map(|(name, value)| (name.clone(), compact(value)));
        Ok(Some((from.collect(), to)))
    }

    /// The record that this operation reached before. Its id may be another record's in a restored database, so once the
    /// operation is applied, it counts only while it holds the values.
    fn remembered(
        &mut self,
        index: usize,
        op: &Operation,
        part: usize,
        values: &Object,
    ) -> Result<Option<i64>> {
        let Some(record) = self.known.get(&index) else {
            return Ok(None);
        };
        let Some(id) = record.ids.get(part).copied().filter(|id| !unborn::is(*id)) else {
            return Ok(None);
        };
        let is_trusted = self.trusts_known || record.state != State::Applied;
        Ok(self
            .update(index, op, id, values)?
            .filter(|(_, to)| is_trusted || to.is_empty())
            .map(|_| id))
    }

    /// Two operations that set one field would undo each other at every run.
    fn claim(&mut self, index: usize, op: &'a Operation, id: i64, values: &Object) -> Result<()> {
        let fields = self.lookup.images.fields(&op.model)?;
        let set_by = self.set_by.entry((&op.model, id)).or_default();
        for name in values
            .keys()
            .filter(|name| !fields.by_name[*name].is_x2many())
        {
            if let Some(other) = set_by.insert(name.clone(), index) {
                refuse!(
                    "operation {other} sets {name} of the same record. Give each value once, and each record its own identity."
                );
            }
        }
        Ok(())
    }

    fn create(&mut self, index: usize, op: &'a Operation, step: &mut Step) -> Result<()> {
        if !op.is_named()
            && !self.trusts_known
            && self.holds(op, &step.postcondition, step)? == Some(true)
        {
            if let Some(condition) = step
                .postcondition
                .as_ref()
                .filter(|condition| condition.expect != Expect::Missing)
            {
                step.ids =
                    self.lookup
                        .images
                        .search(&op.model, condition.domain.clone().into(), None)?;
            }
            return Ok(());
        }
        for (part, given) in op.records().iter().enumerate() {
            let values = self.values(op, given)?;
            let mut identity = self.identity(op, &values)?;
            // A record of the same name in another company is another record.
            let company = values
                .get_key_value(COMPANY)
                .filter(|_| !identity.is_empty() && op.model != "res.users");
            identity.extend(company.map(|(name, value)| (name.clone(), value.clone())));
            let named = self.by_xml_id(op)?;
            let mut found = named;
            if found.is_none() && self.trusts_known {
                found = self.remembered(index, op, part, &values)?;
            }
            if found.is_none() {
                found = self.by_identity(op, &identity)?.pop();
            }
            if found.is_none() {
                found = self.remembered(index, op, part, &values)?;
            }
            let id = found.unwrap_or(unborn::id(index, part));
            self.claim(index, op, id, &values)?;
            match found {
                Some(id) => self.change(index, op, id, &values, step)?,
                None => step.changes.push(Change::Create {
                    id,
                    values: values.clone(),
                }),
            }
            if let (Some(name), None) = (&op.xml_id, named) {
                let prefix = name.split('.').next().unwrap_or_default();
                if self.prefixes.insert(prefix) {
                    xml_ids::require_free_prefix(&self.work.client, prefix)?;
                }
                self.lookup.plan_name(name, &op.model, id);
                step.changes.push(Change::Name {
                    id,
                    name: name.clone(),
                });
            }
            self.lookup
                .plan(&op.model, id, identity.into_iter().chain(values).collect());
            step.ids.push(id);
        }
        Ok(())
    }

    fn change(
        &mut self,
        index: usize,
        op: &Operation,
        id: i64,
        values: &Object,
        step: &mut Step,
    ) -> Result<()> {
        match self.update(index, op, id, values)? {
            Some((_, to)) if to.is_empty() => {}
            Some((from, to)) => step.changes.push(Change::Update { id, from, to }),
            None => refuse!(
                "{} has no record {id} that this user can see in the batch's companies.",
                op.model
            ),
        }
        Ok(())
    }

    /// The records that a write, unlink, install or business method is about. Only a deletion may find none.
    fn subject(&mut self, index: usize, op: &Operation, values: &Object) -> Result<Vec<i64>> {
        let (listed, mut ids) = (op.ids().map_or(&[][..], each), Vec::new());
        let identity = self.identity(op, values)?;
        for item in listed {
            ids.extend(match Link::of(item)? {
                Some(link) => self.ids_of(link)?.1,
                None => ids_in(item),
            });
        }
        if listed.is_empty() {
            ids = match self.by_xml_id(op)? {
                Some(id) => vec![id],
                None => self.by_identity(op, &identity)?,
            };
        }
        // An operation that has run may have changed the very values that find its records.
        let parts = self.known.get(&index).map_or(0, |record| record.ids.len());
        if (ids.is_empty() || self.trusts_known) && parts > 0 {
            let remembered = (0..parts)
                .map(|part| self.remembered(index, op, part, values))
                .collect::<Result<Vec<_>>>()?;
            ids = remembered.into_iter().flatten().collect();
        }
        if ids.is_empty() && identity.iter().any(|(name, _)| values.contains_key(name)) {
            let renamed: Vec<_> = identity
                .iter()
                .map(|(name, old)| (name.clone(), values.get(name).unwrap_or(old).clone()))
                .collect();
            for id in self.by_identity(op, &renamed)? {
                ids.extend(
                    self.update(index, op, id, values)?
                        .filter(|(_, to)| to.is_empty())
                        .map(|_| id),
                );
            }
        }
        if ids.is_empty() && op.verb() != Verb::Unlink {
            refuse!(
                "it names no record of {} that this user can see in the batch's companies.",
                op.model
            );
        }
        let rows = self.lookup.rows(
            &op.model,
            &ids,
            &values.keys().cloned().chain([COMPANY.to_owned()]).collect(),
        )?;
        rows.values()
            .try_for_each(|row| self.require_company(op, row))?;
        for id in ids.iter().filter(|_| op.model == COMPANIES) {
            self.require_company(op, &Object::from_iter([(COMPANY.to_owned(), json!(id))]))?;
        }
        if op.verb() == Verb::Unlink {
            ids.retain(|id| rows.contains_key(id) || unborn::is(*id));
        }
        let mut seen = BTreeSet::new();
        ids.retain(|id| seen.insert(*id));
        Ok(ids)
    }

    fn write(&mut self, index: usize, op: &'a Operation, step: &mut Step) -> Result<()> {
        let values = self.values(op, &op.records()[0])?;
        step.ids = if op.verb() == Verb::Settings {
            vec![settings::ID]
        } else {
            self.subject(index, op, &values)?
        };
        for id in step.ids.clone() {
            self.claim(index, op, id, &values)?;
            self.change(index, op, id, &values, step)?;
            self.lookup.plan(&op.model, id, values.clone());
        }
        Ok(())
    }

    fn unlink(&mut self, index: usize, op: &'a Operation, step: &mut Step) -> Result<()> {
        step.ids = self.subject(index, op, &Object::new())?;
        if let Some(other) = step
            .ids
            .iter()
            .find_map(|id| self.set_by.get(&(op.model.as_str(), *id))?.values().min())
        {
            refuse!(
                "it deletes a record that operation {other} sets, so the batch could never be already so. Drop one of the two."
            );
        }
        if !step.ids.is_empty() {
            let images = Images::new(&self.work.client, &self.lookup.images.context)
                .knowing(&self.lookup.images);
            let (intent, consequences) =
                calls::deletion(&op.model, &step.ids, &step.context).foresee(&images)?;
            step.changes.push(Change::Delete {
                ids: step.ids.clone(),
                stamp: digest_of(&intent.watched),
                consequences,
            });
        }
        Ok(())
    }

    fn install(&mut self, index: usize, op: &Operation, step: &mut Step) -> Result<()> {
        step.ids = self.subject(index, op, &Object::new())?;
        for (id, row) in self.lookup.rows(
            modules::MODEL,
            &step.ids,
            &["name", "state"].map(str::to_owned).into(),
        )? {
            let name = compare::as_text(&row["name"]);
            match row["state"].as_str() {
                Some("installed") => {}
                Some("uninstalled") => step.changes.push(Change::Install {
                    id,
                    brings: modules::missing_dependencies(&self.work.client, &name)?,
                    name,
                }),
                _ => refuse!(
                    "the app {name} is in state {}, and cannot be installed from there. Look at it in Odoo's Apps.",
                    row["state"]
                ),
            }
        }
        Ok(())
    }
}
