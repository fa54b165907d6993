//! `mapping-<batch>.json`, and a table under its mapping.

use std::collections::HashSet;
use std::path::PathBuf;

use odoo_client::Object;
use odoo_client::fields::is_bookkeeping;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::cells;
use super::options::Options;
use super::table::{Table, plain};
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::Column;
use crate::functional::file;
use crate::project::Project;
use crate::store::files;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mapping {
    pub batch_id: String,
    pub import_id: i64,
    pub model: String,
    pub columns: Vec<Column>,
    pub options: Object,
    pub mapped_at: String,
}

fn name(spec: &str, batch: &str) -> PathBuf {
    file(spec, &format!("mapping-{batch}.json"))
}

impl Mapping {
    pub fn load(project: &Project, spec: &str, batch: &str) -> Option<Self> {
        files::read_hint(&project.sdd(name(spec, batch)))
    }

    pub fn save(&self, project: &Project, spec: &str) -> Result<()> {
        files::write_json(&project.sdd_for_writing(name(spec, &self.batch_id))?, self)
    }
}

/// One mapped column.
pub struct Target {
    /// As the importer takes it, such as `child_ids/name`.
    pub path: String,
    pub header: String,
    /// Whether it fills lines of the record, and so may go on in the rows below.
    pub is_line: bool,
    pub values: Vec<String>,
}

pub struct Mapped {
    pub numbers: Vec<usize>,
    pub targets: Vec<Target>,
    /// The values that stand for each row's in the journal.
    pub shape: Object,
    /// Whether a row may name another row.
    pub is_recursive: bool,
    /// How the file was read, in words.
    pub reading: String,
    pub sheet: Option<String>,
}

/// The field's type, and whether it is a line's. Adds the field to `shape`.
fn follow(images: &Images, model: &str, path: &str, shape: &mut Object) -> Result<(String, bool)> {
    if matches!(path, "id" | ".id") {
        return Ok(("char".to_owned(), false));
    }
    let (name, rest) = path
        .split_once('/')
        .map_or((path, None), |(name, rest)| (name, Some(rest)));
    let fields = images.fields(model)?;
    let field = fields.get(name)?;
    if is_bookkeeping(name) || (field.readonly && !field.is_input()) {
        refuse!(
            "{model}.{name} is kept or computed by Odoo, and cannot be imported. Skip the column."
        );
    }
    match (field.type_name.as_str(), rest, field.relation.as_deref()) {
        ("one2many", Some("id" | ".id"), _) => refuse!(
            "{path} would change existing lines, which undo could not follow. Import them as records of their own."
        ),
        ("one2many", Some(rest), Some(lines)) => {
            let Value::Object(inner) = &mut shape.entry(name).or_insert(json!([[0, 0, {}]]))[0][2]
            else {
                unreachable!("it was just made")
            };
            Ok((follow(images, lines, rest, inner)?.0, true))
        }
        ("one2many", ..) => {
            refuse!(
                "{model}.{name} holds lines. Map the column to a field of theirs, as in {name}/name."
            )
        }
        (_, None, _) | (_, Some("id" | ".id"), Some(_)) => {
            shape.insert(name.to_owned(), Value::Null);
            Ok((field.type_name.clone(), false))
        }
        _ => refuse!(
            "{path} cannot be imported. A link takes {name} for a name, {name}/id for an XML id, or {name}/.id for an id."
        ),
    }
}

impl Mapped {
    pub fn of(
        images: &Images,
        model: &str,
        file_name: &str,
        bytes: &[u8],
        columns: &[Column],
        options: &Object,
    ) -> Result<Self> {
        let names: Vec<_> = columns
            .iter()
            .map(|column| column.column.as_str())
            .collect();
        let table = Table::read(file_name, bytes, &Options::parse(options)?, &names)?;
        let places = places(&table, columns)?;
        let (mut targets, mut shape, mut readings) =
            (Vec::<Target>::new(), Object::new(), Vec::new());
        for (column, place) in columns.iter().zip(places) {
            let Some(path) = &column.field else { continue };
            if targets.iter().any(|target| target.path == *path) {
                refuse!("Two columns are mapped to {path}. Skip one, or join them in the file.");
            }
            let ((kind, is_line), header) = (
                follow(images, model, path, &mut shape)?,
                &table.headers[place],
            );
            let (values, reading) =
                cells::column(&table.rows, place, header, &kind, &table.options)?;
            readings.extend(reading);
            targets.push(Target {
                path: path.clone(),
                header: header.clone(),
                is_line,
                values,
            });
        }
        if shape.is_empty() {
            refuse!("No column is mapped to a field.");
        }
        let fields = images.fields(model)?;
        let is_recursive = shape.keys().any(|name| {
            fields.by_name[name].type_name != "one2many"
                && fields.by_name[name].relation.as_deref() == Some(model)
        });
        let reading = [table.reading()]
            .into_iter()
            .chain(readings)
            .collect::<Vec<_>>()
            .join(", ");
        Ok(Self {
            numbers: table.rows.iter().map(|row| row.number).collect(),
            targets,
            shape,
            is_recursive,
            reading,
            sheet: table.options.sheet,
        })
    }
}

/// Where each column is. Every column of the file must be decided, once.
fn places(table: &Table, columns: &[Column]) -> Result<Vec<usize>> {
    let mut seen = HashSet::new();
    let place = |column: &Column| {
        let shown = text::quote(&column.column, 80);
        let Some(place) = table
            .headers
            .iter()
            .position(|header| plain(header) == plain(&column.column))
        else {
            refuse!(
                "The file has no column {shown}.{} Read with {}, its columns are: {}. If that is wrong, set those options.",
                text::did_you_mean(&column.column, &table.headers),
                table.reading(),
                text::list(&table.headers, 40)
            )
        };
        if !seen.insert(place) || column.field.is_some() == column.decision.is_some() {
            refuse!("Give column {shown} once, with either a field or decision=skip.");
        }
        Ok(place)
    };
    let places = columns.iter().map(place).collect::<Result<Vec<_>>>()?;
    let is_open = |place: &usize| {
        !places.contains(place) && table.rows.iter().any(|row| !row.cells[*place].is_blank())
    };
    let open: Vec<_> = (0..table.headers.len())
        .filter(is_open)
        .map(|place| text::quote(&table.headers[place], 80))
        .collect();
    if !open.is_empty() {
        refuse!(
            "These columns are undecided: {}. Give each a field, or decision=skip.",
            text::list(open, 40)
        );
    }
    Ok(places)
}
