//! `mapping-<batch>.json`, and a table under its mapping.

use std::path::PathBuf;

use odoo_client::fields::is_bookkeeping;
use odoo_client::{Command, Object};
use odoo_facts::FieldKind;
use sdd_base::{refuse, text};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::column::TableColumn;
use super::options::Options;
use super::table::{Table, normalized};
use super::time_zone;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::Column;
use crate::functional::folder::spec_file;
use crate::project::{Project, copies};
use crate::store::files;

/// The importer's name for a record's XML id.
pub const XML_ID: &str = "id";
/// The importer's name for a record's id in the database.
pub const DATABASE_ID: &str = ".id";

/// The columns and options that `use=map` accepted, kept until `use=plan` copies them into a
/// batch. It carries no authority: the person approves the batch.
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

fn path_in_sdd(spec: &str, batch: &str) -> PathBuf {
    spec_file(spec, &format!("mapping-{batch}.json"))
}

impl Mapping {
    pub fn load(project: &Project, spec: &str, batch: &str) -> Option<Self> {
        files::read_hint(&project.sdd(path_in_sdd(spec, batch)))
    }

    pub fn save(&self, project: &Project, spec: &str) -> Result<()> {
        copies::write_json(project, path_in_sdd(spec, &self.batch_id), self)
    }
}

/// A column that goes to a field.
pub struct MappedColumn {
    /// The field as the importer takes it, such as `child_ids/name`.
    pub path: String,
    pub header: String,
    /// Whether it fills lines of the record, and so may go on in the rows below.
    pub is_line: bool,
    /// Whether it links to the imported model, and so may name another row.
    pub names_own_model: bool,
    /// One for each row.
    pub values: Vec<String>,
}

impl MappedColumn {
    /// The field of the imported model that its path starts with.
    pub fn own_field(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }
}

/// A file's mapped columns, with each cell in the form that Odoo's importer is to get.
///
/// A row is named by its place, counted from 0. Only messages use the numbers in `row_numbers`.
pub struct MappedTable {
    /// The number that a spreadsheet shows for each row.
    pub row_numbers: Vec<usize>,
    pub columns: Vec<MappedColumn>,
    /// Values with the fields that a row sets. They stand for each row's values in the journal.
    pub shape: Object,
    /// The zone of its times, if it has any.
    pub time_zone: Option<String>,
    /// How the file was read, in words.
    pub reading: String,
    pub sheet: Option<String>,
}

impl MappedTable {
    pub fn read(
        images: &Images,
        model: &str,
        file_name: &str,
        bytes: &[u8],
        mapping: &[Column],
        options: &Object,
    ) -> Result<Self> {
        let headers: Vec<_> = mapping.iter().map(|entry| entry.column.as_str()).collect();
        let table = Table::read(file_name, bytes, &Options::parse(options)?, &headers)?;
        let places = find_columns(&table, mapping)?;
        require_all_decided(&table, &places)?;

        let mut columns: Vec<MappedColumn> = Vec::new();
        let mut shape = Object::new();
        let mut readings = vec![table.reading()];
        let mut times = Vec::new();
        for (entry, place) in mapping.iter().zip(places) {
            let Some(path) = &entry.field else { continue };
            if columns.iter().any(|column| column.path == *path) {
                refuse!("Two columns are mapped to {path}. Skip one, or join them in the file.");
            }
            let field = add_to_shape(images, model, path, &mut shape)?;
            let column = TableColumn {
                rows: &table.rows,
                place,
                header: &table.headers[place],
            };
            let converted = column.convert(field.kind, &table.options)?;
            if let Some(reading) = converted.reading {
                readings.push(reading);
            }
            if field.kind == FieldKind::Datetime {
                times.extend(column.times());
            }
            columns.push(MappedColumn {
                names_own_model: !field.is_line && field.relation.as_deref() == Some(model),
                path: path.clone(),
                header: column.header.to_owned(),
                is_line: field.is_line,
                values: converted.values,
            });
        }
        if shape.is_empty() {
            refuse!("No column is mapped to a field.");
        }
        let time_zone = time_zone::choose(images, &times, &table.options)?;
        if let Some(zone) = &time_zone {
            readings.push(zone.reading.clone());
        }
        Ok(Self {
            row_numbers: table.rows.iter().map(|row| row.number).collect(),
            columns,
            time_zone: time_zone.map(|zone| zone.name),
            shape,
            reading: readings.join(", "),
            sheet: table.options.sheet,
        })
    }

    /// Whether a row may name another row.
    pub fn is_recursive(&self) -> bool {
        self.columns.iter().any(|column| column.names_own_model)
    }

    /// Empty if no column is mapped to the path.
    pub fn cell(&self, path: &str, row: usize) -> &str {
        let column = self.columns.iter().find(|column| column.path == path);
        column.map_or("", |column| &column.values[row])
    }

    /// The first column whose path starts with this field.
    pub fn column_for(&self, field: &str) -> Option<&MappedColumn> {
        self.columns
            .iter()
            .find(|column| column.own_field() == field)
    }
}

/// The field at the end of a path.
struct MappedField {
    kind: FieldKind,
    relation: Option<String>,
    is_line: bool,
}

/// Follows the path to its field, if that can be imported, and adds the field to `shape`.
fn add_to_shape(
    images: &Images,
    model: &str,
    path: &str,
    shape: &mut Object,
) -> Result<MappedField> {
    if matches!(path, XML_ID | DATABASE_ID) {
        return Ok(MappedField {
            kind: FieldKind::Char,
            relation: None,
            is_line: false,
        });
    }
    let mut parts = path.splitn(2, '/');
    let name = parts.next().unwrap_or_default();
    let rest = parts.next();
    let fields = images.fields(model)?;
    let field = fields.get(name)?;
    if is_bookkeeping(name) || (field.readonly && !field.is_input()) {
        refuse!(
            "{model}.{name} is kept or computed by Odoo, and cannot be imported. Skip the column."
        );
    }

    match (field.kind(), rest, field.relation.as_deref()) {
        (FieldKind::One2many, Some(XML_ID | DATABASE_ID), _) => refuse!(
            "{path} would change existing lines, which undo could not follow. Import them as \
             records of their own."
        ),
        (FieldKind::One2many, Some(rest), Some(line_model)) => {
            let of_line = add_to_shape(images, line_model, rest, line_shape(shape, name))?;
            Ok(MappedField {
                is_line: true,
                ..of_line
            })
        }
        (FieldKind::One2many, ..) => refuse!(
            "{model}.{name} holds lines. Map the column to a field of theirs, as in {name}/name."
        ),
        (kind, None, _) | (kind, Some(XML_ID | DATABASE_ID), Some(_)) => {
            shape.insert(name.to_owned(), Value::Null);
            Ok(MappedField {
                kind,
                relation: field.relation.clone(),
                is_line: false,
            })
        }
        _ => refuse!(
            "{path} cannot be imported. A link takes {name} for a name, {name}/id for an XML id, \
             or {name}/.id for an id."
        ),
    }
}

/// The shape of a one2many's lines: the values of the one command that creates a line.
fn line_shape<'a>(shape: &'a mut Object, name: &str) -> &'a mut Object {
    let create_line = Command::Create { values: &json!({}) }.to_json();
    let commands = shape.entry(name).or_insert(json!([create_line]));
    let Value::Object(values) = &mut commands[0][2] else {
        unreachable!("it was just made")
    };
    values
}

/// The place in the table of each of the mapping's columns.
fn find_columns(table: &Table, mapping: &[Column]) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    for entry in mapping {
        let shown = text::quote(&entry.column, 80);
        let wanted = normalized(&entry.column);
        let Some(place) = table
            .headers
            .iter()
            .position(|header| normalized(header) == wanted)
        else {
            refuse!(
                "The file has no column {shown}.{} Read with {}, its columns are: {}. If that is \
                 wrong, set those options.",
                text::did_you_mean(&entry.column, &table.headers),
                table.reading(),
                text::list(&table.headers, 40)
            )
        };
        if places.contains(&place) || !entry.is_decided() {
            refuse!("Give column {shown} once, with either a field or decision=skip.");
        }
        places.push(place);
    }
    Ok(places)
}

/// Every column that holds anything must be mapped or skipped.
fn require_all_decided(table: &Table, decided_places: &[usize]) -> Result<()> {
    let mut undecided = Vec::new();
    for (place, header) in table.headers.iter().enumerate() {
        if decided_places.contains(&place) {
            continue;
        }
        if table.rows.iter().any(|row| !row.cells[place].is_blank()) {
            undecided.push(text::quote(header, 80));
        }
    }
    if !undecided.is_empty() {
        refuse!(
            "These columns are undecided: {}. Give each a field, or decision=skip.",
            text::list(undecided, 40)
        );
    }
    Ok(())
}
