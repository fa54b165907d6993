//! Numbers and dates in the one form that Odoo cannot misread. Where a column can be read in two
//! ways, the user says which.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use odoo_facts::FieldKind;
use sdd_base::refuse;
use sdd_base::text::{self, regex};

use super::cell::{Cell, Row};
use super::options::Options;
use crate::error::Result;
use crate::functional::batch::Percent;

const DATE_FORMATS: [&str; 13] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y年%m月%d日",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d-%m-%Y",
    "%m-%d-%Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%b %d, %Y",
];
const TIME_FORMATS: [&str; 7] = [
    "",
    " %H:%M:%S",
    " %H:%M",
    "T%H:%M:%S",
    "T%H:%M:%S%.fZ",
    " %I:%M:%S %p",
    " %I:%M %p",
];

/// One column of a table.
pub struct TableColumn<'a> {
    pub rows: &'a [Row],
    pub place: usize,
    pub header: &'a str,
    /// What a percent is stored as. It is known if the column has any.
    pub percent: Option<Percent>,
}

/// A column's cells as Odoo's importer is to get them.
pub struct Converted {
    pub values: Vec<String>,
    /// The option and its value that they were read with, if only one value fitted.
    pub reading: Option<String>,
}

/// How a cell writes its time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Times {
    /// As a clock shows it in some time zone.
    Local,
    /// With its distance from UTC, as in `2026-03-04T10:00:00+02:00`. It is converted to UTC.
    WithOffset,
}

/// The ways in which a column might be written.
struct Notations<'a> {
    /// The option by which the user chooses one.
    option: &'a str,
    /// The values of that option to try.
    candidates: Vec<String>,
    /// What a cell should be, for messages.
    noun: &'a str,
}

/// A whole column, as it is read in one notation.
struct Fit<'a> {
    notation: &'a str,
    values: Vec<String>,
}

impl TableColumn<'_> {
    /// The cells in the form for a field of this kind.
    pub fn convert(&self, kind: FieldKind, options: &Options) -> Result<Converted> {
        let is_uncalculated = |row: &&Row| *self.cell(row) == Cell::Uncalculated;
        if let Some(row) = self.rows.iter().find(is_uncalculated) {
            refuse!(
                "{} was never calculated, so the file does not hold its result. Ask the person to \
                 open the file in a spreadsheet, calculate it and save it.",
                self.describe_cell(row)
            );
        }
        if let Some(row) = self.rows.iter().find(|row| is_damaged(self.cell(row))) {
            refuse!(
                "{} is an error of the spreadsheet, or a number that it has shortened. Correct the \
                 cell.",
                self.describe_cell(row)
            );
        }
        if let Some(row) = self.rows.iter().find(|row| has_lost_digits(self.cell(row))) {
            refuse!(
                "{} is a number of over 15 digits, and a spreadsheet keeps only 15. Ask the person \
                 to enter it again, as text.",
                self.describe_cell(row)
            );
        }
        match kind {
            FieldKind::Integer | FieldKind::Float | FieldKind::Monetary => {
                self.convert_numbers(kind, options)
            }
            FieldKind::Date | FieldKind::Datetime => self.convert_dates(kind, options),
            _ => Ok(Converted {
                values: self.rows.iter().map(|row| self.cell(row).text()).collect(),
                reading: None,
            }),
        }
    }

    /// The first cell that is a percent, in words.
    pub fn first_percent(&self) -> Option<String> {
        let row = self.rows.iter().find(|row| self.cell(row).is_percent())?;
        Some(self.describe_cell(row))
    }

    /// The first number beside the percents that is neither a percent nor zero, in words.
    pub fn first_plain_number(&self) -> Option<String> {
        let is_plain = |cell: &Cell| {
            !cell.is_percent() && cell.text().contains(|digit| ('1'..='9').contains(&digit))
        };
        let row = self.rows.iter().find(|row| is_plain(self.cell(row)))?;
        Some(self.describe_cell(row))
    }

    fn require_one_currency(&self) -> Result<()> {
        let mut first: Option<(String, &Row)> = None;
        for row in self.rows {
            let text = self.cell(row).text();
            let Some(sign) = regex!(r"\p{Sc}").find(&text) else {
                continue;
            };
            let (first_sign, first_row) = first.get_or_insert((sign.as_str().to_owned(), row));
            if first_sign != sign.as_str() {
                refuse!(
                    "{} is in another currency than row {}, and the field keeps only the number. \
                     Import each currency by itself, with options.skip_rows or skip_if.",
                    self.describe_cell(row),
                    first_row.number
                );
            }
        }
        Ok(())
    }

    /// A spreadsheet that takes the month first makes a date of 04/03/2026, and leaves 25/03/2026 a
    /// text. Its dates then have day and month swapped.
    fn require_no_swapped_dates(&self) -> Result<()> {
        let may_be_swapped =
            |row: &&Row| matches!(self.cell(row).value(), Cell::Moment(date) if date.day() <= 12);
        let is_local_text = |row: &&Row| matches!(self.cell(row), Cell::Text(text) if regex!(r"^\s*\d\d?[./-]\d\d?[./-]").is_match(text));
        if let Some(date) = self.rows.iter().find(may_be_swapped)
            && let Some(text) = self.rows.iter().find(is_local_text)
        {
            refuse!(
                "{} is a text, and row {} is a real date, in which the spreadsheet may have swapped \
                 day and month. Ask the person. If the dates are right, set options.date_format to \
                 the form of the texts.",
                self.describe_cell(text),
                date.number
            );
        }
        Ok(())
    }

    /// How each filled cell writes its time.
    pub fn times(&self) -> impl Iterator<Item = Times> {
        let cells = self.rows.iter().map(|row| self.cell(row));
        cells
            .filter(|cell| !cell.is_blank())
            .map(|cell| match cell {
                Cell::Text(text) if in_utc(text).is_some() => Times::WithOffset,
                _ => Times::Local,
            })
    }

    fn convert_numbers(&self, kind: FieldKind, options: &Options) -> Result<Converted> {
        self.require_one_currency()?;
        let implied_mark = match options.float_thousand_separator {
            Some('.') => Some(','),
            Some(',') => Some('.'),
            _ => None,
        };
        let marks = match options.float_decimal_separator.or(implied_mark) {
            Some(mark) => vec![mark],
            None => vec!['.', ','],
        };
        let must_be_whole = kind == FieldKind::Integer;
        let notations = Notations {
            option: "float_decimal_separator",
            candidates: marks.iter().map(char::to_string).collect(),
            noun: if must_be_whole {
                "whole number"
            } else {
                "number"
            },
        };
        self.read_in_the_fitting_notation(&notations, |cell, decimal_mark| {
            let number = self.read_number(cell, decimal_mark)?;
            if must_be_whole && number.contains('.') {
                return None;
            }
            Some(number)
        })
    }

    fn read_number(&self, cell: &Cell, decimal_mark: &str) -> Option<String> {
        let percent = self.percent.filter(|_| cell.is_percent());
        let number = match (cell.value(), percent) {
            (Cell::Text(text), None) => return parse_number(text, decimal_mark),
            (Cell::Text(text), Some(percent)) => {
                let digits = parse_number(text.trim_end().strip_suffix('%')?, decimal_mark)?;
                let shown: f64 = digits.parse().ok()?;
                match percent {
                    Percent::Number => shown,
                    Percent::Fraction => shown / 100.0,
                }
            }
            (Cell::Number(number), Some(Percent::Number)) => number * 100.0,
            (Cell::Number(number), _) => *number,
            _ => return None,
        };
        Some(Cell::Number(number).text())
    }

    fn convert_dates(&self, kind: FieldKind, options: &Options) -> Result<Converted> {
        let has_time = kind == FieldKind::Datetime;
        let mut notations = Notations {
            option: "date_format",
            candidates: DATE_FORMATS.map(str::to_owned).to_vec(),
            noun: "date",
        };
        if has_time && let Some(format) = &options.datetime_format {
            notations.option = "datetime_format";
            notations.candidates = vec![format.clone()];
        } else if let Some(format) = &options.date_format {
            notations.candidates = vec![format.clone()];
        } else {
            self.require_no_swapped_dates()?;
        }
        let for_odoo = if has_time { "%F %T" } else { "%F" };
        self.read_in_the_fitting_notation(&notations, |cell, format| {
            let moment = match cell.value() {
                Cell::Text(text) if has_time => {
                    in_utc(text).or_else(|| parse_moment(text.trim(), format))?
                }
                Cell::Text(text) => parse_moment(text.trim(), format)?,
                Cell::Moment(moment) => *moment,
                _ => return None,
            };
            Some(moment.strftime(for_odoo).to_string())
        })
    }

    /// Reads the whole column in each notation. All the notations that fit must agree.
    fn read_in_the_fitting_notation(
        &self,
        notations: &Notations,
        read_cell: impl Fn(&Cell, &str) -> Option<String>,
    ) -> Result<Converted> {
        let Notations { option, noun, .. } = notations;
        let mut fits = Vec::new();
        let mut most_rows_read = 0;
        for notation in &notations.candidates {
            let values = self.read_while_possible(|cell| read_cell(cell, notation));
            most_rows_read = most_rows_read.max(values.len());
            if values.len() == self.rows.len() {
                fits.push(Fit { notation, values });
            }
        }
        if fits.is_empty() {
            refuse!(
                "{} is no {noun}, or not written like those above it. Correct the cell, or set \
                 options.{option}.",
                self.describe_cell(&self.rows[most_rows_read])
            );
        }

        let first = fits.remove(0);
        for other in &fits {
            self.require_agreement(option, &first, other)?;
        }
        let reading = fits.is_empty().then(|| {
            let header = text::quote(self.header, 60);
            format!("{option} \"{}\" for {header}", first.notation)
        });
        Ok(Converted {
            values: first.values,
            reading,
        })
    }

    /// The values up to the first cell that cannot be read. A blank cell always can.
    fn read_while_possible(&self, read_cell: impl Fn(&Cell) -> Option<String>) -> Vec<String> {
        let cells = self.rows.iter().map(|row| self.cell(row));
        let values = cells.map_while(|cell| {
            if cell.is_blank() {
                return Some(String::new());
            }
            read_cell(cell)
        });
        values.collect()
    }

    fn require_agreement(&self, option: &str, first: &Fit, other: &Fit) -> Result<()> {
        let mut pairs = first.values.iter().zip(&other.values);
        if let Some(place) = pairs.position(|(a, b)| a != b) {
            refuse!(
                "{} can be {} or {}, and no other row tells which. Set options.{option} to \"{}\" \
                 for the first, or \"{}\" for the second.",
                self.describe_cell(&self.rows[place]),
                first.values[place],
                other.values[place],
                first.notation,
                other.notation
            );
        }
        Ok(())
    }

    fn cell<'r>(&self, row: &'r Row) -> &'r Cell {
        &row.cells[self.place]
    }

    fn describe_cell(&self, row: &Row) -> String {
        format!(
            "Row {}, column {}: {}",
            row.number,
            text::quote(self.header, 60),
            text::quote(&self.cell(row).text(), 60)
        )
    }
}

/// Whether the cell is an error such as `#N/A`, or a shortened number such as `5.41235E+12`.
fn is_damaged(cell: &Cell) -> bool {
    match cell {
        Cell::Text(text) => {
            regex!(r"^(#(N/A|(REF|VALUE|DIV/0|NUM|NULL)!|NAME\?)|\d([.,]\d+)?E\+\d\d)$")
                .is_match(text.trim())
        }
        Cell::Error(_) => true,
        _ => false,
    }
}

fn has_lost_digits(cell: &Cell) -> bool {
    matches!(cell.value(), Cell::Number(number) if number.abs() >= 1e15)
}

/// The number with a decimal point, and without currency signs, thousands marks or needless zeros.
fn parse_number(text: &str, decimal_mark: &str) -> Option<String> {
    let without_currency = regex!(r"\p{Sc}").replace_all(text, "");
    let (sign, unsigned) = split_sign(without_currency.trim());
    let (whole, fraction) = unsigned.split_once(decimal_mark).unwrap_or((unsigned, ""));
    // Thousands must come in threes, so that `1,5` is never fifteen. India has twos before those.
    let is_whole_valid = regex!(r"^([0-9]*|[1-9][0-9]{0,2}([.,'’\s][0-9]{3})+)$").is_match(whole)
        || regex!(r"^[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}$").is_match(whole);
    let is_fraction_valid = fraction.bytes().all(|byte| byte.is_ascii_digit());
    if !is_whole_valid || !is_fraction_valid || (whole.is_empty() && fraction.is_empty()) {
        return None;
    }

    let digits = whole.replace(|c: char| !c.is_ascii_digit(), "");
    let whole = match digits.trim_start_matches('0') {
        "" => "0",
        digits => digits,
    };
    Some(match fraction.trim_end_matches('0') {
        "" => format!("{sign}{whole}"),
        fraction => format!("{sign}{whole}.{fraction}"),
    })
}

/// The sign, as `-` or nothing, and the rest. Accountants put a negative amount in brackets.
fn split_sign(text: &str) -> (&'static str, &str) {
    let in_brackets = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    match text.strip_prefix(['-', '−']).or(in_brackets) {
        Some(rest) => ("-", rest.trim()),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    }
}

/// The time in UTC, for a text that says its own distance from it.
fn in_utc(text: &str) -> Option<DateTime> {
    let instant: Timestamp = text.trim().parse().ok()?;
    Some(Offset::UTC.to_datetime(instant))
}

/// A date in this format, with or without a time after it.
fn parse_moment(text: &str, date_format: &str) -> Option<DateTime> {
    let moment = TIME_FORMATS.iter().find_map(|time_format| {
        let format = format!("{date_format}{time_format}");
        DateTime::strptime(&format, text)
            .or_else(|_| Date::strptime(&format, text).map(DateTime::from))
            .ok()
    })?;
    // `%Y` would take 26 for the year 26.
    (moment.year() >= 1000).then_some(moment)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values with `|` between them, or the refusal.
    fn read(kind: &str, cells: &[&str]) -> String {
        read_cells(
            kind,
            cells.iter().map(|text| Cell::Text((*text).to_owned())),
        )
    }

    fn read_cells(kind: &str, cells: impl IntoIterator<Item = Cell>) -> String {
        let mut rows = Vec::new();
        for (cell, number) in cells.into_iter().zip(2..) {
            rows.push(Row::new(number, vec![cell]));
        }
        let column = TableColumn {
            rows: &rows,
            place: 0,
            header: "C",
            percent: Some(Percent::Fraction),
        };
        match column.convert(FieldKind::named(kind), &Options::default()) {
            Ok(converted) => converted.values.join("|"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn a_column_is_read_in_the_one_way_that_fits_it_all() {
        assert_eq!(
            read("float", &["1.234", "", "2,50 €", "(3)", "1 000,5"]),
            "1234||2.5|-3|1000.5"
        );
        assert_eq!(
            read("float", &["1,234", "$0.125", "-.5"]),
            "1234|0.125|-0.5"
        );
        assert_eq!(
            read("date", &["03/04/2026", "25/12/2026 10:00"]),
            "2026-04-03|2026-12-25"
        );
        assert_eq!(
            read("datetime", &["3/4/2026 1:05 PM", "12/25/2026"]),
            "2026-03-04 13:05:00|2026-12-25 00:00:00"
        );
        assert_eq!(
            read(
                "datetime",
                &["2026-03-04T10:00:00Z", "2026-03-04 01:00+02:00"]
            ),
            "2026-03-04 10:00:00|2026-03-03 23:00:00"
        );
        assert_eq!(read("date", &["4 Mar 2026"]), "2026-03-04");
        assert_eq!(read("date", &["2026年3月4日"]), "2026-03-04");
        assert_eq!(read("date", &["2026-03-04T10:00:00Z"]), "2026-03-04");
        assert_eq!(read("float", &["1,23,456.50", "12.5 %"]), "123456.5|0.125");
        assert_eq!(read("char", &[" 007 "]), "007");
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        assert!(
            read("float", &["7", "1.234"])
                .starts_with("Row 3, column \"C\": \"1.234\" can be 1.234 or 1234")
        );
        assert!(read("date", &["03/04/2026"]).contains("options.date_format"));
        assert!(read("float", &["$10", "7", "€10"]).contains("another currency than row 2"));
        assert!(read("float", &["1.5", "2,5"]).starts_with("Row 3"));
        assert!(read("date", &["03/04/26"]).contains("is no date"));
        assert!(read("char", &["#N/A"]).contains("error of the spreadsheet"));
        assert!(read("char", &["5,41235E+12"]).contains("shortened"));
        assert!(read_cells("char", [Cell::Number(1.234e18)]).contains("over 15 digits"));
        let date = Cell::Moment("2026-03-04".parse().unwrap());
        assert!(read_cells("date", [date, Cell::Text("25/04/2026".into())]).contains("swapped"));
        assert!(read("integer", &["1.5"]).contains("no whole number"));
    }
}
