//! The contacts to which Odoo copies what is written to a contact.
//!
//! A company and its contacts share their address, their tax id and more. Odoo copies such a value
//! down from the company, and in later versions also up from a contact.

use std::collections::BTreeSet;

use odoo_client::{Command, Fault, Object};
use serde_json::{Value, json};

use crate::data::image::{Images, each, ids_in};

pub const MODEL: &str = "res.partner";
pub const PARENT: &str = "parent_id";

pub const ADDRESS: [&str; 6] = ["street", "street2", "zip", "city", "state_id", "country_id"];

/// Whether a contact with these values has its company's address.
pub fn shares_address(contact: &Object) -> bool {
    contact.get(PARENT).is_some_and(Value::is_i64)
        && contact.get("type").is_some_and(|kind| kind == "contact")
}

/// Whether `values` give an address to a contact that shares its company's. `before` is `None` for a
/// new contact, whose type is Contact unless the values say otherwise.
pub fn sets_shared_address(before: Option<&Object>, values: &Object) -> bool {
    let is_set = |field: &&str| match values.get(*field) {
        Some(value) => before.is_some() || (*value != false && *value != ""),
        None => false,
    };
    let new_contact = || Object::from_iter([("type".to_owned(), json!("contact"))]);
    let mut after = before.cloned().unwrap_or_else(new_contact);
    after.extend(values.clone());
    (ADDRESS.iter().any(is_set) && shares_address(&after)) || adds_child_with_address(values)
}

fn adds_child_with_address(values: &Object) -> bool {
    let commands = values.get("child_ids").map_or(&[][..], each);
    commands.iter().any(|command| {
        let Some(Command::Create {
            values: Value::Object(child),
        }) = Command::parse(command)
        else {
            return false;
        };
        let mut child = child.clone();
        // Any id will do for the parent.
        child.insert(PARENT.to_owned(), json!(0));
        sets_shared_address(None, &child)
    })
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
