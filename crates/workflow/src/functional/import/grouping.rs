//! Which rows make one record.

use std::collections::HashMap;

use sdd_base::{refuse, text};

use super::mapping::{MappedColumn, MappedTable, Role};
use crate::error::Result;

/// The rows of each record. A row belongs to an earlier record if it fills only line columns, or if
/// it has lines and repeats that record.
pub fn rows_of_records(table: &MappedTable) -> Result<Vec<Vec<usize>>> {
    let (line_columns, own_columns): (Vec<_>, Vec<_>) =
        table.columns.iter().partition(|column| column.is_line());
    let mut naming_columns: Vec<_> = own_columns.clone();
    naming_columns.retain(|column| column.role == Role::Id);
    naming_columns.extend(
        table
            .key_places()
            .into_iter()
            .map(|place| &table.columns[place]),
    );

    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut groups_by_cells: HashMap<_, usize> = HashMap::new();
    let mut group_above = None;
    for (row, number) in table.row_numbers.iter().enumerate() {
        let has_line = is_any_filled(&line_columns, row);
        let earlier = if !is_any_filled(&own_columns, row) {
            if !has_line {
                continue;
            }
            if group_above.is_none() {
                refuse!("Row {number} has lines, and no record above it that they could belong to.")
            }
            group_above
        } else if is_any_filled(&naming_columns, row) {
            let earlier = groups_by_cells.get(&cells(&naming_columns, row)).copied();
            if let Some(group) = earlier {
                require_repetition(table, &groups[group], row, &naming_columns)?;
            } else {
                groups_by_cells.insert(cells(&naming_columns, row), groups.len());
            }
            earlier
        } else if has_line {
            let earlier = groups_by_cells.get(&cells(&own_columns, row)).copied();
            let earlier = confirm_grouping(table, &groups, earlier, row)?;
            groups_by_cells.insert(cells(&own_columns, row), earlier.unwrap_or(groups.len()));
            earlier
        } else {
            None
        };
        group_above = earlier.or(Some(groups.len()));
        match earlier {
            Some(group) => groups[group].push(row),
            None => groups.push(vec![row]),
        }
    }
    Ok(groups)
}

fn is_any_filled(columns: &[&MappedColumn], row: usize) -> bool {
    columns.iter().any(|column| !column.values[row].is_empty())
}

fn cells<'a>(columns: &[&'a MappedColumn], row: usize) -> Vec<&'a str> {
    columns
        .iter()
        .map(|column| column.values[row].as_str())
        .collect()
}

/// A row with the id or the key of an earlier one may only add a line to it.
fn require_repetition(
    table: &MappedTable,
    group: &[usize],
    row: usize,
    naming_columns: &[&MappedColumn],
) -> Result<()> {
    let first = group[0];
    let first_number = table.row_numbers[first];
    let number = table.row_numbers[row];
    let names = text::list(naming_columns.iter().map(|column| column.title()), 5);
    let adds_line = |column: &MappedColumn| column.is_line() && !column.values[row].is_empty();
    if !table.columns.iter().any(adds_line) {
        refuse!(
            "Rows {first_number} and {number} have the same id or key in {names}, and the second \
             would overwrite the first. Give each its own, or leave one out with options.skip_rows."
        );
    }
    let contradicts = |column: &&MappedColumn| {
        let cell = &column.values[row];
        !column.is_line() && !cell.is_empty() && *cell != column.values[first]
    };
    if let Some(column) = table.columns.iter().find(contradicts) {
        refuse!(
            "Rows {first_number} and {number} are one record by {names}, and they differ in column \
             {}. Ask the person which is right.",
            column.title()
        );
    }
    Ok(())
}

/// The earlier group, if a row that repeats it is one of its lines. Two orders of one customer on
/// one day look the same as one order, so the user must say, unless the cells are merged.
fn confirm_grouping(
    table: &MappedTable,
    groups: &[Vec<usize>],
    earlier: Option<usize>,
    row: usize,
) -> Result<Option<usize>> {
    let Some(group) = earlier else {
        return Ok(None);
    };
    let follows_it = groups[group].last().is_some_and(|last| last + 1 == row);
    match table.options.group_rows {
        Some(true) => Ok(earlier),
        Some(false) => Ok(None),
        None if follows_it && table.continues_above[row] => Ok(earlier),
        None => refuse!(
            "Row {} repeats row {} in all but its line. If such rows are one record with several \
             lines, give key, or set options.group_rows to true. If they are two records, set it \
             to false.",
            table.row_numbers[row],
            table.row_numbers[groups[group][0]]
        ),
    }
}
