//! Reads the records that a call may delete: all that it takes to make them again, and everything
//! that points at them.

use std::collections::{BTreeSet, VecDeque};

use odoo_client::{Call, Fault, Object};
use sdd_base::text;
use serde_json::{Value, json};

use super::consequences::Consequences;
use super::watchlist::Watchlist;
use crate::checkpoint::journal::{Belongings, CompanyValues, XmlId};
use crate::data::image::{Images, ids_in};
use crate::data::limits::MAX_RECORDS;
use crate::data::references::{self, OnDelete, References, Referring};
use crate::error::Result;

/// Adds deleted records to a pre-image.
pub struct Deletion<'d, 'a> {
    pub images: &'a Images<'a>,
    pub references: &'d References,
    pub watchlist: &'d mut Watchlist<'a>,
    pub consequences: &'d mut Consequences,
}

impl Deletion<'_, '_> {
    /// Reads the records and all that their deletion cascades to, the nearest first.
    pub fn read(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        let ids = self.not_yet_read(model, ids);
        let mut cascades = VecDeque::from(self.read_one_model(model, &ids)?);
        while let Some(Referring { reference, ids }) = cascades.pop_front() {
            let model = reference.model;
            let ids = self.not_yet_read(&model, &ids);
            cascades.extend(self.read_one_model(&model, &ids)?);
            if !ids.is_empty() {
                *self.consequences.cascades.entry(model).or_default() += ids.len();
            }
        }
        Ok(())
    }

    /// Passing over what has been read also ends a cascade that runs in a circle.
    fn not_yet_read(&self, model: &str, ids: &[i64]) -> Vec<i64> {
        let ids = ids.iter().copied();
        ids.filter(|id| !self.watchlist.has_whole(model, *id))
            .collect()
    }

    /// Reads the records and the links to them. Returns the records that it cascades to directly.
    fn read_one_model(&mut self, model: &str, ids: &[i64]) -> Result<Vec<Referring>> {
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        self.read_whole(model, ids)?;
        let limit = MAX_RECORDS + 1;
        let referrers = self.references.referrers(self.images, model, ids, limit)?;
        if !referrers.unseen.is_empty() {
            self.add_loss(format!(
                "this user cannot see what points at {model} from {}",
                text::list(&referrers.unseen, 5)
            ));
        }
        let mut cascades = Vec::new();
        for referring in referrers.found {
            match referring.reference.on_delete {
                OnDelete::Cascade => cascades.push(referring),
                OnDelete::ClearLink => self.read_cleared_links(&referring)?,
                OnDelete::Restrict => {}
            }
        }
        Ok(cascades)
    }

    fn read_cleared_links(&mut self, Referring { reference, ids }: &Referring) -> Result<()> {
        let model = &reference.model;
        let field = &reference.field;
        self.watchlist.watch(model, ids, &[field.clone()].into())?;
        self.watchlist.expect_change(model, ids, field);
        let cleared = self.consequences.cleared.entry(format!("{model}.{field}"));
        *cleared.or_default() += ids.len();
        Ok(())
    }

    fn read_whole(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        let fields = self.images.fields(model)?;
        let inputs: BTreeSet<_> = fields.inputs().cloned().collect();
        self.add_losses_of_deleting(model, ids)?;
        self.watchlist.watch(model, ids, &inputs)?;
        for id in ids {
            self.watchlist.entry(model, *id).whole = Some(Belongings::default());
        }
        self.read_xml_ids(model, ids)?;
        let company_dependent: Vec<_> = inputs
            .iter()
            .filter(|name| fields.by_name[*name].company_dependent)
            .collect();
        self.read_for_each_company(model, ids, &company_dependent)
    }

    fn add_losses_of_deleting(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        if model == "res.users" {
            let loss = "a user's password and API keys cannot be read, so they do not come back";
            self.add_loss(loss.to_owned());
        }
        let attachments = references::attachments(self.images, model, ids)?.ids;
        if !attachments.is_empty() {
            let count = text::count(attachments.len(), "attachment");
            self.add_loss(format!("deleting {model} takes {count} with it"));
        }
        Ok(())
    }

    fn read_xml_ids(&mut self, model: &str, ids: &[i64]) -> Result<()> {
        let domain = json!([["model", "=", model], ["res_id", "in", ids]]);
        let columns = ["module", "name", "noupdate", "res_id"];
        let search = Call::search_read("ir.model.data", domain, &columns);
        let rows: Vec<Value> = match self.images.call(search) {
            Err(Fault::Raised(_)) => {
                self.add_loss(format!("this user cannot read the XML ids of {model}"));
                return Ok(());
            }
            rows => rows?,
        };
        for row in rows {
            let id = row["res_id"].as_i64().unwrap_or_default();
            self.belongings(model, id).xml_ids.push(XmlId {
                module: row["module"].as_str().unwrap_or_default().to_owned(),
                name: row["name"].as_str().unwrap_or_default().to_owned(),
                noupdate: row["noupdate"] == true,
            });
        }
        Ok(())
    }

    fn read_for_each_company(&mut self, model: &str, ids: &[i64], names: &[&String]) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        for company in own_companies(self.images)? {
            let images = self.images.for_company(company);
            for (id, values) in images.read(model, ids, names.iter().copied())? {
                let companies = &mut self.belongings(model, id).companies;
                companies.push(CompanyValues { company, values });
            }
        }
        Ok(())
    }

    fn belongings(&mut self, model: &str, id: i64) -> &mut Belongings {
        let watched = self.watchlist.entry(model, id);
        watched.whole.get_or_insert_default()
    }

    fn add_loss(&mut self, loss: String) {
        self.consequences.losses.insert(loss);
    }
}

/// The companies that this user may work in.
fn own_companies(images: &Images) -> Result<Vec<i64>, Fault> {
    let uid = images.client.login()?.uid;
    let read = Call::new("res.users", "read")
        .on(&[uid])
        .kwarg("fields", ["company_ids"].as_slice());
    let rows: Vec<Object> = images.client.fetch(&read)?;
    let companies = rows.first().and_then(|user| user.get("company_ids"));
    Ok(companies.map(ids_in).unwrap_or_default())
}
