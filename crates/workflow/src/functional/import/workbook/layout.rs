//! What a sheet shows besides its values: formats, merged cells and hidden rows.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use ssfmt::NumberFormat;

/// The built-in formats of a date, which each computer shows in its own way.
const LOCAL_DATE_FORMATS: [u32; 2] = [14, 22];

/// Both are counted from 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub row: usize,
    pub column: usize,
}

/// How a cell shows its value.
pub enum Look {
    /// XLSX and XLS store the format.
    Format(NumberFormat),
    /// ODS stores the text itself.
    Text(String),
    PercentText(String),
}

impl Look {
    /// `code` is the format's code if the file spells it out. `None` for a format that leaves the
    /// value as it is.
    pub fn of_format(id: u32, code: Option<&str>) -> Option<Self> {
        let is_general = |code: &&str| code.eq_ignore_ascii_case("general") || *code == "@";
        let own_code = code.filter(|code| !is_general(code));
        let code = own_code.or_else(|| ssfmt::format_code_from_id(id))?;
        if is_general(&code) || LOCAL_DATE_FORMATS.contains(&id) {
            return None;
        }
        NumberFormat::parse(code).ok().map(Self::Format)
    }
}

/// Cells that are merged. The first holds the value.
pub struct Merge {
    pub first: Position,
    pub height: usize,
}

#[derive(Default)]
pub struct Layout {
    /// In order.
    pub hidden_rows: Vec<Range<usize>>,
    pub merges: Vec<Merge>,
    /// Formulas that were saved without a result.
    pub uncalculated: Vec<Position>,
    pub looks: HashMap<Position, Rc<Look>>,
}

impl Layout {
    pub fn is_hidden(&self, row: usize) -> bool {
        let place = self.hidden_rows.partition_point(|rows| rows.end <= row);
        self.hidden_rows
            .get(place)
            .is_some_and(|rows| rows.contains(&row))
    }
}
