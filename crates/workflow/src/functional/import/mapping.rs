//! A table under its mapping.

use std::collections::BTreeSet;

use odoo_client::Object;
use odoo_facts::FieldKind;
use sdd_base::{refuse, text};

use super::cell::Cell;
use super::column::TableColumn;
use super::options::Options;
use super::table::{Source, Table, normalized};
use super::target_field::{DATABASE_ID, LinkBy, TargetField, XML_ID};
use super::{percent, rewriting, selection, time_zone};
use crate::data::governs_access;
use crate::data::image::Images;
use crate::error::Result;
use crate::functional::batch::{Column, Percent};

pub const VARIANT_MODEL: &str = "product.product";
/// What a column with cells such as `Color: Red, Size: M` is mapped to. It is no field of Odoo's.
pub const ATTRIBUTE_VALUES: &str = "attribute_values";
pub const VARIANT_PRICES: [&str; 2] = ["lst_price", "list_price"];

/// What a column is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Odoo's importer writes it to its field.
    Value,
    /// It holds the record's own id or XML id.
    Id,
    /// It says which variant of which product the row is, or what that costs.
    Variant,
}

/// A column that goes to a field.
pub struct MappedColumn {
    /// The field as the mapping gives it, such as `child_ids/name`.
    pub path: String,
    pub header: String,
    pub target: TargetField,
    pub role: Role,
    pub creates_missing: bool,
    pub clears: bool,
    /// The rows whose cell is blank in the file. Their default is only for a new record.
    pub defaulted: BTreeSet<usize>,
    /// One for each row.
    pub values: Vec<String>,
}

impl MappedColumn {
    /// The field of the imported model that its path starts with.
    pub fn own_field(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    /// Whether it fills lines of the record, and so may go on in the rows below.
    pub fn is_line(&self) -> bool {
        !self.target.lines.is_empty()
    }

    /// Whether it links to the imported model, and so may name another row.
    pub fn names_own_model(&self) -> bool {
        !self.is_line() && self.target.relation() == Some(&self.target.model)
    }

    /// The records that a row's cell names.
    pub fn names(&self, row: usize) -> Vec<&str> {
        let is_list = self.target.kind() == FieldKind::Many2many;
        let names = self.values[row].split(|letter| is_list && letter == ',');
        names
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .collect()
    }

    /// How messages name it.
    pub fn title(&self) -> String {
        text::quote(&self.header, 60)
    }
}

/// A file's mapped columns, with each number and date in the one form that cannot be misread.
///
/// A row is named by its place, counted from 0. Only messages use the numbers in `row_numbers`.
pub struct MappedTable {
    /// The number that a spreadsheet shows for each row.
    pub row_numbers: Vec<usize>,
    /// For each row, whether it shares a merged or filled-down cell with the row above.
    pub continues_above: Vec<bool>,
    pub columns: Vec<MappedColumn>,
    /// The zone of its times, if it has any.
    pub time_zone: Option<String>,
    /// How the file was read, in words.
    pub reading: String,
    /// With what was found out.
    pub options: Options,
}

/// A column of the mapping that has a field, at its place in the table.
struct Placed<'a> {
    entry: &'a Column,
    path: &'a str,
    place: usize,
    target: TargetField,
    role: Role,
    defaulted: BTreeSet<usize>,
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
        let named = mapping.iter().filter(|entry| !entry.column.is_empty());
        let headers: Vec<_> = named.map(|entry| entry.column.as_str()).collect();
        let mut table =
            Source::open(file_name, bytes)?.table(&Options::parse(options)?, &headers)?;
        let places = find_columns(&mut table, mapping)?;
        require_all_decided(&table, &places)?;
        let mut placed = find_fields(images, model, mapping, &places)?;
        let own = placed.iter().filter(|one| one.target.lines.is_empty());
        let own_places: Vec<_> = own.map(|one| one.place).collect();
        selection::choose_rows(&mut table, mapping, &places, &own_places)?;
        rewrite(&mut table, &mut placed);

        let mut columns = Vec::new();
        let mut readings = vec![table.reading()];
        let mut times = Vec::new();
        for one in placed {
            let mut column = TableColumn {
                rows: &table.rows,
                place: one.place,
                header: &table.headers[one.place],
                percent: None,
            };
            column.percent = find_percent(images, model, &one, &column, &mut readings)?;
            let converted = column.convert(one.target.kind(), &table.options)?;
            readings.extend(converted.reading);
            if one.target.kind() == FieldKind::Datetime {
                times.extend(column.times());
            }
            columns.push(MappedColumn {
                path: one.path.to_owned(),
                header: column.header.to_owned(),
                target: one.target,
                role: one.role,
                creates_missing: one.entry.create_missing,
                clears: one.entry.clear,
                defaulted: one.defaulted,
                values: converted.values,
            });
        }
        let time_zone = time_zone::choose(images, &times, &table.options)?;
        if let Some(zone) = &time_zone {
            readings.push(zone.reading.clone());
        }
        let mapped = Self {
            row_numbers: table.rows.iter().map(|row| row.number).collect(),
            continues_above: table.rows.iter().map(|row| row.continues_above).collect(),
            columns,
            time_zone: time_zone.map(|zone| zone.name),
            reading: readings.join(", "),
            options: table.options,
        };
        mapped.require_usable_key()?;
        Ok(mapped)
    }

    fn require_usable_key(&self) -> Result<()> {
        use FieldKind::{Char, Date, Integer, Many2one, Selection, Text};
        for name in self.options.key() {
            let column = self.column_for(name).filter(|column| !column.is_line());
            let Some(column) = column.filter(|column| column.role == Role::Value) else {
                refuse!(
                    "The key names {}, and no column is mapped to that field of the record. A \
                     column that is mapped to id or .id needs no key.",
                    text::quote(name, 60)
                )
            };
            if !matches!(
                column.target.kind(),
                Char | Text | Integer | Date | Selection | Many2one
            ) {
                refuse!("{name} cannot be a key. Take a text, a whole number, a date or a link.");
            }
        }
        Ok(())
    }

    /// The places of the key's columns.
    pub fn key_places(&self) -> Vec<usize> {
        let place_of = |name| {
            self.columns
                .iter()
                .position(|column| column.own_field() == name)
        };
        self.options
            .key()
            .iter()
            .filter_map(|name| place_of(name.as_str()))
            .collect()
    }

    /// The columns that the importer writes, each with its place.
    pub fn value_columns(&self) -> impl Iterator<Item = (usize, &MappedColumn)> {
        let all = self.columns.iter().enumerate();
        all.filter(|(_, column)| column.role == Role::Value)
    }

    /// Whether a row may name another row.
    pub fn is_recursive(&self) -> bool {
        self.columns.iter().any(MappedColumn::names_own_model)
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

/// The place in the table of each of the mapping's columns. One that has only a default is added.
fn find_columns(table: &mut Table, mapping: &[Column]) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    for entry in mapping {
        if entry.column.is_empty() {
            let (Some(field), Some(_)) = (&entry.field, &entry.default) else {
                refuse!("An entry of columns whose column is empty needs a field and a default.")
            };
            places.push(table.headers.len());
            table.headers.push(format!("(the default of {field})"));
            for row in &mut table.rows {
                row.cells.push(Cell::BLANK);
            }
            continue;
        }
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

fn find_fields<'a>(
    images: &Images,
    model: &str,
    mapping: &'a [Column],
    places: &[usize],
) -> Result<Vec<Placed<'a>>> {
    let names_variants = |entry: &Column| entry.field.as_deref() == Some(ATTRIBUTE_VALUES);
    let has_variants = mapping.iter().any(names_variants);
    if has_variants && model != VARIANT_MODEL {
        refuse!("{ATTRIBUTE_VALUES} is for variants. Prepare the file for {VARIANT_MODEL}.");
    }
    let mut placed: Vec<Placed> = Vec::new();
    for (entry, &place) in mapping.iter().zip(places) {
        let Some(path) = entry.field.as_deref() else {
            continue;
        };
        let (target, role) = match path {
            XML_ID | DATABASE_ID => (TargetField::text(model, path), Role::Id),
            ATTRIBUTE_VALUES => (TargetField::text(model, path), Role::Variant),
            _ if has_variants && (path == "name" || VARIANT_PRICES.contains(&path)) => {
                (TargetField::at(images, model, path)?, Role::Variant)
            }
            _ => (TargetField::at(images, model, path)?, Role::Value),
        };
        if placed
            .iter()
            .any(|other| other.target.path() == target.path())
        {
            refuse!("Two columns are mapped to {path}. Skip one, or join them in the file.");
        }
        if entry.create_missing {
            require_creatable(images, &target)?;
        }
        placed.push(Placed {
            entry,
            path,
            place,
            target,
            role,
            defaulted: BTreeSet::new(),
        });
    }
    if placed.iter().all(|one| one.role == Role::Id) {
        refuse!("No column is mapped to a field.");
    }
    Ok(placed)
}

fn require_creatable(images: &Images, target: &TargetField) -> Result<()> {
    let Some(model) = target.relation().filter(|_| target.link_by == LinkBy::Name) else {
        refuse!(
            "create_missing is for a link that is given by name, and {} is none.",
            target.path()
        )
    };
    if governs_access(model) || !images.fields(model)?.by_name.contains_key("name") {
        refuse!(
            "A name is not enough to create a record of {model}. Create those in a batch first."
        );
    }
    Ok(())
}

fn rewrite(table: &mut Table, placed: &mut [Placed]) {
    for one in &*placed {
        rewriting::replace(&mut table.rows, one.place, one.entry, one.target.kind());
    }
    for index in 0..placed.len() {
        let one = &placed[index];
        let Some(default) = &one.entry.default else {
            continue;
        };
        let beside: Vec<_> = placed
            .iter()
            .filter(|other| other.target.lines == one.target.lines)
            .filter(|other| other.entry.default.is_none())
            .map(|other| other.place)
            .collect();
        let filled = rewriting::give_default(&mut table.rows, one.place, default, &beside);
        // A value that has no column is meant for existing records too.
        if !one.entry.column.is_empty() {
            placed[index].defaulted = filled;
        }
    }
}

/// How the column's percents are stored, if it has any and goes to a number. Adds that to
/// `readings`.
fn find_percent(
    images: &Images,
    model: &str,
    one: &Placed,
    column: &TableColumn,
    readings: &mut Vec<String>,
) -> Result<Option<Percent>> {
    use FieldKind::{Float, Integer, Monetary};
    if !matches!(one.target.kind(), Integer | Float | Monetary) {
        return Ok(None);
    }
    let Some(cell) = column.first_percent() else {
        return Ok(None);
    };
    let percent = match (one.entry.percent, column.first_plain_number()) {
        (Some(given), _) => given,
        (None, None) => percent::scale_of(images.client, model, &one.target, &cell)?,
        (None, Some(plain)) => refuse!(
            "{plain} has no percent sign, and others in its column have. Ask the person. If 15 \
             there means 15%, give the column percent: \"number\". A number without the sign is \
             stored as it is."
        ),
    };
    let stored = match percent {
        Percent::Number => "10",
        Percent::Fraction => "0.1",
    };
    readings.push(format!(
        "10% as {stored} for {}",
        text::quote(column.header, 60)
    ));
    Ok(Some(percent))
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
