//! The cells of a sheet as they come in, with a limit on the memory that they take.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Layout, Merge, Position};
use crate::error::Result;
use crate::functional::import::cell::{
    Cell, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TEXT_BYTES, Row, too_big,
};

#[derive(Default)]
pub struct Grid {
    /// By their place, counted from 0.
    rows: BTreeMap<usize, Vec<Cell>>,
    /// With the blank cells that fill the gaps.
    cell_count: usize,
    text_bytes: usize,
}

impl Grid {
    pub fn put(&mut self, Position { row, column }: Position, cell: Cell) -> Result<()> {
        if cell.is_blank() {
            return Ok(());
        }
        if column >= MAX_COLUMNS || row > 10 * MAX_ROWS {
            return Err(too_big());
        }
        let cells = self.rows.entry(row).or_default();
        let width = cells.len().max(column + 1);
        self.cell_count += width - cells.len();
        self.text_bytes += match &cell {
            Cell::Text(text) => text.len(),
            Cell::Formatted(_) => cell.text().len(),
            _ => 0,
        };
        if self.cell_count > MAX_CELLS || self.text_bytes > MAX_TEXT_BYTES {
            return Err(too_big());
        }
        cells.resize(width, Cell::BLANK);
        cells[column] = cell;
        Ok(())
    }

    pub fn into_rows(mut self, layout: &Layout) -> Result<Vec<Row>> {
        for position in &layout.uncalculated {
            self.put(*position, Cell::Uncalculated)?;
        }
        let mut continuing = BTreeSet::new();
        for merge in &layout.merges {
            continuing.extend(self.fill_down(merge)?);
        }
        let numbered = self.rows.into_iter().map(|(place, cells)| Row {
            number: place + 1,
            cells,
            is_hidden: layout.is_hidden(place),
            continues_above: continuing.contains(&place),
        });
        Ok(numbered.collect())
    }

    /// Gives the merged value to each row below that is not blank. Returns those rows.
    fn fill_down(&mut self, Merge { first, height }: &Merge) -> Result<Vec<usize>> {
        let cells = self.rows.get(&first.row);
        let Some(cell) = cells.and_then(|cells| cells.get(first.column)).cloned() else {
            return Ok(Vec::new());
        };
        let merged = self
            .rows
            .range(first.row..first.row.saturating_add(*height));
        let below: Vec<_> = merged.skip(1).map(|(row, _)| *row).collect();
        for &row in &below {
            self.put(Position { row, ..*first }, cell.clone())?;
        }
        Ok(below)
    }
}
