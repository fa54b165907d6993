//! Numbers and dates in the one form that Odoo cannot misread. Where a column can be read in two ways, the user says which.

use jiff::civil::{Date, DateTime};
use sdd_base::refuse;
use sdd_base::text::{
    regex, {self},
};

use super::options::Options;
use super::table::{Cell, Row};
use crate::error::Result;

const DATE_FORMATS: [&str; 11] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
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
const TIME_FORMATS: [&str; 6] = [
    "",
    " %H:%M:%S",
    " %H:%M",
    "T%H:%M:%S",
    " %I:%M:%S %p",
    " %I:%M %p",
];

/// One column's cells, for a field of the given type. Also says which reading it took, as an option and its value.
pub fn column(
    rows: &[Row],
    place: usize,
    header: &str,
    kind: &str,
    options: &Options,
) -> Result<(Vec<String>, Option<String>)> {
    let column = Column {
        rows,
        place,
        header,
    };
    let is_damaged = |row: &&Row| match &row.cells[place] {
        Cell::Text(text) => {
            regex!(r"^(#(N/A|(REF|VALUE|DIV/0|NUM|NULL)!|NAME\?)|\d([.,]\d+)?E\+\d\d)$")
                .is_match(text.trim())
        }
        other => matches!(other, Cell::Error(_)),
    };
    if let Some(row) = rows.iter().find(is_damaged) {
        refuse!(
            "{} is an error of the spreadsheet, or a number that it has shortened. Correct the cell.",
            column.cell(row)
        );
    }
    match kind {
        "integer" | "float" | "monetary" => {
            let implied = options
                .float_thousand_separator
                .and_then(|mark| match mark {
                    '.' => Some(','),
                    ',' => Some('.'),
                    _ => None,
                });
            let marks = options
                .float_decimal_separator
                .or(implied)
                .map_or(vec!['.', ','], |mark| vec![mark]);
            let ways: Vec<_> = marks.iter().map(char::to_string).collect();
            column.settle(
                &ways,
                "float_decimal_separator",
                if kind == "integer" {
                    "whole number"
                } else {
                    "number"
                },
                |cell, mark| {
                    let number = match cell {
                        Cell::Text(text) => number(text, mark)?,
                        Cell::Number(_) => cell.text(),
                        _ => return None,
                    };
                    (kind != "integer" || !number.contains('.')).then_some(number)
                },
            )
        }
        "date" | "datetime" => {
            let own = options
                .datetime_format
                .clone()
                .filter(|_| kind == "datetime");
            let option = if own.is_some() {
                "datetime_format"
            } else {
                "date_format"
            };
            let ways = own
                .or(options.date_format.clone())
                .map_or(DATE_FORMATS.map(str::to_owned).to_vec(), |format| {
                    vec![format]
                });
            column.settle(&ways, option, "date", |cell, format| {
                let moment = match cell {
                    Cell::Text(text) => moment(text.trim(), format)?,
                    Cell::Moment(moment) => *moment,
                    _ => return None,
                };
                Some(
                    moment
                        .strftime(if kind == "date" { "%F" } else { "%F %T" })
                        .to_string(),
                )
            })
        }
        _ => Ok((
            rows.iter().map(|row| row.cells[place].text()).collect(),
            None,
        )),
    }
}

/// Thousands must come in threes, so that `1,5` is never fifteen.
fn number(text: &str, decimal: &str) -> Option<String> {
    let text = regex!(r"\p{Sc}").replace_all(text, "");
    let text = text.trim();
    let (is_negative, text) = match (
        text.strip_prefix(['-', '−']),
        text.strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')')),
    ) {
        (Some(rest), _) | (_, Some(rest)) => (true, rest.trim()),
        _ => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let is_whole = regex!(r"^([0-9]*|[1-9][0-9]{0,2}([.,'’\s][0-9]{3})+)$").is_match(whole);
    if !is_whole
        || !fraction.bytes().all(|byte| byte.is_ascii_digit())
        || (whole.is_empty() && fraction.is_empty())
    {
        return None;
    }
    let digits = whole.replace(|c: char| !c.is_ascii_digit(), "");
    let (digits, fraction) = (
        digits.trim_start_matches('0'),
        fraction.trim_end_matches('0'),
    );
    let (sign, zero) = (
        if is_negative { "-" } else { "" },
        if digits.is_empty() { "0" } else { "" },
    );
    Some(format!(
        "{sign}{zero}{digits}{}{fraction}",
        if fraction.is_empty() { "" } else { "." }
    ))
}

fn moment(text: &str, format: &str) -> Option<DateTime> {
    let with_time = |time: &&str| {
        let format = format!("{format}{time}");
        DateTime::strptime(&format, text)
            .or_else(|_| Date::strptime(&format, text).map(DateTime::from))
            .ok()
    };
    // `%Y` would take 26 for the year 26.
    TIME_FORMATS
        .iter()
        .find_map(with_time)
        .filter(|moment| moment.year() >= 1000)
}

struct Column<'a> {
    rows: &'a [Row],
    place: usize,
    header: &'a str,
}

impl Column<'_> {
    fn cell(&self, row: &Row) -> String {
        format!(
            "Row {}, column {}: {}",
            row.number,
            text::quote(self.header, 60),
            text::quote(&row.cells[self.place].text(), 60)
        )
    }

    /// Reads the whole column in each way. All the ways that fit must agree.
    fn settle(
        &self,
        ways: &[String],
        option: &str,
        what: &str,
        read: impl Fn(&Cell, &str) -> Option<String>,
    ) -> Result<(Vec<String>, Option<String>)> {
        let (mut fitting, mut furthest) = (Vec::<(&String, Vec<String>)>::new(), 0);
        for way in ways {
            let cells = self.rows.iter().map(|row| &row.cells[self.place]);
            let values: Vec<_> = cells
                .map_while(|cell| {
                    if cell.is_blank() {
                        Some(String::new())
                    } else {
                        read(cell, way)
                    }
                })
                .collect();
            furthest = furthest.max(values.len());
            fitting.extend((values.len() == self.rows.len()).then_some((way, values)));
        }
        let Some(((way, values), others)) = fitting.split_first() else {
            refuse!(
                "{} is no {what}, or not written like those above it. Correct the cell, or set options.{option}.",
                self.cell(&self.rows[furthest])
            )
        };
        for (other_way, others) in others {
            if let Some(place) = values.iter().zip(others).position(|(a, b)| a != b) {
                refuse!(
                    "{} can be {} or {}, and no other row tells which. Set options.{option} to \"{way}\" for the first, or \"{other_way}\" for the second.",
                    self.cell(&self.rows[place]),
                    values[place],
                    others[place]
                );
            }
        }
        let reading = others
            .is_empty()
            .then(|| format!("{option} \"{way}\" for {}", text::quote(self.header, 60)));
        Ok((fitting.swap_remove(0).1, reading))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(kind: &str, cells: &[&str]) -> String {
        let rows: Vec<_> = cells
            .iter()
            .zip(2..)
            .map(|(text, number)| Row {
                number,
                cells: vec![Cell::Text((*text).to_owned())],
            })
            .collect();
        column(&rows, 0, "C", kind, &Options::default())
            .map_or_else(|error| error.to_string(), |(values, _)| values.join("|"))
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
        assert_eq!(read("date", &["4 Mar 2026"]), "2026-03-04");
        assert_eq!(read("char", &[" 007 "]), "007");
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        assert!(
            read("float", &["7", "1.234"])
                .starts_with("Row 3, column \"C\": \"1.234\" can be 1.234 or 1234")
        );
        assert!(read("date", &["03/04/2026"]).contains("options.date_format"));
        assert!(read("float", &["1.5", "2,5"]).starts_with("Row 3"));
        assert!(read("date", &["03/04/26"]).contains("is no date"));
        assert!(read("char", &["#N/A"]).contains("error of the spreadsheet"));
        assert!(read("char", &["5,41235E+12"]).contains("shortened"));
        assert!(read("integer", &["1.5"]).contains("no whole number"));
    }
}
