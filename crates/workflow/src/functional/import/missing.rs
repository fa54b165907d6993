//! Names that stand for no record yet: another row may make it, or another import, or the mapping
//! says to create it. Any other is refused, together with all else that is wrong.

use std::collections::{BTreeMap, BTreeSet};

use odoo_client::Object;
use sdd_base::{refuse, text};
use serde_json::json;

use super::file_records::{self, FileRecord};
use super::importer::list_complaints;
use super::job::{ImportJob, read_table};
use super::mapping::MappedColumn;
use super::meaning::Meaning;
use super::names::{self, Link};
use super::parents::RecordNames;
use super::preparation::Preparation;
use crate::error::{Result, answered};
use crate::functional::batch::Batch;
use crate::functional::change::calls;
use crate::functional::change::compare::as_text;
use crate::functional::work::Work;

const NAMES_SHOWN: usize = 15;
const PRODUCTS: [&str; 2] = ["product.template", "product.product"];

/// Calls `replace` for each link of a column, with its row and its name.
fn revise(
    column: &MappedColumn,
    meanings: &mut [Meaning],
    replace: impl Fn(usize, &str, &Link) -> Option<Link>,
) {
    for (row, meaning) in meanings.iter_mut().enumerate() {
        let Meaning::Links(links) = meaning else {
            continue;
        };
        for (link, name) in links.iter_mut().zip(column.names(row)) {
            if let Some(new) = replace(row, name, link) {
                *link = new;
            }
        }
    }
}

/// Marks the links to records that this import, or another of the plan, is going to make.
pub fn find_makers(job: &mut ImportJob, work: &Work, batch: &Batch) -> Result<()> {
    if job.table.is_recursive() {
        find_in_file(job);
    }
    for place in 0..job.table.columns.len() {
        find_in_other_imports(job, work, batch, place)?;
        let column = &job.table.columns[place];
        // Which parents "All / Drinks" needs is more than a name can say.
        revise(column, &mut job.meanings[place], |_, name, link| {
            let is_creatable = column.creates_missing && !name.contains(" / ");
            (is_creatable && *link == Link::Missing).then_some(Link::ToCreate)
        });
    }
    Ok(())
}

fn find_in_file(job: &mut ImportJob) {
    let names = RecordNames::of(&job.table, &job.records);
    for (column, meanings) in job.table.columns.iter().zip(&mut job.meanings) {
        if !column.names_own_model() {
            continue;
        }
        revise(column, meanings, |row, name, link| {
            let parent = &job.records[names.find(column, name)?];
            match parent.existing {
                _ if parent.own_row() == row => None,
                None => Some(Link::InFile),
                Some(_) if name.contains(" / ") && *link == Link::Missing => None,
                Some(id) if link.id().is_none() => Some(Link::Record(id)),
                Some(_) => None,
            }
        });
    }
}

fn find_in_other_imports(
    job: &mut ImportJob,
    work: &Work,
    batch: &Batch,
    place: usize,
) -> Result<()> {
    let column = &job.table.columns[place];
    let has_missing = |meaning: &Meaning| meaning.links().contains(&Link::Missing);
    let Some(model) = column.target.relation() else {
        return Ok(());
    };
    for other in work.plan.all() {
        if !job.meanings[place].iter().any(has_missing) {
            break;
        }
        let Some(op) = other.operations.first() else {
            continue;
        };
        let are_products = PRODUCTS.contains(&model) && PRODUCTS.contains(&op.model.as_str());
        if other.id == batch.id || !other.is_import() || (op.model != model && !are_products) {
            continue;
        }
        if work
            .load_records(&other)?
            .values()
            .any(|record| record.is_in_effect())
        {
            continue;
        }
        // An import that cannot be read makes nothing.
        let Some((_, table)) = answered(read_table(work, job.images, &other))? else {
            continue;
        };
        let Some(records) = answered(file_records::of(&op.model, &table))? else {
            continue;
        };
        let names = RecordNames::of(&table, &records);
        revise(column, &mut job.meanings[place], |_, name, link| {
            let is_made = *link == Link::Missing && names.find(column, name).is_some();
            is_made.then(|| Link::FromBatch(other.id.clone()))
        });
    }
    Ok(())
}

/// The rows in which the import is going to write this column.
fn rows_to_write<'a>(job: &'a ImportJob, place: usize) -> impl Iterator<Item = usize> {
    let is_line = job.table.columns[place].is_line();
    let rows_of = move |record: &'a FileRecord| {
        let is_changed = record
            .difference
            .changes
            .iter()
            .any(|change| change.column == place);
        match record.existing {
            None if is_line => &record.rows[..],
            Some(_) if !is_changed => &[],
            _ => &record.rows[..1],
        }
    };
    job.records.iter().flat_map(rows_of).copied()
}

/// Each link that the import is going to write in this column, with its row and its name.
fn links_to_write<'a>(
    job: &'a ImportJob,
    place: usize,
) -> impl Iterator<Item = (usize, &'a str, &'a Link)> {
    rows_to_write(job, place).flat_map(move |row| {
        let names = job.table.columns[place].names(row).into_iter();
        let pairs = names.zip(job.meanings[place][row].links());
        pairs.map(move |(name, link)| (row, name, link))
    })
}

impl ImportJob<'_> {
    /// What is left to do before the rows can be sent, in order.
    pub fn preparations(&self, context: &Object) -> Vec<Preparation> {
        let mut all = creations(self, context);
        if let Some(variants) = &self.variants {
            all.extend(variants.preparations(context));
        }
        all
    }

    /// The ids of the imports that must be applied first, because it names their records.
    pub fn awaited_batches(&self) -> BTreeSet<&str> {
        let mut ids = BTreeSet::new();
        for (place, _) in self.table.value_columns() {
            for (.., link) in links_to_write(self, place) {
                if let Link::FromBatch(id) = link {
                    ids.insert(id.as_str());
                }
            }
        }
        ids
    }
}

/// One creation for each model of which `create_missing` needs records.
fn creations(job: &ImportJob, context: &Object) -> Vec<Preparation> {
    let mut by_model: BTreeMap<&str, BTreeMap<String, &str>> = BTreeMap::new();
    for (place, column) in job.table.value_columns() {
        for (_, name, link) in links_to_write(job, place) {
            if let (Link::ToCreate, Some(model)) = (link, column.target.relation()) {
                let names = by_model.entry(model).or_default();
                names.entry(name.to_lowercase()).or_insert(name);
            }
        }
    }
    let creation = |(model, names): (&str, BTreeMap<String, &str>)| {
        let with_name = |name: &&str| Object::from_iter([("name".to_owned(), json!(name))]);
        let quoted = names.values().map(|name| text::quote(name, 80));
        Preparation {
            sentence: format!(
                "First create in {model}: {}.",
                text::list(quoted, usize::MAX)
            ),
            calls: vec![calls::creation(
                model,
                names.values().map(with_name).collect(),
                context,
            )],
        }
    };
    by_model.into_iter().map(creation).collect()
}

/// Refuses if a cell that is to be written means nothing, or several things.
pub fn require_all_clear(job: &ImportJob) -> Result<()> {
    let mut complaints = Vec::new();
    for (place, column) in job.table.value_columns() {
        complaints.extend(about_values(job, place, column));
        complaints.extend(about_links(job, place, column)?);
    }
    if !complaints.is_empty() {
        refuse!(
            "Some cells cannot be imported as they are. Correct the mapping with use=map, and plan \
             it again:{}",
            list_complaints(complaints)
        );
    }
    Ok(())
}

/// Each text once, with the first row that has it.
fn with_first_rows<'a>(
    job: &ImportJob,
    cells: impl Iterator<Item = (usize, &'a str)>,
) -> Option<String> {
    let mut seen = BTreeSet::new();
    let firsts: Vec<_> = cells
        .filter(|(_, cell)| seen.insert(*cell))
        .map(|(row, cell)| {
            format!(
                "{} (row {})",
                text::quote(cell, 60),
                job.table.row_numbers[row]
            )
        })
        .collect();
    (!firsts.is_empty()).then(|| text::list(firsts, NAMES_SHOWN))
}

fn about_values(job: &ImportJob, place: usize, column: &MappedColumn) -> Vec<String> {
    let cells_that_are = |wanted: Meaning| {
        let rows = rows_to_write(job, place).filter(|row| job.meanings[place][*row] == wanted);
        with_first_rows(job, rows.map(|row| (row, column.values[row].as_str())))
    };
    let title = column.title();
    let mut complaints = Vec::new();
    if let Some(cells) = cells_that_are(Meaning::NoSuchChoice) {
        let labels = column
            .target
            .field
            .selection
            .iter()
            .map(|(_, label)| as_text(label));
        complaints.push(format!(
            "Column {title} has {cells}, and its choices are {}. Give the column replace.",
            text::list(labels, 30)
        ));
    }
    if let Some(cells) = cells_that_are(Meaning::Masked) {
        complaints.push(format!(
            "Column {title} has a masked secret, {cells}. Skip the column."
        ));
    }
    complaints
}

fn about_links(job: &ImportJob, place: usize, column: &MappedColumn) -> Result<Vec<String>> {
    let Some(model) = column.target.relation() else {
        return Ok(Vec::new());
    };
    let title = column.title();
    let mut complaints = Vec::new();
    let missing = links_to_write(job, place).filter(|(.., link)| **link == Link::Missing);
    if let Some(names) = with_first_rows(job, missing.map(|(row, name, _)| (row, name))) {
        complaints.push(format!(
            "Column {title}: no record of {model} is called {names}. Give the column \
             create_missing, or replace with the names that Odoo has. Names in another language \
             need that language to be loaded."
        ));
    }
    let mut seen = BTreeSet::new();
    for (row, name, link) in links_to_write(job, place) {
        let (ids, problem, remedy) = match link {
            Link::Several(ids) => (
                ids,
                "fits several records",
                "replace it with a code or a full name that only one has",
            ),
            Link::Archived(ids) => (ids, "is archived", "unarchive it, or replace it"),
            Link::Unsuited(ids) => (
                ids,
                "is of another country or kind than this row needs",
                "replace it",
            ),
            _ => continue,
        };
        if seen.len() < NAMES_SHOWN && seen.insert(name) {
            complaints.push(format!(
                "Row {}, column {title}: {} {problem}: {}. Ask the person, and {remedy}. Or map the \
                 column to {}/.id, and replace each name with its id.",
                job.table.row_numbers[row],
                text::quote(name, 60),
                names::describe(job.images, model, ids)?,
                column.target.path()
            ));
        }
    }
    Ok(complaints)
}
