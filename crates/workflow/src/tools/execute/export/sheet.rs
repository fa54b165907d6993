//! Writing rows as XLSX or CSV. A text never becomes a formula or a number in a spreadsheet.

use std::path::Path;

use jiff::civil::{DateTime, Time};
use rust_xlsxwriter::{ExcelDateTime, Workbook, XlsxError};
use sdd_base::{refuse, regex};

use crate::error::{Result, refusal};
use crate::functional::import::Cell;

/// Without it, Excel takes a CSV file for Windows-1252.
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

#[derive(Clone, Copy)]
pub enum Format {
    Xlsx,
    Csv,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
        match ending.to_str() {
            Some("xlsx") => Ok(Self::Xlsx),
            Some("csv") => Ok(Self::Csv),
            _ => refuse!("export_to takes a file that ends in .xlsx or .csv."),
        }
    }
}

pub struct Sheet {
    pub headers: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Sheet {
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Csv => Ok(self.to_csv()),
            Format::Xlsx => self.to_xlsx().map_err(|error| {
                refusal!("The rows do not fit a workbook: {error} Leave long texts out of fields, or export to CSV.")
            }),
        }
    }

    fn to_xlsx(&self) -> Result<Vec<u8>, XlsxError> {
        let format = rust_xlsxwriter::Format::new;
        let header = format().set_bold();
        // With this format, a code such as 00101 also stays a text when someone edits it.
        let text = format().set_num_format("@");
        let date = format().set_num_format("yyyy-mm-dd");
        let time = format().set_num_format("yyyy-mm-dd hh:mm:ss");
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        sheet.write_row_with_format(0, 0, &self.headers, &header)?;
        sheet.set_freeze_panes(1, 0)?;
        for (cells, row) in self.rows.iter().zip(1..) {
            for (cell, column) in cells.iter().zip(0..) {
                match cell {
                    Cell::Number(number) => sheet.write_number(row, column, *number)?,
                    Cell::Moment(moment) if let Ok(value) = for_excel(moment) => {
                        let look = if moment.time() == Time::midnight() {
                            &date
                        } else {
                            &time
                        };
                        sheet.write_datetime_with_format(row, column, value, look)?
                    }
                    other => sheet.write_string_with_format(row, column, other.text(), &text)?,
                };
            }
        }
        sheet.autofit();
        workbook.save_to_buffer()
    }

    fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(BYTE_ORDER_MARK.to_vec());
        let rows = self
            .rows
            .iter()
            .map(|cells| cells.iter().map(csv_cell).collect());
        for row in std::iter::once(self.headers.clone()).chain(rows) {
            writer.write_record(row).expect("the rows are equally long");
        }
        writer.into_inner().expect("memory takes every write")
    }
}

/// It fails before the year 1900.
fn for_excel(moment: &DateTime) -> Result<ExcelDateTime, XlsxError> {
    ExcelDateTime::parse_from_str(&moment.strftime("%FT%T").to_string())
}

fn csv_cell(cell: &Cell) -> String {
    let text = cell.text();
    match cell {
        // 7.125 could be read as seven thousand.
        Cell::Number(_) if regex!(r"\.\d{3}$").is_match(&text) => text + "0",
        Cell::Text(_) if regex!(r"^'*[=+\-@]").is_match(&text) => format!("'{text}"),
        // A spreadsheet drops leading zeros, and shortens a long number.
        Cell::Text(_) if regex!(r"^(0\d+|\d{12,}|\d+[eE]\d+)$").is_match(&text) => {
            format!("=\"{text}\"")
        }
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::functional::import::{Options, Source};

    #[test]
    fn each_text_is_read_back_as_it_was_and_none_starts_a_formula() {
        let texts = [
            "=1+1",
            "+34 600",
            "@me",
            "'-x",
            "'tis",
            "00101",
            "8412345678905",
            "a,\"b\"\nc",
            "=\"7\"",
        ];
        let sheet = Sheet {
            headers: vec!["a".to_owned(), "b".to_owned()],
            rows: texts
                .map(|text| vec![Cell::Text(text.to_owned()), Cell::Number(7.125)])
                .into(),
        };
        for (name, format) in [("a.csv", Format::Csv), ("a.xlsx", Format::Xlsx)] {
            let bytes = sheet.to_bytes(format).unwrap();
            let table = Source::open(name, &bytes)
                .unwrap()
                .table(&Options::default(), &[])
                .unwrap();
            let read: Vec<_> = table.rows.iter().map(|row| row.cells[0].text()).collect();
            assert_eq!(read, texts, "{name}");
        }
        let csv = String::from_utf8(sheet.to_csv()).unwrap();
        assert!(csv.contains("\n'=1+1,7.1250\n'+34 600,"), "{csv}");
        assert!(csv.contains(r#""=""00101""""#), "{csv}");
    }
}
