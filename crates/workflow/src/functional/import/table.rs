//! A file as a header and numbered rows.

use std::collections::{BTreeSet, HashMap};

use sdd_base::{refuse, text};

use super::cell::{Cell, MAX_CELLS, MAX_ROWS, ROWS_LOOKED_AT, Row, too_big};
use super::doubts::Judge;
use super::options::Options;
use super::text_file;
use super::workbook::Workbook;
use crate::error::Result;

/// A file's data, without any title above it.
///
/// It has at least one row. Each row is as wide as the header, and keeps the number that a
/// spreadsheet shows for it, so that a message can lead the user there.
#[derive(Default)]
pub struct Table {
    pub headers: Vec<String>,
    /// Without the blank ones.
    pub rows: Vec<Row>,
    /// The given options, with what was found out.
    pub options: Options,
    /// The rows that were taken out, in words.
    left_out: Vec<String>,
    /// The rows that `skip_rows` names, without totals. The rows below may depend on them.
    skipped_records: Vec<Row>,
    /// The numbers of a text file's rows that have fewer cells than the header, and may have lost
    /// one in the middle.
    short_rows: Vec<usize>,
}

/// A header without the differences that come from typing it again: case and spaces.
pub fn normalized(header: &str) -> String {
    text::one_line(header).to_lowercase()
}

/// A file that is open, and gives a table for each way of reading it.
pub enum Source<'a> {
    Text(&'a [u8]),
    Workbook(Box<Workbook<'a>>),
}

impl<'a> Source<'a> {
    pub fn open(file_name: &str, bytes: &'a [u8]) -> Result<Self> {
        if text::regex!(r"(?i)\.(csv|tsv|txt)$").is_match(file_name) {
            return Ok(Self::Text(bytes));
        }
        Ok(Self::Workbook(Box::new(Workbook::open(bytes)?)))
    }

    /// A text file has none.
    pub fn sheet_names(&self) -> Vec<String> {
        match self {
            Self::Text(_) => Vec::new(),
            Self::Workbook(workbook) => workbook.sheet_names(),
        }
    }

    /// `expected_headers` are column names by which the header can be told from a title.
    pub fn table(&mut self, options: &Options, expected_headers: &[&str]) -> Result<Table> {
        let mut table = Table {
            options: options.clone(),
            ..Table::default()
        };
        table.rows = match self {
            Self::Text(bytes) => text_file::read_rows(bytes, &mut table.options)?,
            Self::Workbook(workbook) => workbook.read_rows(&mut table.options)?,
        };
        if options.has_headers == Some(false) {
            table.number_columns();
        } else {
            table.take_header(expected_headers)?;
        }
        table.leave_out_as_told();
        table.check_size()?;

        let width = table.headers.len();
        for row in &mut table.rows {
            if matches!(self, Self::Text(_)) && row.cells.len() < width {
                table.short_rows.push(row.number);
            }
            row.cells.resize(width, Cell::BLANK);
        }
        Ok(table)
    }
}

impl Table {
    /// A sentence for each kind of row that may not be a record, with the option that decides it.
    pub fn doubts(&self) -> Vec<String> {
        Judge::of(&self.rows, &self.options).doubts(&self.rows)
    }

    /// Takes rows out of the table. `why` goes into [`Self::reading`], after "without".
    pub fn leave_out(&mut self, why: &str, is_left_out: impl Fn(&Row) -> bool) -> Vec<Row> {
        let rows: Vec<_> = self.rows.extract_if(.., |row| is_left_out(row)).collect();
        if !rows.is_empty() {
            let numbers = text::list(rows.iter().map(|row| row.number), 10);
            self.left_out.push(format!("without {why} (row {numbers})"));
        }
        rows
    }

    /// Puts the skipped records back among the rows, and returns their numbers.
    pub(super) fn restore_skipped(&mut self) -> BTreeSet<usize> {
        let numbers = self.skipped_records.iter().map(|row| row.number).collect();
        for mut row in self.skipped_records.drain(..) {
            row.cells.resize(self.headers.len(), Cell::BLANK);
            self.rows.push(row);
        }
        self.rows.sort_by_key(|row| row.number);
        numbers
    }

    /// How it was read, in words.
    pub fn reading(&self) -> String {
        let mut parts = Vec::new();
        for (name, value) in self.options.to_json() {
            parts.push(format!("{name} {value}"));
        }
        parts.extend_from_slice(&self.left_out);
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
        let header = self.rows.remove(place);
        self.leave_out("what is above the header", |row| row.number < header.number);
        self.leave_out("the repeated header", |row| repeats(row, &header));
        self.options.header_row = Some(header.number);
        self.headers = distinct_names(&header.cells[..header.width()]);
        Ok(())
    }

    fn leave_out_as_told(&mut self) {
        if let Some(last_number) = self.options.last_row {
            self.rows.retain(|row| row.number <= last_number);
        }
        if self.options.skip_rows.is_some() {
            let options = self.options.clone();
            let judge = Judge::of(&self.rows, &options);
            let mut skipped = self.leave_out("the skipped rows", |row| judge.is_skipped(row));
            skipped.retain(|row| !judge.looks_like_total(row));
            self.skipped_records = skipped;
        }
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

/// Whether the row says what the header says. In a single column, that may be a record's name.
fn repeats(row: &Row, header: &Row) -> bool {
    let mut pairs = row.cells.iter().zip(&header.cells);
    header.width() > 1
        && row.width() == header.width()
        && pairs.all(|(cell, name)| normalized(&cell.text()) == normalized(&name.text()))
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
        Source::Text(bytes).table(&Options::default(), &[])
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
        ] {
            let error = refusal_of(bytes);
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn what_protects_a_text_in_a_spreadsheet_is_not_part_of_it() {
        let file = b"A,B\n=\"01234\",'+44 20\nAnn, \"Rome, Italy\"\n'tis, \"Big\" Joe\n\
                     \"=\"\"007\"\"\",\"x, \"\"y\"\"\"\n";
        let rows: Vec<_> = read(file).unwrap().rows.iter().map(texts).collect();
        assert_eq!(
            rows,
            [
                ["01234", "+44 20"],
                ["Ann", "Rome, Italy"],
                ["'tis", "\"Big\" Joe"],
                ["007", "x, \"y\""]
            ]
        );
    }

    #[test]
    fn totals_and_footers_are_named_and_a_repeated_header_is_left_out() {
        let file = b"Name,City,Limit\nTotal Energies,Paris,1\nSubtotal France,,1\nname,city,limit\n\
                     B,Rome,2\nC,Rome,2\nD,Rome,2\nE,Rome,2\nRome total,,8\nTotal:,,9\nPage 1 of 1,,\n";
        let table = read(file).unwrap();
        assert!(
            table
                .reading()
                .contains("without the repeated header (row 4)")
        );
        let doubts = table.doubts().concat();
        let named: Vec<_> = text::regex!(r"row \d+")
            .find_iter(&doubts)
            .map(|row| row.as_str())
            .collect();
        assert_eq!(named, ["row 3", "row 9", "row 10", "row 11"]);

        let options = serde_json::json!({ "skip_rows": ["totals", 5], "keep_rows": [9] });
        let options = Options::parse(options.as_object().unwrap()).unwrap();
        let table = Source::Text(file).table(&options, &[]).unwrap();
        let numbers: Vec<_> = table.rows.iter().map(|row| row.number).collect();
        assert_eq!(numbers, [2, 6, 7, 8, 9]);
        assert!(table.doubts().is_empty());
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
