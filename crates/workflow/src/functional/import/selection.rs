//! Which rows of a table are imported.

use std::collections::BTreeSet;

use sdd_base::{refuse, text};

use super::cell::Row;
use super::rewriting;
use super::table::{Table, normalized};
use crate::error::Result;
use crate::functional::batch::Column;

/// Fills the columns down, and then leaves out the skipped records with their lines. It refuses if
/// another row is in doubt.
///
/// `places` are those of the mapping's columns, and `own_places` those of the record's own fields.
pub fn choose_rows(
    table: &mut Table,
    mapping: &[Column],
    places: &[usize],
    own_places: &[usize],
) -> Result<()> {
    let skipped_by_option = table.restore_skipped();
    for (entry, &place) in mapping.iter().zip(places) {
        if entry.fill_down {
            rewriting::fill_down(&mut table.rows, place);
        }
    }
    let mut conditions = Vec::new();
    for (entry, &place) in mapping.iter().zip(places) {
        let texts: BTreeSet<_> = entry.skip_if.iter().map(|text| normalized(text)).collect();
        if !texts.is_empty() {
            let is_met = move |row: &Row| texts.contains(&normalized(&row.cells[place].text()));
            conditions.push((&entry.column, is_met));
        }
    }
    let mut orphans = BTreeSet::new();
    let mut is_record_skipped = false;
    for row in &table.rows {
        if own_places.iter().any(|place| !row.cells[*place].is_blank()) {
            is_record_skipped = skipped_by_option.contains(&row.number)
                || conditions.iter().any(|(_, is_met)| is_met(row));
        } else if is_record_skipped {
            orphans.insert(row.number);
        }
    }
    table
        .rows
        .retain(|row| !skipped_by_option.contains(&row.number));
    for (column, is_met) in conditions {
        table.leave_out(
            &format!("what skip_if of {} names", text::quote(column, 60)),
            is_met,
        );
    }
    table.leave_out("the lines of skipped records", |row| {
        orphans.contains(&row.number)
    });

    let doubts = table.doubts();
    if !doubts.is_empty() {
        refuse!("{}", doubts.join("\n"));
    }
    Ok(())
}
