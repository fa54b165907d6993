//! Which records of a file name another record of the same file, as a contact names its company.

use std::collections::{BTreeSet, HashMap};

use super::file_records::{FileRecord, qualified};
use super::mapping::{MappedColumn, MappedTable};
use super::names::NAMING_FIELDS;
use super::target_field::LinkBy;

/// Finds a file's records by what a cell could call them. Records are named by their place.
pub struct RecordNames {
    by_xml_id: HashMap<String, usize>,
    by_name: HashMap<String, usize>,
}

impl RecordNames {
    pub fn of(table: &MappedTable, records: &[FileRecord]) -> Self {
        let mut by_name = HashMap::new();
        for field in NAMING_FIELDS {
            for (place, record) in records.iter().enumerate() {
                let name = table.cell(field, record.own_row());
                if !name.is_empty() {
                    by_name.entry(name.to_lowercase()).or_insert(place);
                }
            }
        }
        let xml_ids = records.iter().map(|record| record.xml_id.clone());
        Self {
            by_xml_id: xml_ids.zip(0..).collect(),
            by_name,
        }
    }

    /// The record that a name in this column stands for.
    pub fn find(&self, column: &MappedColumn, name: &str) -> Option<usize> {
        match column.target.link_by {
            LinkBy::DatabaseId => None,
            LinkBy::XmlId => self.by_xml_id.get(&qualified(name)).copied(),
            LinkBy::Name => {
                // A category is shown with its parents, as in "All / Saleable".
                let last_part = name.rsplit(" / ").next()?;
                let mut names = [name, last_part].into_iter();
                names.find_map(|name| self.by_name.get(&name.to_lowercase()).copied())
            }
        }
    }
}

/// For each record of a file, the places of the records that it names.
pub struct Parents(Vec<Vec<usize>>);

impl Parents {
    pub fn of(table: &MappedTable, records: &[FileRecord]) -> Self {
        let mut parents = vec![Vec::new(); records.len()];
        if !table.is_recursive() {
            return Self(parents);
        }
        let names = RecordNames::of(table, records);
        for column in table
            .columns
            .iter()
            .filter(|column| column.names_own_model())
        {
            for (record, own_parents) in records.iter().zip(&mut parents) {
                let named = column.names(record.own_row()).into_iter();
                own_parents.extend(named.filter_map(|name| names.find(column, name)));
            }
        }
        Self(parents)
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

    /// All places in their own order, but with each record after those that it names. Records that
    /// name each other are left for Odoo to refuse.
    fn order(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut is_reached = vec![false; self.0.len()];
        for start in 0..self.0.len() {
            if is_reached[start] {
                continue;
            }
            let mut waiting = vec![start];
            while let Some(&place) = waiting.last() {
                is_reached[place] = true;
                match self.0[place].iter().find(|parent| !is_reached[**parent]) {
                    Some(&parent) => waiting.push(parent),
                    None => order.extend(waiting.pop()),
                }
            }
        }
        order
    }
}

pub fn parents_first(table: &MappedTable, records: Vec<FileRecord>) -> Vec<FileRecord> {
    let order = Parents::of(table, &records).order();
    let mut records: Vec<_> = records.into_iter().map(Some).collect();
    order
        .into_iter()
        .filter_map(|place| records[place].take())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parent_moves_up_only_as_far_as_its_first_child() {
        let parents = Parents(vec![vec![], vec![3], vec![], vec![4], vec![], vec![5, 0]]);
        assert_eq!(parents.order(), [0, 4, 3, 1, 2, 5]);
        assert_eq!(Parents(vec![vec![1], vec![0]]).order(), [1, 0]);
    }
}
