//! `export_to`: all rows of a read or a grouping, as a file that `odoo_import` takes again.

mod records;
mod sheet;

use std::path::{Path, PathBuf};

use odoo_client::reads::{self, Query, Reading};
use odoo_client::{Client, Object};
use sdd_base::{AtPath, disk, refuse};
use serde_json::{Value, json};

use self::sheet::{Format, Sheet};
use crate::context::Context;
use crate::error::Result;
use crate::functional::import::Cell;
use crate::project::Project;
use crate::store::files;

pub fn to_file(
    cx: &Context,
    client: &Client,
    method: &str,
    query: &Query,
    typed_path: &str,
) -> Result<Reading> {
    let project = &cx.project;
    project.require_writable()?;
    let path = project.locate(typed_path);
    let format = Format::of(&path)?;
    let path = free_place(project, &path)?;

    let mut notes = Vec::new();
    let mut sheet = if method == "read_group" {
        groups(client, query)?
    } else {
        records::read(cx, client, query, &mut notes)?
    };
    for cell in sheet.rows.iter_mut().flatten() {
        if let Cell::Text(text) = cell {
            *text = cx.redactor.known(text).into_owned();
        }
    }
    let content = sheet.to_bytes(format)?;
    // The read may have taken long.
    free_place(project, &path)?;
    let folder = path.parent().unwrap_or(&project.root);
    std::fs::create_dir_all(folder).at("create", folder)?;
    files::write_keeping_mode(&path, content)?;
    Ok(Reading {
        value: json!({ "file": project.show(&path), "rows": sheet.rows.len(), "columns": sheet.headers.len() }),
        total: None,
        notes,
    })
}

/// An export needs no spec, so it must not be a way to write source, or the plugin's own files.
fn free_place(project: &Project, path: &Path) -> Result<PathBuf> {
    let real = disk::resolve(path);
    let shown = project.show(path);
    let is_hidden = |inside: &Path| {
        inside
            .iter()
            .any(|name| name.to_string_lossy().starts_with('.'))
    };
    if real.strip_prefix(&project.root).map_or(true, is_hidden) {
        refuse!(
            "{shown} is outside the project, or hidden. Give a path such as exports/customers.xlsx."
        );
    }
    let mut folders = real
        .ancestors()
        .take_while(|folder| folder.starts_with(&project.root));
    if folders.any(|folder| folder.join("__manifest__.py").exists()) {
        refuse!("{shown} is inside a module, whose files are source. Export to another folder.");
    }
    if path.symlink_metadata().is_ok() {
        refuse!("{shown} exists, and an export overwrites nothing. Give another name.");
    }
    Ok(real)
}

fn groups(client: &Client, query: &Query) -> Result<Sheet> {
    let reading = reads::named(client, "read_group", query)?;
    let groups: Vec<Object> =
        serde_json::from_value(reading.value).unwrap_or_else(|_| unreachable!("groups are rows"));
    let mut headers = query.groupby.to_vec();
    for name in query.fields.iter().map(String::as_str).chain(["__count"]) {
        let is_given = groups.first().is_none_or(|group| group.contains_key(name));
        if is_given && !headers.iter().any(|header| header == name) {
            headers.push(name.to_owned());
        }
    }
    let row_of = |group: &Object| {
        headers
            .iter()
            .map(|name| plain_cell(&group[name]))
            .collect()
    };
    Ok(Sheet {
        rows: groups.iter().map(row_of).collect(),
        headers,
    })
}

/// For a value whose field is not known, or needs no form of its own.
fn plain_cell(value: &Value) -> Cell {
    match value {
        Value::Null | Value::Bool(false) => Cell::BLANK,
        Value::String(text) => Cell::Text(text.clone()),
        // A link is read as its id and its name.
        Value::Array(link) if link.len() == 2 && link[1].is_string() => plain_cell(&link[1]),
        other => other
            .as_f64()
            .map_or_else(|| Cell::Text(other.to_string()), Cell::Number),
    }
}
