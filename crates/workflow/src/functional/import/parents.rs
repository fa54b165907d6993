//! Which records of a file name another record of the same file, as a contact names its company.

use std::collections::{BTreeSet, HashMap};

use super::file_records::{FileRecord, qualified};
use super::mapping::{MappedColumn, MappedTable};

/// For each record of a file, the places of the records that it names.
pub struct Parents(Vec<Vec<usize>>);

impl Parents {
    pub fn of(table: &MappedTable, records: &[FileRecord]) -> Self {
        let mut by_xml_id = HashMap::new();
        let mut by_name = HashMap::new();
        for (place, record) in records.iter().enumerate() {
            by_xml_id.insert(record.xml_id.as_str(), place);
            let name = table.cell("name", record.own_row());
            by_name.entry(name.to_lowercase()).or_insert(place);
        }
        let place_of = |column: &MappedColumn, cell: &str| {
            if column.path.ends_with("/id") {
                return by_xml_id.get(qualified(cell).as_str()).copied();
            }
            // A category is shown with its parents, as in "All / Saleable".
            let last_part = cell.rsplit(" / ").next()?;
            let mut names = [cell, last_part].into_iter();
            names.find_map(|name| by_name.get(&name.to_lowercase()).copied())
        };
        let links: Vec<_> = table
            .columns
            .iter()
            .filter(|column| column.names_own_model)
            .collect();
        let parents_of = |record: &FileRecord| {
            let cells = links
                .iter()
                .map(|column| (column, &column.values[record.own_row()]));
            let filled = cells.filter(|(_, cell)| !cell.is_empty());
            filled
                .filter_map(|(column, cell)| place_of(column, cell))
                .collect()
        };
        Self(records.iter().map(parents_of).collect())
    }

    /// These places, and those of all the records that they name, directly or not.
    pub fn with_ancestors(&self, mut places: Vec<usize>) -> BTreeSet<usize> {
        let mut all = BTreeSet::new();
        while let Some(place) = places.pop() {
            if all.insert(place) {
                places.extend(&self.0[place]);
            }
        }
        all
    }
}
