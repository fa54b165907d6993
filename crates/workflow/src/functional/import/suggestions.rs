//! The field that a column's header seems to name.

use std::collections::BTreeMap;
use std::iter;

use odoo_client::{Client, Object, importer};
use odoo_facts::FieldKind;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::target_field::{DATABASE_ID, XML_ID, is_importable};
use super::{Cell, Table};
use crate::data::image::Images;
use crate::error::Result;

const ROWS_PREVIEWED: usize = 10;

pub struct Suggestions {
    /// A field for each header, or none.
    pub by_column: Vec<Option<String>>,
    /// All the fields that can be imported.
    pub fields: Vec<String>,
}

/// Without case, accents or marks, such as the star of a required column.
fn words(label: &str) -> String {
    let letters: String = label
        .nfd()
        .filter(|letter| !is_combining_mark(*letter))
        .collect();
    let lower = letters.to_lowercase();
    let words = lower.split(|letter: char| !letter.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// By the fields' names, and by their labels in each of the instance's languages.
pub fn from_labels(client: &Client, model: &str, headers: &[String]) -> Result<Suggestions> {
    let images = Images::new(client, &Object::new());
    let fields = images.fields(model)?;
    let mut names: Vec<_> = fields.by_name.keys().collect();
    names.retain(|name| is_importable(name, &fields.by_name[*name]));
    let importable = names.iter().map(|name| (*name).clone()).collect();
    names.retain(|name| fields.by_name[*name].kind() != FieldKind::One2many);
    // Of two fields with one label, people mean the stored one, and then the plainer.
    names.sort_by_key(|name| (!fields.by_name[*name].is_input(), name.len()));

    let mut by_label = BTreeMap::from([("external id".to_owned(), XML_ID)]);
    for images in images.in_each_language()? {
        let translated = images.fields(model)?;
        for name in &names {
            by_label
                .entry(words(&translated.get(name)?.label))
                .or_insert(name.as_str());
        }
    }
    let mut by_column: Vec<Option<String>> = Vec::new();
    for header in headers {
        let own_field = header.split('/').next().unwrap_or_default();
        let is_path = matches!(own_field, XML_ID | DATABASE_ID)
            || names.iter().any(|name| *name == own_field);
        let field = if is_path {
            Some(header.clone())
        } else {
            by_words(&by_label, &words(header)).map(str::to_owned)
        };
        let is_taken = by_column.contains(&field);
        by_column.push(field.filter(|_| !is_taken));
    }
    Ok(Suggestions {
        by_column,
        fields: importable,
    })
}

/// The field with this label, or else the only one whose label starts so.
fn by_words<'a>(by_label: &BTreeMap<String, &'a str>, header: &str) -> Option<&'a str> {
    if let Some(field) = by_label.get(header) {
        return Some(field);
    }
    let start = format!("{header} ");
    let mut longer = by_label
        .iter()
        .filter(|(label, _)| label.starts_with(&start));
    let (_, first) = longer.next()?;
    longer.all(|(_, other)| other == first).then_some(*first)
}

/// Fills the gaps with what Odoo's importer makes of the first rows, which go to the server.
pub fn add_odoos(
    client: &Client,
    model: &str,
    table: &Table,
    suggestions: &mut Suggestions,
) -> Result<()> {
    let first_rows = table.rows.iter().take(ROWS_PREVIEWED);
    let texts = first_rows.map(|row| row.cells.iter().map(Cell::text).collect());
    let file = iter::once(table.headers.clone()).chain(texts);
    let id = importer::create(client, model, file, &Object::new())?;
    for (place, field) in importer::suggested_fields(client, id)? {
        let field = Some(field);
        if suggestions.by_column.get(place) == Some(&None)
            && !suggestions.by_column.contains(&field)
        {
            suggestions.by_column[place] = field;
        }
    }
    Ok(())
}
