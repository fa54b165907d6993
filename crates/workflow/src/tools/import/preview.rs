//! `use=preview`: a file's sheets, columns and rows, with the fields that their headers suggest.

use odoo_client::{Client, Object};
use sdd_base::text;
use serde_json::{Value, json};

use super::file::PreparedFile;
use super::profile;
use super::types::{Output, Params, Sample, Sheet};
use crate::context::Context;
use crate::data::report::masked;
use crate::error::Result;
use crate::functional::batch::Column;
use crate::functional::halt::{Halt, OrStatus, Status};
use crate::functional::import::suggestions::{self, Suggestions};
use crate::functional::import::{Options, Row, Source, Table, read_importable_file};
use crate::tools::batches::fit_lines;

const SAMPLES: usize = 10;
const MAX_CELL_CHARS: usize = 200;
const MAX_FIELDS: usize = 400;
const SHEETS_DESCRIBED: usize = 30;

/// Nothing of the file goes to Odoo, so this needs no spec and no question.
pub fn of_local_file(cx: &Context, params: &Params) -> Result<Output, Halt> {
    let path = cx
        .project
        .locate(params.file_path.as_deref().unwrap_or_default());
    let bytes = read_importable_file(&cx.project, &path)?;
    let options = params.reading_options(&Object::new());
    let view = View::read(&path.to_string_lossy(), &bytes, &options).or_status(Status::Failed)?;
    let Some(model) = params.model.as_deref().filter(|model| !model.is_empty()) else {
        return Ok(view.into_output(params, "", None));
    };
    let client = cx.client().or_status(Status::NotConnected)?;
    let suggested =
        suggestions::from_labels(&client, model, &view.table.headers).or_status(Status::Failed)?;
    Ok(view.into_output(params, model, Some(suggested)))
}

/// Later steps read the file as this preview has.
pub fn of_prepared_file(cx: &Context, client: &Client, params: &Params) -> Result<Output, Halt> {
    let PreparedFile {
        mut prepared,
        bytes,
    } = PreparedFile::open(cx, client, params)?;
    let options = params.reading_options(&prepared.options);
    let view = View::read(&prepared.file_name, &bytes, &options).or_status(Status::Failed)?;
    let model = &prepared.model;
    let mut suggested =
        suggestions::from_labels(client, model, &view.table.headers).or_status(Status::Failed)?;
    suggestions::add_odoos(client, model, &view.table, &mut suggested).or_status(Status::Failed)?;
    if options != prepared.options {
        cx.project.require_writable()?;
        prepared.options = options;
        prepared.save(&cx.project, &params.spec_id)?;
    }
    Ok(Output {
        import_id: Some(prepared.import_id),
        ..view.into_output(params, &prepared.model, Some(suggested))
    })
}

/// One sheet in full, and a line on each other.
struct View {
    table: Table,
    sheets: Vec<String>,
    other_sheets: Vec<String>,
}

impl View {
    fn read(file_name: &str, bytes: &[u8], options: &Object) -> Result<Self> {
        let options = Options::parse(options)?;
        let mut source = Source::open(file_name, bytes)?;
        let sheets = source.sheet_names();
        let mut chosen = source.table(&options, &[]);
        let mut other_sheets = Vec::new();
        if options.sheet.is_none() {
            for name in sheets.iter().take(SHEETS_DESCRIBED) {
                let of_sheet = Options {
                    sheet: Some(name.clone()),
                    ..options.clone()
                };
                let table = source.table(&of_sheet, &[]);
                other_sheets.push(describe_sheet(name, &table));
                // The first sheet may be a cover.
                let has_columns = |table: &Result<Table>| {
                    table.as_ref().is_ok_and(|table| table.headers.len() > 1)
                };
                if !has_columns(&chosen) && has_columns(&table) {
                    chosen = table;
                }
            }
        }
        Ok(Self {
            table: chosen?,
            sheets,
            other_sheets,
        })
    }

    fn into_output(self, params: &Params, model: &str, suggested: Option<Suggestions>) -> Output {
        let (mut by_column, mut fields) = match suggested {
            Some(found) => (found.by_column.into_iter(), found.fields),
            None => Default::default(),
        };
        fields.truncate(MAX_FIELDS);
        let column_of = |header: &String| Column {
            column: header.clone(),
            field: by_column.next().flatten(),
            ..Column::default()
        };
        let columns: Vec<_> = self.table.headers.iter().map(column_of).collect();
        let page = self.table.rows.iter().skip(params.offset).take(SAMPLES);
        let samples: Vec<_> = page.map(|row| sample(model, &columns, row)).collect();

        let mut lines = self.describe(params.offset, &columns, &samples);
        if !fields.is_empty() && params.offset == 0 {
            lines.push(format!(
                "Fields: {}",
                text::clip(&text::list(&fields, MAX_FIELDS), 2000)
            ));
        }
        let sheets = self.sheets.into_iter().enumerate();
        Output {
            sheets: Some(sheets.map(|(index, name)| Sheet { name, index }).collect()),
            row_count: Some(self.table.rows.len()),
            doubts: Some(self.table.doubts()),
            options: Some(self.table.options.to_json()),
            headers: Some(self.table.headers),
            sample: Some(samples),
            fields: Some(fields),
            columns: Some(columns),
            ..Output::success(params, Status::Previewed, fit_lines(&lines))
        }
    }

    fn describe(&self, offset: usize, columns: &[Column], samples: &[Sample]) -> Vec<String> {
        let table = &self.table;
        let rows = text::count(table.rows.len(), "row");
        let mut lines = vec![format!(
            "{rows} under the header, read with {}.",
            table.reading()
        )];
        if offset == 0 {
            lines.extend(table.doubts());
            if self.sheets.len() > 1 {
                lines.push(format!(
                    "Sheets: {}.",
                    text::list(&self.sheets, SHEETS_DESCRIBED)
                ));
                lines.extend_from_slice(&self.other_sheets);
            }
            lines.push("Columns. Check each suggested field, and decide the rest:".to_owned());
            for (place, column) in columns.iter().enumerate() {
                let field = column
                    .field
                    .as_ref()
                    .map_or(String::new(), |field| format!(" to {field}"));
                let profile = profile::of_column(table, place);
                lines.push(format!(
                    "- {}{field} ({profile})",
                    text::quote(&column.column, 80)
                ));
            }
        }
        for sample in samples {
            lines.push(format!("Row {}: {}", sample.number, sample.row));
        }
        let end = offset.saturating_add(samples.len());
        if end < table.rows.len() {
            lines.push(format!("More rows follow: call again with offset={end}."));
        }
        lines
    }
}

fn describe_sheet(name: &str, table: &Result<Table>) -> String {
    let content = match table {
        Ok(table) => format!(
            "{} with the columns {}. {}",
            text::count(table.rows.len(), "row"),
            text::list(&table.headers, 25),
            table.doubts().join(" ")
        ),
        Err(error) => error.to_string(),
    };
    text::clip(
        format!("- Sheet {}: {content}", text::quote(name, 60)).trim_end(),
        600,
    )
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
    let shown = |cell: &Value| text::clip(cell.as_str().unwrap_or_default(), MAX_CELL_CHARS);
    Sample {
        row: text::clip(&json!(cells).to_string(), 300),
        number: row.number,
        cells: cells.iter().map(shown).collect(),
    }
}
