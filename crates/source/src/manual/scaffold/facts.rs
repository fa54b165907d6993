//! What a module's source shows, as Markdown.

use std::collections::BTreeSet;

use super::{diagram, menus};
use crate::addons::data::Record;
use crate::addons::python::Literal;
use crate::addons::{Definition, Library, ModelKind, Module};
use crate::manual::markdown::{code, literal};

const SETTINGS: &str = "res.config.settings";

/// The text for a slot of a template. It is empty if there is nothing to say.
pub fn for_slot(library: &Library, module: &Module, slot: &str) -> String {
    let manifest = &module.manifest;
    match slot {
        "summary" => manifest.text("summary").map(literal).unwrap_or_default(),
        "models" => bullets(new_models(module).map(described)),
        "extended" => bullets(extended_models(module).map(code)),
        "diagram" => diagram::of(module),
        "depends" => bullets(manifest.list("depends").map(code)),
        "packages" => packages(module),
        "groups" => {
            let names = records_of(module, "res.groups").filter_map(|group| group.text("name"));
            bullets(names.map(literal))
        }
        "settings" => settings(module),
        "menus" => {
            let opening = records_of(module, "ir.ui.menu").filter(|menu| menus::has_action(*menu));
            let ids = opening.filter_map(|menu| menu.step.id.as_deref());
            bullets(ids.map(|id| menus::path(library, id)))
        }
        "authors" => {
            let names = manifest
                .list("author")
                .flat_map(|authors| authors.split(','));
            bullets(names.map(literal))
        }
        _ => String::new(),
    }
}

/// A sorted list without duplicates.
fn bullets(items: impl Iterator<Item = String>) -> String {
    let sorted: BTreeSet<_> = items.collect();
    sorted.iter().map(|item| format!("- {item}\n")).collect()
}

/// The new models that hold lasting records.
pub fn new_models(module: &Module) -> impl Iterator<Item = &Definition> {
    module.definitions.iter().filter(|definition| {
        !definition.is_extension() && definition.kind == Some(ModelKind::Regular)
    })
}

fn described(definition: &Definition) -> String {
    let name = code(&definition.model);
    match definition
        .class
        .attribute("_description")
        .and_then(Literal::text)
    {
        Some(description) => format!("{} ({name})", literal(description)),
        None => name,
    }
}

/// The models of other modules that it extends. The settings have a slot of their own.
fn extended_models(module: &Module) -> impl Iterator<Item = &str> {
    let models = module
        .definitions
        .iter()
        .map(|definition| definition.model.as_str());
    models.filter(|model| *model != SETTINGS && !makes_model(module, model))
}

fn makes_model(module: &Module, model: &str) -> bool {
    let mut definitions = module.definitions.iter();
    definitions.any(|definition| definition.model == model && !definition.is_extension())
}

/// The Python packages and the programs that the server needs.
fn packages(module: &Module) -> String {
    let Some(dependencies) = module.manifest.get("external_dependencies") else {
        return String::new();
    };
    let names = dependencies
        .pairs()
        .iter()
        .flat_map(|(_, names)| names.texts());
    bullets(names.map(code))
}

fn settings(module: &Module) -> String {
    let definitions = module
        .definitions
        .iter()
        .filter(|definition| definition.model == SETTINGS);
    let fields = definitions.flat_map(|definition| definition.class.fields.keys());
    bullets(fields.map(|name| code(name)))
}

/// The module's records of one model, without demo data.
fn records_of<'a>(module: &'a Module, model: &'a str) -> impl Iterator<Item = Record<'a>> {
    let records = module.records().map(|(_, record)| record);
    records.filter(move |record| record.model() == model && !record.file.is_demo)
}
