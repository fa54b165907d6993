//! The diff of an import: how many records are new, which are updated, and some rows to look at.

use odoo_client::{Object, pieces};
use odoo_facts::FieldKind;
use sdd_base::digest::Digest;
use sdd_base::text;
use serde_json::json;

use crate::data::report::masked;
use crate::error::Result;
use crate::functional::batch::digest_of;
use crate::functional::change::Change;
use crate::functional::import::{FileRecord, ImportJob};

/// The diff shows this many of the first rows, and the last row.
const FIRST_ROWS_SHOWN: usize = 2;
const NAMESAKES_SHOWN: usize = 5;

pub fn change_left(job: &ImportJob) -> Result<Option<Change>> {
    let left: Vec<_> = job.records[job.start..]
        .iter()
        .filter(|record| record.must_be_sent())
        .collect();
    if left.is_empty() {
        return Ok(None);
    }
    let mut updated: Vec<_> = left.iter().filter_map(|record| record.existing).collect();
    updated.sort_unstable();
    let new = left.len() - updated.len();

    let mut lines = vec![summary(job, new, updated.len())];
    if let Some(warning) = warn_of_namesakes(job, &left)? {
        lines.push(warning);
    }
    lines.push(describe_columns(job));
    let (first, rest) = left.split_at(left.len().min(FIRST_ROWS_SHOWN));
    for record in first.iter().chain(rest.last()) {
        lines.push(describe_row(job, record));
    }
    for record in &left {
        if let Some(update) = &record.update {
            lines.push(format!("Row {} {update}.", job.row_number(record)));
        }
    }
    Ok(Some(Change::Import {
        file: job.digest,
        new,
        stamp: stamp(job, &updated)?,
        updated,
        lines,
    }))
}

fn summary(job: &ImportJob, new: usize, updated: usize) -> String {
    let left_alone = job.records.len() - new - updated;
    let undo = if updated == 0 {
        ""
    } else {
        " Their old values are journaled, so compensate can put them back. Line columns are left \
         out for them."
    };
    format!(
        "Import {} into {}: {} to create, {updated} existing to update, {left_alone} left alone, \
         as imported before or already so.{undo}",
        text::quote(&job.prepared.file_name, 120),
        job.model,
        text::count(new, "record")
    )
}

/// A warning, if new rows have the names of records that exist.
fn warn_of_namesakes(job: &ImportJob, left: &[&FileRecord]) -> Result<Option<String>> {
    let fields = job.images.fields(job.model)?;
    let name_field = fields.by_name.get("name");
    let is_searchable = name_field.is_some_and(|field| field.kind() == FieldKind::Char);
    let names: Vec<_> = left
        .iter()
        .filter(|record| record.existing.is_none())
        .map(|record| job.table.cell("name", record.own_row()))
        .filter(|name| !name.is_empty())
        .collect();
    if names.is_empty() || !is_searchable {
        return Ok(None);
    }

    let search = |names: &[&str]| {
        job.images
            .search(job.model, json!([["name", "in", names]]), None)
    };
    let mut ids = pieces::ask(&names, search)?;
    ids.sort_unstable();
    ids.dedup();
    if ids.is_empty() {
        return Ok(None);
    }
    let shown_ids = &ids[..ids.len().min(NAMESAKES_SHOWN)];
    let rows = job
        .images
        .read(job.model, shown_ids, [&"name".to_owned()])?;
    Ok(Some(format!(
        "WARNING: a new row has the name of {} in Odoo, such as {}. That makes a duplicate. To \
         update a record, the file needs an id column.",
        text::count(ids.len(), "record"),
        text::list(rows.values().map(|row| &row["name"]), NAMESAKES_SHOWN)
    )))
}

fn describe_columns(job: &ImportJob) -> String {
    let columns = job.table.columns.iter();
    let pairs =
        columns.map(|column| format!("{} to {}", text::quote(&column.header, 60), column.path));
    format!(
        "Columns: {}. Read with {}.",
        text::list(pairs, usize::MAX),
        job.table.reading
    )
}

fn describe_row(job: &ImportJob, record: &FileRecord) -> String {
    let mut values = Object::new();
    for column in &job.table.columns {
        let cell = text::clip(&column.values[record.own_row()], 60);
        values.insert(column.path.clone(), cell.into());
    }
    let shown = json!(masked(job.model, &values, &values));
    format!("Row {}: {shown}.", job.row_number(record))
}

/// A digest that changes when someone edits one of the records.
fn stamp(job: &ImportJob, ids: &[i64]) -> Result<Digest> {
    let write_dates = job
        .images
        .read(job.model, ids, [&"write_date".to_owned()])?;
    let values = job.images.read(job.model, ids, job.table.shape.keys())?;
    Ok(digest_of(&(write_dates, values)))
}
