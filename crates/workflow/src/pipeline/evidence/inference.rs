//! Whether a server runs the project's code, inferred from what stock Odoo shows.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use odoo_client::{Call, Client, modules};
use odoo_source::addons::python::Function;
use odoo_source::addons::{self, Definition, Depth, Library, MANIFEST, ModelKind};
use serde_json::{Value, json};

use super::change::Module;
use super::deployed::{self, Seen};
use super::freshness::Lag;
use crate::context::Context;
use crate::error::Result;

/// What an upgrade that has just succeeded shows without the companion. It notes a lag, or a proof
/// that the code is loaded. `row` is the module as the server now lists it.
pub fn infer(
    cx: &Context,
    client: &Client,
    module: &Module,
    row: &modules::Module,
) -> Result<Option<Lag>> {
    let version = client.version()?;
    let dir = cx.project.root.join(&module.dir);
    let library = Library::new(
        cx.sources(),
        version.major,
        std::slice::from_ref(&dir),
        Vec::new(),
        None,
    );
    let Some(source) = addons::on_workers(|| library.load(&module.name, Depth::Outline)) else {
        return Ok(None);
    };
    let in_manifest = source.manifest.text("version").unwrap_or_default();
    let on_server = row.latest_version.as_str().unwrap_or_default();
    let lag = if on_server.ends_with(in_manifest) {
        let field = differing_field(client, source)?;
        let method = differing_method(client, source);
        field.or(method).map(Lag::Either)
    } else {
        let proof = format!("its version is {on_server}, and the manifest says {in_manifest}");
        if version.keeps_manifests() {
            Some(Lag::Either(proof))
        } else {
            Some(Lag::NotDeployed(proof))
        }
    };

    let project = &cx.project;
    let target = client.target();
    let is_manifest_newest = is_manifest_newest(&dir, source);
    let shows_new_version =
        deployed::note_version(project, target, module, in_manifest, on_server)?;
    if let Some(Lag::Either(proof) | Lag::NotDeployed(proof)) = &lag {
        deployed::note_stale(project, target, module, proof)?;
    } else if shows_new_version && is_manifest_newest && version.keeps_manifests() {
        // A server that keeps manifests has restarted if it shows a new version. It has then also
        // loaded all Python that is no newer than the manifest.
        deployed::note_seen(project, target, &[(module, Seen::Running)])?;
    }
    Ok(lag)
}

/// Whether no Python file of the module was written after its manifest.
fn is_manifest_newest(dir: &Path, source: &addons::Module) -> bool {
    let modified = |path: &str| {
        fs::metadata(dir.join(path))
            .and_then(|file| file.modified())
            .ok()
    };
    source
        .scripts
        .iter()
        .all(|script| modified(&script.path) <= modified(MANIFEST))
}

/// The classes that Python always defines, whatever its conditions.
fn unconditional(source: &addons::Module) -> impl Iterator<Item = &Definition> {
    source
        .definitions
        .iter()
        .filter(|definition| !definition.class.is_conditional)
}

/// After an upgrade, `ir.model.fields` has the fields of the Python that the server runs.
fn differing_field(client: &Client, source: &addons::Module) -> Result<Option<String>> {
    let mut kinds = BTreeMap::new();
    for definition in unconditional(source) {
        for (name, field) in &definition.class.fields {
            if let Some(kind) = field.kind {
                kinds.insert((definition.model.as_str(), &**name), kind);
            }
        }
    }
    if kinds.is_empty() {
        return Ok(None);
    }
    let (models, names): (Vec<_>, Vec<_>) = kinds.keys().copied().unzip();
    let rows: Vec<Value> = client.fetch(&Call::search_read(
        "ir.model.fields",
        json!([["model", "in", models], ["name", "in", names]]),
        &["model", "name", "ttype", "modules"],
    ))?;
    for ((model, name), kind) in kinds {
        let Some(row) = rows
            .iter()
            .find(|row| row["model"] == model && row["name"] == name)
        else {
            return Ok(Some(format!("{model} has no field {name} there")));
        };
        // Another module may give the field another type.
        if row["ttype"] != kind.name() && row["modules"] == source.name {
            return Ok(Some(format!("{name} of {model} is no {kind} field there")));
        }
    }
    Ok(None)
}

/// A server with the JSON-2 API publishes the public methods of the Python that it runs.
fn differing_method(client: &Client, source: &addons::Module) -> Option<String> {
    unconditional(source)
        .filter(|definition| definition.kind != Some(ModelKind::Abstract))
        .find_map(|definition| differing_method_of(client, source, definition))
}

fn differing_method_of(
    client: &Client,
    source: &addons::Module,
    definition: &Definition,
) -> Option<String> {
    let Definition { model, class, .. } = definition;
    let plain_methods: Vec<_> = class
        .methods
        .iter()
        .filter(|(name, method)| is_plain_public(name, method))
        .collect();
    if plain_methods.is_empty() {
        return None;
    }
    let described = client.describe(model).ok()?;
    let published_methods = described["methods"].as_object()?;
    for (name, method) in plain_methods {
        let Some(published) = published_methods.get(&**name) else {
            // An override of a private method is not published.
            if class.source_of(method).contains("super(") {
                continue;
            }
            return Some(format!("{model} has no method {name} there"));
        };
        if is_defined_only_here(source, name, published) && takes_other_arguments(method, published)
        {
            return Some(format!("{name} of {model} takes other arguments there"));
        }
    }
    None
}

/// Any other decorator may change what the server publishes of a method.
fn is_plain_public(name: &str, method: &Function) -> bool {
    !name.starts_with('_')
        && method
            .decorators
            .iter()
            .all(|decorator| &*decorator.name == "model")
}

/// Whether the published method can only be the one definition that this module has of it.
fn is_defined_only_here(source: &addons::Module, name: &str, published: &Value) -> bool {
    let definitions = source.definitions.iter();
    let defining = definitions.filter(|definition| definition.class.methods.contains_key(name));
    published["module"] == source.name && defining.count() == 1
}

fn takes_other_arguments(method: &Function, published: &Value) -> bool {
    let Some(parameters) = published["parameters"].as_object() else {
        return false;
    };
    let ordinary = parameters
        .values()
        .filter(|parameter| parameter["kind"].is_null());
    let with_self = ordinary.count() + 1;
    let takes_any_number = method.takes == usize::MAX;
    !takes_any_number && method.takes != with_self
}
