//! A mapped file against the live records: which rows are new, which update a record, and which
//! are there already.

use std::collections::{BTreeSet, HashMap};

use odoo_client::fields::Fields;
use odoo_client::{Object, xml_ids};
use odoo_facts::FieldKind;
use sdd_base::digest::Digest;
use sdd_base::{refuse, text};
use serde_json::{Value, json};

use super::file_records::{self, FileRecord, qualified};
use super::mapping::{DATABASE_ID, MappedColumn, MappedTable, XML_ID};
use super::prepared::Prepared;
use crate::data::image::Images;
use crate::data::report::masked;
use crate::error::Result;
use crate::functional::batch::{Batch, digest_of};
use crate::functional::change::companies::{
    ALLOWED_COMPANIES, COMPANY_FIELD, COMPANY_MODEL, is_bound_to_company,
};
use crate::functional::change::compare::is_same;
use crate::functional::run::Record;
use crate::functional::work::Work;

const DISPLAY_NAME: &str = "display_name";

/// The records of an import's file, each compared with Odoo.
///
/// The diff, the dry run, the import itself and `reconcile` each open it afresh. The same file and
/// mapping always give the same records in the same order, so the run can store its progress as a
/// place among them.
pub struct ImportJob<'a> {
    pub images: &'a Images<'a>,
    pub model: &'a str,
    pub prepared: Prepared,
    pub table: MappedTable,
    pub records: Vec<FileRecord>,
    /// The digest of the file and of how it is read.
    pub digest: Digest,
    /// The place of the first record that an interrupted run has not sent.
    pub start: usize,
}

impl<'a> ImportJob<'a> {
    /// `known` is what the run has on file for the import.
    pub fn open(
        work: &Work,
        images: &'a Images<'a>,
        batch: &'a Batch,
        known: Option<&Record>,
    ) -> Result<Self> {
        let mut job = Self::read_file(work, images, batch)?;
        job.find_existing()?;
        // Progress in another file, or under another mapping, says nothing of this one.
        let known = known.filter(|record| record.import.rows == Some(job.digest));
        job.start = known.map_or(0, |record| job.place_to_resume(record));
        job.find_updates(known)?;
        job.require_first_mapping(work)?;
        job.require_own_companies()?;
        if let Some(count) = batch.operations[0].expected_count()
            && count != job.records.len()
        {
            refuse!(
                "The file has {}, and expect.count is {count}.",
                text::count(job.records.len(), "record")
            );
        }
        Ok(job)
    }

    fn read_file(work: &Work, images: &'a Images<'a>, batch: &'a Batch) -> Result<Self> {
        let op = &batch.operations[0];
        let Some(import) = &op.import else {
            refuse!("It has no import block.")
        };
        let project = work.project();
        let prepared =
            Prepared::load(project, &work.plan.spec_id, &batch.id).map_err(|halt| halt.error)?;
        let bytes = prepared
            .content(project, work.target())
            .map_err(|halt| halt.error)?;
        if prepared.model != op.model {
            refuse!(
                "The file is now prepared for {}. Map and plan it again.",
                prepared.model
            );
        }
        let table = MappedTable::read(
            images,
            &op.model,
            &prepared.file_name,
            &bytes,
            &import.columns,
            &import.options,
        )?;
        Ok(Self {
            images,
            model: &op.model,
            records: file_records::of(&op.model, &table)?,
            digest: digest_of(&(prepared.file_sha256, op.digest())),
            prepared,
            table,
            start: 0,
        })
    }

    /// The number that a spreadsheet shows for the record's own row.
    pub fn row_number(&self, record: &FileRecord) -> usize {
        self.table.row_numbers[record.own_row()]
    }

    /// The digest of the file, its sheet and the model, whatever the mapping.
    pub fn source_digest(&self) -> Digest {
        digest_of(&(self.prepared.file_sha256, &self.table.sheet, self.model))
    }

    /// Where an interrupted run stopped, if Odoo still has all that it sent.
    fn place_to_resume(&self, known: &Record) -> usize {
        if known.is_in_effect() {
            return 0;
        }
        let done = known.import.done.min(self.records.len());
        let sent = &self.records[..done];
        if sent.iter().all(|record| record.existing.is_some()) {
            done
        } else {
            0
        }
    }

    /// Gives each record that Odoo has its id.
    fn find_existing(&mut self) -> Result<()> {
        let named_ids = self.ids_named_by_records()?;
        let all_ids: Vec<_> = named_ids.iter().flatten().copied().collect();
        let visible_ids = self.images.existing(self.model, &all_ids)?;

        let mut first_rows = HashMap::new();
        for (record, id) in self.records.iter().zip(&named_ids) {
            let number = self.row_number(record);
            // An XML id that Odoo does not know yet is the name of a new record.
            let must_exist = record.is_named && (id.is_some() || record.xml_id.is_empty());
            let is_visible = id.is_some_and(|id| visible_ids.binary_search(&id).is_ok());
            if must_exist && !is_visible {
                refuse!(
                    "Row {number} names a record of {} that is gone, or outside the batch's \
                     companies. Correct its id.",
                    self.model
                );
            }
            let key = id.map_or_else(|| record.xml_id.clone(), |id| id.to_string());
            if let Some(first) = first_rows.insert(key, number) {
                refuse!(
                    "Rows {first} and {number} have the same id, and the second would overwrite \
                     the first. Give each its own."
                );
            }
        }
        // Also where it is not visible: a record that was imported and is hidden now must not come
        // a second time.
        for (record, id) in self.records.iter_mut().zip(named_ids) {
            record.existing = id;
        }
        Ok(())
    }

    /// For each record, the id that its XML id stands for, or else the one in its `.id` column.
    fn ids_named_by_records(&self) -> Result<Vec<Option<i64>>> {
        let names: Vec<_> = self
            .records
            .iter()
            .map(|record| record.xml_id.clone())
            .filter(|name| !name.is_empty())
            .collect();
        let found = xml_ids::existing(self.images.client, &names)?;
        let mut ids = Vec::new();
        for record in &self.records {
            let id = match found.get(&record.xml_id) {
                Some(xml_ids::Record { model, .. }) if model != self.model => refuse!(
                    "Row {}: {} is a record of {model}. Give the row another id.",
                    self.row_number(record),
                    record.xml_id
                ),
                Some(found) => Some(found.id),
                None => self.table.cell(DATABASE_ID, record.own_row()).parse().ok(),
            };
            ids.push(id);
        }
        Ok(ids)
    }

    /// Finds what each row changes in the record that it names.
    fn find_updates(&mut self, known: Option<&Record>) -> Result<()> {
        let fields = self.images.fields(self.model)?;
        let comparer = RowComparer::new(self.model, &fields, &self.table, known);
        let named = self.records.iter().filter(|record| record.is_named);
        let ids: Vec<_> = named.filter_map(|record| record.existing).collect();
        let display_name = DISPLAY_NAME.to_owned();
        let names = comparer.comparable.iter().map(|column| &column.path);
        let live_rows = self
            .images
            .read(self.model, &ids, names.chain([&display_name]))?;

        for record in self.records.iter_mut().filter(|record| record.is_named) {
            let Some(id) = record.existing else { continue };
            let Some(live) = live_rows.get(&id) else {
                continue;
            };
            // Its lines would be added to those that it has.
            record.rows.truncate(1);
            let changes = comparer.changes(record.own_row(), live);
            if !changes.is_empty() {
                let name = &live[DISPLAY_NAME];
                record.update = Some(format!("changes {name} (id {id}): {}", changes.join(", ")));
            }
        }
        Ok(())
    }

    /// Rows without ids are known by their mapped content, so another mapping would make them all
    /// again.
    fn require_first_mapping(&self, work: &Work) -> Result<()> {
        let run = work.load_run()?;
        let source = self.source_digest();
        let under_other_mapping = run.ops.iter().find(|record| {
            record.import.source == Some(source)
                && record.import.rows != Some(self.digest)
                && record.import.done > 0
                && !record.is_undone
                && record.is_on(work.target())
        });
        let Some(earlier) = under_other_mapping else {
            return Ok(());
        };
        let unnamed: Vec<_> = self
            .records
            .iter()
            .filter(|record| !record.is_named)
            .collect();
        if !unnamed.is_empty() && unnamed.iter().all(|record| record.existing.is_none()) {
            refuse!(
                "Batch {} has imported this file under another mapping, and each row would be \
                 there twice. Take that batch back first, with odoo_functional \
                 operation=compensate.",
                earlier.batch_id
            );
        }
        Ok(())
    }

    /// Odoo's own rules keep an import inside the active companies only for some models.
    fn require_own_companies(&self) -> Result<()> {
        if !is_bound_to_company(self.model) {
            return Ok(());
        }
        let Some(companies) = self.images.context.get(ALLOWED_COMPANIES) else {
            return Ok(());
        };
        let Some(column) = self.table.column_for(COMPANY_FIELD) else {
            return Ok(());
        };
        let cells: BTreeSet<_> = column
            .values
            .iter()
            .filter(|cell| !cell.is_empty())
            .collect();
        for cell in cells {
            let domain = json!([["id", "in", companies], self.company_term(column, cell)?]);
            if self
                .images
                .search(COMPANY_MODEL, domain, Some(1))?
                .is_empty()
            {
                refuse!(
                    "Column {} names {}, which is none of the batch's companies.",
                    text::quote(&column.header, 60),
                    text::quote(cell, 80)
                );
            }
        }
        Ok(())
    }

    /// The term of a domain that finds the company which a cell names.
    fn company_term(&self, column: &MappedColumn, cell: &str) -> Result<Value> {
        let id = match column.path.as_str() {
            "company_id/id" => {
                let found = xml_ids::existing(self.images.client, &[qualified(cell)])?;
                found.into_values().next().map_or(0, |company| company.id)
            }
            "company_id/.id" => cell.parse::<i32>().map_or(0, i64::from),
            _ => return Ok(json!(["name", "=ilike", cell])),
        };
        Ok(json!(["id", "=", id]))
    }
}

/// Compares a row's own cells with the record that the row names.
struct RowComparer<'a> {
    model: &'a str,
    fields: &'a Fields,
    /// The columns whose cells can be compared with a stored value.
    comparable: Vec<&'a MappedColumn>,
    /// Only Odoo can read a link, a choice or a time. So such a column counts as a change, unless
    /// this very file was imported before and nothing else differs.
    opaque: Vec<&'a MappedColumn>,
    was_imported: bool,
}

impl<'a> RowComparer<'a> {
    fn new(
        model: &'a str,
        fields: &'a Fields,
        table: &'a MappedTable,
        known: Option<&Record>,
    ) -> Self {
        let (comparable, opaque) = table
            .columns
            .iter()
            .filter(|column| !column.is_line && !matches!(&*column.path, XML_ID | DATABASE_ID))
            .partition(|column| is_comparable(fields, &column.path));
        Self {
            model,
            fields,
            comparable,
            opaque,
            was_imported: known.is_some_and(|known| known.is_in_effect() || known.import.was_whole),
        }
    }

    /// Each field that the row changes, in words.
    fn changes(&self, row: usize, live: &Object) -> Vec<String> {
        let mut cells = Object::new();
        for column in self.comparable.iter().chain(&self.opaque) {
            cells.insert(column.path.clone(), json!(column.values[row]));
        }
        let old = masked(self.model, live, live);
        let new = masked(self.model, &cells, live);

        let mut changes = Vec::new();
        for MappedColumn { path, .. } in &self.comparable {
            if !is_same(&self.fields.by_name[path], &cells[path], &live[path]) {
                changes.push(format!("{path} from {} to {}", old[path], new[path]));
            }
        }
        if !changes.is_empty() || !self.was_imported {
            for MappedColumn { path, .. } in &self.opaque {
                changes.push(format!("{path} to {}", new[path]));
            }
        }
        changes
    }
}

fn is_comparable(fields: &Fields, path: &str) -> bool {
    fields.by_name.get(path).is_some_and(|field| {
        matches!(
            field.kind(),
            FieldKind::Char
                | FieldKind::Text
                | FieldKind::Html
                | FieldKind::Integer
                | FieldKind::Float
                | FieldKind::Monetary
                | FieldKind::Date
        )
    })
}
