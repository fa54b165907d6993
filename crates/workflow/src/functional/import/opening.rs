//! Making an import's job: reading its file, and holding each row against Odoo.

use std::collections::BTreeSet;

use sdd_base::{refuse, text};

use super::comparison::{self, Stage};
use super::file_records::{self, Difference, FileRecord, Naming};
use super::job::{ImportJob, read_table};
use super::meaning::Meaning;
use super::names::Link;
use super::variants::Variants;
use super::{matching, meaning, missing, parents};
use crate::data::image::{Images, ids_in};
use crate::error::Result;
use crate::functional::batch::{Batch, digest_of};
use crate::functional::change::companies::{ALLOWED_COMPANIES, COMPANY_FIELD, is_bound_to_company};
use crate::functional::run::Record;
use crate::functional::work::Work;

impl<'a> ImportJob<'a> {
    /// `known` is what the run has on file for the import.
    pub fn open(
        work: &Work,
        images: &'a Images<'a>,
        batch: &'a Batch,
        known: Option<&Record>,
    ) -> Result<Self> {
        let op = &batch.operations[0];
        let (prepared, table) = read_table(work, images, batch)?;
        let mut job = Self {
            images,
            model: &op.model,
            meanings: meaning::of_table(images, &table)?,
            records: parents::parents_first(&table, file_records::of(&op.model, &table)?),
            sent_as_written: BTreeSet::new(),
            variants: None,
            digest: digest_of(&(prepared.file_sha256, op.digest())),
            prepared,
            table,
            start: 0,
        };
        job.find_existing()?;
        missing::find_makers(&mut job, work, batch)?;
        job.sent_as_written = job.columns_with_unknown_links();
        // Progress in another file, or under another mapping, says nothing of this one.
        let known = known.filter(|record| record.import.rows == Some(job.digest));
        job.compare(known)?;
        if let Some(known) = known {
            job.resume(known);
        }

        job.require_first_mapping(work)?;
        job.require_own_companies()?;
        missing::require_all_clear(&job)?;
        if let Some(count) = op.expected_count()
            && count != job.records.len()
        {
            refuse!(
                "The file has {}, and expect.count is {count}.",
                text::count(job.records.len(), "record")
            );
        }
        Ok(job)
    }

    fn find_existing(&mut self) -> Result<()> {
        self.variants = Variants::of(self.images, &self.table, &self.records)?;
        let ids = match &self.variants {
            Some(variants) => variants.existing_ids(),
            None => matching::existing_ids(self)?,
        };
        for (record, id) in self.records.iter_mut().zip(ids) {
            record.existing = id;
            if self.variants.is_some() {
                record.naming = Naming::Variant;
            }
        }
        Ok(())
    }

    fn columns_with_unknown_links(&self) -> BTreeSet<usize> {
        let is_unknown = |link: &Link| matches!(link, Link::InFile | Link::ToCreate);
        let has_unknown = |meaning: &Meaning| {
            *meaning == Meaning::Unread || meaning.links().iter().any(is_unknown)
        };
        self.table
            .value_columns()
            .filter(|(_, column)| column.target.relation().is_some())
            .map(|(place, _)| place)
            .filter(|place| self.meanings[*place].iter().any(has_unknown))
            .collect()
    }

    /// Goes on where an interrupted run stopped, if Odoo still has all that it created.
    fn resume(&mut self, known: &Record) {
        let done = known.import.done.min(self.records.len());
        let sent = &mut self.records[..done];
        if known.is_in_effect() || sent.iter().any(|record| record.existing.is_none()) {
            return;
        }
        // The run may have stopped between a chunk's creations and its updates.
        for record in sent.iter_mut() {
            if record
                .existing
                .is_some_and(|id| known.ids.binary_search(&id).is_err())
            {
                record.difference = Difference::default();
            }
        }
        self.start = sent
            .iter()
            .position(FileRecord::must_be_sent)
            .unwrap_or(done);
    }

    fn compare(&mut self, known: Option<&Record>) -> Result<()> {
        let was_imported =
            known.is_some_and(|known| known.is_in_effect() || known.import.was_whole);
        let stage = if was_imported {
            Stage::After
        } else {
            Stage::Before
        };
        let differences = comparison::differences(self, stage)?;
        for (record, difference) in self.records.iter_mut().zip(differences) {
            record.difference = difference;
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
            .filter(|record| record.naming == Naming::Content)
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
        let Some(companies) = self.images.context.get(ALLOWED_COMPANIES).map(ids_in) else {
            return Ok(());
        };
        let mut columns = self.table.value_columns();
        let found = columns.find(|(_, column)| column.own_field() == COMPANY_FIELD);
        let Some((place, column)) = found.filter(|_| is_bound_to_company(self.model)) else {
            return Ok(());
        };
        for (meaning, cell) in self.meanings[place].iter().zip(&column.values) {
            let is_own = |link: &Link| companies.iter().any(|id| link.fits(*id));
            if !cell.is_empty() && !meaning.links().iter().any(is_own) {
                refuse!(
                    "Column {} names {}, which is none of the batch's companies.",
                    column.title(),
                    text::quote(cell, 80)
                );
            }
        }
        Ok(())
    }
}
