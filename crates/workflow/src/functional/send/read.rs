//! A batch's reads, masked like those of `odoo_execute`.

use odoo_client::reads::{self, Query};
use odoo_client::{Client, Object, domain};
use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::data::image::ids_in;
use crate::error::{Result, refusal};
use crate::functional::batch::Operation;
use crate::functional::diff::Resolver;

const DEFAULT_LIMIT: u64 = 80;

/// The arguments of the read methods that the plugin knows in detail.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Arguments {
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

impl Arguments {
    fn parse(method: &str, args: &[Value], kwargs: &Object) -> Result<Self> {
        let names_by_position: &[&str] = match method {
            "search" | "search_count" => &["domain", "offset", "limit", "order"],
            "search_read" => &["domain", "fields", "offset", "limit", "order"],
            "read_group" => &["domain", "fields", "groupby", "offset", "limit", "order"],
            "read" => &["ids", "fields"],
            "fields_get" => &["fields", "attributes"],
            other => refuse!("A batch cannot call {other}. Use odoo_execute."),
        };
        let mut by_name = kwargs.clone();
        for (name, value) in names_by_position.iter().zip(args) {
            by_name.insert((*name).to_owned(), value.clone());
        }
        serde_json::from_value(json!(by_name))
            .map_err(|error| refusal!("Its arguments are wrong: {error}."))
    }
}

/// Runs one read, and returns what it found.
pub fn run(
    client: &Client,
    resolver: &mut Resolver,
    op: &Operation,
    context: &Object,
) -> Result<Value> {
    let args = resolver.follow_in(&op.args)?;
    let kwargs = resolver.follow_in(&op.kwargs)?;
    // A generic read gets its arguments as they were given.
    let generic = reads::GENERIC
        .iter()
        .find(|generic| generic.name == op.method && generic.name != "search");
    let arguments = match generic {
        Some(_) => Arguments {
            ids: args.first().cloned().unwrap_or_default(),
            ..Arguments::default()
        },
        None => Arguments::parse(&op.method, &args, &kwargs)?,
    };
    domain::check(&arguments.domain)?;

    let query = Query {
        model: &op.model,
        domain: &arguments.domain,
        ids: &ids_in(&arguments.ids),
        fields: &arguments.fields,
        groupby: &arguments.groupby,
        attributes: &arguments.attributes,
        order: arguments.order.as_deref(),
        limit: arguments.limit.or(Some(DEFAULT_LIMIT)),
        offset: arguments.offset,
        context,
    };
    let reading = match generic {
        Some(method) if method.on_records => {
            let after_ids = args.get(1..).unwrap_or_default();
            reads::generic(client, method, &query, after_ids, &kwargs)?
        }
        Some(method) => reads::generic(client, method, &query, &args, &kwargs)?,
        None => reads::named(client, &op.method, &query)?,
    };
    require_expected_count(op, reading.total.or(count_in(&reading.value)))?;
    Ok(reading.value)
}

/// How many records an answer stands for, if it is a count or a list.
fn count_in(answer: &Value) -> Option<u64> {
    match answer {
        Value::Array(rows) => Some(rows.len() as u64),
        other => other.as_u64(),
    }
}

fn require_expected_count(op: &Operation, found: Option<u64>) -> Result<()> {
    if let Some(count) = op.expected_count()
        && found != Some(count as u64)
    {
        refuse!(
            "It found {}, and expect.count is {count}.",
            text::count(found.unwrap_or_default() as usize, "record")
        );
    }
    Ok(())
}
