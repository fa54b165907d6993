//! `base_import`, Odoo's own importer. It is always given the same kind of file: quoted UTF-8 CSV with ISO dates.

use std::collections::BTreeMap;

use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Result;
use crate::{Call, Client, Fault, Object};

const MODEL: &str = "base_import.import";

#[derive(Deserialize)]
pub struct Answer {
    /// False if anything was wrong, and then nothing is kept.
    #[serde(default)]
    ids: Value,
    #[serde(default)]
    pub messages: Vec<Message>,
}

#[derive(Deserialize)]
pub struct Message {
    pub message: String,
    #[serde(default)]
    pub field: Value,
    pub rows: Option<Rows>,
}

/// Counted from 0, without the header.
#[derive(Deserialize)]
pub struct Rows {
    pub from: usize,
    pub to: usize,
}

pub struct Preview {
    /// The field that Odoo suggests for each column, by the column's place.
    pub matches: BTreeMap<usize, String>,
    /// The name and label of each field that can be imported.
    pub fields: Vec<(String, String)>,
}

impl Answer {
    pub fn ids(&self) -> Vec<i64> {
        self.ids
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_i64)
            .collect()
    }
}

fn options() -> Value {
    json!({
        "encoding": "utf-8", "separator": ",", "quoting": "\"", "headers": true, "has_headers": true,
        "date_format": "%Y-%m-%d", "datetime_format": "%Y-%m-%d %H:%M:%S",
        "float_thousand_separator": ",", "float_decimal_separator": ".",
    })
}

/// Makes an importer that holds the rows, the header first. The file goes as text, which needs no web session.
pub fn create(
    client: &Client,
    model: &str,
    rows: impl Iterator<Item = Vec<String>>,
    context: &Object,
) -> Result<i64, Fault> {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    rows.for_each(|row| writer.write_record(row).expect("the rows are equally long"));
    let file = String::from_utf8(writer.into_inner().expect("memory takes every write"))
        .expect("the cells are text");
    let values = json!({ "res_model": model, "file": file, "file_name": "rows.csv", "file_type": "text/csv" });
    let id = client.call(
        &Call::new(MODEL, "create")
            .arg("vals_list", values)
            .under(context)
            .within(Call::LONG),
    )?;
    Ok(id.get(0).unwrap_or(&id).as_i64().unwrap_or_default())
}

pub fn preview(client: &Client, id: i64) -> Result<Preview> {
    let answer = client.call(
        &Call::new(MODEL, "parse_preview")
            .on(&[id])
            .arg("options", options()),
    )?;
    if let Some(error) = answer["error"].as_str() {
        refuse!(
            "Odoo's importer cannot read the rows: {}. Check that this user may import the model.",
            text::clip(error, 400)
        );
    }
    let path = |steps: &Value| {
        steps
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .collect::<Vec<_>>()
            .join("/")
    };
    let matches = answer["matches"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(|(place, steps)| Some((place.parse().ok()?, path(steps))));
    let field = |field: &Value| {
        Some((
            field["name"].as_str()?.to_owned(),
            field["string"].as_str()?.to_owned(),
        ))
    };
    Ok(Preview {
        matches: matches.filter(|(_, path)| !path.is_empty()).collect(),
        fields: answer["fields"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(field)
            .collect(),
    })
}

/// The call that imports. It names no columns, or Odoo would remember them as the user's own mapping.
pub fn execution(client: &Client, id: i64, fields: &[String], is_dry: bool) -> Result<Call, Fault> {
    let version = client.version()?;
    let mut call = Call::new(MODEL, version.import_method())
        .on(&[id])
        .arg("fields", fields);
    if version.import_takes_columns() {
        call = call.arg("columns", json!([]));
    }
    Ok(call
        .arg("options", options())
        .arg("dryrun", is_dry)
        .within(Call::LONG))
}
