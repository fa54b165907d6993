//! Writing other values to each of many records. Odoo's `write` takes one set of values.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::call::{Call, Object};
use crate::client::Client;
use crate::fault::Fault;

/// So many records with the same values are quicker in a `write` of their own.
const WORTH_A_WRITE: usize = 10;

/// The requests are not one transaction. After a fault, some of the records may have their values.
pub fn write_each(
    client: &Client,
    model: &str,
    context: &Object,
    values_by_id: Vec<(i64, Object)>,
) -> Result<(), Fault> {
    let mut alike: BTreeMap<String, (Vec<i64>, Value)> = BTreeMap::new();
    for (id, values) in values_by_id {
        let values = Value::from(values);
        let group = alike.entry(values.to_string());
        group.or_insert((Vec::new(), values)).0.push(id);
    }
    let mut groups: Vec<_> = alike.into_values().collect();
    groups.sort_by_key(|(ids, _)| ids[0]);
    let may_combine = groups.len() >= WORTH_A_WRITE && client.version()?.has_web_save_multi();

    let mut rest_ids = Vec::new();
    let mut rest_values = Vec::new();
    for (ids, values) in groups {
        if may_combine && ids.len() < WORTH_A_WRITE {
            rest_values.extend(vec![values; ids.len()]);
            rest_ids.extend(ids);
        } else {
            let write = Call::new(model, "write").on(&ids).arg("vals", values);
            client.perform(&write.under(context).within(Call::LONG))?;
        }
    }
    if rest_ids.is_empty() {
        return Ok(());
    }
    let save = Call::new(model, "web_save_multi")
        .on(&rest_ids)
        .arg("vals_list", rest_values)
        .arg("specification", json!({}));
    client.perform(&save.under(context).within(Call::LONG))
}
