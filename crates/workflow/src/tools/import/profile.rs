//! What a column holds, without any of its values.

use std::collections::{BTreeMap, HashSet};

use sdd_base::text;

use crate::functional::import::{Cell, Table};

/// Such as `5 of 6 filled, all different: 4 text, 1 number`.
pub fn of_column(table: &Table, place: usize) -> String {
    let cells = table.rows.iter().map(|row| &row.cells[place]);
    let filled: Vec<_> = cells.filter(|cell| !cell.is_blank()).collect();
    if filled.is_empty() {
        return "empty".to_owned();
    }
    let distinct: HashSet<_> = filled.iter().map(|cell| cell.text()).collect();
    let variety = if distinct.len() == filled.len() {
        "all different".to_owned()
    } else {
        format!("{} different", distinct.len())
    };
    let mut kinds: BTreeMap<_, usize> = BTreeMap::new();
    for cell in &filled {
        *kinds.entry(kind_of(cell)).or_default() += 1;
    }
    let kinds = kinds.iter().map(|(kind, count)| format!("{count} {kind}"));
    format!(
        "{} of {} filled, {variety}: {}",
        filled.len(),
        table.rows.len(),
        text::list(kinds, 6)
    )
}

fn kind_of(cell: &Cell) -> &'static str {
    match cell.value() {
        _ if cell.is_percent() => "percent",
        Cell::Number(_) => "number",
        Cell::Moment(_) => "date",
        Cell::Error(_) => "ERROR",
        Cell::Uncalculated => "UNCALCULATED formula",
        Cell::Text(_) | Cell::Formatted(_) => "text",
    }
}
