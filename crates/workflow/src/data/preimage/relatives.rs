//! The contacts to which Odoo copies what is written to a contact.
//!
//! A company and its contacts share their address, their tax id and more. Odoo copies such a value
//! down from the company, and in later versions also up from a contact.

use std::collections::BTreeSet;

use odoo_client::{Fault, Object};
use serde_json::{Value, json};

use crate::data::image::{Images, ids_in};

pub const MODEL: &str = "res.partner";
pub const PARENT: &str = "parent_id";

pub const ADDRESS: [&str; 6] = ["street", "street2", "zip", "city", "state_id", "country_id"];
pub const SHARED_ADDRESS: &str = "A contact of the type Contact shares its company's address. Odoo may \
    give it the company's in place of the new one, or give the new one to the company and its other \
    contacts.";

/// Whether a contact with these values has its company's address.
pub fn shares_address(contact: &Object) -> bool {
    contact.get(PARENT).is_some_and(Value::is_i64)
        && contact.get("type").is_some_and(|kind| kind == "contact")
}

/// The other contacts in the same trees as `ids`. It gives no more than `limit`.
pub fn of(images: &Images, ids: &[i64], limit: usize) -> Result<Vec<i64>, Fault> {
    let parent = PARENT.to_owned();
    let mut with_ancestors = BTreeSet::from_iter(ids.iter().copied());
    let mut newest = ids.to_vec();
    while !newest.is_empty() {
        let rows = images.read(MODEL, &newest, [&parent])?;
        newest = rows
            .values()
            .filter_map(|row| row.get(PARENT))
            .flat_map(ids_in)
            .collect();
        newest.retain(|id| with_ancestors.insert(*id));
    }
    if with_ancestors.is_empty() {
        return Ok(Vec::new());
    }
    let domain = json!([["id", "child_of", with_ancestors], ["id", "not in", ids]]);
    images.search(MODEL, domain, Some(limit))
}
