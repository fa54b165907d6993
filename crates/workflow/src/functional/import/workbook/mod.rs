//! The rows of one sheet of an XLSX, XLS or ODS file, as its author sees them.
//!
//! calamine reads the values. `xlsx`, `xls` and `ods` read the parts of the `layout` that it does
//! not give.

mod archive;
mod grid;
mod layout;
mod ods;
mod values;
mod xls;
mod xls_texts;
mod xlsx;

use std::io::Cursor;

use calamine::{
    Dimensions, Ods, Reader, Sheet, SheetType, SheetVisible, Sheets, Xls, XlsError, XlsOptions,
    Xlsx,
};
use sdd_base::{refuse, text};
use ssfmt::{DateSystem, FormatOptions};

use self::archive::{Format, unreadable};
use self::grid::Grid;
use self::layout::{Layout, Look, Merge, Position};
use self::values::cell_with_look;
use super::cell::{MAX_CELLS, MAX_TEXT_BYTES, Row, too_big};
use super::options::Options;
use crate::error::Result;

/// How an XLS file starts.
const COMPOUND_FILE: [u8; 4] = [0xD0, 0xCF, 0x11, 0xE0];

type File<'a> = Cursor<&'a [u8]>;

pub struct Workbook<'a> {
    bytes: &'a [u8],
    book: Sheets<File<'a>>,
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = Cursor::new(bytes);
        let book = if bytes.starts_with(&COMPOUND_FILE) {
            Sheets::Xls(open_xls(bytes)?)
        } else {
            match archive::check(bytes)? {
                Format::Ods => Sheets::Ods(Ods::new(file).map_err(unreadable)?),
                Format::Xlsx => Sheets::Xlsx(Xlsx::new(file).map_err(unreadable)?),
            }
        };
        Ok(Self { bytes, book })
    }

    fn worksheets(&self) -> impl Iterator<Item = (usize, &Sheet)> {
        let sheets = self.book.sheets_metadata().iter().enumerate();
        sheets.filter(|(_, sheet)| sheet.typ == SheetType::WorkSheet)
    }

    pub fn sheet_names(&self) -> Vec<String> {
        let sheets = self.worksheets();
        sheets.map(|(_, sheet)| sheet.name.clone()).collect()
    }

    /// The rows that are not blank, of the sheet in `options` or else of the first that is
    /// visible. Notes in `options` which sheet that was.
    pub fn read_rows(&mut self, options: &mut Options) -> Result<Vec<Row>> {
        let (place, name) = self.choose_sheet(options.sheet.as_deref())?;
        let layout = self.layout(place, &name)?;
        let format_options = self.format_options();
        let mut grid = Grid::default();
        if let Sheets::Xlsx(book) = &mut self.book {
            read_xlsx_cells(book, &name, &format_options, &mut grid)?;
        } else {
            let range = self.book.worksheet_range(&name).map_err(unreadable)?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, data) in range.used_cells() {
                let position = Position {
                    row: row + top as usize,
                    column: column + left as usize,
                };
                let look = layout.looks.get(&position).map(AsRef::as_ref);
                grid.put(
                    position,
                    cell_with_look(data.clone(), look, &format_options),
                )?;
            }
        }
        options.sheet = Some(name);
        grid.into_rows(&layout)
    }

    fn layout(&mut self, place: usize, name: &str) -> Result<Layout> {
        let (layout, merged) = match &mut self.book {
            Sheets::Xlsx(book) => (
                xlsx::layout(self.bytes, place)?,
                book.merge_cells_by_sheet_name(name).map_err(unreadable)?,
            ),
            Sheets::Xls(book) => (
                xls::stream(self.bytes)
                    .and_then(|stream| xls::layout(&stream, place))
                    .ok_or_else(|| unreadable("its formats are older than Excel 97, or broken"))?,
                book.merge_cells_by_sheet_name(name).map_err(unreadable)?,
            ),
            _ => return ods::layout(self.bytes, place),
        };
        let merges = merged.into_iter().map(merge).collect();
        Ok(Layout { merges, ..layout })
    }

    fn format_options(&self) -> FormatOptions {
        let mut options = FormatOptions::default();
        let counts_from_1904 = match &self.book {
            Sheets::Xlsx(book) => book.has_1904_epoch(),
            Sheets::Xls(book) => book.has_1904_epoch(),
            _ => false,
        };
        if counts_from_1904 {
            options.date_system = DateSystem::Date1904;
        }
        options
    }

    fn choose_sheet(&self, wanted: Option<&str>) -> Result<(usize, String)> {
        let chosen = self.worksheets().find(|(_, sheet)| match wanted {
            Some(name) => sheet.name.trim().to_lowercase() == name.trim().to_lowercase(),
            None => sheet.visible == SheetVisible::Visible,
        });
        match chosen {
            Some((place, sheet)) => Ok((place, sheet.name.clone())),
            None => refuse!(
                "The workbook has no such sheet. Set sheet to one of: {}.",
                text::list(self.sheet_names(), 30)
            ),
        }
    }
}

fn open_xls(bytes: &[u8]) -> Result<Xls<File<'_>>> {
    let characters = xls::stream(bytes).and_then(|stream| xls_texts::count_characters(&stream));
    if characters.is_some_and(|count| count > MAX_TEXT_BYTES) {
        return Err(too_big());
    }
    let mut options = XlsOptions::default();
    options.max_cells = MAX_CELLS;
    match Xls::new_with_options(Cursor::new(bytes), options) {
        Err(XlsError::CellLimitExceeded { .. }) => Err(too_big()),
        opened => opened.map_err(unreadable),
    }
}

/// Cell by cell, since one stray cell far out would make the whole range huge.
fn read_xlsx_cells(
    book: &mut Xlsx<File>,
    name: &str,
    options: &FormatOptions,
    grid: &mut Grid,
) -> Result<()> {
    let mut reader = book.worksheet_cells_reader(name).map_err(unreadable)?;
    let mut looks = Vec::new();
    for style in reader.styles() {
        looks.push(style.number_format.as_ref().and_then(|format| {
            Look::of_format(format.format_id.unwrap_or(0), Some(&format.format_code))
        }));
    }
    while let Some((found, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let look = looks.get(style).and_then(Option::as_ref);
        let cell = cell_with_look(found.get_value().clone().into(), look, options);
        grid.put(position(found.get_position()), cell)?;
    }
    Ok(())
}

fn position((row, column): (u32, u32)) -> Position {
    Position {
        row: row as usize,
        column: column as usize,
    }
}

fn merge(area: Dimensions) -> Merge {
    let first = position(area.start);
    let height = position(area.end).row.saturating_sub(first.row) + 1;
    Merge { first, height }
}
