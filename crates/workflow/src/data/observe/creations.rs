//! Finds new records whose ids are in no answer. When in doubt it finds none, because undo removes
//! what is found.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::Fault;
use sdd_base::text;
use serde_json::json;

use crate::checkpoint::journal::{Creation, OwnerField};
use crate::data::image::{Images, ids_in, resembles};

/// Gives the id that a record of a model first had. An undo makes a deleted record again under a
/// high id, and that must not make it look newer than the call.
pub type FirstId<'a> = &'a dyn Fn(&str, i64) -> i64;

/// The lines that the call added to existing records.
pub fn new_lines(
    images: &Images,
    creation: &Creation,
    first_id: FirstId,
    losses: &mut Vec<String>,
) -> Result<Vec<i64>, Fault> {
    let by_owner = new_members(images, creation, &creation.owners)?;
    let mut lines: BTreeSet<_> = by_owner.into_values().flatten().collect();
    lines.retain(|id| first_id(&creation.model, *id) > creation.floor);
    if lines.len() > creation.count {
        losses.push(format!(
            "{} {}: more new lines than the call asked for, so none is removed",
            creation.model,
            text::list(&lines, 20)
        ));
        return Ok(Vec::new());
    }
    Ok(lines.into_iter().collect())
}

/// For each owner, the members of its field that are newer than the call.
pub fn new_members(
    images: &Images,
    creation: &Creation,
    owners: &[i64],
) -> Result<BTreeMap<i64, Vec<i64>>, Fault> {
    let mut by_owner = BTreeMap::new();
    let Some(OwnerField { model, field }) = &creation.under else {
        return Ok(by_owner);
    };
    for (owner, row) in images.read(model, owners, [field])? {
        let mut members = row.get(field).map(ids_in).unwrap_or_default();
        members.retain(|id| *id > creation.floor);
        by_owner.insert(owner, members);
    }
    Ok(by_owner)
}

/// The records of a `create` whose answer was lost.
pub fn recognise(
    images: &Images,
    creation: &Creation,
    first_id: FirstId,
    losses: &mut Vec<String>,
) -> Result<Vec<i64>, Fault> {
    let model = &creation.model;
    let mut candidates = made_by_us(images, model, creation.floor)?;
    candidates.retain(|id| first_id(model, *id) > creation.floor);
    let mut alike = images.read(model, &candidates, &creation.written)?;
    alike.retain(|_, row| creation.samples.iter().any(|sent| resembles(sent, row)));
    if alike.len() == creation.count || candidates.is_empty() {
        return Ok(alike.into_keys().collect());
    }
    losses.push(format!(
        "{model} {}: it cannot be told whether the call made them, so they were left",
        text::list(&candidates, 20)
    ));
    Ok(Vec::new())
}

/// The records with an id above `floor` that this user made.
pub fn made_by_us(images: &Images, model: &str, floor: i64) -> Result<Vec<i64>, Fault> {
    let mut domain = vec![json!(["id", ">", floor])];
    if images.fields(model)?.by_name.contains_key("create_uid") {
        domain.push(json!(["create_uid", "=", images.client.login()?.uid]));
    }
    images.search(model, domain.into(), None)
}
