//! The XML ids that a module makes: those in its data, and those that its code may add.

use std::fs;
use std::path::Path;

use odoo_facts::changes;
use rustc_hash::FxHashMap;
use sdd_base::text::regex;

use crate::addons::data::Record;

/// The first step that makes each XML id.
pub(super) fn first_steps<'a>(
    records: impl Iterator<Item = (usize, Record<'a>)>,
    version: u32,
) -> FxHashMap<Box<str>, usize> {
    let mut ids = FxHashMap::default();
    for (step, record) in records {
        match record.tag() {
            "delete" => {}
            "report" | "act_window" if changes::SHORTCUT_TAGS.surely_lacks(version) => {}
            "function" => {
                for id in ids_in_function(record) {
                    ids.entry(id).or_insert(step);
                }
            }
            _ => {
                if let Some(id) = &record.step.id {
                    ids.entry(id.clone()).or_insert(step);
                }
            }
        }
    }
    ids
}

/// A `<function>` that calls `ir.model.data._update_xmlids` names records that Python made.
fn ids_in_function(function: Record<'_>) -> impl Iterator<Item = Box<str>> {
    let parts = function
        .element()
        .into_iter()
        .flat_map(|call| call.subtree());
    parts
        .filter_map(|part| part.get("eval"))
        .flat_map(|code| regex!(r#"['"]xml_id['"]\s*:\s*['"]([^'"]+)"#).captures_iter(code))
        .map(|found| found[1].into())
}

/// Whether Python code that writes XML ids has this name in a dictionary of values.
pub(super) fn is_named_in_code(source: &str, name: &str) -> bool {
    if !contains(source, name) {
        return false;
    }
    let writes_ids = regex!(r"_update_xmlids|_load_records\(|ir\.model\.data");
    let given_name = regex!(r#"['"](?:xml_id|name)['"]:\s*f?['"](?:\w+\.)?(\w+)['"]"#);
    let mut given = given_name.captures_iter(source);
    writes_ids.is_match(source) && given.any(|found| found[1] == *name)
}

/// Whether Python code loads an XML file of the module in `dir`, and that file has this name.
pub(super) fn is_in_file_loaded_by(source: &str, dir: &Path, name: &str) -> bool {
    if !contains(source, "convert_file") {
        return false;
    }
    let quoted = format!("\"{name}\"");
    let mut paths = regex!(r#"['"]([\w/]+\.xml)['"]"#).captures_iter(source);
    paths.any(|path| file_contains(&dir.join(&path[1]), &quoted))
}

/// Whether the id is in the SQL file that Odoo runs before it loads `base`.
pub(super) fn is_in_initial_sql(dir: &Path, module: &str, name: &str) -> bool {
    let row = format!("('{name}', '{module}'");
    file_contains(&dir.join("data/base_data.sql"), &row)
}

fn file_contains(path: &Path, part: &str) -> bool {
    fs::read_to_string(path).is_ok_and(|text| contains(&text, part))
}

/// Whole modules are searched, and on so much text this is several times faster than `str`'s own.
fn contains(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}
