//! `read_group` in one form on every version: fully grouped rows with `__count`, keyed as they were asked for.

use serde_json::Value;

use crate::error::Result;
use crate::fields::Fields;
use crate::reads::Query;
use crate::{Call, Client, Object};

const COUNT: &str = "__count";

/// A group or an aggregate: what the caller wrote, and what this server calls it.
struct Column {
    asked: String,
    request: String,
    answer: String,
    is_date: bool,
}

fn split(spec: &str) -> (&str, Option<&str>) {
    spec.split_once(':')
        .map_or((spec, None), |(field, function)| (field, Some(function)))
}

fn group(fields: &Fields, asked: &str) -> Result<Column> {
    let (name, granularity) = split(asked);
    let is_date = fields.get(name)?.type_name.starts_with("date");
    let request = if is_date && granularity.is_none() {
        format!("{name}:month")
    } else {
        asked.to_owned()
    };
    Ok(Column {
        asked: asked.to_owned(),
        answer: request.clone(),
        request,
        is_date,
    })
}

fn aggregate(fields: &Fields, asked: &str, alias: Option<String>) -> Result<Column> {
    let (name, function) = match split(asked) {
        // The old spelling `total:sum(amount)`.
        (_, Some(call)) if call.contains('(') => call
            .trim_end_matches(')')
            .split_once('(')
            .map_or((call, None), |(f, name)| (name, Some(f))),
        (COUNT, _) => ("id", Some("count")),
        plain => plain,
    };
    let function = function
        .or(fields.get(name)?.aggregator.as_str())
        .unwrap_or("sum");
    let (request, answer) = match alias {
        Some(alias) => (format!("{alias}:{function}({name})"), alias),
        None => (format!("{name}:{function}"), format!("{name}:{function}")),
    };
    Ok(Column {
        asked: asked.to_owned(),
        request,
        answer,
        is_date: false,
    })
}

pub fn read(client: &Client, query: &Query, limit: Option<u64>) -> Result<Vec<Object>> {
    let is_formatted = client.version()?.has_formatted_read_group();
    let fields = Fields::fetch(client, query.model, query.context)?;
    let groups = query
        .groupby
        .iter()
        .map(|asked| group(&fields, asked))
        .collect::<Result<Vec<_>>>()?;
    let is_aggregate = |asked: &&str| {
        *asked != COUNT
            && !query
                .groupby
                .iter()
                .any(|group| group == asked || split(group).0 == *asked)
    };
    let asked = query
        .fields
        .iter()
        .map(String::as_str)
        .filter(is_aggregate)
        .chain([COUNT]);
    let aggregates = asked.enumerate().map(|(index, asked)| {
        aggregate(
            &fields,
            asked,
            (!is_formatted).then(|| format!("agg{index}")),
        )
    });
    let aggregates = aggregates.collect::<Result<Vec<_>>>()?;

    let columns = || groups.iter().chain(&aggregates);
    let order_term = |term: &str| {
        let (key, direction) = term.trim().split_once(' ').unwrap_or((term.trim(), ""));
        let column = columns()
            .find(|column| column.asked == key)
            .or_else(|| columns().find(|column| split(&column.asked).0 == key));
        format!(
            "{} {direction}",
            column.map_or(key, |column| &column.answer)
        )
        .trim_end()
        .to_owned()
    };
    let order = query.order.map(|order| {
        order
            .split(',')
            .map(order_term)
            .collect::<Vec<_>>()
            .join(", ")
    });
    let requests = |columns: &[Column]| {
        columns
            .iter()
            .map(|column| column.request.clone())
            .collect::<Vec<_>>()
    };
    let call = Call::new(
        query.model,
        if is_formatted {
            "formatted_read_group"
        } else {
            "read_group"
        },
    )
    .arg("domain", query.domain);
    let call = if is_formatted {
        call.arg("groupby", requests(&groups))
            .arg("aggregates", requests(&aggregates))
            .kwarg("order", order)
    } else {
        call.arg("fields", requests(&aggregates))
            .arg("groupby", requests(&groups))
            .kwarg("orderby", order)
            .kwarg("lazy", false)
    };
    let rows: Vec<Object> = client.fetch(
        &call
            .kwarg("offset", query.offset)
            .kwarg("limit", limit)
            .under(query.context),
    )?;

    let shape = |row: Object| {
        let mut shaped = Object::new();
        for column in columns() {
            let value = match row.get(&column.answer) {
                // A period comes as `[start, label]` from Odoo 19 on, and as its label before.
                Some(Value::Array(period)) if column.is_date => {
                    period.last().cloned().unwrap_or_default()
                }
                Some(Value::Null) | None => false.into(),
                Some(value) => value.clone(),
            };
            shaped.insert(column.asked.clone(), value);
        }
        // The keys that Odoo's classic read_group gives, for callers written against it.
        for column in &aggregates {
            let value = shaped[&column.asked].clone();
            shaped.entry(split(&column.asked).0).or_insert(value);
        }
        if let [only] = groups.as_slice() {
            shaped.insert(
                format!("{}_count", split(&only.asked).0),
                shaped[COUNT].clone(),
            );
        }
        shaped
    };
    Ok(rows.into_iter().map(shape).collect())
}
