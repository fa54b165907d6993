//! Terms of the source that the last export lacks.
//!
//! Only Odoo knows all the terms of a module. This looks for those that are easy to tell.

use rustc_hash::FxHashSet;
use sdd_base::text::{self, quote, regex};

use super::language::PoFile;
use super::rules::OUTDATED;
use crate::addons::python::FieldDefinition;
use crate::addons::{Definition, Module};
use crate::checks::Finding;
use crate::translations::po::{Catalog, Entry};

pub fn check(module: &Module, exported: &PoFile) -> Option<Finding> {
    let mut lacking = lacking_fields(module, &exported.catalog);
    let known: FxHashSet<_> = exported
        .catalog
        .live()
        .map(|entry| entry.id.trim())
        .collect();
    for term in terms_in_code(module).chain(labels_in_views(module)) {
        let has_words = term.matches(char::is_alphabetic).count() > 1;
        if has_words && !known.contains(term.trim()) {
            lacking.push(quote(term, 60));
        }
    }
    if lacking.is_empty() {
        return None;
    }
    let message = format!("The exported terms lack {}.", text::list(&lacking, 6));
    let hint = "Upgrade the module, then run operation=export.";
    Some(Finding::new(OUTDATED, &exported.path, 1, message, hint))
}

/// The fields to which no entry refers, as `model.field`, sorted.
fn lacking_fields(module: &Module, exported: &Catalog) -> Vec<String> {
    let labelled: FxHashSet<_> = exported
        .live()
        .flat_map(Entry::references)
        .filter_map(|reference| reference.rsplit_once(".field_"))
        .map(|(_, id)| id)
        .collect();
    let mut lacking = Vec::new();
    for definition in &module.definitions {
        let class = &definition.class;
        if class.is_conditional || class.attribute("_translate").is_some() {
            continue;
        }
        let model = &definition.model;
        for (name, field) in &class.fields {
            if !is_surely_exported(definition, field) {
                continue;
            }
            let id = format!("{}__{name}", model.replace('.', "_"));
            if !labelled.contains(id.as_str()) {
                lacking.push(format!("{model}.{name}"));
            }
        }
    }
    lacking.sort();
    lacking
}

fn is_surely_exported(definition: &Definition, field: &FieldDefinition) -> bool {
    // A field that is only extended may be kept from export where it is defined.
    let has_own_label = field.get("string").is_some() && field.get("related").is_none();
    let is_new = !definition.is_extension() || has_own_label;
    is_new
        && field.kind.is_some()
        && !field.is_open
        && field.get("export_string_translation").is_none()
}

/// The messages and labels in Python that are one simple string.
fn terms_in_code(module: &Module) -> impl Iterator<Item = &str> {
    let term = regex!(concat!(
        r"(?m)^[^#\n]*?(?:\b_\(",
        r"|= fields\.(?:Char|Text|Html|Boolean|Integer|Float|Monetary|Date|Datetime)\(",
        r#"|^ {8}string=)\s*(?:"([^"\\\n]+)"|'([^'\\\n]+)')\s*[,)]"#,
    ));
    let keeps_terms_from_export = regex!(r"export_string_translation|\b_translate = ");
    module
        .scripts
        .iter()
        .map(|script| &script.file.text.content)
        .filter(|source| !keeps_terms_from_export.is_match(source))
        .flat_map(|source| term.captures_iter(source))
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()))
}

fn labels_in_views(module: &Module) -> impl Iterator<Item = &str> {
    let views = module
        .records()
        .filter(|(_, record)| record.model() == "ir.ui.view" && !record.file.is_demo)
        .filter_map(|(_, record)| record.element());
    views
        .flat_map(|view| view.subtree())
        .filter_map(|element| element.get("string"))
}
