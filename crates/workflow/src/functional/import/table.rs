//! A file as a header and numbered rows.

use std::collections::HashMap;

use sdd_base::{refuse, text};

use super::options::Options;
use super::workbook;
use crate::error::{Result, refusal};

pub const MAX_ROWS: usize = 100_000;
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// How many rows decide the separator and the header.
const LOOKED_AT: usize = 50;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// A workbook's number, which no locale has touched.
    Number(f64),
    /// A workbook's date and time.
    Moment(jiff::civil::DateTime),
    /// Such as `#DIV/0!`.
    Error(String),
}

impl Cell {
    pub fn text(&self) -> String {
        match self {
            Self::Text(text) | Self::Error(text) => text.trim().to_owned(),
            // A workbook shows fifteen digits, and the rest is the noise of its formulas.
            Self::Number(number) => format!("{number:.14e}")
                .parse()
                .unwrap_or(*number)
                .to_string(),
            Self::Moment(moment) if moment.time() == jiff::civil::Time::midnight() => {
                moment.date().to_string()
            }
            Self::Moment(moment) => moment.strftime("%F %T").to_string(),
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Text(text) if text.trim().is_empty())
    }
}

pub struct Row {
    /// As a spreadsheet shows it.
    pub number: usize,
    pub cells: Vec<Cell>,
}

pub struct Table {
    pub headers: Vec<String>,
    /// Without the blank ones, each as wide as the header.
    pub rows: Vec<Row>,
    pub sheets: Vec<String>,
    /// The given options, with what was found out.
    pub options: Options,
    /// The rows above the header that are left out.
    pub above: Vec<usize>,
    /// The rows of a text file that have fewer cells than the header, and may have lost one in the middle.
    short: Vec<usize>,
}

/// A header as people type it again.
pub fn plain(header: &str) -> String {
    text::one_line(header).to_lowercase()
}

impl Table {
    /// How it was read, in words.
    pub fn reading(&self) -> String {
        let options = self
            .options
            .to_json()
            .into_iter()
            .map(|(name, value)| format!("{name} {value}"));
        let above = (!self.above.is_empty()).then(|| {
            format!(
                "without what is above the header (row {})",
                text::list(&self.above, 10)
            )
        });
        let short = (!self.short.is_empty()).then(|| {
            format!(
                "WARNING: empty cells added at the end of the short row {}",
                text::list(&self.short, 10)
            )
        });
        options
            .chain(above)
            .chain(short)
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// `expected` are column names by which the header can be told from a title.
    pub fn read(name: &str, bytes: &[u8], options: &Options, expected: &[&str]) -> Result<Self> {
        let mut options = options.clone();
        let is_text = [".csv", ".txt"]
            .iter()
            .any(|ending| name.to_lowercase().ends_with(ending));
        let (mut rows, sheets) = if is_text {
            (text_rows(bytes, &mut options)?, Vec::new())
        } else {
            workbook::rows(bytes, &mut options)?
        };
        let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_blank()).count();
        let width = |row: &Row| {
            row.cells
                .iter()
                .rposition(|cell| !cell.is_blank())
                .map_or(0, |last| last + 1)
        };
        let mut counts: Vec<_> = rows.iter().take(LOOKED_AT).map(filled).collect();
        counts.sort_unstable();
        let usual = counts.get(counts.len() / 2).copied().unwrap_or_default();
        let has_names = |row: &Row| {
            !expected.is_empty()
                && expected.iter().all(|name| {
                    row.cells
                        .iter()
                        .any(|cell| plain(&cell.text()) == plain(name))
                })
        };
        let (headers, above) = if options.has_headers == Some(false) {
            (
                (1..=rows.iter().map(width).max().unwrap_or_default())
                    .map(|number| format!("Column {number}"))
                    .collect(),
                Vec::new(),
            )
        } else {
            let place = match options.header_row {
                Some(number) => rows.iter().position(|row| row.number == number),
                None => rows
                    .iter()
                    .take(LOOKED_AT)
                    .position(has_names)
                    .or_else(|| rows.iter().position(|row| 2 * filled(row) > usual)),
            };
            let Some(place) = place else {
                refuse!(
                    "The file has no header row there, or is empty. Check options.header_row and options.sheet."
                )
            };
            let above: Vec<_> = rows.drain(..place).map(|row| row.number).collect();
            let header = rows.remove(0);
            options.header_row = Some(header.number);
            (names(&header.cells[..width(&header)]), above)
        };
        match (options.last_row, rows.last()) {
            (Some(last), _) => rows.retain(|row| row.number <= last),
            (None, Some(row)) if is_footer(row) => refuse!(
                "The last row, {0}, looks like a total or a footer. Set options.last_row to {1} to leave it out, or to {0} if it is a record.",
                row.number,
                row.number - 1
            ),
            _ => {}
        }
        if let Some(row) = rows.iter().find(|row| width(row) > headers.len()) {
            refuse!(
                "Row {} has {} cells, and the header has {}. A value may hold the separator without quotes around it, or a column has no \
                 name. Correct the file, or set options.separator or options.header_row.",
                row.number,
                width(row),
                headers.len()
            );
        }
        if rows.is_empty() || rows.len() > MAX_ROWS {
            refuse!(
                "An import takes from 1 to {MAX_ROWS} rows under the header, and this file has {}.",
                if rows.is_empty() {
                    "none"
                } else {
                    "more: split it"
                }
            );
        }
        let short = rows
            .iter()
            .filter(|row| is_text && row.cells.len() < headers.len())
            .map(|row| row.number)
            .collect();
        rows.iter_mut()
            .for_each(|row| row.cells.resize(headers.len(), Cell::Text(String::new())));
        Ok(Self {
            headers,
            rows,
            sheets,
            options,
            above,
            short,
        })
    }
}

/// Whether the row begins with a word for a sum, or has no letter or digit at all.
fn is_footer(row: &Row) -> bool {
    let first = row
        .cells
        .iter()
        .map(Cell::text)
        .find(|text| text.contains(char::is_alphanumeric));
    let total = text::regex!(
        r"(?i)^((grand |sub-?)?total(s|es|e)?( g[eé]n[eé]ral)?|totaal|sum(me|a)?|gesamt(summe)?|合计|总计)\W*(\d+\W*)?$"
    );
    first.is_none_or(|text| total.is_match(&text))
}

/// A name for each column, and no name twice.
fn names(cells: &[Cell]) -> Vec<String> {
    let mut seen = HashMap::new();
    let name = |(place, cell): (usize, &Cell)| {
        let name = if cell.is_blank() {
            format!("Column {}", place + 1)
        } else {
            text::one_line(&cell.text())
        };
        match *seen
            .entry(plain(&name))
            .and_modify(|count| *count += 1)
            .or_insert(1)
        {
            1 => name,
            count => format!("{name} ({count})"),
        }
    };
    cells.iter().enumerate().map(name).collect()
}

fn decode(bytes: &[u8], options: &mut Options) -> Result<String> {
    let label = options.encoding.as_deref().unwrap_or("utf-8");
    let Some(encoding) = encoding_rs::Encoding::for_label(label.as_bytes()) else {
        refuse!(
            "options.encoding {} is not known. Use a name such as utf-8, windows-1252 or gbk.",
            text::quote(label, 40)
        )
    };
    let (text, used, is_broken) = encoding.decode(bytes);
    if is_broken || text.contains('\0') {
        refuse!(
            "The file is not {} text. Set options.encoding to the one that it was saved in: Excel's plain CSV is windows-1252 in Western \
             Europe and the Americas. Or save it again as CSV UTF-8.",
            used.name()
        );
    }
    if used.is_single_byte() && !bytes.is_ascii() && str::from_utf8(bytes).is_ok() {
        refuse!(
            "The file is UTF-8, and options.encoding={label} would garble its letters. Leave the option out."
        );
    }
    options.encoding = Some(used.name().to_lowercase());
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn records(text: &str, separator: char, quote: char) -> csv::ByteRecordsIntoIter<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .quote(quote as u8)
        .from_reader(text.as_bytes())
        .into_byte_records()
}

/// The separator under which the most rows have one width, of more than one cell.
fn separator(text: &str, quote: char) -> char {
    let evenness = |separator: &char| {
        let mut widths = HashMap::new();
        records(text, *separator, quote)
            .take(LOOKED_AT)
            .flatten()
            .for_each(|record| *widths.entry(record.len()).or_insert(0) += 1);
        let single = widths.remove(&1).unwrap_or_default();
        widths
            .into_iter()
            .map(|(width, rows)| (rows, width))
            .max()
            .filter(|(rows, _)| *rows >= single)
    };
    SEPARATORS
        .into_iter()
        .rev()
        .max_by_key(evenness)
        .unwrap_or(',')
}

fn text_rows(bytes: &[u8], options: &mut Options) -> Result<Vec<Row>> {
    // The reader takes an open quote to the end of the file, and this last line shows whether it did.
    let text = decode(bytes, options)? + "\n\0";
    let quote = options.quoting.unwrap_or('"');
    let separator = *options
        .separator
        .get_or_insert_with(|| separator(&text[..text.len() - 1], quote));
    let (mut rows, mut number) = (Vec::new(), 0);
    let (q, s) = (
        regex::escape(&quote.to_string()),
        regex::escape(&separator.to_string()),
    );
    let cell = format!("(?:{q}(?:[^{q}]|{q}{q})*{q} *|[^{q}{s}\n][^{s}\n]*)?");
    let well_quoted = regex::Regex::new(&format!("^\n*{cell}(?:{s}{cell})*\n*$"))
        .expect("both marks are escaped");
    let mut records = records(&text, separator, quote);
    while let Some(record) = records.next() {
        let record = record.map_err(|error| refusal!("The file is no CSV: {error}."))?;
        // The reader passes over empty lines, and a spreadsheet counts them.
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        number += 1 + text.as_bytes()[start..]
            .iter()
            .take_while(|byte| **byte == b'\n')
            .count();
        if record.as_slice() == b"\0" {
            break;
        }
        if record.as_slice().ends_with(b"\0")
            || !well_quoted.is_match(&text[start..records.reader().position().byte() as usize])
        {
            refuse!(
                "Row {number} opens a quote ({quote}) that is not closed at its cell's end, and would swallow what follows. Correct the file, or set options.quoting."
            );
        }
        let cells: Vec<_> = record
            .iter()
            .map(|cell| Cell::Text(String::from_utf8_lossy(cell).into_owned()))
            .collect();
        rows.extend((!cells.iter().all(Cell::is_blank)).then_some(Row { number, cells }));
        if rows.len() > MAX_ROWS + LOOKED_AT {
            break;
        }
    }
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    type Texts = Vec<String>;

    fn read(bytes: &[u8]) -> Result<(Texts, Vec<(usize, Texts)>)> {
        let table = Table::read("a.CSV", bytes, &Options::default(), &[])?;
        Ok((
            table.headers,
            table
                .rows
                .iter()
                .map(|row| (row.number, row.cells.iter().map(Cell::text).collect()))
                .collect(),
        ))
    }

    #[test]
    fn rows_have_the_numbers_that_a_spreadsheet_shows() {
        let (headers, rows) =
            read(b"\xef\xbb\xbfCustomers, 2026\r\n\r\nName;Note;Name\r\nA, Inc;\"x\r\ny\";1,5\r\n;;\r\n\r\nB\r\n")
                .unwrap();
        assert_eq!(headers, ["Name", "Note", "Name (2)"]);
        assert_eq!(
            rows,
            [
                (4, vec!["A, Inc".to_owned(), "x\ny".into(), "1,5".into()]),
                (7, vec!["B".into(), "".into(), "".into()])
            ]
        );
    }

    #[test]
    fn one_column_is_not_split_at_a_comma_in_silence() {
        assert!(
            read(b"Name\nA\nB, Inc\nC\n")
                .is_err_and(|error| error.to_string().starts_with("Row 3 has 2 cells"))
        );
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
            let error = read(bytes).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }

    #[test]
    fn fuzz_tables() {
        sdd_base::fuzz::run(
            &[
                "Customers\r\n\r\nName;Due;Limit\r\n\"A; \"\"B\"\"\";31/12/2026;1.234,5\r\nTotal;;9\r\n",
                "sep=,\nName,Note\nA,\"x\ny\"\nB,\n",
            ],
            |file| {
                if let Ok((_, rows)) = read(file.as_bytes()) {
                    assert!(rows.is_sorted_by(|(before, _), (after, _)| before < after));
                }
            },
        );
    }
}
