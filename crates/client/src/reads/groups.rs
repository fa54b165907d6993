//! `read_group` in one form on every version: fully grouped rows with `__count`, keyed as they were
//! asked for.

use odoo_facts::FieldKind;
use serde_json::Value;

use super::query::Query;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::error::Result;
use crate::fields::Fields;

const COUNT: &str = "__count";

pub fn read(client: &Client, query: &Query, limit: Option<u64>) -> Result<Vec<Object>> {
    let method = if client.version()?.has_formatted_read_group() {
        Method::Formatted
    } else {
        Method::Classic
    };
    let fields = Fields::fetch(client, query.model, query.context)?;
    let columns = Columns::of(query, &fields, method)?;
    let call = columns
        .call(query, method)
        .kwarg("offset", query.offset)
        .kwarg("limit", limit)
        .under(query.context);
    let rows: Vec<Object> = client.fetch(&call)?;
    Ok(rows.iter().map(|row| columns.shape(row)).collect())
}

/// The method with which this server groups.
#[derive(Clone, Copy)]
enum Method {
    /// `read_group`, which answers each aggregate under an alias.
    Classic,
    /// `formatted_read_group`, which answers it under `field:function`.
    Formatted,
}

/// A group or an aggregate: what the caller wrote, and what this server calls it.
struct Column {
    asked: String,
    /// Its spelling in the request.
    request: String,
    /// Its key in each row of the answer.
    answer: String,
    is_date: bool,
}

/// Splits `field:function` or `field:granularity`.
fn split(spec: &str) -> (&str, Option<&str>) {
    match spec.split_once(':') {
        Some((field, function)) => (field, Some(function)),
        None => (spec, None),
    }
}

fn field_of(spec: &str) -> &str {
    let (field, _) = split(spec);
    field
}

/// The field of an aggregate, and its function if it names one.
fn split_aggregate(asked: &str) -> (&str, Option<&str>) {
    match split(asked) {
        // The old spelling `total:sum(amount)`.
        (_, Some(call)) if let Some((function, field)) = call.split_once('(') => {
            (field.trim_end_matches(')'), Some(function))
        }
        (COUNT, _) => ("id", Some("count")),
        plain => plain,
    }
}

impl Column {
    fn group(fields: &Fields, asked: &str) -> Result<Self> {
        let (name, granularity) = split(asked);
        let is_date = matches!(
            fields.get(name)?.kind(),
            FieldKind::Date | FieldKind::Datetime
        );
        let request = if is_date && granularity.is_none() {
            format!("{name}:month")
        } else {
            asked.to_owned()
        };
        Ok(Self {
            asked: asked.to_owned(),
            answer: request.clone(),
            request,
            is_date,
        })
    }

    /// `index` is its place among the aggregates, and makes its alias unique.
    fn aggregate(fields: &Fields, asked: &str, index: usize, method: Method) -> Result<Self> {
        let (name, function) = split_aggregate(asked);
        let field = fields.get(name)?;
        let function = function.or(field.aggregator.as_str()).unwrap_or("sum");
        let answer = match method {
            Method::Classic => format!("agg{index}"),
            Method::Formatted => format!("{name}:{function}"),
        };
        let request = match method {
            Method::Classic => format!("{answer}:{function}({name})"),
            Method::Formatted => answer.clone(),
        };
        Ok(Self {
            asked: asked.to_owned(),
            request,
            answer,
            is_date: false,
        })
    }

    fn field(&self) -> &str {
        field_of(&self.asked)
    }

    fn value_in(&self, row: &Object) -> Value {
        match row.get(&self.answer) {
            // A period comes as `[start, label]` from Odoo 19 on, and as its label before.
            Some(Value::Array(period)) if self.is_date => {
                period.last().cloned().unwrap_or_default()
            }
            Some(Value::Null) | None => false.into(),
            Some(value) => value.clone(),
        }
    }
}

/// All columns of one query. The last aggregate is always the count.
struct Columns {
    groups: Vec<Column>,
    aggregates: Vec<Column>,
}

impl Columns {
    fn of(query: &Query, fields: &Fields, method: Method) -> Result<Self> {
        let mut groups = Vec::new();
        for asked in query.groupby {
            groups.push(Column::group(fields, asked)?);
        }
        let mut aggregates = Vec::new();
        for asked in query.fields {
            let is_group = groups
                .iter()
                .any(|group| group.asked == *asked || group.field() == asked);
            if asked != COUNT && !is_group {
                aggregates.push(Column::aggregate(fields, asked, aggregates.len(), method)?);
            }
        }
        aggregates.push(Column::aggregate(fields, COUNT, aggregates.len(), method)?);
        Ok(Self { groups, aggregates })
    }

    fn all(&self) -> impl Iterator<Item = &Column> {
        self.groups.iter().chain(&self.aggregates)
    }

    fn call(&self, query: &Query, method: Method) -> Call {
        let groups = requests(&self.groups);
        let aggregates = requests(&self.aggregates);
        let order = query.order.map(|order| self.order(order));
        match method {
            Method::Formatted => Call::new(query.model, "formatted_read_group")
                .arg("domain", query.domain)
                .arg("groupby", groups)
                .arg("aggregates", aggregates)
                .kwarg("order", order),
            Method::Classic => Call::new(query.model, "read_group")
                .arg("domain", query.domain)
                .arg("fields", aggregates)
                .arg("groupby", groups)
                .kwarg("orderby", order)
                .kwarg("lazy", false),
        }
    }

    /// The caller's order, with this server's names for the columns.
    fn order(&self, asked: &str) -> String {
        let terms: Vec<_> = asked
            .split(',')
            .map(|term| self.order_term(term.trim()))
            .collect();
        terms.join(", ")
    }

    fn order_term(&self, term: &str) -> String {
        let (key, direction) = term.split_once(' ').unwrap_or((term, ""));
        let exact = self.all().find(|column| column.asked == key);
        let column = exact.or_else(|| self.all().find(|column| column.field() == key));
        let key = column.map_or(key, |column| &column.answer);
        format!("{key} {direction}").trim_end().to_owned()
    }

    /// One row of the answer, under the keys that the caller wrote.
    fn shape(&self, row: &Object) -> Object {
        let mut shaped = Object::new();
        for column in self.all() {
            shaped.insert(column.asked.clone(), column.value_in(row));
        }
        // The keys that Odoo's classic read_group gives, for callers written against it.
        for column in &self.aggregates {
            let value = shaped[&column.asked].clone();
            shaped.entry(column.field()).or_insert(value);
        }
        if let [only] = self.groups.as_slice() {
            shaped.insert(format!("{}_count", only.field()), shaped[COUNT].clone());
        }
        shaped
    }
}

fn requests(columns: &[Column]) -> Vec<String> {
    columns
        .iter()
        .map(|column| column.request.clone())
        .collect()
}
