//! Records as the cells that a person can read, and that an import takes back.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use odoo_client::fields::{Field, Fields};
use odoo_client::reads::{self, Query};
use odoo_client::{Client, Fault, Object, users};
use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::plain_cell;
use super::sheet::Sheet;
use crate::context::Context;
use crate::data::image::{Images, ids_in};
use crate::error::Result;
use crate::functional::import::{Cell, DATABASE_ID, time_zone};

/// Records in one request.
const PAGE: usize = 1000;
/// A spreadsheet has 1,048,576 rows.
const MAX_ROWS: usize = 1_000_000;

/// The first column has each record's id, by which an import finds it again.
pub fn read(
    cx: &Context,
    client: &Client,
    query: &Query,
    notes: &mut Vec<String>,
) -> Result<Sheet> {
    let fields = Fields::fetch(client, query.model, query.context)?;
    let mut names = match query.fields {
        [] => fields.useful(),
        named => named.to_vec(),
    };
    names.retain(|name| name != "id");
    for name in &names {
        if fields.get(name)?.kind() == FieldKind::Binary {
            refuse!("{name} holds files, which do not fit in a cell. Leave it out of fields.");
        }
    }
    let records = read_all(cx, client, query, &names)?;

    let mut headers = vec![DATABASE_ID.to_owned()];
    let mut rows: Vec<_> = records
        .iter()
        .map(|record| vec![plain_cell(&record["id"])])
        .collect();
    let mut zone = None;
    for name in &names {
        let field = fields.get(name)?;
        if field.kind() == FieldKind::Datetime && zone.is_none() {
            let zone_name = users::time_zone(client)?;
            notes.push(format!(
                "Times are in {zone_name}, the zone of the user in Odoo."
            ));
            zone = Some(time_zone::named(&zone_name)?);
        }
        let values: Vec<_> = records
            .iter()
            .map(|record| record.get(name))
            .collect::<Option<_>>()
            .ok_or_else(|| Fault::unknown_shape(name))?;
        let members = member_names(client, query, field, &values)?;
        headers.push(match &members {
            None if field.kind() == FieldKind::Many2many => format!("{name}/{DATABASE_ID}"),
            _ => name.clone(),
        });
        for (row, value) in rows.iter_mut().zip(values) {
            row.push(cell(field, value, members.as_ref(), zone.as_ref()));
        }
    }
    Ok(Sheet { headers, rows })
}

fn parse<T: DeserializeOwned>(value: Value) -> Result<T, Fault> {
    serde_json::from_value(value).map_err(|_| Fault::unknown_shape("the rows"))
}

/// The ids come first, so that no record is missed or doubled if others change meanwhile.
fn read_all(cx: &Context, client: &Client, query: &Query, names: &[String]) -> Result<Vec<Object>> {
    let ids: Vec<i64> = match query.ids {
        [] => parse(reads::named(client, "search", query)?.value)?,
        given => given.to_vec(),
    };
    if ids.len() > MAX_ROWS {
        refuse!(
            "{} fit, and a sheet takes {MAX_ROWS}. Narrow the domain.",
            text::count(ids.len(), "record")
        );
    }
    let mut fields = names.to_vec();
    fields.push("id".to_owned());
    // Otherwise archived tags would be left out, and an import would take them off.
    let mut context = query.context.clone();
    context.insert("active_test".to_owned(), false.into());
    let mut records: Vec<Object> = Vec::new();
    for page in ids.chunks(PAGE) {
        cx.cancel().check()?;
        cx.host()
            .progress(&format!("Read {} of {}", records.len(), ids.len()));
        let of_page = Query {
            ids: page,
            fields: &fields,
            context: &context,
            ..*query
        };
        records.extend(parse::<Vec<_>>(
            reads::named(client, "read", &of_page)?.value,
        )?);
    }
    Ok(records)
}

/// The name of each member of an x2many. `None` if a name has the comma that is to part them.
fn member_names(
    client: &Client,
    query: &Query,
    field: &Field,
    values: &[&Value],
) -> Result<Option<BTreeMap<i64, String>>> {
    let Some(model) = field.relation.as_deref().filter(|_| field.is_x2many()) else {
        return Ok(None);
    };
    let ids: BTreeSet<_> = values.iter().flat_map(|value| ids_in(value)).collect();
    let images = Images::in_one_language(client, query.context);
    let names = images.display_names(model, &Vec::from_iter(ids.iter().copied()))?;
    let is_usable = names.len() == ids.len() && names.values().all(|name| !name.contains(','));
    Ok(is_usable.then_some(names))
}

fn cell(
    field: &Field,
    value: &Value,
    members: Option<&BTreeMap<i64, String>>,
    zone: Option<&TimeZone>,
) -> Cell {
    let moment = || value.as_str()?.parse::<DateTime>().ok();
    let special = match field.kind() {
        FieldKind::Boolean => Some(Cell::Text((*value == true).to_string().to_uppercase())),
        FieldKind::Date => moment().map(Cell::Moment),
        FieldKind::Datetime => moment().zip(zone).and_then(|(moment, zone)| {
            let instant = TimeZone::UTC.to_timestamp(moment).ok()?;
            Some(Cell::Moment(zone.to_datetime(instant)))
        }),
        FieldKind::Selection => {
            let label_of = |key: &Value| {
                field
                    .selection
                    .iter()
                    .find(|(own, _)| own == key)
                    .map(|(_, label)| label)
            };
            let is_unique = |label: &&Value| {
                field
                    .selection
                    .iter()
                    .filter(|(_, other)| other == *label)
                    .count()
                    == 1
            };
            label_of(value).filter(is_unique).map(plain_cell)
        }
        FieldKind::One2many | FieldKind::Many2many => {
            let name_of =
                |id: i64| members.map_or_else(|| id.to_string(), |names| names[&id].clone());
            let names: Vec<_> = ids_in(value).into_iter().map(name_of).collect();
            Some(Cell::Text(names.join(",")))
        }
        _ => None,
    };
    special.unwrap_or_else(|| plain_cell(value))
}
