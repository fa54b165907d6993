//! `use=preview`: the file's columns and first rows, with the fields that Odoo suggests.

use odoo_client::{Client, Object};
use sdd_base::text;
use serde_json::json;

use super::file::PreparedFile;
use super::types::{Output, Params, Sample, Sheet};
use crate::context::Context;
use crate::data::report::masked;
use crate::error::Result;
use crate::functional::batch::Column;
use crate::functional::halt::{Halt, OrStatus, Status};
use crate::functional::import::{Options, Row, Table, suggest_fields};
use crate::tools::batches::fit_lines;

const SAMPLES: usize = 5;
const MAX_FIELDS: usize = 400;

pub fn preview(cx: &Context, client: &Client, params: &Params) -> Result<Output, Halt> {
    let file = PreparedFile::open(cx, client, params)?;
    preview_file(client, params, &file).or_status(Status::Failed)
}

fn preview_file(client: &Client, params: &Params, file: &PreparedFile) -> Result<Output> {
    let PreparedFile { prepared, bytes } = file;
    let options = Options::parse(&params.reading_options(&prepared.options))?;
    let table = Table::read(&prepared.file_name, bytes, &options, &[])?;
    let mut suggested = suggest_fields(client, &prepared.model, &table)?;

    let mut columns = Vec::new();
    for (place, header) in table.headers.iter().enumerate() {
        columns.push(Column {
            column: header.clone(),
            field: suggested.matches.remove(&place),
            decision: None,
        });
    }
    let first_rows = table.rows.iter().take(SAMPLES);
    let samples: Vec<_> = first_rows
        .map(|row| sample(&prepared.model, &columns, row))
        .collect();
    let importable = suggested.fields.into_iter().take(MAX_FIELDS);
    let fields: Vec<_> = importable.map(|(name, _label)| name).collect();

    let detail = describe(&table, &columns, &samples, &fields);
    let sheets = table.sheets.into_iter().enumerate();
    Ok(Output {
        import_id: Some(prepared.import_id),
        sheets: Some(sheets.map(|(index, name)| Sheet { name, index }).collect()),
        options: Some(table.options.to_json()),
        headers: Some(table.headers),
        sample: Some(samples),
        fields: Some(fields),
        columns: Some(columns),
        ..Output::success(params, Status::Previewed, detail)
    })
}

/// The row's cells. A cell is masked if its field, or else its header, names a secret.
fn sample(model: &str, columns: &[Column], row: &Row) -> Sample {
    let mut cells = Vec::new();
    for (column, cell) in columns.iter().zip(&row.cells) {
        let name = column
            .field
            .clone()
            .unwrap_or_else(|| column.column.to_lowercase());
        let values = Object::from_iter([(name, json!(cell.text()))]);
        cells.extend(masked(model, &values, &values).into_values());
    }
    Sample {
        row: text::clip(&json!(cells).to_string(), 300),
    }
}

fn describe(table: &Table, columns: &[Column], samples: &[Sample], fields: &[String]) -> String {
    let rows = text::count(table.rows.len(), "row");
    let mut lines = vec![
        format!("{rows} under the header, read with {}.", table.reading()),
        format!(
            "Columns, with Odoo's suggestions. Check each, decide the rest, and give them to \
             use=map: {}",
            json!(columns)
        ),
    ];
    if table.sheets.len() > 1 {
        lines.push(format!("Sheets: {}.", text::list(&table.sheets, 30)));
    }
    for (sample, row) in samples.iter().zip(&table.rows) {
        lines.push(format!("Row {}: {}", row.number, sample.row));
    }
    let fields = text::list(fields, MAX_FIELDS);
    lines.push(format!("Fields: {}", text::clip(&fields, 3000)));
    fit_lines(&lines)
}
