//! The header of a CSV file, and the length of its rows. Their values are checked as records.

use odoo_facts::changes;
use sdd_base::text::quote;

use crate::addons::data::{DataFile, Table};
use crate::addons::registry::Model;
use crate::checks::install::check::{At, Check};
use crate::checks::install::names::{require_field, require_model};
use crate::checks::install::queries::is_no_relation;
use crate::checks::rules;

rules! {
    /// Odoo reads a CSV file as UTF-8 with commas, and takes each name in its first line for a
    /// field. A spreadsheet often saves it with a byte order mark (BOM) or with semicolons, and
    /// then the install stops. The rule also warns of an empty first line, a missing `id` column, a
    /// column such as `name:id` for a field that is no relation, and a row that is longer or
    /// shorter than the header.
    ///
    /// # Example
    ///
    /// ```csv
    /// id;name
    /// partner_library;City Library
    /// ```
    ///
    /// # Fix
    ///
    /// Separate the columns with commas, put a value that holds a comma in quotes, and save the
    /// file as UTF-8 without a BOM.
    CSV = Error "csv-format":
        "A CSV file with a BOM, another separator, a wrong header or rows of the wrong length.";
}

pub fn check_table(check: &Check, file: &DataFile, table: &Table) {
    let at = At::in_data_file(file, 1);
    if table.has_bom {
        let message = "The file starts with a byte order mark (BOM), which Odoo takes for part of \
                       the first column's name.";
        check.report(CSV, at, message, "Save it as UTF-8 without a BOM.");
    } else if table.lacks_line_feeds && changes::CSV_NEEDS_LINE_FEEDS.has(check.version) {
        let message = "Its lines end in CR alone, which Odoo cannot read.";
        check.report(
            CSV,
            check.by_version(changes::CSV_NEEDS_LINE_FEEDS, at),
            message,
            "Save it with the line ends of Unix (LF) or Windows (CRLF).",
        );
    } else if table.header.is_empty() {
        let message = "The first line is empty, so Odoo loads nothing from this file.";
        let hint = "Start with the line that names the columns.";
        check.report(CSV, at.tolerated(), message, hint);
    } else if let Some(separator) = other_separator(table) {
        let separator = quote(&separator.to_string(), 4);
        let message = format!("The columns are separated by {separator}.");
        check.report(CSV, at, message, "Separate them with commas.");
    } else {
        check_columns(check, file, table, at);
    }
}

/// With another separator, the whole header reads as one column.
fn other_separator(table: &Table) -> Option<char> {
    let [only] = table.header.as_slice() else {
        return None;
    };
    only.chars().find(|c| matches!(c, ';' | '\t' | '|'))
}

fn check_columns(check: &Check, file: &DataFile, table: &Table, at: At) {
    if !table.header.iter().any(|column| column == "id") {
        let message = "There is no `id` column, so an upgrade skips the file.";
        let hint = "Add a column `id` with an XML id for each row.";
        check.report(CSV, at.tolerated(), message, hint);
    }
    let Some(model) = require_model(check, file.model(), at, "The file's name") else {
        return;
    };
    for column in &table.header {
        check_column(check, &model, column, at);
    }
    let columns = table.header.len();
    for row in &table.rows {
        let cells = row.cells.len();
        if cells != columns {
            let message = format!("This row has {cells} columns, and the header has {columns}.");
            let hint = "Give each column a value, and put a value with a comma in quotes.";
            check.report(CSV, at.line(row.line).tolerated(), message, hint);
        }
    }
}

fn check_column<'a>(check: &Check<'a>, model: &Model<'a>, column: &str, at: At) {
    let is_translation = column.contains('@');
    if is_translation || matches!(column, "id" | ".id") {
        return;
    }
    let name = column.split([':', '/']).next().unwrap_or_default();
    if let Some(field) = require_field(check, model, name, at, "The header")
        && is_no_relation(&field)
        && name != column
    {
        let message = format!("The column `{column}` treats `{name}` as a relation.");
        let hint = format!("Name the column `{name}`.");
        check.report(CSV, at.tolerated(), message, hint);
    }
}
