//! A batch's reads, masked like those of `odoo_execute`.

use odoo_client::reads::{
    Query, {self},
};
use odoo_client::{Object, domain};
use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Work;
use super::batch::Operation;
use super::diff::Differ;
use crate::data::image::ids_in;
use crate::error::{Result, refusal};

const DEFAULT_LIMIT: u64 = 80;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Named {
    domain: Vec<Value>,
    ids: Value,
    #[serde(alias = "allfields")]
    fields: Vec<String>,
    groupby: Vec<String>,
    attributes: Vec<String>,
    #[serde(alias = "orderby")]
    order: Option<String>,
    limit: Option<u64>,
    offset: u64,
}

pub fn describe(op: &Operation) -> String {
    format!(
        "Read {}.{} with {}.",
        op.model,
        op.method,
        json!([op.args, op.kwargs])
    )
}

pub(super) fn read(
    work: &Work,
    differ: &mut Differ,
    op: &Operation,
    context: &Object,
) -> Result<Value> {
    let (args, mut kwargs): (Vec<Value>, Object) =
        (differ.followed(&op.args)?, differ.followed(&op.kwargs)?);
    let generic = reads::GENERIC
        .iter()
        .find(|generic| generic.name == op.method && generic.name != "search");
    let positions: &[&str] = match op.method.as_str() {
        _ if generic.is_some() => &[],
        "search" | "search_count" => &["domain", "offset", "limit", "order"],
        "search_read" => &["domain", "fields", "offset", "limit", "order"],
        "read_group" => &["domain", "fields", "groupby", "offset", "limit", "order"],
        "read" => &["ids", "fields"],
        "fields_get" => &["fields", "attributes"],
        other => refuse!("A batch cannot call {other}. Use odoo_execute."),
    };
    let named = if generic.is_some() {
        Named {
            ids: args.first().cloned().unwrap_or_default(),
            ..Named::default()
        }
    } else {
        kwargs.extend(
            positions
                .iter()
                .map(|name| (*name).to_owned())
                .zip(args.iter().cloned()),
        );
        serde_json::from_value(json!(kwargs))
            .map_err(|error| refusal!("Its arguments are wrong: {error}."))?
    };
    domain::check(&named.domain)?;
    let Named {
        domain,
        ids,
        fields,
        groupby,
        attributes,
        order,
        limit,
        offset,
    } = &named;
    let (ids, order, limit) = (
        &ids_in(ids),
        order.as_deref(),
        limit.or(Some(DEFAULT_LIMIT)),
    );
    let query = Query {
        model: &op.model,
        domain,
        ids,
        fields,
        groupby,
        attributes,
        order,
        limit,
        offset: *offset,
        context,
    };
    let reading = match generic {
        Some(method) => reads::generic(
            &work.client,
            method,
            &query,
            args.get(usize::from(method.on_records)..)
                .unwrap_or_default(),
            &kwargs,
        )?,
        None => reads::named(&work.client, &op.method, &query)?,
    };
    let found = reading
        .total
        .or(reading.value.as_u64())
        .or(reading.value.as_array().map(|rows| rows.len() as u64));
    if let Some(count) = op
        .expect
        .and_then(|expect| expect.count)
        .filter(|count| Some(*count as u64) != found)
    {
        refuse!(
            "It found {}, and expect.count is {count}.",
            text::count(found.unwrap_or_default() as usize, "record")
        );
    }
    Ok(reading.value)
}
