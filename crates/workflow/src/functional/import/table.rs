//! A file as a header and numbered rows.

use std::collections::HashMap;

use sdd_base::{refuse, text};

use super::cell::{Cell, MAX_CELLS, MAX_ROWS, ROWS_LOOKED_AT, Row, too_big};
use super::options::Options;
use super::text_file;
use super::workbook::Workbook;
use crate::error::Result;

/// A file's data, without any title above it or total below it.
///
/// It has at least one row. Each row is as wide as the header, and keeps the number that a
/// spreadsheet shows for it, so that a message can lead the user there.
pub struct Table {
    pub headers: Vec<String>,
    /// Without the blank ones.
    pub rows: Vec<Row>,
    /// The names of all sheets. A text file has none.
    pub sheets: Vec<String>,
    /// The given options, with what was found out.
    pub options: Options,
    /// The numbers of the rows above the header, which are left out.
    rows_above_header: Vec<usize>,
    /// The numbers of a text file's rows that have fewer cells than the header, and may have lost
    /// one in the middle.
    short_rows: Vec<usize>,
}

/// A header without the differences that come from typing it again: case and spaces.
pub fn normalized(header: &str) -> String {
    text::one_line(header).to_lowercase()
}

impl Table {
    /// `expected_headers` are column names by which the header can be told from a title.
    pub fn read(
        file_name: &str,
        bytes: &[u8],
        options: &Options,
        expected_headers: &[&str],
    ) -> Result<Self> {
        let mut table = Self {
            headers: Vec::new(),
            rows: Vec::new(),
            sheets: Vec::new(),
            options: options.clone(),
            rows_above_header: Vec::new(),
            short_rows: Vec::new(),
        };
        let lower_name = file_name.to_lowercase();
        let is_text = lower_name.ends_with(".csv") || lower_name.ends_with(".txt");
        if is_text {
            table.rows = text_file::read_rows(bytes, &mut table.options)?;
        } else {
            let mut workbook = Workbook::open(bytes)?;
            table.sheets = workbook.sheet_names();
            table.rows = workbook.read_rows(&mut table.options)?;
        }

        if options.has_headers == Some(false) {
            table.number_columns();
        } else {
            table.take_header(expected_headers)?;
        }
        table.cut_at_last_row()?;
        table.check_size()?;

        let width = table.headers.len();
        for row in &mut table.rows {
            if is_text && row.cells.len() < width {
                table.short_rows.push(row.number);
            }
            row.cells.resize(width, Cell::BLANK);
        }
        Ok(table)
    }

    /// How it was read, in words.
    pub fn reading(&self) -> String {
        let mut parts = Vec::new();
        for (name, value) in self.options.to_json() {
            parts.push(format!("{name} {value}"));
        }
        if !self.rows_above_header.is_empty() {
            parts.push(format!(
                "without what is above the header (row {})",
                text::list(&self.rows_above_header, 10)
            ));
        }
        if !self.short_rows.is_empty() {
            parts.push(format!(
                "WARNING: empty cells added at the end of the short row {}",
                text::list(&self.short_rows, 10)
            ));
        }
        parts.join(", ")
    }

    /// For a file without a header.
    fn number_columns(&mut self) {
        let width = self.rows.iter().map(Row::width).max().unwrap_or_default();
        self.headers = (0..width).map(name_by_place).collect();
    }

    /// Takes the header, and all that is above it, out of the rows.
    fn take_header(&mut self, expected_headers: &[&str]) -> Result<()> {
        let place = match self.options.header_row {
            Some(number) => self.rows.iter().position(|row| row.number == number),
            None => guess_header(&self.rows, expected_headers),
        };
        let Some(place) = place else {
            refuse!(
                "The file has no header row there, or is empty. Check options.header_row and \
                 options.sheet."
            )
        };
        self.rows_above_header = self.rows.drain(..place).map(|row| row.number).collect();
        let header = self.rows.remove(0);
        self.options.header_row = Some(header.number);
        self.headers = distinct_names(&header.cells[..header.width()]);
        Ok(())
    }

    fn cut_at_last_row(&mut self) -> Result<()> {
        if let Some(last_number) = self.options.last_row {
            self.rows.retain(|row| row.number <= last_number);
        } else if let Some(row) = self.rows.last()
            && is_footer(row)
        {
            refuse!(
                "The last row, {0}, looks like a total or a footer. Set options.last_row to {1} to \
                 leave it out, or to {0} if it is a record.",
                row.number,
                row.number - 1
            );
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let width = self.headers.len();
        if width * self.rows.len() > MAX_CELLS {
            return Err(too_big());
        }
        if let Some(row) = self.rows.iter().find(|row| row.width() > width) {
            refuse!(
                "Row {} has {} cells, and the header has {width}. A value may hold the separator \
                 without quotes around it, or a column has no name. Correct the file, or set \
                 options.separator or options.header_row.",
                row.number,
                row.width()
            );
        }
        let wrong_count = match self.rows.len() {
            0 => "none",
            1..=MAX_ROWS => return Ok(()),
            _ => "more: split it",
        };
        refuse!(
            "An import takes from 1 to {MAX_ROWS} rows under the header, and this file has \
             {wrong_count}."
        )
    }
}

/// The place of the row that has the expected names. Failing that, of the first row that fills
/// more than half as many cells as is usual, which a title does not.
fn guess_header(rows: &[Row], expected_headers: &[&str]) -> Option<usize> {
    let first_rows = &rows[..rows.len().min(ROWS_LOOKED_AT)];
    if !expected_headers.is_empty()
        && let Some(place) = first_rows
            .iter()
            .position(|row| has_names(row, expected_headers))
    {
        return Some(place);
    }
    let mut counts: Vec<_> = first_rows.iter().map(Row::count_filled).collect();
    counts.sort_unstable();
    let median = counts.get(counts.len() / 2).copied().unwrap_or_default();
    rows.iter().position(|row| 2 * row.count_filled() > median)
}

fn has_names(row: &Row, names: &[&str]) -> bool {
    names.iter().all(|name| {
        let name = normalized(name);
        row.cells
            .iter()
            .any(|cell| normalized(&cell.text()) == name)
    })
}

/// Whether the row begins with a word for a sum, or has no letter or digit at all.
fn is_footer(row: &Row) -> bool {
    let first_words = row
        .cells
        .iter()
        .map(Cell::text)
        .find(|text| text.contains(char::is_alphanumeric));
    let total = text::regex!(
        r"(?i)^((grand |sub-?)?total(s|es|e)?( g[eé]n[eé]ral)?|totaal|sum(me|a)?|gesamt(summe)?|合计|总计)\W*(\d+\W*)?$"
    );
    first_words.is_none_or(|text| total.is_match(&text))
}

fn name_by_place(place: usize) -> String {
    format!("Column {}", place + 1)
}

/// A name for each column, and no name twice.
fn distinct_names(header: &[Cell]) -> Vec<String> {
    let mut counts = HashMap::new();
    let mut names = Vec::new();
    for (place, cell) in header.iter().enumerate() {
        let name = if cell.is_blank() {
            name_by_place(place)
        } else {
            text::one_line(&cell.text())
        };
        let count = counts.entry(normalized(&name)).or_insert(0);
        *count += 1;
        if *count == 1 {
            names.push(name);
        } else {
            names.push(format!("{name} ({count})"));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Table> {
        Table::read("a.CSV", bytes, &Options::default(), &[])
    }

    fn refusal_of(bytes: &[u8]) -> String {
        read(bytes).err().expect("it is refused").to_string()
    }

    fn texts(row: &Row) -> Vec<String> {
        row.cells.iter().map(Cell::text).collect()
    }

    #[test]
    fn rows_have_the_numbers_that_a_spreadsheet_shows() {
        let file = b"\xef\xbb\xbfCustomers, 2026\r\n\r\nName;Note;Name\r\n\
                     A, Inc;\"x\r\ny\";1,5\r\n;;\r\n\r\nB\r\n";
        let table = read(file).unwrap();
        assert_eq!(table.headers, ["Name", "Note", "Name (2)"]);
        let numbers: Vec<_> = table.rows.iter().map(|row| row.number).collect();
        assert_eq!(numbers, [4, 7]);
        assert_eq!(texts(&table.rows[0]), ["A, Inc", "x\ny", "1,5"]);
        assert_eq!(texts(&table.rows[1]), ["B", "", ""]);
    }

    #[test]
    fn one_column_is_not_split_at_a_comma_in_silence() {
        assert!(refusal_of(b"Name\nA\nB, Inc\nC\n").starts_with("Row 3 has 2 cells"));
    }

    #[test]
    fn a_broken_file_is_told_its_cause() {
        for (bytes, expected) in [
            (&b"Name,City\nJos\xe9,x\n"[..], "options.encoding"),
            (b"Name,City\nA,x\n\"B,y\nC,z\n", "Row 3 opens a quote"),
            (b"Name,City\nA,x\nB,y\nC, Inc,z\n", "Row 4 has 3 cells"),
            (b"Name,City\n\n", "has none"),
            (b"Name,City\nA,\"x\nB,y\nC,\"z\n", "Row 2 opens a quote"),
            (b"Name,Limit\nA,1\nTotal:,1\n", "options.last_row to 2"),
            (b"```\nName,Limit\nA,1\nB,2\n```\n", "The last row, 5"),
        ] {
            let error = refusal_of(bytes);
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn fuzz_tables() {
        let samples = [
            "Customers\r\n\r\nName;Due;Limit\r\n\"A; \"\"B\"\"\";31/12/2026;1.234,5\r\n\
             Total;;9\r\n",
            "sep=,\nName,Note\nA,\"x\ny\"\nB,\n",
        ];
        sdd_base::fuzz::run(&samples, |file| {
            if let Ok(Table { rows, .. }) = read(file.as_bytes()) {
                assert!(rows.is_sorted_by(|before, after| before.number < after.number));
            }
        });
    }
}
