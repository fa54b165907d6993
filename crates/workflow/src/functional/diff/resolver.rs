//! What a batch's links and companies stand for, as its operations go by.

use std::collections::HashMap;
use std::ops::Range;

use odoo_client::Object;
use sdd_base::{refuse, text};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::input::DiffInput;
use super::lookup::Lookup;
use crate::data::image::{Images, ids_in};
use crate::data::stand_in::is_stand_in;
use crate::error::{Result, refusal};
use crate::functional::batch::links::{self, Link};
use crate::functional::batch::{Batch, Operation, Verb};
use crate::functional::change::companies::{
    ALLOWED_COMPANIES, COMPANY_FIELD, COMPANY_MODEL, images_under, is_bound_to_company,
};
use crate::functional::run::Records;

/// Odoo as one operation of a batch will meet it.
///
/// `$op` reaches the records of earlier operations, and a company that the batch creates is one of
/// its companies from then on. So it must be told each operation's records, in order.
pub struct Resolver<'a> {
    batch: &'a Batch,
    known: &'a Records,
    /// The index after the last operation that is compared.
    end: usize,
    pub(super) lookup: Lookup<'a>,
    /// Empty if the batch may reach any of the user's.
    companies: Vec<i64>,
    ids_by_operation: HashMap<usize, Vec<i64>>,
    operations_by_label: HashMap<&'a str, usize>,
}

/// The records that a link names.
pub(super) struct Linked {
    /// The link, for messages.
    shown: String,
    pub ids: Vec<i64>,
}

impl<'a> Resolver<'a> {
    /// For the operations in `range`. Those before it have their records in `input.known`.
    pub(super) fn new(input: DiffInput<'a>, range: Range<usize>) -> Result<Self> {
        let batch = input.batch;
        let operations_by_label = batch
            .operations
            .iter()
            .enumerate()
            .filter_map(|(index, op)| Some((op.label.as_deref()?, index)))
            .collect();
        let mut resolver = Self {
            batch,
            known: input.known,
            end: range.end,
            lookup: Lookup::new(images_under(input.images, &batch.context)),
            companies: Vec::new(),
            ids_by_operation: HashMap::new(),
            operations_by_label,
        };
        resolver.companies = ids_in(&resolver.follow(&json!(batch.companies))?);
        for (index, record) in input.known.range(..range.start) {
            resolver.note_records(*index, &record.ids);
        }
        resolver.read_ahead_from(range.start);
        Ok(resolver)
    }

    pub(super) fn images(&self) -> &Images<'a> {
        &self.lookup.images
    }

    /// The batch's context, with the companies that it has by now.
    pub(super) fn context(&self) -> Object {
        let mut context = self.batch.context.clone();
        if !self.companies.is_empty() {
            context.insert(ALLOWED_COMPANIES.to_owned(), json!(self.companies));
        }
        context
    }

    fn read_ahead_from(&mut self, first: usize) {
        let images = images_under(self.images(), &self.context());
        self.lookup.switch_to(images);
        let operations = (first..self.end).map(|index| (index, &self.batch.operations[index]));
        self.lookup.prefetch(operations, self.known);
    }

    /// Notes an operation's records, and reads ahead again if they let the batch see more.
    pub(super) fn move_past(&mut self, index: usize, ids: &[i64]) {
        let earlier_count = self.companies.len();
        self.note_records(index, ids);
        let added = &self.companies[earlier_count..];
        if added.iter().any(|id| !is_stand_in(*id)) {
            self.read_ahead_from(index + 1);
        }
    }

    /// Notes an operation's records, for `$op` and as companies of the batch.
    pub fn note_records(&mut self, index: usize, ids: &[i64]) {
        self.ids_by_operation.insert(index, ids.to_vec());
        let op = &self.batch.operations[index];
        let creates_companies = op.model == COMPANY_MODEL && op.verb() == Verb::Create;
        if creates_companies && !self.companies.is_empty() {
            let mut added = ids.to_vec();
            added.retain(|id| !self.companies.contains(id));
            self.companies.extend(added);
        }
    }

    pub(super) fn resolve(&mut self, link: Link) -> Result<Linked> {
        match link {
            Link::XmlId { name } => {
                let found = self.lookup.by_xml_id(&name)?;
                Ok(Linked {
                    shown: format!("$ref {}", text::quote(&name, 120)),
                    ids: found.into_iter().map(|record| record.id).collect(),
                })
            }
            Link::Earlier { op } => Ok(Linked {
                shown: format!("$op {op}"),
                ids: self.ids_of_operation(&op).cloned().unwrap_or_default(),
            }),
            Link::Search { model, domain } => {
                let domain = self.follow(&domain.into())?;
                Ok(Linked {
                    shown: format!("$find {model} {domain}"),
                    ids: self.images().search(&model, domain, None)?,
                })
            }
        }
    }

    fn ids_of_operation(&self, label_or_index: &Value) -> Option<&Vec<i64>> {
        let index = match label_or_index.as_str() {
            Some(label) => *self.operations_by_label.get(label)?,
            None => label_or_index.as_u64()? as usize,
        };
        self.ids_by_operation.get(&index)
    }

    /// The value with each link as the id of its one record.
    pub(super) fn follow(&mut self, value: &Value) -> Result<Value> {
        links::replace(value, &mut |link| {
            let Linked { shown, ids } = self.resolve(link)?;
            match ids.as_slice() {
                [id] => Ok(json!(id)),
                [] => refuse!(
                    "{} names no record that this user can see. For a record that this batch \
                     creates, use $op. A line that it creates can be named only in a later batch.",
                    text::clip(&shown, 300)
                ),
                several => refuse!(
                    "{} names several records ({}), and must name one.",
                    text::clip(&shown, 300),
                    text::list(several, 10)
                ),
            }
        })
    }

    /// [`Self::follow`] for anything that has a JSON form.
    pub fn follow_in<T: Serialize + DeserializeOwned>(&mut self, item: &T) -> Result<T> {
        let followed = self.follow(&json!(item))?;
        serde_json::from_value(followed).map_err(|_| refusal!("A link stands where values belong."))
    }

    /// Whether a record with these values is in a company that is not one of the batch's.
    pub(super) fn is_in_other_company(&self, op: &Operation, values: &Object) -> bool {
        company_of(values).is_some_and(|company| !self.allows_company(op, company))
    }

    /// Refuses values, or a record, of a company that is not one of the batch's.
    pub(super) fn require_in_own_company(&self, op: &Operation, values: &Object) -> Result<()> {
        match company_of(values) {
            Some(company) => self.require_company_allowed(op, company),
            None => Ok(()),
        }
    }

    pub(super) fn require_company_allowed(&self, op: &Operation, company: i64) -> Result<()> {
        if !self.allows_company(op, company) {
            refuse!("it reaches into company {company}, which is not in the batch's companies.");
        }
        Ok(())
    }

    fn allows_company(&self, op: &Operation, company: i64) -> bool {
        self.companies.is_empty()
            || self.companies.contains(&company)
            || !is_bound_to_company(&op.model)
    }
}

fn company_of(values: &Object) -> Option<i64> {
    values.get(COMPANY_FIELD)?.as_i64()
}
