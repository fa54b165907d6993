//! Finding the records that one operation is about, and what it would change in them.

use std::collections::BTreeSet;

use odoo_client::Object;
use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde_json::Value;

use super::input::KnownIds;
use super::lookup::FieldValue;
use super::resolver::Resolver;
use crate::data::image::{compact, ids_in};
use crate::data::stand_in::is_stand_in;
use crate::error::Result;
use crate::functional::batch::links::Link;
use crate::functional::batch::{Operation, Verb};
use crate::functional::change::companies::{COMPANY_FIELD, COMPANY_MODEL, is_bound_to_company};
use crate::functional::change::compare;
use crate::functional::change::kept_forms;
use crate::functional::run::{Record, State};

/// Finds one operation's records: by id, XML id or identity, or by what the run remembers. It
/// never gives a record of a company that is not one of the batch's.
pub struct Finder<'r, 'a> {
    pub resolver: &'r mut Resolver<'a>,
    pub op: &'a Operation,
    /// What the run has on file for the operation.
    pub known: Option<&'a Record>,
    pub known_ids: KnownIds,
}

/// The fields of one record that differ from an operation's values.
pub struct Difference {
    pub from: Object,
    pub to: Object,
}

impl Difference {
    pub fn is_empty(&self) -> bool {
        self.to.is_empty()
    }
}

impl Finder<'_, '_> {
    /// How the record differs from the values. `None` if the record is gone.
    pub fn difference(&mut self, id: i64, values: &Object) -> Result<Option<Difference>> {
        if is_stand_in(id) {
            return Ok(Some(Difference {
                from: Object::new(),
                to: values.clone(),
            }));
        }
        let model = &self.op.model;
        let names = fields_to_read(values);
        let mut rows = self.resolver.lookup.rows(model, &[id], &names)?;
        let Some(row) = rows.remove(&id) else {
            return Ok(None);
        };
        self.resolver.require_in_own_company(self.op, &row)?;

        let mut to = compare::differences(self.resolver.images(), model, values, &row)?;
        let fields = self.resolver.images().fields(model)?;
        to.retain(|name, wanted| {
            let field = &fields.by_name[name];
            let found = row.get(name);
            // An earlier release has noted floats as kept that were not merely rounded.
            let is_other_number = field.kind() == FieldKind::Float
                && found
                    .is_some_and(|found| !kept_forms::is_rounded_to_digits(field, wanted, found));
            is_other_number || !self.is_kept_form(id, name, wanted, found)
        });
        let from = row
            .iter()
            .filter(|(name, _)| to.contains_key(*name))
            .map(|(name, value)| (name.clone(), compact(value)))
            .collect();
        Ok(Some(Difference { from, to }))
    }

    /// Whether an earlier run has seen Odoo keep `wanted` as `found`.
    fn is_kept_form(&self, id: i64, name: &str, wanted: &Value, found: Option<&Value>) -> bool {
        let Some(record) = self.known else {
            return false;
        };
        let found = found.map(compact);
        let digest = kept_forms::digest(id, name, wanted, found.as_ref());
        record.kept.contains(&digest)
    }

    pub fn by_xml_id(&mut self) -> Result<Option<i64>> {
        let Some(name) = &self.op.xml_id else {
            return Ok(None);
        };
        let Some(found) = self.resolver.lookup.by_xml_id(name)? else {
            return Ok(None);
        };
        if found.model != self.op.model {
            refuse!(
                "{name} is a record of {}, not of {}.",
                found.model,
                self.op.model
            );
        }
        Ok(Some(found.id))
    }

    /// The operation's identity. A field that has no value of its own takes it from `values`.
    fn identity(&mut self, values: &Object) -> Result<Vec<FieldValue>> {
        let mut identity = Vec::new();
        for part in &self.op.identity {
            let given = part.value.as_ref().or(values.get(&part.field));
            identity.push(FieldValue {
                field: part.field.clone(),
                value: self.resolver.follow(given.unwrap_or(&Value::Null))?,
            });
        }
        Ok(identity)
    }

    /// The identity of a record that is to have these values.
    pub fn identity_to_create(&mut self, values: &Object) -> Result<Vec<FieldValue>> {
        let mut identity = self.identity(values)?;
        // A record of the same name in another company is another record.
        if let Some(company) = values.get(COMPANY_FIELD)
            && !identity.is_empty()
            && is_bound_to_company(&self.op.model)
        {
            identity.push(FieldValue {
                field: COMPANY_FIELD.to_owned(),
                value: company.clone(),
            });
        }
        Ok(identity)
    }

    /// The records of the batch's companies that have the identity.
    fn by_identity(&mut self, identity: &[FieldValue]) -> Result<Vec<i64>> {
        let op = self.op;
        let mut ids = if identity.is_empty() {
            Vec::new()
        } else {
            self.resolver.lookup.by_identity(&op.model, identity)?
        };
        let names = BTreeSet::from([COMPANY_FIELD.to_owned()]);
        let rows = self.resolver.lookup.rows(&op.model, &ids, &names)?;
        ids.retain(|id| {
            rows.get(id)
                .is_none_or(|row| !self.resolver.is_in_other_company(op, row))
        });

        let is_creation = op.verb() == Verb::Create;
        let may_be_several = !is_creation && op.expected_count().is_some();
        if ids.len() > 1 && !may_be_several {
            let other_way = if is_creation {
                ""
            } else {
                ", or set expect.count to change them all"
            };
            refuse!(
                "its identity fits several records ({}). Add a field that tells them \
                 apart{other_way}.",
                text::list(&ids, 10)
            );
        }
        Ok(ids)
    }

    /// The record that the operation reached before, as its record number `part`, if that still
    /// counts. [`KnownIds`] says when it does.
    fn remembered(&mut self, part: usize, values: &Object) -> Result<Option<i64>> {
        let Some(record) = self.known else {
            return Ok(None);
        };
        let Some(&id) = record.ids.get(part).filter(|id| !is_stand_in(**id)) else {
            return Ok(None);
        };
        let Some(difference) = self.difference(id, values)? else {
            return Ok(None);
        };
        let is_trusted = self.known_ids == KnownIds::Trusted || record.state != State::Applied;
        Ok((is_trusted || difference.is_empty()).then_some(id))
    }

    /// The record that a creation would double, where no XML id has found it.
    pub fn existing_for_creation(
        &mut self,
        part: usize,
        identity: &[FieldValue],
        values: &Object,
    ) -> Result<Option<i64>> {
        if self.known_ids == KnownIds::Trusted
            && let Some(id) = self.remembered(part, values)?
        {
            return Ok(Some(id));
        }
        if let Some(id) = self.by_identity(identity)?.pop() {
            return Ok(Some(id));
        }
        self.remembered(part, values)
    }

    /// The records that a write, unlink, install or business method is about, each once. Only a
    /// deletion may find none.
    pub fn subjects(&mut self, values: &Object) -> Result<Vec<i64>> {
        let op = self.op;
        let identity = self.identity(values)?;
        let mut ids = self.as_named(&identity)?;

        // An operation that has run may have changed the very values that find its records.
        let known_count = self.known.map_or(0, |record| record.ids.len());
        if known_count > 0 && (ids.is_empty() || self.known_ids == KnownIds::Trusted) {
            ids.clear();
            for part in 0..known_count {
                if let Some(id) = self.remembered(part, values)? {
                    ids.push(id);
                }
            }
        }
        if ids.is_empty() && identity.iter().any(|part| values.contains_key(&part.field)) {
            ids = self.already_renamed(identity, values)?;
        }
        if ids.is_empty() && op.verb() != Verb::Unlink {
            refuse!(
                "it names no record of {} that this user can see in the batch's companies.",
                op.model
            );
        }

        let names = fields_to_read(values);
        let rows = self.resolver.lookup.rows(&op.model, &ids, &names)?;
        for row in rows.values() {
            self.resolver.require_in_own_company(op, row)?;
        }
        if op.model == COMPANY_MODEL {
            for id in &ids {
                self.resolver.require_company_allowed(op, *id)?;
            }
        }
        if op.verb() == Verb::Unlink {
            ids.retain(|id| rows.contains_key(id) || is_stand_in(*id));
        }
        let mut seen = BTreeSet::new();
        ids.retain(|id| seen.insert(*id));
        Ok(ids)
    }

    /// The records that the operation lists. Without a list, the one with its XML id, or else
    /// those with its identity.
    fn as_named(&mut self, identity: &[FieldValue]) -> Result<Vec<i64>> {
        let listed = self.op.listed_records();
        if listed.is_empty() {
            return match self.by_xml_id()? {
                Some(id) => Ok(vec![id]),
                None => self.by_identity(identity),
            };
        }
        let mut ids = Vec::new();
        for item in listed {
            match Link::parse(item)? {
                Some(link) => ids.extend(self.resolver.resolve(link)?.ids),
                None => ids.extend(ids_in(item)),
            }
        }
        Ok(ids)
    }

    /// For a write to a field of its own identity: the records that have all the new values.
    fn already_renamed(
        &mut self,
        mut identity: Vec<FieldValue>,
        values: &Object,
    ) -> Result<Vec<i64>> {
        for part in &mut identity {
            if let Some(new) = values.get(&part.field) {
                part.value = new.clone();
            }
        }
        let mut ids = Vec::new();
        for id in self.by_identity(&identity)? {
            let difference = self.difference(id, values)?;
            if difference.is_some_and(|difference| difference.is_empty()) {
                ids.push(id);
            }
        }
        Ok(ids)
    }
}

/// The fields of the values, and the one that tells a record's company.
fn fields_to_read(values: &Object) -> BTreeSet<String> {
    let mut names: BTreeSet<_> = values.keys().cloned().collect();
    names.insert(COMPANY_FIELD.to_owned());
    names
}
