//! The rows of a CSV file.

use std::collections::HashMap;

use encoding_rs::Encoding;
use regex::Regex;
use sdd_base::{refuse, text};

use super::cell::{Cell, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, ROWS_LOOKED_AT, Row, too_big};
use super::options::Options;
use crate::error::{Result, refusal};

/// In the order in which they are preferred.
const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// In one line, those inside quotes too.
const MAX_SEPARATORS: usize = 1_000_000;
/// Added as a last line. The reader takes an open quote to the end of the file, and this line
/// shows whether it did. No file that is accepted holds this character.
const END_MARK: &str = "\0";

/// The rows that are not blank. Notes in `options` which encoding and separator were used.
pub fn read_rows(bytes: &[u8], options: &mut Options) -> Result<Vec<Row>> {
    let mut text = decode(bytes, options)?;
    require_narrow_lines(&text, options.separator)?;
    let quote = options.quoting.unwrap_or('"');
    let separator = options
        .separator
        .unwrap_or_else(|| guess_separator(&text, quote));
    options.separator = Some(separator);
    text = bare_quotes(&text, separator, quote);
    text += END_MARK;

    let well_quoted = well_quoted_row(separator, quote);
    let mut records = csv_records(&text, separator, quote);
    let mut rows = Vec::new();
    let mut number = 0;
    let mut widest = 0;
    let mut cell_count = 0;
    while let Some(record) = records.next() {
        let record = record.map_err(|error| refusal!("The file is no CSV: {error}."))?;
        let start = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        // The reader passes over empty lines, and a spreadsheet counts them.
        number += 1 + count_empty_lines(&text.as_bytes()[start..]);
        if record.as_slice() == END_MARK.as_bytes() {
            break;
        }
        let end = records.reader().position().byte() as usize;
        let has_swallowed_end = record.as_slice().ends_with(END_MARK.as_bytes());
        if has_swallowed_end || !well_quoted.is_match(&text[start..end]) {
            refuse!(
                "Row {number} opens a quote ({quote}) that is not closed at its cell's end, and \
                 would swallow what follows. Correct the file, or set options.quoting."
            );
        }
        // A spreadsheet may end each row with thousands of empty cells.
        let last_filled = record
            .iter()
            .rposition(|cell| !cell.trim_ascii().is_empty());
        let Some(last_filled) = last_filled else {
            continue;
        };
        widest = widest.max(last_filled + 1);
        cell_count += widest.min(record.len());
        if widest > MAX_COLUMNS || cell_count > MAX_CELLS {
            return Err(too_big());
        }
        let cells: Vec<_> = record
            .iter()
            .take(widest)
            .map(|cell| Cell::Text(unprotected(&String::from_utf8_lossy(cell))))
            .collect();
        if !cells.iter().all(Cell::is_blank) {
            rows.push(Row::new(number, cells));
        }
        // That is enough to know that the file is too long.
        if rows.len() > MAX_ROWS + ROWS_LOOKED_AT {
            break;
        }
    }
    Ok(rows)
}

/// The text without the spaces or the `=` before a quoted cell, as in `Ann, "Rome"` and `="01234"`.
fn bare_quotes(text: &str, separator: char, quote: char) -> String {
    let q = regex::escape(&quote.to_string());
    let s = regex::escape(&separator.to_string());
    let quoted_cell = Regex::new(&format!("(?m)(?:^|{s})( *=?){q}(?:[^{q}]|{q}{q})*{q} *"));
    let mut bare = String::with_capacity(text.len() + END_MARK.len());
    let mut copied = 0;
    for found in quoted_cell
        .expect("both marks are escaped")
        .captures_iter(text)
    {
        let ends_cell = text[found.get_match().end()..].starts_with([separator, '\n']);
        if let Some(prefix) = found.get(1).filter(|_| ends_cell) {
            bare += &text[copied..prefix.start()];
            copied = prefix.end();
        }
    }
    bare + &text[copied..]
}

/// A cell without what an export adds to keep it a text in a spreadsheet: `'+44` or `="01234"`.
fn unprotected(cell: &str) -> String {
    let in_formula = cell
        .strip_prefix("=\"")
        .and_then(|rest| rest.strip_suffix('"'));
    let after_apostrophe = cell.strip_prefix('\'').filter(|rest| {
        rest.trim_start_matches('\'')
            .starts_with(['=', '+', '-', '@'])
    });
    let in_formula = in_formula.filter(|text| !text.contains('"'));
    in_formula.or(after_apostrophe).unwrap_or(cell).to_owned()
}

/// The reader notes where each cell of a row ends, before it gives the row.
fn require_narrow_lines(text: &str, given_separator: Option<char>) -> Result<()> {
    for line in text.lines().filter(|line| line.len() > MAX_SEPARATORS) {
        let mut separators = SEPARATORS.into_iter().chain(given_separator);
        if separators.any(|separator| line.matches(separator).nth(MAX_SEPARATORS).is_some()) {
            return Err(too_big());
        }
    }
    Ok(())
}

fn count_empty_lines(from_here: &[u8]) -> usize {
    from_here.iter().take_while(|byte| **byte == b'\n').count()
}

/// The file as text, with `\n` at the end of each line.
fn decode(bytes: &[u8], options: &mut Options) -> Result<String> {
    let label = options.encoding.as_deref().unwrap_or("utf-8");
    let Some(encoding) = Encoding::for_label(label.as_bytes()) else {
        refuse!(
            "options.encoding {} is not known. Use a name such as utf-8, windows-1252 or gbk.",
            text::quote(label, 40)
        )
    };
    // A byte order mark wins over the label.
    let (text, used, is_broken) = encoding.decode(bytes);
    if is_broken || text.contains(END_MARK) {
        refuse!(
            "The file is not {} text. Set options.encoding to the one that it was saved in: \
             Excel's plain CSV is windows-1252 in Western Europe and the Americas. Or save it \
             again as CSV UTF-8.",
            used.name()
        );
    }
    if used.is_single_byte() && !bytes.is_ascii() && str::from_utf8(bytes).is_ok() {
        refuse!(
            "The file is UTF-8, and options.encoding={label} would garble its letters. Leave the \
             option out."
        );
    }
    options.encoding = Some(used.name().to_lowercase());
    let mut lines = String::with_capacity(text.len() + 1);
    for line in text.split("\r\n").flat_map(|line| line.split('\r')) {
        lines.push_str(line);
        lines.push('\n');
    }
    Ok(lines)
}

fn csv_records(text: &str, separator: char, quote: char) -> csv::ByteRecordsIntoIter<&[u8]> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator as u8)
        .quote(quote as u8)
        .from_reader(text.as_bytes())
        .into_byte_records()
}

/// Matches a row in which each quote that opens a cell is closed at that cell's end.
fn well_quoted_row(separator: char, quote: char) -> Regex {
    let q = regex::escape(&quote.to_string());
    let s = regex::escape(&separator.to_string());
    let cell = format!("(?:{q}(?:[^{q}]|{q}{q})*{q} *|[^{q}{s}\n][^{s}\n]*)?");
    Regex::new(&format!("^\n*{cell}(?:{s}{cell})*\n*$")).expect("both marks are escaped")
}

/// The separator under which the most rows have one width, of more than one cell.
fn guess_separator(text: &str, quote: char) -> char {
    // Of equals, `max_by_key` takes the last.
    SEPARATORS
        .into_iter()
        .rev()
        .max_by_key(|separator| commonest_width(text, *separator, quote))
        .unwrap_or(',')
}

/// How many rows have one width. More rows are better, and then a greater width.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Evenness {
    rows: usize,
    width: usize,
}

/// `None` if more rows are not split at all than have any one width.
fn commonest_width(text: &str, separator: char, quote: char) -> Option<Evenness> {
    let mut rows_by_width = HashMap::new();
    for record in csv_records(text, separator, quote)
        .take(ROWS_LOOKED_AT)
        .flatten()
    {
        *rows_by_width.entry(record.len()).or_insert(0) += 1;
    }
    let unsplit_rows = rows_by_width.remove(&1).unwrap_or_default();
    let commonest = rows_by_width
        .into_iter()
        .map(|(width, rows)| Evenness { rows, width })
        .max()?;
    (commonest.rows >= unsplit_rows).then_some(commonest)
}
