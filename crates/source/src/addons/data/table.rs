//! A CSV file.

use crate::addons::file::{Broken, Text};

/// A CSV file as Odoo reads it. A row may have more or fewer cells than the header.
pub struct Table {
    /// Empty if the first line is, and then Odoo loads no row.
    pub header: Vec<String>,
    pub has_bom: bool,
    /// Its lines end in CR alone.
    pub lacks_line_feeds: bool,
    /// Blank rows are left out.
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: u32,
    pub cells: csv::StringRecord,
}

impl Table {
    pub fn parse(text: &Text) -> Result<Self, Broken> {
        if text.content.is_empty() {
            return Err(Broken::refused(1, "it is empty"));
        }
        let mut rows = filled_rows(text)?;
        let mut header = Vec::new();
        if rows.first().is_some_and(|first| first.line == 1) {
            let names = rows.remove(0).cells;
            header.extend(names.iter().map(str::to_owned));
        } else {
            rows.clear();
        }
        Ok(Self {
            header,
            has_bom: text.has_bom,
            lacks_line_feeds: !rows.is_empty() && !text.content.trim_end().contains('\n'),
            rows,
        })
    }
}

fn filled_rows(text: &Text) -> Result<Vec<Row>, Broken> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .from_reader(text.content.as_bytes());
    let mut rows = Vec::new();
    for row in reader.records() {
        let row = row.map_err(|error| Broken::refused(1, error.to_string()))?;
        if row.iter().any(|cell| !cell.is_empty()) {
            let line = line_of(&row, text);
            rows.push(Row { line, cells: row });
        }
    }
    Ok(rows)
}

fn line_of(row: &csv::StringRecord, text: &Text) -> u32 {
    // The position is that of the line ends before the row.
    let position = row.position().map_or(0, csv::Position::byte);
    let from_row = text.content[position as usize..].trim_start_matches(['\r', '\n']);
    text.line(text.content.len() - from_row.len())
}
