//! What a mapping does to a column's cells before they are read: filling down, replacing and
//! defaults. The file itself is never changed.

use std::collections::{BTreeSet, HashMap};

use odoo_facts::FieldKind;
use serde_json::Value;

use super::cell::{Cell, Row};
use super::table::normalized;
use crate::functional::batch::Column;

pub fn fill_down(rows: &mut [Row], place: usize) {
    let mut above = Cell::BLANK;
    for row in rows {
        if !row.cells[place].is_blank() {
            above = row.cells[place].clone();
        } else if !above.is_blank() {
            row.cells[place] = above.clone();
            row.continues_above = true;
        }
    }
}

/// Replaces whole cells, in any case. In a list of tags it also replaces each tag.
pub fn replace(rows: &mut [Row], place: usize, entry: &Column, kind: FieldKind) {
    if entry.replace.is_empty() {
        return;
    }
    let pairs = entry.replace.iter();
    let table: HashMap<_, _> = pairs
        .map(|(old, new)| (normalized(old), to_cell(new)))
        .collect();
    for row in rows {
        let cell = &mut row.cells[place];
        let text = cell.text();
        if let Some(new) = table.get(&normalized(&text)) {
            *cell = new.clone();
        } else if kind == FieldKind::Many2many {
            let replaced =
                |name: &str| table.get(&normalized(name)).map_or(name.into(), Cell::text);
            let names: Vec<_> = text.split(',').map(replaced).collect();
            *cell = Cell::Text(names.join(","));
        }
    }
}

/// `beside` are the columns that fill the same record or line. A row in which all of them are blank
/// has no such record, and so gets no default.
///
/// Returns the places of the rows that got it.
pub fn give_default(
    rows: &mut [Row],
    place: usize,
    default: &Value,
    beside: &[usize],
) -> BTreeSet<usize> {
    let mut filled = BTreeSet::new();
    for (row_place, row) in rows.iter_mut().enumerate() {
        let has_record = beside.iter().any(|other| !row.cells[*other].is_blank());
        if (has_record || beside.is_empty()) && row.cells[place].is_blank() {
            row.cells[place] = to_cell(default);
            filled.insert(row_place);
        }
    }
    filled
}

fn to_cell(value: &Value) -> Cell {
    match value {
        Value::Null => Cell::BLANK,
        Value::String(text) => Cell::Text(text.clone()),
        other => other
            .as_f64()
            .map_or_else(|| Cell::Text(other.to_string()), Cell::Number),
    }
}
