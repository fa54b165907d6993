//! The rows of one sheet of an XLSX, XLS or ODS file.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};
use jiff::civil::DateTime;
use sdd_base::{refuse, text};

use super::options::Options;
use super::table::{Cell, MAX_ROWS, Row};
use crate::error::{Error, Result, refusal};

const MAX_COLUMNS: usize = 1000;
const MAX_CELLS: usize = 5_000_000;

fn unreadable(error: impl ToString) -> Error {
    refusal!(
        "The file is no workbook that can be read ({}). It may have a password, or be text under another name. Save it again as XLSX or CSV.",
        text::clip(&error.to_string(), 200)
    )
}

fn cell(data: Data) -> Cell {
    match data {
        Data::Int(number) => Cell::Number(number as f64),
        Data::Float(number) => Cell::Number(number),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            Cell::Text(format!(
                "{:02}:{:02}:{:02}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60
            ))
        }
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            DateTime::new(
                year as i16,
                month as i8,
                day as i8,
                hour as i8,
                minute as i8,
                second as i8,
                0,
            )
            .map_or_else(
                |_| Cell::Error("an impossible date".to_owned()),
                Cell::Moment,
            )
        }
        Data::DateTimeIso(text) => text.parse().map_or(Cell::Text(text), Cell::Moment),
        Data::Error(error) => Cell::Error(error.to_string()),
        other => Cell::Text(other.to_string().replace("\r\n", "\n")),
    }
}

/// The rows that are not blank, and the names of all sheets. Without `options.sheet`, the first that is visible.
pub fn rows(bytes: &[u8], options: &mut Options) -> Result<(Vec<Row>, Vec<String>)> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets: Vec<_> = book
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect();
    let is_meant = |sheet: &&calamine::Sheet| match &options.sheet {
        Some(name) => sheet.name.trim().eq_ignore_ascii_case(name.trim()),
        None => sheet.visible == SheetVisible::Visible,
    };
    let names: Vec<_> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    let Some(name) = sheets.iter().find(is_meant).map(|sheet| sheet.name.clone()) else {
        refuse!(
            "The workbook has no such sheet. Set sheet to one of: {}.",
            text::list(&names, 30)
        )
    };
    let (mut rows, mut held) = (BTreeMap::<usize, Vec<Cell>>::new(), 0);
    let mut put = |(row, column): (usize, usize), cell: Cell| -> Result<()> {
        if !cell.is_blank() {
            let cells = rows.entry(row).or_default();
            held += (column + 1).saturating_sub(cells.len());
            if column >= MAX_COLUMNS || held > MAX_CELLS || row > 10 * MAX_ROWS {
                refuse!(
                    "The sheet is too big: an import takes {MAX_ROWS} rows, {MAX_COLUMNS} columns and {MAX_CELLS} cells. Split it."
                );
            }
            cells.resize(cells.len().max(column + 1), Cell::Text(String::new()));
            cells[column] = cell;
        }
        Ok(())
    };
    if let Sheets::Xlsx(book) = &mut book {
        // Cell by cell, since one stray cell far out would make the whole range huge.
        let mut reader = book.worksheet_cells_reader(&name).map_err(unreadable)?;
        while let Some(found) = reader.next_cell().map_err(unreadable)? {
            let (row, column) = found.get_position();
            put(
                (row as usize, column as usize),
                cell(found.get_value().clone().into()),
            )?;
        }
    } else {
        let range = book.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        range.used_cells().try_for_each(|(row, column, data)| {
            put(
                (row + top as usize, column + left as usize),
                cell(data.clone()),
            )
        })?;
    }
    options.sheet = Some(name);
    Ok((
        rows.into_iter()
            .map(|(row, cells)| Row {
                number: row + 1,
                cells,
            })
            .collect(),
        names,
    ))
}
