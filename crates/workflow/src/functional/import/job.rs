//! A mapped file against the live records: which rows are new, which update a record, and which are there already.

use std::collections::HashMap;

use odoo_client::{Object, xml_ids};
use sdd_base::digest::Digest;
use sdd_base::{refuse, text};
use serde_json::json;

use super::mapping::Mapped;
use super::prepared::Prepared;
use crate::data::image::Images;
use crate::data::report::masked;
use crate::error::Result;
use crate::functional::Work;
use crate::functional::batch::{Batch, Operation, digest_of};
use crate::functional::change::Change;
use crate::functional::compare::is_same;
use crate::functional::run::{Record, Run};

/// The module under which Odoo's importer keeps an id without a dot.
const MODULE: &str = "__import__";
/// The first rows and the last.
const ROWS_SHOWN: usize = 3;

/// The rows of one record: its own, and those that only add lines.
pub struct Item {
    /// Places in the table.
    pub rows: Vec<usize>,
    /// Empty for a row that names its record by database id.
    pub xml_id: String,
    /// Whether the file names the record, and so means to update it. Otherwise the XML id comes from the content.
    pub is_named: bool,
    pub existing: Option<i64>,
    /// For a row that names an existing record: what it changes, in words. Empty if it is already so.
    pub update: String,
}

impl Item {
    pub fn is_needed(&self) -> bool {
        self.existing.is_none() || !self.update.is_empty()
    }
}

pub struct Job<'a> {
    pub images: &'a Images<'a>,
    pub op: &'a Operation,
    pub prepared: Prepared,
    pub mapped: Mapped,
    pub items: Vec<Item>,
    /// Of the file and how it is read.
    pub digest: Digest,
    /// The place of the first record that an interrupted run has not sent.
    pub start: usize,
}

impl<'a> Job<'a> {
    pub fn open(
        work: &Work,
        images: &'a Images<'a>,
        batch: &'a Batch,
        known: Option<&Record>,
    ) -> Result<Self> {
        let (op, project) = (&batch.operations[0], work.project());
        let Some(import) = &op.import else {
            refuse!("It has no import block.")
        };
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
        let mapped = Mapped::of(
            images,
            &op.model,
            &prepared.file_name,
            &bytes,
            &import.columns,
            &import.options,
        )?;
        let digest = digest_of(&(prepared.file_sha256, op.digest()));
        let mut job = Self {
            images,
            op,
            items: items(&op.model, &mapped)?,
            prepared,
            mapped,
            digest,
            start: 0,
        };
        job.find_existing()?;
        let known = known.filter(|record| record.import.rows == Some(digest));
        let is_sent = |done: &usize| {
            job.items
                .iter()
                .take(*done)
                .all(|item| item.existing.is_some())
        };
        job.start = known
            .filter(|record| !record.stands())
            .map(|record| record.import.done.min(job.items.len()))
            .filter(is_sent)
            .unwrap_or_default();
        job.compare(known.is_some_and(|record| record.stands() || record.import.was_whole))?;
        job.require_first_mapping(work)?;
        job.require_companies()?;
        if let Some(count) = op
            .expect
            .and_then(|expect| expect.count)
            .filter(|count| *count != job.items.len())
        {
            refuse!(
                "The file has {}, and expect.count is {count}.",
                text::count(job.items.len(), "record")
            );
        }
        Ok(job)
    }

    pub fn number(&self, item: &Item) -> usize {
        self.mapped.numbers[item.rows[0]]
    }

    fn cell(&self, path: &str, item: &Item) -> &str {
        self.mapped
            .targets
            .iter()
            .find(|target| target.path == path)
            .map_or("", |target| &target.values[item.rows[0]])
    }

    fn find_existing(&mut self) -> Result<()> {
        let (model, names) = (
            &self.op.model,
            self.items
                .iter()
                .map(|item| item.xml_id.clone())
                .filter(|name| !name.is_empty()),
        );
        let found = xml_ids::find_all(self.images.client, &names.collect::<Vec<_>>())?;
        let mut claimed = Vec::new();
        for item in &self.items {
            claimed.push(match found.get(&item.xml_id) {
                Some((other, _)) if other != model => refuse!(
                    "Row {}: {} is a record of {other}. Give the row another id.",
                    self.number(item),
                    item.xml_id
                ),
                Some((_, id)) => Some(*id),
                None => self.cell(".id", item).parse().ok(),
            });
        }
        let existing = self.images.existing(
            model,
            &claimed.iter().flatten().copied().collect::<Vec<_>>(),
        )?;
        let mut rows = HashMap::new();
        for (place, id) in claimed.into_iter().enumerate() {
            let (item, is_there) = (
                &self.items[place],
                id.is_some_and(|id| existing.binary_search(&id).is_ok()),
            );
            if item.is_named && !is_there && (id.is_some() || item.xml_id.is_empty()) {
                refuse!(
                    "Row {} names a record of {model} that is gone, or outside the batch's companies. Correct its id.",
                    self.number(item)
                );
            }
            if let Some(first) = rows.insert(
                id.map_or(item.xml_id.clone(), |id| id.to_string()),
                self.number(item),
            ) {
                refuse!(
                    "Rows {first} and {} have the same id, and the second would overwrite the first. Give each its own.",
                    self.number(item)
                );
            }
            // A record that was imported and is hidden now must not come a second time.
            self.items[place].existing = id;
        }
        Ok(())
    }

    /// Odoo's own rules keep an import inside the active companies only for some models.
    fn require_companies(&self) -> Result<()> {
        let Some(companies) = self
            .images
            .context
            .get("allowed_company_ids")
            .filter(|_| self.op.model != "res.users")
        else {
            return Ok(());
        };
        let Some(target) = self
            .mapped
            .targets
            .iter()
            .find(|target| target.path.split('/').next() == Some("company_id"))
        else {
            return Ok(());
        };
        let mut values: Vec<_> = target
            .values
            .iter()
            .filter(|value| !value.is_empty())
            .collect();
        values.sort();
        values.dedup();
        for value in values {
            let term = match target.path.as_str() {
                "company_id/id" => json!([
                    "id",
                    "=",
                    xml_ids::find_all(self.images.client, &[qualified(value)])?
                        .into_values()
                        .next()
                        .map_or(0, |(_, id)| id)
                ]),
                "company_id/.id" => json!(["id", "=", value.parse().unwrap_or(0)]),
                _ => json!(["name", "=ilike", value]),
            };
            if self
                .images
                .search(
                    "res.company",
                    json!([["id", "in", companies], term]),
                    Some(1),
                )?
                .is_empty()
            {
                refuse!(
                    "Column {} names {}, which is none of the batch's companies.",
                    text::quote(&target.header, 60),
                    text::quote(value, 80)
                );
            }
        }
        Ok(())
    }

    /// Of the file, its sheet and the model.
    pub fn source(&self) -> Digest {
        digest_of(&(
            self.prepared.file_sha256,
            &self.mapped.sheet,
            &self.op.model,
        ))
    }

    /// Rows without ids are known by their mapped content, so another mapping would make them all again.
    fn require_first_mapping(&self, work: &Work) -> Result<()> {
        let is_earlier = |record: &Record| {
            let is_other = record.import.source == Some(self.source())
                && record.import.rows != Some(self.digest);
            is_other && record.import.done > 0 && !record.is_undone && record.is_on(work.target())
        };
        let earlier = Run::load(work.project(), &work.plan.spec_id)?
            .ops
            .into_iter()
            .find(is_earlier);
        let mut unnamed = self.items.iter().filter(|item| !item.is_named).peekable();
        if let Some(record) = earlier
            .filter(|_| unnamed.peek().is_some() && unnamed.all(|item| item.existing.is_none()))
        {
            refuse!(
                "Batch {} has imported this file under another mapping, and each row would be there twice. Take that batch back first, with odoo_functional operation=compensate.",
                record.batch_id
            );
        }
        Ok(())
    }

    /// Finds what each row changes in the record that it names. Only Odoo can read a link, a choice or a time, so such a
    /// column counts as a change unless this very file was imported before.
    fn compare(&mut self, was_imported: bool) -> Result<()> {
        let (model, name) = (&self.op.model, "display_name".to_owned());
        let fields = self.images.fields(model)?;
        let is_plain = |path: &str| {
            fields.by_name.get(path).is_some_and(|field| {
                matches!(
                    field.type_name.as_str(),
                    "char" | "text" | "html" | "integer" | "float" | "monetary" | "date"
                )
            })
        };
        let own = self
            .mapped
            .targets
            .iter()
            .filter(|target| !target.is_line && !matches!(target.path.as_str(), "id" | ".id"));
        let (plain, others): (Vec<_>, Vec<_>) = own.partition(|target| is_plain(&target.path));
        let ids: Vec<_> = self
            .items
            .iter()
            .filter(|item| item.is_named)
            .filter_map(|item| item.existing)
            .collect();
        let records = self.images.read(
            model,
            &ids,
            plain.iter().map(|target| &target.path).chain([&name]),
        )?;
        for item in self.items.iter_mut().filter(|item| item.is_named) {
            let Some((id, record)) = item.existing.and_then(|id| records.get_key_value(&id)) else {
                continue;
            };
            // Its lines would be added to those that it has.
            item.rows.truncate(1);
            let row: Object = plain
                .iter()
                .chain(&others)
                .map(|target| (target.path.clone(), json!(target.values[item.rows[0]])))
                .collect();
            let (old, new) = (masked(model, record, record), masked(model, &row, record));
            let differing = plain
                .iter()
                .map(|target| &target.path)
                .filter(|path| !is_same(&fields.by_name[*path], &row[*path], &record[*path]));
            let mut parts: Vec<_> = differing
                .map(|path| format!("{path} from {} to {}", old[path], new[path]))
                .collect();
            if !parts.is_empty() || !was_imported {
                parts.extend(
                    others
                        .iter()
                        .map(|target| format!("{} to {}", target.path, new[&target.path])),
                );
            }
            if !parts.is_empty() {
                item.update = format!("changes {} (id {id}): {}", record[&name], parts.join(", "));
            }
        }
        Ok(())
    }

    pub fn change(&self) -> Result<Option<Change>> {
        let model = &self.op.model;
        let left: Vec<_> = self.items[self.start..]
            .iter()
            .filter(|item| item.is_needed())
            .collect();
        if left.is_empty() {
            return Ok(None);
        }
        let mut updated: Vec<_> = left.iter().filter_map(|item| item.existing).collect();
        updated.sort_unstable();
        let (new, name) = (
            left.len() - updated.len(),
            text::quote(&self.prepared.file_name, 120),
        );
        let undo = if updated.is_empty() {
            ""
        } else {
            " Their old values are journaled, so compensate can put them back. Line columns are left out for them."
        };
        let columns = self
            .mapped
            .targets
            .iter()
            .map(|target| format!("{} to {}", text::quote(&target.header, 60), target.path));
        let mut lines = vec![format!(
            "Import {name} into {model}: {} to create, {} existing to update, {} left alone, as imported before or already so.{undo}",
            text::count(new, "record"),
            updated.len(),
            self.items.len() - left.len()
        )];
        lines.extend(self.namesakes(&left)?);
        lines.push(format!(
            "Columns: {}. Read with {}.",
            text::list(columns, usize::MAX),
            self.mapped.reading
        ));
        for item in left
            .iter()
            .take(ROWS_SHOWN - 1)
            .chain(left[left.len().min(ROWS_SHOWN - 1)..].last())
        {
            let values = self
                .mapped
                .targets
                .iter()
                .map(|target| {
                    (
                        target.path.clone(),
                        json!(text::clip(&target.values[item.rows[0]], 60)),
                    )
                })
                .collect();
            lines.push(format!(
                "Row {}: {}.",
                self.number(item),
                json!(masked(model, &values, &values))
            ));
        }
        lines.extend(
            left.iter()
                .filter(|item| item.existing.is_some())
                .map(|item| format!("Row {} {}.", self.number(item), item.update)),
        );
        let stamps = self
            .images
            .read(model, &updated, [&"write_date".to_owned()])?;
        let stamp = digest_of(&(
            stamps,
            self.images
                .read(model, &updated, self.mapped.shape.keys())?,
        ));
        Ok(Some(Change::Import {
            file: self.digest,
            new,
            updated,
            stamp,
            lines,
        }))
    }

    /// A warning, if new rows have the names of records that exist.
    fn namesakes(&self, left: &[&Item]) -> Result<Option<String>> {
        let is_searchable = self
            .images
            .fields(&self.op.model)?
            .by_name
            .get("name")
            .is_some_and(|field| field.type_name == "char");
        let names: Vec<_> = left
            .iter()
            .filter(|item| item.existing.is_none())
            .map(|item| self.cell("name", item))
            .filter(|name| !name.is_empty())
            .collect();
        if names.is_empty() || !is_searchable {
            return Ok(None);
        }
        let ids = self
            .images
            .search(&self.op.model, json!([["name", "in", names]]), None)?;
        let rows = self.images.read(
            &self.op.model,
            &ids[..ids.len().min(5)],
            [&"name".to_owned()],
        )?;
        Ok((!ids.is_empty()).then(|| {
            format!(
                "WARNING: a new row has the name of {} in Odoo, such as {}. That makes a duplicate. To update a record, the file needs an id column.",
                text::count(ids.len(), "record"),
                text::list(rows.values().map(|row| &row["name"]), 5)
            )
        }))
    }
}

fn qualified(id: &str) -> String {
    odoo_source::addons::data::qualified(MODULE, id).into_owned()
}

/// Groups the rows into records, as Odoo's importer will, and gives each an XML id.
fn items(model: &str, mapped: &Mapped) -> Result<Vec<Item>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for row in 0..mapped.numbers.len() {
        let fills = |is_line| {
            mapped
                .targets
                .iter()
                .any(|target| target.is_line == is_line && !target.values[row].is_empty())
        };
        match (fills(false), fills(true), groups.last_mut()) {
            (true, ..) => groups.push(vec![row]),
            (false, true, Some(rows)) => rows.push(row),
            (false, true, None) => {
                refuse!(
                    "Row {} has lines, and no record above it that they could belong to.",
                    mapped.numbers[row]
                )
            }
            (false, false, _) => {}
        }
    }
    let mut content: Vec<_> = mapped.targets.iter().collect();
    content.sort_by_key(|target| &target.path);
    let mut seen = HashMap::new();
    let item = |rows: Vec<usize>| {
        let cell = |path: &str| {
            content
                .iter()
                .find(|target| target.path == path)
                .map_or("", |target| &target.values[rows[0]])
        };
        let xml_id = match (cell("id"), cell(".id")) {
            ("", "") => {
                let filled = |row: &usize| {
                    content
                        .iter()
                        .map(|target| (&target.path, &target.values[*row]))
                        .filter(|(_, value)| !value.is_empty())
                        .collect::<Vec<_>>()
                };
                let digest = digest_of(&(model, rows.iter().map(filled).collect::<Vec<_>>()));
                // Equal rows are as many records.
                let serial = seen
                    .entry(digest)
                    .and_modify(|count| *count += 1)
                    .or_insert(1);
                format!("{MODULE}.sdd_{}_{serial}", &digest.to_string()[..24])
            }
            ("", _) => String::new(),
            (id, _) if id.contains(char::is_whitespace) => refuse!(
                "Row {}: an id cannot hold a space. Correct it, or map the column to a field.",
                mapped.numbers[rows[0]]
            ),
            (id, _) => qualified(id),
        };
        Ok(Item {
            is_named: !(cell("id").is_empty() && cell(".id").is_empty()),
            rows,
            xml_id,
            existing: None,
            update: String::new(),
        })
    };
    let items = groups.into_iter().map(item).collect::<Result<Vec<_>>>()?;
    if items.is_empty() {
        refuse!("Every mapped column is empty. Check the mapping against use=preview.");
    }
    Ok(items)
}
