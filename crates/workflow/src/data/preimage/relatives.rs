//! The contacts to which Odoo copies what is written to a contact.
//!
//! A company and its contacts share their address, their tax id and more. Odoo copies such a value
//! down from the company, and in later versions also up from a contact.

use std::collections::BTreeSet;

use odoo_client::Fault;
use serde_json::json;

use crate::data::image::{Images, ids_in};

pub const MODEL: &str = "res.partner";
pub const PARENT: &str = "parent_id";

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
