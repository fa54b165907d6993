//! Finding the record that each row names, by its id, its key or its content.

use std::collections::{BTreeMap, HashMap};

use odoo_client::{Object, xml_ids};
use odoo_facts::FieldKind;
use sdd_base::refuse;
use serde_json::{Value, json};

use super::file_records::{FileRecord, Naming};
use super::job::ImportJob;
use super::mapping::MappedColumn;
use super::meaning::cell_of_stored;
use super::names;
use super::target_field::DATABASE_ID;
use crate::error::Result;

const EMAIL: &str = "email";

/// For each record of the file, its id if Odoo has it. Archived records count.
pub fn existing_ids(job: &ImportJob) -> Result<Vec<Option<i64>>> {
    let mut ids = by_key(job)?;
    let unmatched = job.records.iter().zip(&ids).filter(|(_, id)| id.is_none());
    let names: Vec<_> = unmatched.map(|(record, _)| record.xml_id.clone()).collect();
    let by_xml_id = xml_ids::existing(job.images.client, &names)?;
    for (record, id) in job
        .records
        .iter()
        .zip(&mut ids)
        .filter(|(_, id)| id.is_none())
    {
        *id = match by_xml_id.get(&record.xml_id) {
            Some(xml_ids::Record { model, .. }) if model != job.model => refuse!(
                "Row {}: {} is a record of {model}. Give the row another id.",
                job.row_number(record),
                record.xml_id
            ),
            // Also where it is not visible: a record that was imported and is hidden now must not
            // come a second time.
            Some(found) => Some(found.id),
            None => job.table.cell(DATABASE_ID, record.own_row()).parse().ok(),
        };
    }
    require_named_are_visible(job, &ids)?;
    require_distinct(job, &ids)?;
    Ok(ids)
}

/// The records that may have one of the values in the first of these fields. An email counts in any
/// case, and Odoo cannot search many of those at once.
pub fn candidates(
    job: &ImportJob,
    values: &[Value],
    fields: &[&str],
) -> Result<BTreeMap<i64, Object>> {
    if fields[0] != EMAIL || values.is_empty() {
        return Ok(job
            .images
            .read_matching(job.model, fields[0], values, fields)?);
    }
    let ids = job
        .images
        .search(job.model, json!([[EMAIL, "!=", false]]), None)?;
    Ok(job.images.read_many(job.model, &ids, fields)?)
}

fn comparable(column: &MappedColumn, cell: String) -> String {
    if column.own_field() == EMAIL {
        cell.trim().to_lowercase()
    } else {
        cell
    }
}

fn by_key(job: &ImportJob) -> Result<Vec<Option<i64>>> {
    let places = job.table.key_places();
    let Some(&first) = places.first() else {
        return Ok(vec![None; job.records.len()]);
    };
    // A key with a link to a record that does not exist yet finds nothing.
    let key_of = |record: &FileRecord| -> Option<Vec<String>> {
        let cells = places.iter().map(|place| {
            Some(comparable(
                &job.table.columns[*place],
                job.meanings[*place][record.own_row()].as_cell()?,
            ))
        });
        (record.naming == Naming::Key).then(|| cells.collect())?
    };
    let keys: Vec<_> = job.records.iter().map(key_of).collect();

    let columns: Vec<_> = places
        .iter()
        .map(|place| &job.table.columns[*place])
        .collect();
    let names: Vec<_> = columns.iter().map(|column| column.own_field()).collect();
    let kind = job.table.columns[first].target.kind();
    let values: Vec<_> = keys
        .iter()
        .flatten()
        .map(|key| in_domain(&key[0], kind))
        .collect();
    let mut ids_by_key: HashMap<Vec<String>, Vec<i64>> = HashMap::new();
    for (id, row) in candidates(job, &values, &names)? {
        let stored = |column: &&MappedColumn| {
            Some(comparable(
                column,
                cell_of_stored(column, &row[column.own_field()])?,
            ))
        };
        if let Some(key) = columns.iter().map(stored).collect() {
            ids_by_key.entry(key).or_default().push(id);
        }
    }

    let mut found = Vec::new();
    for (record, key) in job.records.iter().zip(&keys) {
        let ids = key.as_ref().and_then(|key| ids_by_key.get(key));
        if let Some(ids) = ids.filter(|ids| ids.len() > 1) {
            refuse!(
                "Row {}: its key fits several records, {}. Add a field to key that tells them \
                 apart, merge them in Odoo, or leave the row out with options.skip_rows.",
                job.row_number(record),
                names::describe(job.images, job.model, ids)?
            );
        }
        found.push(ids.map(|ids| ids[0]));
    }
    Ok(found)
}

fn in_domain(cell: &str, kind: FieldKind) -> Value {
    let is_number = matches!(kind, FieldKind::Integer | FieldKind::Many2one);
    match cell.parse::<i64>() {
        _ if cell.is_empty() => false.into(),
        Ok(number) if is_number => number.into(),
        _ => cell.into(),
    }
}

fn require_named_are_visible(job: &ImportJob, ids: &[Option<i64>]) -> Result<()> {
    let all = job.records.iter().zip(ids);
    let named: Vec<_> = all
        .filter(|(record, _)| record.naming == Naming::Id)
        .collect();
    let named_ids: Vec<_> = named.iter().filter_map(|(_, id)| **id).collect();
    let visible = job.images.read_many(job.model, &named_ids, &[])?;
    for (record, id) in named {
        // An XML id that Odoo does not know yet is the name of a new record.
        let must_exist = id.is_some() || record.xml_id.is_empty();
        if must_exist && !id.is_some_and(|id| visible.contains_key(&id)) {
            refuse!(
                "Row {} names a record of {} that is gone, or outside the batch's companies. \
                 Correct its id.",
                job.row_number(record),
                job.model
            );
        }
    }
    Ok(())
}

fn require_distinct(job: &ImportJob, ids: &[Option<i64>]) -> Result<()> {
    let mut first_rows = HashMap::new();
    for (record, id) in job.records.iter().zip(ids) {
        let key = id.map_or_else(|| record.xml_id.clone(), |id| id.to_string());
        let number = job.row_number(record);
        if let Some(first) = first_rows.insert(key, number) {
            refuse!(
                "Rows {first} and {number} have the same id, and the second would overwrite the \
                 first. Give each its own."
            );
        }
    }
    Ok(())
}
