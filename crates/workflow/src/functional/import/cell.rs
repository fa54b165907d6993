//! The cells and rows of a file, whatever its format.

use jiff::civil::{DateTime, Time};
use sdd_base::regex;

use crate::error::{Error, refusal};

pub const MAX_ROWS: usize = 100_000;
pub const MAX_COLUMNS: usize = 1000;
/// The blank cells between the others count too.
pub const MAX_CELLS: usize = 5_000_000;
/// Of all the cells together. A workbook can store a long text once, and show it in every cell.
pub const MAX_TEXT_BYTES: usize = 64 << 20;
/// How many of a file's first rows decide its separator and its header.
pub const ROWS_LOOKED_AT: usize = 50;

/// The refusal of a file that is past one of these limits.
pub fn too_big() -> Error {
    refusal!(
        "The sheet is too big: an import takes {MAX_ROWS} rows, {MAX_COLUMNS} columns, {MAX_CELLS} \
         cells and {} MiB of text. Split it. If it looks small, a stray cell lies far from the \
         others: copy the data into a new file.",
        MAX_TEXT_BYTES >> 20
    )
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// A workbook's number, which no locale has touched.
    Number(f64),
    /// A workbook's date and time.
    Moment(DateTime),
    /// Such as `#DIV/0!`.
    Error(String),
    /// A formula that was saved without its result.
    Uncalculated,
    Formatted(Box<Formatted>),
}

/// A workbook's value that its author sees in another form, such as 101 as `00101`.
#[derive(Clone, Debug, PartialEq)]
pub struct Formatted {
    value: Cell,
    shown: String,
    is_percent: bool,
}

impl Cell {
    pub const BLANK: Self = Self::Text(String::new());

    /// The cell, as a spreadsheet shows it with this text.
    pub fn shown_as(self, shown: &str) -> Self {
        let shown = shown.trim();
        // How thousands are marked depends on the reader's computer, and a postcode has none.
        let is_only_grouped = regex!(r"^-?\d{1,3}([.,]\d{3})+$").is_match(shown)
            && shown.replace(['.', ','], "") == self.text();
        let is_shortened = regex!(r"^-?\d([.,]\d+)?E[+-]\d+$").is_match(shown);
        if shown.is_empty() || shown == self.text() || is_only_grouped || is_shortened {
            return self;
        }
        Self::Formatted(Box::new(Formatted {
            value: self,
            shown: shown.to_owned(),
            is_percent: false,
        }))
    }

    /// The same, for a number that is shown a hundred times as large.
    pub fn shown_as_percent(self, shown: &str) -> Self {
        Self::Formatted(Box::new(Formatted {
            value: self,
            shown: shown.trim().to_owned(),
            is_percent: true,
        }))
    }

    /// The cell without its format.
    pub fn value(&self) -> &Self {
        match self {
            Self::Formatted(formatted) => &formatted.value,
            other => other,
        }
    }

    pub fn is_percent(&self) -> bool {
        match self {
            Self::Formatted(formatted) => formatted.is_percent,
            Self::Text(text) => text.trim_end().ends_with('%'),
            _ => false,
        }
    }

    /// What the file's author sees.
    pub fn text(&self) -> String {
        match self {
            Self::Formatted(formatted) => formatted.shown.clone(),
            Self::Uncalculated => "(a formula)".to_owned(),
            Self::Text(text) | Self::Error(text) => text.trim().to_owned(),
            Self::Number(number) => {
                // A workbook shows fifteen digits, and the rest is the noise of its formulas.
                let rounded = format!("{number:.14e}").parse().unwrap_or(*number);
                rounded.to_string()
            }
            Self::Moment(moment) if moment.time() == Time::midnight() => moment.date().to_string(),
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
    pub is_hidden: bool,
    /// Whether some of its cells have their value from the row above, as merged cells do.
    pub continues_above: bool,
}

impl Row {
    pub(super) fn new(number: usize, cells: Vec<Cell>) -> Self {
        Self {
            number,
            cells,
            is_hidden: false,
            continues_above: false,
        }
    }

    pub(super) fn count_filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_blank()).count()
    }

    /// How many cells it has, up to the last that is not blank.
    pub(super) fn width(&self) -> usize {
        let last_filled = self.cells.iter().rposition(|cell| !cell.is_blank());
        last_filled.map_or(0, |place| place + 1)
    }
}
