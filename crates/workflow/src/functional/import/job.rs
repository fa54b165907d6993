//! A mapped file against the live records: which rows are new, which update a record, and which
//! are there already.

use std::collections::BTreeSet;

use odoo_client::Object;
use sdd_base::digest::Digest;
use sdd_base::refuse;

use super::file_records::FileRecord;
use super::mapping::MappedTable;
use super::meaning::Meaning;
use super::names::Link;
use super::prepared::Prepared;
use super::variants::Variants;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::{Batch, digest_of};
use crate::functional::work::Work;

/// The records of an import's file, each compared with Odoo.
///
/// The diff, the dry run, the import itself and `reconcile` each open it afresh. The same file and
/// mapping always give the same records in the same order, so the run can store its progress as a
/// place among them.
pub struct ImportJob<'a> {
    /// They must be in one language.
    pub images: &'a Images<'a>,
    pub model: &'a str,
    pub prepared: Prepared,
    pub table: MappedTable,
    /// For each column of the table, one for each row.
    pub meanings: Vec<Vec<Meaning>>,
    /// The columns that the importer must get as the file has them, and read by itself.
    pub(super) sent_as_written: BTreeSet<usize>,
    pub records: Vec<FileRecord>,
    pub(super) variants: Option<Variants>,
    /// The digest of the file and of how it is read.
    pub digest: Digest,
    /// The place of the first record that an interrupted run has not sent.
    pub start: usize,
}

/// The file of an import's batch, under that batch's mapping.
pub fn read_table(work: &Work, images: &Images, batch: &Batch) -> Result<(Prepared, MappedTable)> {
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
    Ok((prepared, table))
}

impl ImportJob<'_> {
    /// The number that a spreadsheet shows for the record's own row.
    pub fn row_number(&self, record: &FileRecord) -> usize {
        self.table.row_numbers[record.own_row()]
    }

    /// The digest of the file, its sheet and the model, whatever the mapping.
    pub fn source_digest(&self) -> Digest {
        digest_of(&(
            self.prepared.file_sha256,
            &self.table.options.sheet,
            self.model,
        ))
    }

    /// The context of its calls. As on Odoo's own import screen, they send no mail unless asked.
    pub fn context(&self, of_step: &Object) -> Object {
        let mut context = of_step.clone();
        if self.table.options.send_mail != Some(true) {
            for key in ["tracking_disable", "no_reset_password"] {
                context.entry(key).or_insert(true.into());
            }
        }
        context
    }

    /// Whether the record links to one that another row creates. An update can then have no dry run.
    pub fn names_new_row(&self, record: &FileRecord) -> bool {
        let mut columns = self.meanings.iter();
        columns.any(|meanings| meanings[record.own_row()].links().contains(&Link::InFile))
    }
}
