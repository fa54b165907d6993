//! The rows of one sheet of an XLSX, XLS or ODS file.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{
    Data, ExcelDateTime, Ods, Reader, Sheet, SheetType, SheetVisible, Sheets, Xls, XlsError,
    XlsOptions, Xlsx,
};
use jiff::civil::DateTime;
use sdd_base::{refuse, text};

use super::archive::{self, Format, unreadable};
use super::cell::{Cell, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TEXT_BYTES, Row, too_big};
use super::options::Options;
use super::xls_texts;
use crate::error::Result;

/// How an XLS file starts.
const COMPOUND_FILE: [u8; 4] = [0xD0, 0xCF, 0x11, 0xE0];
const SECONDS_IN_A_DAY: f64 = 86_400.0;

pub struct Workbook<'a> {
    book: Sheets<Cursor<&'a [u8]>>,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = Cursor::new(bytes);
        if bytes.starts_with(&COMPOUND_FILE) {
            if xls_texts::count_characters(bytes).is_some_and(|count| count > MAX_TEXT_BYTES) {
                return Err(too_big());
            }
            let mut options = XlsOptions::default();
            options.max_cells = MAX_CELLS;
            let book = match Xls::new_with_options(file, options) {
                Err(XlsError::CellLimitExceeded { .. }) => return Err(too_big()),
                opened => Sheets::Xls(opened.map_err(unreadable)?),
            };
            return Ok(Self { book });
        }
        let book = match archive::check(bytes)? {
            Format::Ods => Sheets::Ods(Ods::new(file).map_err(unreadable)?),
            Format::Xlsx => Sheets::Xlsx(Xlsx::new(file).map_err(unreadable)?),
        };
        Ok(Self { book })
    }

    fn worksheets(&self) -> impl Iterator<Item = &Sheet> {
        let sheets = self.book.sheets_metadata().iter();
        sheets.filter(|sheet| sheet.typ == SheetType::WorkSheet)
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.worksheets().map(|sheet| sheet.name.clone()).collect()
    }

    /// The rows that are not blank, of the sheet in `options` or else of the first that is
    /// visible. Notes in `options` which sheet that was.
    pub fn read_rows(&mut self, options: &mut Options) -> Result<Vec<Row>> {
        let name = self.choose_sheet(options.sheet.as_deref())?;
        let mut grid = Grid::default();
        if let Sheets::Xlsx(book) = &mut self.book {
            // Cell by cell, since one stray cell far out would make the whole range huge.
            let mut reader = book.worksheet_cells_reader(&name).map_err(unreadable)?;
            while let Some(found) = reader.next_cell().map_err(unreadable)? {
                let (row, column) = found.get_position();
                let cell = to_cell(found.get_value().clone().into());
                grid.put(row as usize, column as usize, cell)?;
            }
        } else {
            let range = self.book.worksheet_range(&name).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                let cell = to_cell(data.clone());
                grid.put(row + top as usize, column + left as usize, cell)?;
            }
        }
        options.sheet = Some(name);
        Ok(grid.into_rows())
    }

    fn choose_sheet(&self, wanted: Option<&str>) -> Result<String> {
        let chosen = self.worksheets().find(|sheet| match wanted {
            Some(name) => sheet.name.trim().eq_ignore_ascii_case(name.trim()),
            None => sheet.visible == SheetVisible::Visible,
        });
        match chosen {
            Some(sheet) => Ok(sheet.name.clone()),
            None => refuse!(
                "The workbook has no such sheet. Set sheet to one of: {}.",
                text::list(self.sheet_names(), 30)
            ),
        }
    }
}

/// The cells of a sheet as they come in, with a limit on the memory that they take.
#[derive(Default)]
struct Grid {
    /// By their place, counted from 0.
    rows: BTreeMap<usize, Vec<Cell>>,
    /// With the blank cells that fill the gaps.
    cell_count: usize,
    text_bytes: usize,
}

impl Grid {
    fn put(&mut self, row: usize, column: usize, cell: Cell) -> Result<()> {
        if cell.is_blank() {
            return Ok(());
        }
        let cells = self.rows.entry(row).or_default();
        let width = cells.len().max(column + 1);
        self.cell_count += width - cells.len();
        if let Cell::Text(text) = &cell {
            self.text_bytes += text.len();
        }
        let is_far = column >= MAX_COLUMNS || row > 10 * MAX_ROWS;
        if is_far || self.cell_count > MAX_CELLS || self.text_bytes > MAX_TEXT_BYTES {
            return Err(too_big());
        }
        cells.resize(width, Cell::BLANK);
        cells[column] = cell;
        Ok(())
    }

    fn into_rows(self) -> Vec<Row> {
        let numbered = self.rows.into_iter().map(|(place, cells)| Row {
            number: place + 1,
            cells,
        });
        numbered.collect()
    }
}

fn to_cell(data: Data) -> Cell {
    match data {
        Data::Int(number) => Cell::Number(number as f64),
        Data::Float(number) => Cell::Number(number),
        // A workbook counts in days, so less than one is a time without a date.
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => time_cell(time),
        Data::DateTime(time) => date_cell(time),
        Data::DateTimeIso(text) => text.parse().map_or(Cell::Text(text), Cell::Moment),
        Data::Error(error) => Cell::Error(error.to_string()),
        other => Cell::Text(other.to_string().replace("\r\n", "\n")),
    }
}

fn time_cell(time: ExcelDateTime) -> Cell {
    let all_seconds = (time.as_f64() * SECONDS_IN_A_DAY).round() as i64;
    let hours = all_seconds / 3600;
    let minutes = all_seconds / 60 % 60;
    let seconds = all_seconds % 60;
    Cell::Text(format!("{hours:02}:{minutes:02}:{seconds:02}"))
}

fn date_cell(time: ExcelDateTime) -> Cell {
    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
    let moment = DateTime::new(
        year as i16,
        month as i8,
        day as i8,
        hour as i8,
        minute as i8,
        second as i8,
        0,
    );
    match moment {
        Ok(moment) => Cell::Moment(moment),
        Err(_) => Cell::Error("an impossible date".to_owned()),
    }
}
