//! Ports a module to a later version of Odoo, as far as that is mechanical.
//!
//! A file is a `Draft`, on which passes run one after the other. Each pass parses the text as the
//! one before left it, and notes `Edits` by position, so all else stays as it was written. What a
//! pass knows of the two versions and of the module's models, it has from the `Job`.

mod description;
mod draft;
mod edits;
mod field_paths;
mod job;
mod manifest;
mod names;
mod outcome;
mod python;
mod table;
#[cfg(test)]
mod tests;
mod xml;

use std::path::Path;

use odoo_facts::changes::{NEWEST, OLDEST};
use odoo_facts::renames::Trip;
use sdd_base::{Refusal, refuse};

use self::draft::Draft;
use self::job::Job;
pub use self::outcome::{Mode, NewFile, Note, Port};
use crate::addons::file::Language;
use crate::addons::{self, Library, MANIFEST, Module, Scope, World};
use crate::checks::surroundings::Surroundings;

/// Code for other versions, and other people's code.
const UNTOUCHED_FOLDERS: [&str; 3] = ["migrations", "upgrades", "static/lib"];

/// Works out the port of the module in `dir` to the version `to`. It writes nothing.
///
/// Odoo's source should be that of `to`. Without it, fewer models are certain, and more is left.
pub fn port(surroundings: &Surroundings, dir: &Path, to: u32) -> Result<Port, Refusal> {
    if !(OLDEST..=NEWEST).contains(&to) {
        refuse!(
            "A module cannot be ported to Odoo {to}. Give a version from {OLDEST} to {NEWEST}."
        );
    }
    surroundings.with_module(dir, |library, module| {
        addons::on_workers(|| port_module(library, module, to))
    })?
}

fn port_module(library: &Library, module: &Module, to: u32) -> Result<Port, Refusal> {
    let from = start_of(module, to)?;
    let trip = Trip {
        from: from.unwrap_or(OLDEST),
        to,
    };
    let world = World::of(library, [module.name.as_str()]);
    let scope = Scope::new(&world, &module.name, &[]).expect("the module has source");
    let job = Job::new(trip, scope);
    let mut port = Port::new(&module.name, from, to);
    port.used_source = job.has_target_source;

    let files = files_in_order(module);
    for path in &files {
        let Some(language) = language_of(path) else {
            continue;
        };
        match Draft::read(&module.dir, path, language) {
            Ok(mut draft) => {
                if from == Some(to) {
                    draft.freeze();
                }
                run_passes(&job, &mut draft);
                draft.finish(&mut port);
            }
            Err(note) if path == MANIFEST => refuse!("{MANIFEST}: {}", note.text),
            Err(note) => port.left.push(note),
        }
    }
    if from != Some(to)
        && let Some(script) = files.iter().find(|path| is_client_code(path))
    {
        let advice = "The module's JavaScript and client templates are not ported. Compare each \
            import, patch and inherited template with the new web client.";
        port.left.push(Note::new(script, 1, advice));
    }
    port.sort();
    Ok(port)
}

/// The version that the manifest names, if it names one.
fn start_of(module: &Module, to: u32) -> Result<Option<u32>, Refusal> {
    let name = &module.name;
    if let Some(broken) = &module.manifest.broken
        && !module.manifest.is_readable()
    {
        refuse!(
            "The manifest of {name} cannot be read: {}. Mend it first.",
            broken.why
        );
    }
    let from = module.manifest.text("version").and_then(manifest::series);
    match from {
        Some(from) if from > to => refuse!(
            "{name} is for Odoo {from}, by its manifest, and a port only goes up. It cannot be \
             ported to Odoo {to}."
        ),
        Some(from) if from < OLDEST => refuse!(
            "{name} is for Odoo {from}, by its manifest, and a port starts at Odoo {OLDEST}. \
             Bring it to {OLDEST} first."
        ),
        _ => Ok(from),
    }
}

/// Data files come in Odoo's order, since a port may add a record that later ones use. The manifest
/// comes last, since it takes up what the others give it.
fn files_in_order(module: &Module) -> Vec<String> {
    let mut files = addons::files_of(&module.dir, &|path| !UNTOUCHED_FOLDERS.contains(&path));
    let manifest = &module.manifest;
    let loaded: Vec<_> = manifest.list("data").chain(manifest.list("demo")).collect();
    files.sort_by_key(|path| {
        let position = loaded.iter().position(|listed| listed == path);
        (path == MANIFEST, position.unwrap_or(loaded.len()))
    });
    files
}

fn language_of(path: &str) -> Option<Language> {
    if path.starts_with("static/") {
        return (path == description::PATH).then_some(Language::Other);
    }
    match path.rsplit_once('.')?.1 {
        "py" => Some(Language::Python),
        "xml" => Some(Language::Xml),
        "csv" => Some(Language::Other),
        _ => None,
    }
}

fn is_client_code(path: &str) -> bool {
    path.starts_with("static/src/") && (path.ends_with(".js") || path.ends_with(".xml"))
}

fn run_passes(job: &Job, draft: &mut Draft) {
    match draft.language {
        Language::Python if draft.path == MANIFEST => manifest::port(job, draft),
        Language::Python => python::port(job, draft),
        Language::Xml => xml::port(job, draft),
        Language::Other if draft.path == description::PATH => description::port(job, draft),
        Language::Other => table::port(job, draft),
    }
}
