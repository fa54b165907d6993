//! The instance's views, from the rows of `ir.ui.view`.

use rustc_hash::FxHashMap;
use serde_json::Value;

use super::live::{id_in, text_in};

pub(super) const COLUMNS: [&str; 7] = [
    "xml_id",
    "inherit_id",
    "model",
    "type",
    "mode",
    "active",
    "priority",
];

/// A view without its arch, which is read only when it is needed.
pub struct RemoteView {
    /// In the database.
    pub id: i64,
    /// The parent's XML id. It is empty if the parent has none.
    pub parent: Option<String>,
    /// The XML ids of the views that inherit from it.
    pub children: Vec<String>,
    pub model: Option<String>,
    pub kind: String,
    pub is_primary: bool,
    pub is_active: bool,
    pub priority: i64,
}

/// Views without an XML id are left out.
pub(super) fn by_xml_id(mut rows: Vec<Value>) -> FxHashMap<String, RemoteView> {
    rows.retain(|row| !text_in(row, "xml_id").is_empty());
    let mut xml_ids = FxHashMap::default();
    for row in &rows {
        if let Some(id) = row["id"].as_i64() {
            xml_ids.insert(id, text_in(row, "xml_id"));
        }
    }
    let parent_of = |row: &Value| {
        let parent = id_in(row, "inherit_id")?;
        Some(xml_ids.get(&parent).copied().unwrap_or_default())
    };

    let mut views = FxHashMap::default();
    for row in &rows {
        let view = RemoteView {
            id: row["id"].as_i64().unwrap_or_default(),
            parent: parent_of(row).map(str::to_owned),
            children: Vec::new(),
            model: row["model"].as_str().map(str::to_owned),
            kind: text_in(row, "type").to_owned(),
            is_primary: row["mode"] == "primary",
            is_active: row["active"] == true,
            priority: row["priority"].as_i64().unwrap_or_default(),
        };
        views.insert(text_in(row, "xml_id").to_owned(), view);
    }
    for row in &rows {
        if let Some(parent) = parent_of(row).and_then(|parent| views.get_mut(parent)) {
            parent.children.push(text_in(row, "xml_id").to_owned());
        }
    }
    views
}
