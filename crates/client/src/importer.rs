//! `base_import`, Odoo's own importer. It is always given the same kind of file: quoted UTF-8 CSV
//! with ISO dates.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use sdd_base::{refuse, text};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::answers;
use crate::call::{Call, Object};
use crate::client::Client;
use crate::error::Result;
use crate::fault::Fault;

const MODEL: &str = "base_import.import";

/// What the importer says after an import or a dry run.
#[derive(Deserialize)]
#[serde(try_from = "GivenAnswer")]
pub struct Answer {
    /// Empty if anything was wrong, and then nothing is kept.
    ids: Vec<i64>,
    pub messages: Vec<Message>,
}

/// Odoo leaves out `ids`, or gives false, when it has a complaint.
#[derive(Deserialize)]
struct GivenAnswer {
    #[serde(default)]
    ids: Value,
    #[serde(default)]
    messages: Vec<Message>,
}

impl TryFrom<GivenAnswer> for Answer {
    type Error = serde_json::Error;

    /// An answer that is not understood must not pass for one that has imported nothing.
    fn try_from(GivenAnswer { ids, messages }: GivenAnswer) -> Result<Self, Self::Error> {
        let is_refusal = (ids.is_null() || ids == false) && !messages.is_empty();
        let ids = if is_refusal {
            Vec::new()
        } else {
            serde_json::from_value(ids)?
        };
        Ok(Self { ids, messages })
    }
}

/// An error or a warning about the rows.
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

/// Whether the importer keeps what it has imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    DryRun,
    Import,
}

impl Answer {
    /// The records that the rows made or changed.
    pub fn ids(&self) -> Vec<i64> {
        self.ids.clone()
    }
}

/// How the importer is to read the file that [`to_csv`] writes.
fn options() -> Value {
    json!({
        "encoding": "utf-8",
        "separator": ",",
        "quoting": "\"",
        "headers": true,
        "has_headers": true,
        "date_format": "%Y-%m-%d",
        "datetime_format": "%Y-%m-%d %H:%M:%S",
        "float_thousand_separator": ",",
        "float_decimal_separator": ".",
    })
}

fn to_csv(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("the rows are equally long");
    }
    let bytes = writer.into_inner().expect("memory takes every write");
    String::from_utf8(bytes).expect("the cells are text")
}

/// Makes an importer that holds the rows, the header first, and gives its id. The file goes in
/// the call, which needs no web session.
pub fn create(
    client: &Client,
    model: &str,
    rows: impl Iterator<Item = Vec<String>>,
    context: &Object,
) -> Result<i64, Fault> {
    let mut file = to_csv(rows);
    if client.version()?.imports_from_base64() {
        file = BASE64_STANDARD.encode(file);
    }
    let values = json!({
        "res_model": model,
        "file": file,
        "file_name": "rows.csv",
        "file_type": "text/csv",
    });
    let call = Call::new(MODEL, "create")
        .arg("vals_list", values)
        .under(context)
        .within(Call::LONG);
    answers::created_id(&client.call(&call)?)
}

/// The field that Odoo suggests for each column, by the column's place.
pub fn suggested_fields(client: &Client, id: i64) -> Result<BTreeMap<usize, String>> {
    let call = Call::new(MODEL, "parse_preview")
        .on(&[id])
        .arg("options", options());
    let answer = client.call(&call)?;
    if let Some(error) = answer["error"].as_str() {
        refuse!(
            "Odoo's importer cannot read the rows: {}. Check that this user may import the model.",
            text::clip(error, 400)
        );
    }
    Ok(paths(&answer["matches"]))
}

/// Odoo gives each suggestion as the steps of a path, such as `["partner_id", "id"]`.
fn paths(matches: &Value) -> BTreeMap<usize, String> {
    let mut suggested = BTreeMap::new();
    for (place, steps) in matches.as_object().into_iter().flatten() {
        let steps: Vec<_> = answers::items(steps)
            .iter()
            .filter_map(Value::as_str)
            .collect();
        let path = steps.join("/");
        if let Ok(place) = place.parse()
            && !path.is_empty()
        {
            suggested.insert(place, path);
        }
    }
    suggested
}

/// The call that imports. It names no columns, or Odoo would remember them as the user's own
/// mapping. In the `creatable` fields, the importer makes a record for a name that it cannot find.
pub fn import_call(
    client: &Client,
    id: i64,
    fields: &[String],
    creatable: &[&str],
    mode: Mode,
) -> Result<Call, Fault> {
    let version = client.version()?;
    let mut options = options();
    for field in creatable {
        options["name_create_enabled_fields"][field] = true.into();
    }
    let mut call = Call::new(MODEL, version.import_method())
        .on(&[id])
        .arg("fields", fields);
    if version.import_takes_columns() {
        call = call.arg("columns", json!([]));
    }
    Ok(call
        .arg("options", options)
        .arg("dryrun", mode == Mode::DryRun)
        .within(Call::LONG))
}
